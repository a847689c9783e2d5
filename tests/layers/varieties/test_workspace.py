"""From a breeder's table and saved pages to answers."""

import csv

import polars as pl
import pytest
import xlsxwriter
from websites import gene_page

from ricekg import RicekgError, Workspace
from ricekg.core.names import minted_id, name_key
from ricekg.kg.inputs.records import Observation, Skipped, Variety
from ricekg.kg.inputs.source import RawFile
from ricekg.layers.varieties.variety_table import read

ROWS = [
    ("品种名称", "品种来源", "审定编号", "特征特性", "产量表现"),
    ("甲1号", "老1/老2", "湘审稻2005901", "株高95～105厘米。中抗稻瘟病。", "平均亩产500公斤。"),
    ("甲1号", "老1×老2", "国审稻2008901", "株高92厘米，垩白粒率8%，垩白度1%，达国标2级。感稻瘟病。", ""),
    ("甲2号", "以老1为母本，老2为父本", "粤审稻2010901", "株高88厘米。高抗稻瘟病。", ""),
    ("回交1", "老3/甲一号*3", "", "", ""),
    ("远缘1", "老3/老4", "", "株高99厘米", ""),
    ("Ⅱ优901", "Ⅱ-32A×甲1号", "", "", ""),
    ("后代1", "II优901系选", "", "", ""),
    ("保持1", "II-32B/老4", "", "", ""),
    ("R18", "老1/老3", "", "", ""),
    ("R18", "老2/老4", "", "", ""),
    ("用R18", "R18/老5", "", "", ""),
    ("环1", "环2/老1", "", "", ""),
    ("环2", "环1/老2", "", "", ""),
    ("自身1", "自身1系选", "", "", ""),
    ("不明1", "老1/老2/老3", "", "", ""),
    ("孤1", "", "", "株高80厘米", ""),
    ("明恢后1", "Minghui 63/页面1", "", "", ""),
]
PAGE = (
    "<title>页面1（旧名7；黄华占）>>>RiceData==</title><p>亲本来源：老6/老7<p>2001年四川审定，编号：川审稻2001901"
    "<p>特征特性：株高<img src=/images/figures/a.gif>09.1厘米，穗长25厘米。"
)


def write_csv(path, rows, encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture(scope="module")
def breeder(shared_workspace, tmp_path_factory):
    def make(path):
        files, workspace = tmp_path_factory.mktemp("varieties"), Workspace(path)
        donors = "<tr><th>供体材料</th><td>老1, 旧名7, 明恢63</td></tr>"
        (files / "1.htm").write_text(gene_page("T1", "Os01g0100100", extra_rows=donors), encoding="utf-8")
        (files / "600001.htm").write_text(PAGE, encoding="utf-8")
        (files / "notes.txt").write_text(
            "水稻品种甲2号、Huanghuazhan和Minghui 63的株高不同。", encoding="utf-8"
        )
        workspace.add("ricedata", files / "1.htm", files / "600001.htm")
        workspace.add("documents", files / "notes.txt")
        workspace.add("varieties", write_csv(files / "品种.csv", ROWS, "gbk"))
        workspace.build()

    return shared_workspace("breeder", make)


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    rows = [
        ("品种名称", "审定编号", "审定地区", "品种类型", "株高"),
        ("双审1", "川审稻95001、渝审稻2001003", "", "籼型三系杂交水稻", 110),
        ("粳1", "", "长江中下游", "常规粳稻", 90),
    ]
    folder = tmp_path_factory.mktemp("listed")
    workspace = Workspace(folder / "w")
    workspace.add("varieties", write_csv(folder / "a.csv", rows))
    workspace.build()
    return workspace


def coancestry(workspace, a, b):
    return workspace.kinship(a, b)["coancestry"].item()


def test_traits_belong_to_the_approval(breeder, cli):
    first, second = cli(breeder, "varieties", "甲1号", "--format", "json").json()
    keys = (
        "approval_no",
        "region",
        "year",
        "plant_height_cm_min",
        "plant_height_cm_max",
        "blast",
        "quality_grade",
    )
    assert [first[key] for key in keys] == ["湘审稻2005901", "湖南", 2005, 95, 105, "中抗", None]
    assert [second[key] for key in keys] == ["国审稻2008901", "国家", 2008, 92, 92, "感", 2]
    assert (first["yield_kg_per_mu_min"], first["id"]) == (500, second["id"])


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"where": "plant_height_cm<100 and year>2000"}, ["国审稻2008901", "粤审稻2010901"]),
        ({"where": ["株高＝100"]}, ["湘审稻2005901"]),
        ({"where": "plant_height_cm_max>100"}, ["湘审稻2005901"]),
        ({"resistant": "稻瘟病", "sort": "-blast"}, ["粤审稻2010901", "湘审稻2005901"]),
        ({"where": "blast=S, quality_grade<=2"}, ["国审稻2008901"]),
        ({"region": ["Hunan", "广东省"], "year": "2006-"}, ["粤审稻2010901"]),
    ],
)
def test_filters(breeder, filters, expected):
    assert breeder.varieties(**filters)["approval_no"].to_list() == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("tall", "not a condition"),
        ("colour=red", "no field"),
        ("株高<tall", "a number"),
        ("blast=好", "not a value of blast"),
    ],
)
def test_a_bad_filter_says_what_is_allowed(breeder, where, message):
    with pytest.raises(RicekgError, match=message):
        breeder.varieties(where=where)


