import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.annotators.cells import Column, parse_column, without_impossible
from ricekg.annotators.dataset import read_dataset
from ricekg.annotators.settings import Settings

GAP = float("nan")


@pytest.fixture
def read(tmp_path):
    def read_text(text, genes=False, encoding="utf-8", **settings):
        (tmp_path / "t.csv").write_text(text, encoding)
        return read_dataset(tmp_path / "t.csv", Settings(**settings), genes=genes)

    return read_text


@pytest.mark.parametrize(
    ("header", "cells", "values"),
    [
        ("x", ["免疫", "高抗", "中抗", "中感", "高感", "MR", "抗"], [1, 2, 3, 4, 5, 3, 2.5]),
        ("x", ["95 cm", "1.1m", "100厘米", "98", "９０ＣＭ"], [95, 110, 100, 98, 90]),
        ("产量(kg/亩)", ["600", "9 t/ha", "1200斤/亩"], [600, 600, 600]),
        ("x", ["12.5%", "10-14%", "约13%", "11.5±0.3", "−2"], [12.5, 12, 13, 11.5, -2]),
        ("x", ["1,234", "987", "1,000.5", "1 200"], [1234, 987, 1000.5, 1200]),
        ("x", ["(1.5)", "2.5-", "3"], [-1.5, -2.5, 3]),
        ("x", ["1", "NA", "?", "", "—", "#N/A", "1e-3"], [1, GAP, GAP, GAP, GAP, GAP, 0.001]),
    ],
)
def test_cells_become_numbers(header, cells, values):
    parsed = parse_column(header, cells)
    assert parsed.values == pytest.approx(values, nan_ok=True)
    assert parsed.problems == {}


@pytest.mark.parametrize(
    "cells", [["s", "s", "S"], ["2020-05-01", "2020-06-11"], ["none", "foul"], ["1A", "2B", "3C"]]
)
def test_codes_and_dates_are_categories(cells):
    assert parse_column("x", cells).column.categories == sorted({cell.lower() for cell in cells})


@pytest.mark.parametrize(
    ("header", "cell", "problem"),
    [
        ("结实率", "812", "结实率: 812 is impossible"),
        ("Plant height", "-80", "Plant height: -80 is impossible"),
        ("x", "-999", "x: -999 is impossible"),
        ("x", "8o.1", "x: cannot read '8o.1' as a number"),
        ("x", "inf", "x: cannot read 'inf' as a number"),
        ("x (cm)", "3 kg", "x (cm): cannot read '3 kg' as a number of cm"),
    ],
)
def test_impossible_values_are_reported_and_left_out(header, cell, problem):
    parsed = without_impossible(parse_column(header, ["80", "81", cell, "82"]))
    assert {row: str(found) for row, found in parsed.problems.items()} == {2: problem}
    assert parsed.values == pytest.approx([80, 81, GAP, 82], nan_ok=True)


def test_a_centred_trait_may_be_negative():
    assert without_impossible(parse_column("株高", ["-9", "4", "-1", "2"])).problems == {}


def test_a_new_table_is_read_in_the_models_units_and_codes():
    assert parse_column("h (m)", ["1.1"], Column("h", "cm")).values == pytest.approx([110])
    assert parse_column("c", ["b", "a", "z"], Column("c", categories=["z", "b"])).values.tolist() == [1, 2, 0]


@given(st.lists(st.text("0123456789.,-+e%~ cm中抗", max_size=8), min_size=1, max_size=8))
def test_any_cells_give_finite_numbers_or_gaps(cells):
    values = without_impossible(parse_column("x", cells)).values
    assert len(values) == len(cells)
    assert not np.isinf(values).any()


@given(st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=8))
def test_written_numbers_come_back(numbers):
    assert parse_column("x", [f"{number!r} g" for number in numbers]).values == pytest.approx(numbers)


def test_ids_labels_and_features_are_found(read):
    data = read(
        "试验结果\n序号;品系;株高;类型;入选\n1;A;90,5;籼;Yes\n2;B;?;粳;yes\n3;C;80;籼;\n", encoding="gbk"
    )
    assert data.ids.tolist() == ["A", "B", "C"]
    assert data.labels.tolist() == ["Yes", "Yes", ""]
    assert [column.name for column in data.columns] == ["株高", "类型"]
    assert pytest.approx(np.array([[90.5, 0], [GAP, 1], [80, 0]]), nan_ok=True) == data.X


