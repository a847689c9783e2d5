import csv
import gzip
import io
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from ricekg.core.messages import RicekgError
from ricekg.files.tables import read_list, read_table

COLUMNS = {"region": ["region", "区间"], "trait": ["trait name", "性状"]}
CLEAN = "region,trait,lod\nchr1:1-900,株高,3\nchr2:5-70,千粒重,\n"
ROWS = {"region": ["chr1:1-900", "chr2:5-70"], "trait": ["株高", "千粒重"], "lod": ["3", ""]}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def workbook(*sheets):
    content = io.BytesIO()
    with Workbook(content) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in ("\t", ";", "|", "，", "   ", " , ")),
        *(CLEAN.encode(encoding) for encoding in ("gbk", "utf-8-sig", "utf-16")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n,,\n\n", ",,\n")),
        gzip.compress(CLEAN.encode(), mtime=0),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Table 1, by region\n\n" + CLEAN,
        "region,,\n" + CLEAN,
        CLEAN.replace("region,trait", "区间,Trait_Name"),
        CLEAN.replace("region", "#ＲＥＧＩＯＮ"),
        CLEAN.replace("3\n", "3\nregion,trait,lod\n"),
        CLEAN.replace("株高", "\xa0株高\u200b"),
        CLEAN.replace("lod\n", "lod\n,-,-\n"),
        CLEAN + "合计,,3\n",
        workbook(
            [],
            [["Notes"]],
            [
                ["表1"],
                [],
                ["", "区间", "性状", "lod"],
                ["", "chr1:1-900", "株高", 3],
                ["", "chr2:5-70", "千粒重"],
            ],
        ),
    ],
    ids=lambda _: "",
)
def test_files_as_people_save_them_give_the_same_table(saved, content):
    assert read_table(saved(content), COLUMNS).to_dict(as_series=False) == ROWS


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert read_table(Path("-"), COLUMNS).to_dict(as_series=False) == ROWS


def test_skipped_rows_are_reported(saved, capsys):
    read_table(saved("QTL list\n2024\n" + CLEAN + "Total,,3\n"), COLUMNS)
    warnings = capsys.readouterr().err
    assert "2 row(s) above the header" in warnings
    assert "'Total'" in warnings


def test_optional_columns_are_renamed_only_if_present(saved):
    table = read_table(saved(CLEAN), COLUMNS, {"score": ["LOD"], "note": ["note"]})
    assert table.columns == ["region", "trait", "score"]


def test_clashing_and_missing_headers_lose_no_column(saved):
    table = read_table(saved("id,Gene,x,x,\n1,sd1,a,b,c\n"), {"id": ["gene", "id"]})
    assert table.to_dicts() == [{"id_1": "1", "id": "sd1", "x": "a", "x_4": "b", "column_5": "c"}]


def test_an_exact_header_beats_one_in_another_case(saved):
    assert read_table(saved("PH,pH\n95,6.5\n"), {"acidity": ["pH"]})["acidity"].to_list() == ["6.5"]


def test_the_header_is_found_by_shape_when_no_column_is_asked_for(saved):
    table = read_table(saved("Trial of 2024\nline;yield;height\nA;1,5;90\nB;2,5;95\n"), {})
    assert table.to_dict(as_series=False) == {
        "line": ["A", "B"],
        "yield": ["1,5", "2,5"],
        "height": ["90", "95"],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\nplace;性状\nchr1;株高\n", r"region \(headed region or 区间\). Found: 'place', '性状'"),
        (CLEAN + "chr3:1,000-2,000,粒长,1\n", "line 4 has 5 cells"),
        (CLEAN + 'chr3,"粒长,1\nchr4,a,1\n', "line 4 cannot be read"),
        ("\n \n", "is empty"),
        (workbook([["region"]])[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        ("%PDF-1.7\n", "not a table"),
    ],
    ids=lambda _: "",
)
def test_bad_tables_name_the_cause(saved, content, message):
    with pytest.raises(RicekgError, match=message):
        read_table(saved(content), COLUMNS)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr("ricekg.files.documents.MAX_BYTES", 10_000)
    with pytest.raises(RicekgError, match="unpacked, holds more than"):
        read_table(saved(workbook([["region"] * 500])), COLUMNS)


CELLS = st.text('a稻1,;|\t"\n ').map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(CELLS, CELLS)), st.sampled_from(",;\t|"))
def test_any_quoted_cells_read_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("region", "trait"), *rows])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_bytes(text.getvalue().encode("utf-8-sig"))
        assert read_table(path, COLUMNS).rows() == rows


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "sd1\n\n Ghd7 \r\n# a comment\nsd1"),
        ("list.txt", "Gene ID\nsd1\nGhd7\nsd1\n"),
        ("list.txt", "1\tsd1\t0.5\n2\tGhd7\t2\n3\tsd1\t1\n"),
        ("list.csv", "sd1,0.5\nGhd7,2\nsd1,1\n"),
        ("list.csv", '"sd1"\n"Ghd7"\n"sd1"\n'),
        ("list.txt", "Up in roots\nnote;基因\na;sd1\nb;\nc;Ghd7\nd;sd1\n"),
        ("list.xlsx", workbook([["", "sd1"], ["", "Ghd7"], ["", "sd1"]])),
    ],
    ids=lambda _: "",
)
def test_lists_with_and_without_a_header(saved, name, content):
    assert read_list(saved(content, name), ["gene id", "基因"]) == ["sd1", "Ghd7", "sd1"]


