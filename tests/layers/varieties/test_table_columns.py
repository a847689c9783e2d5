"""Headers, units and parents as breeders write them."""

import json

import polars as pl
import pytest

from ricekg import RicekgError, Workspace
from ricekg.core.notes import collecting
from ricekg.kg.inputs.records import Cell, Observation, Skipped, Variety
from ricekg.kg.inputs.source import RawFile
from ricekg.layers.varieties.variety_table import read

UNKNOWN = [
    "0", "00", "0.0", ".", "-", "--", "?", "？", "*", "-9", "-999", "NA", "na", "N/A", "n.a.", "#N/A",
    "#REF!", "<NA>", "NaN", "NULL", "null", "\\N", "none", "None", "nil", "UNK", "Unknown",
    "unknown parent", "not known", "missing", "(blank)", "landrace", "无", "不详", "不明", "未知", "暂无",
    "缺失", "待查", "地方品种", "农家品种", "中间材料",
]  # fmt: skip


class Read:
    def __init__(self, file, columns):
        with collecting() as notes:
            self.records = list(read(RawFile(file.name, file, columns)))
        self.notes = {one.id: str(one) for one in notes}
        self.parents = {one.name: json.loads(one.parents) for one in self.of(Variety)}
        self.values = [(one.trait, one.low, one.high) for one in self.of(Observation)]
        self.own = {one.column: one.text for one in self.of(Cell)}

    def of(self, kind):
        return [one for one in self.records if isinstance(one, kind)]


@pytest.fixture
def table(tmp_path):
    def reading(*rows, **columns):
        (file := tmp_path / "a.tsv").write_text("\n".join(rows).replace("|", "\t") + "\n", "utf-8")
        return Read(file, columns)

    return reading


@pytest.mark.parametrize("code", UNKNOWN)
def test_an_unknown_parent_is_nobody(table, code):
    cells = table(
        "name|female|male", f"A|{code}|{code}", f"B|Alpha|{code}", f"C|{code}|Beta", f"D|Alpha/{code}|Beta"
    )
    assert list(cells.parents.values())[:3] == [[], ["Alpha", "?"], ["?", "Beta"]]
    assert cells.parents["D"] in ([["Alpha", "?"], "Beta"], [])
    formulas = table(
        "name|pedigree", f"A|{code}", f"B|Alpha/{code}", f"C|{code}×Beta", f"D|Alpha/{code}//Beta"
    )
    known = [[], ["Alpha", "?"], ["?", "Beta"], [["Alpha", "?"], "Beta"]]
    unread = {one.record.split(": ")[1] for one in formulas.of(Skipped)}
    for (name, parents), right in zip(formulas.parents.items(), known, strict=True):
        assert parents == right or (parents == [] and name in unread)


@pytest.mark.parametrize("code", ["0", ".", "NA", "N/A", "#N/A", "NULL", "none", "-", "不详"])
def test_the_known_side_of_a_formula_is_kept(table, code):
    found = table("name|pedigree", f"A|Alpha/{code}", f"B|{code}/Beta")
    assert found.parents == {"A": ["Alpha", "?"], "B": ["?", "Beta"]}


@pytest.mark.parametrize(
    "header",
    [
        "品种|♀|♂", "品种名称|母本(♀)|父本(♂)", "材料名称|母本♀|父本♂", "品系|亲本1|亲本2",
        "品种（系）|亲本（母本）|亲本（父本）", "品种名称 Variety|母本 Female|父本 Male",
        "品種名|母親|父親", "种质名称|母本名称|父本名称", "组合名称|亲本一|亲本二",
        "Accession.Name|Parent1|Parent2", "Designation|P1|P2", "Genotype|Parent A|Parent B", "ID|Dam|Sire",
        "Line name|Seed parent|Pollen parent", "GERMPLASM_NAME|FEMALE_PARENT|MALE_PARENT",
        "Entry|Mother|Father", "Cultivar name|Female (♀)|Male (♂)",
        "Progeny|Parent 1 (female)|Parent 2 (male)", "Hybrid|♀ parent|♂ parent",
        "Name of variety|Maternal parent|Paternal parent",
    ],
)  # fmt: skip
def test_usual_headers(table, header):
    found = table(header, "L1|Alpha|Beta")
    assert found.parents == {"L1": ["Alpha", "Beta"]}
    assert f"{header.split('|')[1]!r} as female" in found.notes["columns_read"]


