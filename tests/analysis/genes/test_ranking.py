"""The order of a trait's genes, on made-up genes whose evidence differs in one way each."""

import polars as pl
import pytest
from inputs import table

from ricekg import Workspace
from ricekg.analysis.lookup.senses import in_english, sense, terms_in

TILLERS, HEIGHT = "TO:0000346 - tiller number", "TO:0000207 - plant height"
SURVEYED = [f"SVY{number}" for number in range(1, 41)]
# Symbol, explanation and curated traits.
GENES = [
    ("ALE1", "", f"{HEIGHT}, {TILLERS}"),
    ("MUT1", "", TILLERS),
    ("SAY1", "", TILLERS),
    ("FEW1", "", TILLERS),
    ("MRK1", "", TILLERS),
    (
        "NIT1",
        "AB123. GO:0006808: regulation of nitrogen utilization.TO: 0006059: cadmium content. As in Li.",
        "",
    ),
    ("FER1", "GO:0006826: iron ion transport; TO:20109: a slip", ""),
    ("CLD1", "GO:0009409: response to cold.", ""),
    *((symbol, "", TILLERS) for symbol in SURVEYED),
]
PAPERS = [
    ("Natural variation in ALE1 alters tillering", ["ALE1", "MRK1"]),
    ("Fewer tillers and less tillering in the mut1 mutant", ["MUT1", "MRK1"]),
    ("OsSAY1 and the number of tillers", ["SAY1", "MRK1"]),
    ("A kinase that sets tiller number", ["FEW1"]),
    ("A survey of tiller number", SURVEYED),
]
PROCESSES = {
    "GO:0006808": "regulation of nitrogen utilization",
    "GO:0006826": "iron ion transport",
    "GO:0009409": "response to cold",
}


@pytest.fixture(scope="module")
def rice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranking")
    genes = (
        f"{n}¦{symbol}¦Os01g{n:05}00¦{text}¦{traits}" for n, (symbol, text, traits) in enumerate(GENES, 1)
    )
    papers = (f"{n}¦{title}¦{','.join(symbols)}" for n, (title, symbols) in enumerate(PAPERS, 1))
    terms = (
        f"[Term]\nid: {id}\nname: {name}\nnamespace: biological_process\n" for id, name in PROCESSES.items()
    )
    workspace = Workspace(folder / "workspace")
    for kind, name, text in [
        (
            "oryzabase",
            "genes.txt",
            table("Trait Gene Id¦CGSNL Gene Symbol¦RAP ID¦Explanation¦Trait Ontology", *genes),
        ),
        ("oryzabase", "references.txt", table("Reference_id¦Title¦CGSNL Gene Symbol", *papers)),
        ("ontology", "go.obo", "format-version: 1.2\nontology: go\n\n" + "\n".join(terms)),
    ]:
        (folder / name).write_text(text, encoding="utf-8")
        workspace.add(kind, folder / name)
    workspace.build()
    return workspace


def test_each_gene_says_why_it_is_there_and_findings_come_first(rice):
    rows = rice.trait("tiller number")
    why = dict(rows["symbol", "why"].rows())
    assert {symbol: why[symbol] for symbol in rows["symbol"][:3]} == {
        "ALE1": "natural variation",
        "MUT1": "mutant or transgene",
        "SAY1": "stated",
    }
    assert set(rows["why"][3:]) == {"only listed"} and len(rows) == 45
    assert rows.filter(symbol="ALE1")["finding"].item() == PAPERS[0][0]


def test_a_paper_counts_less_if_it_lists_many_genes_or_is_about_another(rice):
    rows = rice.trait("tiller number")
    strength = dict(rows["symbol", "strength"].rows())
    assert strength["FEW1"] > strength["SVY1"]
    assert strength["ALE1"] > strength["MRK1"]
    assert rows.filter(symbol="MRK1")["finding"].item() is None


@pytest.mark.parametrize("name", ["分蘖", "分蘖数", "tillering", "水稻分蘖基因", "number of tillers"])
def test_names_of_one_trait_give_one_answer(rice, name):
    assert rice.trait(name).equals(rice.trait("tiller number"))


def test_the_weaker_trait_decides_under_and_and_the_stronger_under_or(rice):
    assert rice.trait("分蘖 AND 株高")["symbol", "why"].rows() == [("ALE1", "only listed")]
    assert rice.trait("株高 OR 分蘖").filter(symbol="ALE1")["why"].item() == "natural variation"


def test_a_genes_traits_and_links_are_in_order_of_strength(rice):
    assert rice.genes("ALE1")["traits"].item().to_list() == ["tiller number", "plant height"]
    links = rice.links(rice.find("ALE1")["id"].item()).filter(type="AFFECTS")
    assert links["name"].to_list() == ["tiller number", "plant height"]


def test_terms_in_an_explanation_are_curated_links(rice):
    assert rice.trait("镉积累")["symbol", "tier"].rows() == [("NIT1", "curated")]
    assert rice.links(rice.find("FER1")["id"].item())["name"].to_list() == ["iron ion transport"]


@pytest.mark.parametrize(
    ("name", "symbol", "why"),
    [
        ("氮肥利用效率", "NIT1", "only listed"),
        ("nitrogen use efficiency", "NIT1", "only listed"),
        ("Fe uptake", "FER1", "only listed"),
        ("铁转运", "FER1", "only listed"),
        ("response to cold", "CLD1", "responds"),
    ],
)
def test_a_trait_finds_the_genes_of_its_process(rice, name, symbol, why):
    assert rice.trait(name)["symbol", "why"].rows() == [(symbol, why)]


def test_the_screen_leaves_out_the_long_tail_and_counts_it(rice, capsys):
    from ricekg.cli.main import run

    run(["--workspace", str(rice.path), "trait", "分蘖"])
    shown = capsys.readouterr()
    assert "natural variation" in shown.out and len(shown.out.splitlines()) == 2 + 10
    assert "3 genes have a finding, and 42 only respond" in shown.err


@pytest.mark.parametrize(
    ("a", "b", "is_same"),
    [
        ("BR信号转导", "brassinosteroid mediated signaling pathway", True),
        ("纤维素合成", "regulation of cellulose biosynthetic process", True),
        ("耐锂基因", "resistance to lithium", True),
        ("Pi absorption", "phosphorus uptake", True),
        ("ion homeostasis", "iron ion homeostasis", False),
        ("flowering", "flower", False),
        ("drought tolerance", "response to drought", False),
    ],
)
def test_wordings_of_one_sense(a, b, is_same):
    senses = pl.DataFrame({"name": [in_english(a), in_english(b)]}).select(sense(pl.col("name")))
    assert (senses.n_unique() == 1) == is_same


def test_a_text_needs_every_word_of_a_name():
    names = pl.DataFrame({"term": ["width", "width"], "name": ["grain width", "粒宽"]})
    texts = pl.Series(["Length and width of seeds", "Leaf width", "水稻粒宽基因", "Grain yield", ""])
    assert set(terms_in(texts, names)["text"]) == {"Length and width of seeds", "水稻粒宽基因"}