@pytest.mark.parametrize(("other", "first"), [("0,5", 1.234), ("1.000,5", 1.234), ("0.5", 1234), ("7", 1234)])
def test_the_whole_table_decides_what_a_comma_means(read, other, first):
    assert read(f"a;b\n1,234;{other}\n2,345;{other}\n").X[0, 0] == first


def test_rows_with_no_values_are_skipped_and_the_rest_keep_their_numbers(read, capsys):
    data = read("line,height,class\n,cm,\nA,90,x\nB,95,y\nC,80,y\n* measured in 2020,,\n")
    assert data.numbers.tolist() == [1, 2, 3]
    assert "skipped 1 row(s)" in capsys.readouterr().err


def test_the_uci_mushroom_file_needs_no_header(read):
    data = read(
        "p,x,s,n,t,p,f,c,n,k,e,?,s,s,w,w,p,w,o,p,k,s,u\ne,x,s,y,t,a,f,c,b,k,e,c,s,s,w,w,p,w,o,p,n,n,g\n"
    )
    assert data.labels.tolist() == ["p", "e"]
    assert [str(data.shown(place, data.X[0, place])) for place in (4, 10, 21)] == [
        "odor p",
        "stalk-root missing",
        "habitat u",
    ]


def test_mushroom_columns_in_another_order_are_not_misnamed(read):
    rows = ["pxsntpfcnkeesswwpwopksu", "exsytafcbkecsswwpwopnng"]
    class_last = read("".join(",".join(row[1:] + row[0]) + "\n" for row in rows))
    assert (class_last.labels.tolist(), class_last.shown(4, class_last.X[0, 4])) == (["p", "e"], "odor p")
    with pytest.raises(RicekgError, match="Give every column a name"):
        read("".join(",".join(row[0] + row[:0:-1]) + "\n" for row in rows))


@pytest.mark.parametrize(
    ("text", "sheet"),
    [
        ("sample,class,g1,g2\na,x,1,4\nb,y,2,5\nc,x,3,6\n", None),
        ("gene,a,b,c\nclass,x,y,x\ng1,1,2,3\ng2,4,5,6\n", None),
        (",a,b,c\ng1,1,2,3\ng2,4,5,6\nClass,x,y,x\n", None),
        ("class,x,y,x\ng1,1,2,3\ng2,4,5,6\n", None),
        ("gene,a,b,c\ng1,1,2,3\ng2,4,5,6\n", {"tissue": ["x", "x", "y"], "run": ["c", "a", "b"]}),
        ("run,g1,g2\na,1,4\nb,2,5\nc,3,6\n", {"tissue": ["x", "x", "y"], "run": ["c", "a", "b"]}),
    ],
)
def test_genes_may_be_rows_or_columns(read, text, sheet):
    data = read(text, genes=True, labels=sheet and pl.DataFrame(sheet))
    assert data.labels.tolist() == ["x", "y", "x"]
    assert [column.name for column in data.columns] == ["g1", "g2"]
    assert data.X.tolist() == [[1, 4], [2, 5], [3, 6]]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("a,class\n1,x\n", {"label": "kind"}, "no column 'kind' for `label`. Its columns: 'a', 'class'"),
        ("a,class\n1,x\n", {"features": "a,class"}, "'class' is the label"),
        ("a,class\n", {}, "no rows"),
        ("1.5,2.5,x\n1.1,2.2,y\n", {}, "where its header should be"),
        ("name,class\nA,x\n", {}, "no column to learn from"),
        ("id,a\nA,1\n", {"labels": pl.DataFrame({"id": ["B"], "class": ["x"]})}, "names none"),
        ("id,a\nA,1\n", {"labels": pl.DataFrame({"id": ["A", "a"], "class": ["x", "y"]})}, "two values"),
    ],
)
def test_mistakes_name_their_cause(read, text, settings, message):
    with pytest.raises(RicekgError, match=message):
        read(text, **settings)