@pytest.mark.parametrize(
    "header", ["Cross", "Cross combination", "母本×父本", "亲本(♀×♂)", "Female/Male", "系谱 Pedigree"]
)
def test_usual_headers_of_a_formula(table, header):
    assert table(f"Designation|{header}", "L1|Alpha/Beta").parents == {"L1": ["Alpha", "Beta"]}


def test_parents_under_a_second_row_of_the_header(table):
    found = table("品种|亲本||株高", "|母本|父本|", "甲|乙|丙|90")
    assert (found.parents, found.values) == ({"甲": ["乙", "丙"]}, [("plant_height_cm", 90, 90)])


@pytest.mark.parametrize(
    "header", ["Parent1|Parent2|Parent3", "Recurrent parent|Donor parent|n", "不育系|恢复系|n"]
)
def test_columns_that_may_be_parents_are_reported(table, header):
    found = table(f"name|{header}", "L1|A|B|C")
    assert found.parents == {"L1": []} and header.split("|")[0] in found.notes["parents_unread"]


def test_parents_cells(table):
    found = table(
        "id|name|来源|dam|sire",
        "1|IR64/Sub1|湖南|0|0", "2|Beta|湖南|0|0", "3|C|湖南|1|2", "4|D||3|self",
        "5|E|C/Beta*2|3|2", "6|F||X/Y|IR 8",
    )  # fmt: skip
    assert list(found.parents.values())[2:] == [
        ["IR64/Sub1", "Beta"], ["C"], [["C", "Beta"], "Beta"], [["X", "Y"], "IR 8"],
    ]  # fmt: skip


def test_a_row_for_each_parent(table):
    rows = ("A|Q", "B|P", "A|P", "C|P", "C|Q", "C|R", "D|P/Q", "E|0")
    found = table("kid|from", *rows, name="kid", parent="from")
    assert found.parents == {"A": ["P", "Q"], "B": ["P", "?"], "C": [], "D": ["P", "Q"], "E": []}
    assert "more than two parents" in str(found.of(Skipped)[0].reason)
    roles = table("child|parent|role", "A|P|male", "A|Q|♀", "B|P|source", "C|P|父本")
    assert roles.parents == {"A": ["Q", "P"], "B": ["P"], "C": ["?", "P"]}
    assert table("品种|亲本", "甲|乙1", "甲|丙2").parents == {"甲": ["丙2", "乙1"]}


def test_chosen_columns_go_before_recognised_ones(table):
    rows = ("name|Code|pedigree|a|b|PH_in|GY (t/ha)|year", "x|L1|P/Q|A|B|40|9|2020")
    found = table(
        *rows,
        name="code",
        female="a",
        male="b",
        plant_height_cm="PH_in",
        yield_kg_per_mu="GY (t/ha)",
        year="",
    )
    assert found.parents == {"L1": ["A", "B"]}
    assert found.values == [("plant_height_cm", 101.6, 101.6), ("yield_kg_per_mu", 600, 600)]
    assert found.own == {"name": "x", "pedigree": "P/Q", "year": "2020"}
    for columns, cause in (
        ({"male": "c"}, "no column headed 'c'"),
        ({"plant_height_cm": "GY (t/ha)"}, "no unit that"),
    ):
        with pytest.raises(RicekgError, match=cause):
            table(*rows, **columns)
    with pytest.raises(RicekgError, match="name=HEADER"):
        table("a|b", "1|2")