def test_a_hidden_digit_is_unknown_and_counted(breeder):
    row = breeder.varieties("旧名7").row(0, named=True)
    assert (row["plant_height_cm_min"], row["panicle_length_cm_min"], row["unknown"]) == (
        None,
        25,
        ["plant_height_cm"],
    )
    assert breeder.status().filter(pl.col("item").str.contains("an image hides"))["count"].item() == 1


def test_pedigrees_go_up_through_unnamed_crosses_and_down(breeder, cli):
    rows = cli(breeder, "pedigree", "回交1", "--generations", 2, "--format", "json").json()
    assert [(row["child"], row["parent"], row["role"], row["generation"]) for row in rows] == [
        ("回交1", "老3/甲一号//甲一号", "female", 1),
        ("回交1", "甲1号", "male", 1),
        ("老3/甲一号//甲一号", "老3/甲一号", "female", 2),
        ("老3/甲一号//甲一号", "甲1号", "male", 2),
        ("甲1号", "老1", "female", 2),
        ("甲1号", "老2", "male", 2),
    ]
    assert breeder.pedigree("II-32A", down=True)["child"].to_list() == ["Ⅱ优901", "后代1"]


def test_kinship(breeder, cli):
    assert coancestry(breeder, "甲1号", "甲2号") == 0.5
    assert coancestry(breeder, "回交1", "甲1号") == 0.875
    assert coancestry(breeder, "II优901", "Ⅱ优901") == 0.5
    assert coancestry(breeder, "Ⅱ优901", "保持1") == 0.25  # through the maintainer of its mother
    (row,) = cli(breeder, "kinship", "孤1", "甲1号", "--format", "json").json()
    assert (row["coancestry"], row["a_completeness"], row["b_completeness"]) == (0, 0, 0.25)
    assert "not unrelated" in row["note"]
    assert breeder.kinship("老1", "甲1号", "甲2号", matrix=True).row(1) == ("甲1号", 0.5, 1, 0.5, 0.25)
    assert len(cli(breeder, "kinship", "-", "--format", "json", stdin="老1\n老2\n甲1号\n").json()) == 9


def test_namesakes_stay_apart_and_are_never_guessed(breeder):
    assert breeder.pedigree("用R18")["parent"].to_list() == ["R18", "老5"]
    assert breeder.varieties("R18")["parentage"].sort().to_list() == ["老1/老3", "老2/老4"]
    assert breeder.conflicts().filter(about="namesake").height == 1
    with pytest.raises(RicekgError, match="Give one by its id"):
        breeder.kinship("R18", "老1")


def test_cycles_and_unclear_strings_are_reported(breeder):
    assert breeder.conflicts().filter(about="pedigree cycle").height == 3
    assert breeder.pedigree("环1")["note"].count() == 2
    assert coancestry(breeder, "环1", "老1") == 0.5
    assert (
        breeder.pedigree("不明1").is_empty()
        and breeder.varieties("不明1")["parentage"].item() == "老1/老2/老3"
    )
    assert (
        "which cross came first"
        in breeder.skipped().filter(pl.col("record").str.contains("不明1"))["reason"].item()
    )


