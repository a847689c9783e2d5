import shutil

import polars as pl
import pytest

from ricekg import RicekgError, Workspace
from ricekg.kg.snapshots import Snapshot


def symbols(rows):
    return set(rows["symbol"])


def test_narrower_terms_count_and_a_finding_comes_before_a_listing(tiny):
    rows = tiny.trait("株高")
    assert rows.select("symbol", "tier", "why").rows() == [
        ("GS3", "extracted", "stated"),
        ("SD1", "curated", "only listed"),
        ("D61", "curated", "only listed"),
    ]
    assert rows["terms"][2].to_list() == ["stem length"]
    assert "oryzabase" in rows["evidence"][1][0]
    assert symbols(tiny.trait("plant height", curated_only=True)) == {"SD1", "D61"}


@pytest.mark.parametrize(
    "name", ["稻瘟病", "稻瘟病菌", "blast", "抗稻瘟病", "抗稻瘟病基因", "blast tolerance"]
)
def test_a_disease_finds_the_genes_of_its_resistance(tiny, name):
    assert symbols(tiny.trait(name)) == {"D61", "Pi9"}


@pytest.mark.parametrize(
    ("name", "trait"),
    [("drought", "TO:0000276"), ("稻瘟病", "TO:0000074"), ("褐飞虱", "TO:0000424"), ("盐胁迫", "TO:0006001")],
)
def test_a_real_stress_brings_its_trait_and_says_so(real_workspace, name, trait):
    assert real_workspace.trait_terms(name).filter(id=trait)["relation"].to_list() == ["response to it"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("drought AND salt", {"RAB16A"}),
        ("耐盐且株高", {"D61"}),
        ("salt or blast", {"D61", "OsHKT1;5", "RAB16A", "Pi9"}),
        ("salt NOT drought", {"D61", "OsHKT1;5"}),
        ("salt AND NOT (drought OR blast)", {"OsHKT1;5"}),
        ("(drought OR salt) AND 株高", {"SD1", "D61"}),
        ("blast OR drought AND 株高", {"SD1", "D61", "Pi9"}),
        ("growth and development trait AND blast", {"D61"}),
    ],
)
def test_and_or_not(tiny, question, expected):
    assert symbols(tiny.trait(question)) == expected


def test_one_chromosome(tiny):
    assert symbols(tiny.trait("blast", chromosome="6号染色体")) == {"Pi9"}
    with pytest.raises(RicekgError, match="1 to 12"):
        tiny.trait("blast", chromosome=13)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("salt AND", "Cannot read"),
        ("(salt OR blast", "Cannot read"),
        ("", "Cannot read"),
        ("plant hieght", "plant height"),
        ("Pi9", "kind is Gene"),
    ],
)
def test_mistakes_are_explained(tiny, question, message):
    with pytest.raises(RicekgError, match=message):
        tiny.trait(question)


def test_a_prediction_is_no_finding(tiny, tmp_path, monkeypatch):
    copy = Workspace(shutil.copytree(tiny.path, tmp_path / "copy", ignore=shutil.ignore_patterns("cache")))
    scan = Snapshot.scan
    tier = pl.when(subject="Os06g0286700").then(pl.lit("predicted")).otherwise("tier")
    monkeypatch.setattr(
        Snapshot,
        "scan",
        lambda self, name: scan(self, name).with_columns(tier=tier) if name == "edges" else scan(self, name),
    )
    assert symbols(copy.trait("blast")) == {"D61"}
    assert copy.candidates("chr6", trait="blast")["known"].to_list() == [None]
    assert copy.path_between("Pi9", "blast").is_empty()
    assert copy.enrich("Pi9", "D61", extracted=True)["list_size"].max() == 1


def test_real_names_are_not_read_too_widely(real_workspace):
    assert "grain yield trait" not in real_workspace.trait_terms("千粒重")["name"]
    assert "moisture content trait" not in real_workspace.trait_terms("drought")["name"]
    assert "tiller number" in real_workspace.trait_terms("分蘖")["name"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("广亲和", "called '广亲和'"), ("salt injury score", "search"), ("salt spray", "mean salt")],
)
def test_an_unknown_trait_is_named_whole_with_traits_that_share_its_words(tiny, name, message):
    with pytest.raises(RicekgError, match=message):
        tiny.trait(name)