@pytest.mark.parametrize(
    ("header", "cell", "value"),
    [
        ("产量(g/m2)", "850", 566.667), ("Yield (g m-2)", "850", 566.667),
        ("产量（g/㎡）", "850", 566.667), ("Grain yield [t ha⁻¹]", "9", 600), ("yield_t_ha", "9", 600),
        ("yield_kg_per_ha", "9,000", 600), ("产量/(kg·hm-2)", "9000", 600), ("产量/t·hm⁻²", "9,0", 600),
        ("Yield (Mg/ha)", "9", 600), ("Yield, q/ha", "90", 600), ("Yield (lb/ac)", "8000", 597.787),
        ("Yield (cwt/acre)", "80", 597.787), ("Yield (kg/10a)", "900", 600),
        ("Yield (kg/rai)", "960", 400), ("亩产(斤)", "1200", 600), ("产量(斤/亩)", "1200", 600),
        ("亩产", "600", 600), ("公顷产量(kg)", "9000", 600), ("产量(kg/667m²)", "600", 600),
        ("yield_kg_per_mu", "600", 600), ("yield", "9 t/ha", 600), ("产量(kg/亩)", "850 g/m2", 566.667),
        ("产量(kg/ha)", "9 t", 600), ("yield", "9 t ha-1", 600), ("Plant height (inches)", "41", 104.14),
        ("Height in inches", "41", 104.14), ("plant_height_in", "41", 104.14),
        ("株高(英寸)", "41", 104.14), ("株高", "41 in", 104.14), ("株高", '41"', 104.14),
        ("Height (ft)", "3.5", 106.68), ("株高(m)", "1.05", 105), ("株高/mm", "1050", 105),
        ("株高cm", "105", 105), ("Plant.Height", "105", 105), ("株高(cm) 2021", "105±2", 105),
        ("株高(cm)", "1.05米", 105), ("Panicle length (in)", "10", 25.4), ("Duration (weeks)", "18", 126),
        ("全生育期(天)", "126", 126), ("Amylose (g/kg)", "35", 3.5), ("胶稠度(cm)", "7", 70),
        ("1000-grain weight (g)", "25", 25), ("TGW (g/1000)", "25", 25), ("每穗总粒数(粒/穗)", "150", 150),
    ],
)  # fmt: skip
def test_units_are_converted(table, header, cell, value):
    assert [ends for _, *ends in table(f"name|{header}", f"A|{cell}").values] == [[value, value]]


@pytest.mark.parametrize(
    "header",
    [
        "Yield (bu/ac)", "Yield (g/plant)", "产量(kg/小区)", "产量(克/株)", "yield", "Yield (kg)",
        "Yield (tons/ac)", "Yield (kg/a)", "株高(级)", "株高(苗期)", "Height (% of check)",
        "Duration (DAT)", "稻瘟病(%)",
    ],
)  # fmt: skip
def test_a_column_in_an_unknown_unit_stays_the_users(table, header):
    found = table(f"name|{header}", "A|150")
    assert (found.values, found.own) == ([], {header: "150"}) and header in found.notes["unit_unknown"]


@pytest.mark.parametrize(
    ("header", "cell"), [("株高(mm)", "95"), ("株高", "95 hands"), ("亩产", "150 bu/ac"), ("株高", "95%")]
)
def test_a_cell_is_never_read_without_its_unit(table, header, cell):
    found = table(f"name|{header}", f"A|{cell}")
    assert not found.values and len(found.of(Skipped)) == 1 and "variety_cells_skipped" in found.notes


def test_a_row_of_units_counts(table):
    found = table("name|yield|height", "|t/ha|in", "A|9|41")
    assert [low for _, low, _ in found.values] == [600, 104.14]


def test_from_a_table_to_kinship_and_back_to_an_empty_graph(tmp_path):
    rice = Workspace(tmp_path / "w")
    for folder, parent in (("first", "Q"), ("second", "未")):
        (file := tmp_path / folder / "lines.csv").parent.mkdir()
        file.write_text(f"kid,from\nA,P\nA,{parent}\nB,0\nC,0\n", "gbk")
        rice.add("varieties", file, columns={"name": "kid", "parent": "from"}, encoding="gbk")
    rice.build()
    assert sorted(rice.pedigree("A").select("parent", "role").rows()) == [("P", "parent"), ("未", "parent")]
    assert [rice.kinship(*pair)["coancestry"][0] for pair in ("AP", "BC")] == [0.5, 0]
    rice.remove("varieties")
    assert rice.varieties().is_empty() and rice.query("MATCH (n) RETURN n.id").is_empty()
    assert rice.run("build").notes[0].id == "nothing_changed"


def test_chalkiness_under_one_is_read_from_text_and_not_guessed_from_a_workbook(table, tmp_path):
    assert table("品种名称|垩白度(%)", "甲|0.5").values == [("chalkiness_pct", 0.5, 0.5)]
    pl.DataFrame({"品种名称": ["甲"], "垩白度(%)": [0.5]}).write_excel(file := tmp_path / "a.xlsx")
    cells = Read(file, {})
    assert (cells.values, cells.own) == ([], {"垩白度(%)": "0.5"}) and "small_chalkiness" in cells.notes