def test_items_keep_their_commas_and_spaces(saved):
    items = ["chr1:1,000-9,000", "2,4-D", "gene expression"]
    assert read_list(saved("\n".join(items), "list.txt"), ["gene"]) == items


def test_a_guessed_column_is_reported(saved, capsys):
    assert read_list(saved("1,sd1\n2,Ghd7\n"), ["gene"]) == ["sd1", "Ghd7"]
    assert "only column 2 is read" in capsys.readouterr().err


def test_a_real_spreadsheet(real_data):
    table = read_table(real_data / "ricedata/gene_list_2018.xlsx", {"id": ["rap locus"]})
    assert table.height == 2357
    assert table.select("GeneID", "id").row(0) == ("1188", "Os12g0641400")


def test_sheets_with_one_header_are_one_table_and_others_are_named(saved, capsys):
    first = [["region", "trait", "lod"], ["chr1:1-900", "株高", 3]]
    second = [["Year 2"], ["Trait", "LOD", "Region"], ["千粒重", "", "chr2:5-70"]]
    file = saved(workbook(first, [["Notes"]], [], second))
    assert read_table(file, COLUMNS).to_dict(as_series=False) == ROWS
    warnings = capsys.readouterr().err
    assert "'Sheet2' is not read" in warnings and "Sheet3" not in warnings
    assert read_list(file, ["region"]) == ROWS["region"]
    assert read_list(saved(workbook([["sd1"]], [["Hd1"]])), ["gene"]) == ["sd1"]
    assert "'Sheet2' is not read, as it does not share a header with 'Sheet1'" in capsys.readouterr().err


def test_merged_cells_are_filled_but_titles_and_remarks_are_not(tmp_path, capsys):
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:D2", "Trial")
        sheet.write_row("B3", ["line", "2023", "2024"])
        sheet.merge_range("B4:B6", "A")
        sheet.write_row("C4", [1, 2])
        sheet.merge_range("C5:D5", "lost")
        sheet.merge_range("B7:D7", "Sown in May")
        hidden = book.add_worksheet("old")
        hidden.write_row("A1", ["line", "2023", "2024"])
        hidden.write_row("A2", ["Z", 1, 1])
        hidden.hide()
    rows = read_table(tmp_path / "a.xlsx", {}).rows()
    assert rows == [("A", "1", "2"), ("A", "lost", "lost"), ("Sown in May", "", "")]
    assert "'old' is not read, as it is hidden" in capsys.readouterr().err


@pytest.mark.parametrize("separator", [" ", "\t"])
@pytest.mark.parametrize("quote", ['"', ""])
@pytest.mark.parametrize("names", [("1", "2"), ("a", "b")])
def test_r_leaves_row_names_without_a_header(saved, separator, quote, names):
    text = "'line' 'height'\n'{}' 'A' 90\n'{}' 'B' 95\n".format(*names)
    table = read_table(saved(text.replace(" ", separator).replace("'", quote)), {})
    assert table.to_dict(as_series=False) == {
        "column_1": [*names],
        "line": ["A", "B"],
        "height": ["90", "95"],
    }


@pytest.mark.parametrize("text", ["region\ttrait\nchr1\t株高\t3\n", "n,region,trait\n1,chr1,株高,3\n"])
def test_a_forgotten_header_shifts_no_column(saved, text):
    with pytest.raises(RicekgError, match="line 2 has"):
        read_table(saved(text), COLUMNS)


@pytest.mark.parametrize(
    ("row", "header"),
    [
        (",cm,kg/亩", ["line", "height(cm)", "yield(kg/亩)"]),
        ("单位,（厘米）,t ha-1", ["line", "height(厘米)", "yield(t ha-1)"]),
        ("-,[1-9 scale],", ["line", "height(1-9 scale)", "yield"]),
    ],
)
def test_a_row_of_units_joins_the_header(saved, row, header):
    table = read_table(saved(f"line,height,yield\n{row}\n007,95,8.5\n"), {})
    assert (table.columns, table.rows()) == (header, [("007", "95", "8.5")])


@pytest.mark.parametrize("rows", ["m,g,d\ns,t,h", "A,g,3\nB,4,5", "A,(1.5),(2)\nB,4,5", "A,,\nB,4,5"])
def test_data_is_not_taken_for_units(saved, rows):
    assert read_table(saved(f"line,a,b\n{rows}\n"), {}).height == 2