def test_founders_and_crosses(breeder):
    founders = breeder.founders("回交1", "甲2号").select("name", "descendants", "share")
    assert founders.rows() == [("老1", 2, 0.46875), ("老2", 2, 0.46875), ("老3", 1, 0.0625)]
    partners = breeder.crosses("甲2号", where="plant_height_cm<100").select("b", "coancestry")
    assert partners.rows() == [("远缘1", 0), ("甲1号", 0.5), ("孤1", 0)]
    assert breeder.crosses(resistant="blast").select("a", "b").rows() == [("甲1号", "甲2号")]
    best = breeder.crosses("甲2号", where="plant_height_cm<100").row(0, named=True)
    assert (best["b"], best["b_plant_height_cm_max"]) == ("远缘1", 99)


def test_donors_and_mentions_are_the_catalogued_varieties(breeder):
    rows = breeder.donor_descendants("T1").filter(name="明恢后1")
    assert sorted(rows.select("donor", "share", "basis").rows()) == [
        ("Minghui 63", 0.5, "descent, not a genotype"),
        ("页面1", 0.5, "descent, not a genotype"),
    ]
    earlier_ids = (minted_id("variety", name_key("旧名7")), "ricekg:huanghuazhan")
    assert breeder.find(earlier_ids)["id"].to_list() == ["ricedata:variety:600001"] * 2
    mentioned = breeder.query("MATCH (:Paper)-[:MENTIONS]->(v:Variety) RETURN v.id AS id")["id"]
    assert set(mentioned) == {
        "ricekg:minghui-63",
        "ricedata:variety:600001",
        breeder.varieties("甲2号")["id"].item(),
    }
    assert "远缘1" not in breeder.varieties(gene="T1")["name"]


def test_values_and_roles_are_in_cypher(breeder):
    values = breeder.query(
        "MATCH (v:Variety)-[:HAS_APPROVAL]->(a)-[t:HAS_TRAIT]->(:Phenotype {id: 'TO:0000207'}) "
        "WHERE t.high > 100 RETURN v.name, a.year, t.low, t.unit"
    )
    assert values.rows() == [("甲1号", 2005, 95, "cm")]
    parents = (
        "MATCH (:Variety {name: '甲1号'})-[r:HAS_PARENT {role: 'male'}]->(p) RETURN p.name, size(r.evidence)"
    )
    assert breeder.query(parents).rows() == [("老2", 2)]


def test_the_sample_joins_genes_and_varieties(sample_workspace):
    row = sample_workspace.donor_descendants("sd1").filter(name="IR8").row(0, named=True)
    assert (row["donor"], row["generation"], row["share"]) == ("低脚乌尖", 1, 0.5)
    assert sample_workspace.find("ricekg:minghui-63")["name"].item() == "明恢63"
    assert sample_workspace.varieties()["id"].n_unique() == 42
    assert not sample_workspace.skipped()["reason"].str.contains("parentage").any()


def records_of(path):
    return list(read(RawFile(path.name, path)))


def values_of(records):
    return {one.trait: one.rating or (one.low, one.high) for one in records if isinstance(one, Observation)}


def test_ready_columns_in_a_workbook_go_before_prose(tmp_path):
    cells = {
        "Variety": 9311, "Female parent": "甲/乙", "父本": "丙", "特征特性": "株高90厘米，穗长20厘米",
        "株高（m）": 1.05, "growth_days_min": 120, "growth_days_max": 125, "结实率": 0.85,
        "Amylose (%)": 0.165, "整精米率(%)": "58～60",
        "产量(t/ha)": 9, "千粒重/g": "很重", "稻瘟病抗性": "MR", "米质等级": "二级",
    }  # fmt: skip
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate((["2020年品比试验"], cells, cells.values())):
            sheet.write_row(number, 0, list(row))
    records = records_of(tmp_path / "a.xlsx")
    assert values_of(records) == {
        "plant_height_cm": (105, 105), "panicle_length_cm": (20, 20), "growth_days": (120, 125),
        "seed_set_pct": (85, 85), "amylose_pct": (16.5, 16.5), "head_rice_pct": (58, 60),
        "yield_kg_per_mu": (600, 600), "blast": "中抗", "quality_grade": "2",
    }  # fmt: skip
    (variety,) = (one for one in records if isinstance(one, Variety))
    assert (variety.name, variety.parents.encode().decode("unicode_escape")) == (
        "9311",
        '[["甲", "乙"], "丙"]',
    )
    assert [one.record for one in records if isinstance(one, Skipped)] == ["a.xlsx, row 3: 千粒重/g: 很重"]


def test_an_exported_table_reads_back(breeder, cli, tmp_path):
    cli(breeder, "varieties", "甲2号", "--output", tmp_path / "out.csv")
    assert values_of(records_of(tmp_path / "out.csv")) == {"plant_height_cm": (88, 88), "blast": "高抗"}


def test_a_table_without_names_is_refused(tmp_path):
    with pytest.raises(RicekgError, match="品种名称"):
        Workspace(tmp_path / "w").add(
            "varieties", write_csv(tmp_path / "a.csv", [("株高", "穗长"), (90, 20)])
        )


def test_a_table_alone_builds_the_same_graph_in_any_process(tmp_path, cli, monkeypatch):
    workspace, contents = Workspace(tmp_path / "w"), set()
    workspace.add("varieties", write_csv(tmp_path / "a.csv", ROWS))
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        status = cli(workspace, "build", "--force", "--format", "json").json()
        contents |= {row["value"] for row in status if row["item"] == "content"}
    assert len(contents) == 1 and coancestry(workspace, "甲1号", "老1") == 0.5


def test_questions_with_nothing_to_answer_give_empty_tables(small_workspace, breeder):
    answers = [small_workspace.varieties(), small_workspace.founders(), small_workspace.crosses()]
    answers += [
        breeder.crosses("甲1号", year=1900),
        breeder.founders("孤1"),
        breeder.pedigree("孤1", down=True),
    ]
    assert [len(answer) for answer in answers] == [0] * 6


@pytest.mark.parametrize(
    ("parentage", "parents", "reason"),
    [
        ("A1/A2 BC3", "[]", "not the recurrent parent"),
        ("A1/A2，回交3次", '["A1", "A2"]', "backcrosses in prose are not counted"),
    ],
)
def test_backcrosses_that_are_not_read_are_reported(tmp_path, parentage, parents, reason):
    records = records_of(write_csv(tmp_path / "a.csv", [("品种", "系谱"), ("B1", parentage)]))
    (variety,), (skipped,) = (
        [one for one in records if isinstance(one, kind)] for kind in (Variety, Skipped)
    )
    assert (variety.parentage, variety.parents) == (parentage, parents) and reason in str(skipped.reason)


def test_each_number_of_a_cell_is_an_approval_and_the_values_count_once(listed):
    rows = listed.varieties("双审1").select("approval_no", "region", "year", "plant_height_cm_min").rows()
    assert rows == [("川审稻95001", "四川", 1995, 110), ("渝审稻2001003", "重庆", 2001, None)]
    assert listed.varieties(region="重庆", year=2001)["name"].to_list() == ["双审1"]
    assert listed.skipped()["reason"].str.contains("kept with the first").sum() == 1


@pytest.mark.parametrize(
    ("filters", "names"),
    [
        ({"where": "subspecies=粳稻"}, {"粳1"}),
        ({"where": "亚种=籼"}, {"双审1"}),
        ({"where": "breeding=杂交"}, {"双审1"}),
        ({"where": "breeding!=常规稻"}, {"双审1"}),
        ({"where": "subspecies~Jap"}, {"粳1"}),
        ({"where": "region=长江中下游"}, {"粳1"}),
        ({"where": "region!=长江中下游"}, {"双审1"}),
        ({"region": "重庆、长江中下游"}, {"双审1", "粳1"}),
    ],
)
def test_values_as_breeders_write_them(listed, filters, names):
    assert set(listed.varieties(**filters)["name"]) == names


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"where": "subspecies=japonca"}, "indica, japonica, indica-japonica"),
        ({"where": "breeding~两系"}, "inbred, hybrid, sterile"),
        ({"where": "region=火星"}, "Hunan.*长江中下游"),
        ({"region": "湖南,火星"}, "'火星'"),
        ({"where": "quality_grade=9"}, "1, 2, 3, 4, 5"),
        ({"where": "year=95"}, "four digits"),
        ({"year": "2010-2005"}, "Write 2005-2010"),
    ],
)
def test_a_value_that_nothing_can_have_is_refused(listed, filters, message):
    with pytest.raises(RicekgError, match=message):
        listed.varieties(**filters)


def test_crawling_is_advised_only_without_varieties(listed, small_workspace, cli):
    remarks = cli(listed, "varieties", "--year", "1960").stderr
    assert "None of the 2 varieties" in remarks and "crawl" not in remarks
    assert "crawl" in cli(small_workspace, "varieties").stderr
