from math import comb

import numpy as np
import polars as pl
import pytest
from inputs import table
from scipy.stats import false_discovery_control, hypergeom

from ricekg import RicekgError, Workspace
from ricekg.analysis.enrichment.significance import at_least, benjamini_hochberg

LISTED = ("RAB16A", "WSI18", "D61", "rab16a", "nothing")


def test_values_agree_with_counting_by_hand_and_with_scipy(tiny, capsys):
    rows = {row["id"]: row for row in tiny.enrich(LISTED, whole_genome=True).iter_rows(named=True)}
    assert "5 name(s) give 3 gene(s); 1 unmatched" in capsys.readouterr().err
    # Listed genes and all genes under each term, of 7 loci with a curated trait.
    counts = {
        "0000276": (2, 4),
        "0006001": (2, 3),
        "0000207": (1, 2),
        "0000074": (1, 2),
        "0000357": (1, 2),
    }
    p_values = [hypergeom.sf(hits - 1, 7, size, 3) for hits, size in counts.values()]
    assert set(rows) == {f"TO:{term}" for term in counts}
    assert [rows[f"TO:{term}"]["p_value"] for term in counts] == pytest.approx(p_values)
    assert [rows[f"TO:{term}"]["fdr"] for term in counts] == pytest.approx(false_discovery_control(p_values))
    assert rows["TO:0006001"]["p_value"] == pytest.approx((comb(3, 2) * 4 + 1) / comb(7, 3))


def test_terms_with_no_listed_gene_count_in_the_correction(tiny):
    best = tiny.enrich("Pi9", whole_genome=True).row(0, named=True)
    assert (best["id"], best["terms_tested"]) == ("TO:0000074", 5)
    assert (best["p_value"], best["fdr"]) == pytest.approx((2 / 7, 1))


def test_with_no_background_p_holds_for_any_that_is_large_enough(tiny):
    salt = tiny.enrich(LISTED).filter(id="TO:0006001").row(0, named=True)
    assert (salt["background"], salt["background_size"]) == ("unknown", 6)
    possible = [hypergeom.sf(1, among, size, 3) for among in range(6, 11) for size in (2, 3)]
    assert salt["p_value"] == pytest.approx(max(possible))


def test_each_branch_of_go_has_its_own_background_and_no_root_is_tested(tmp_path):
    parents = {"0008150": "", "0003674": "", "0000001": "0008150", "0000002": "0008150", "0000003": "0003674"}
    terms = (
        f"[Term]\nid: GO:{term}\nname: term {term}\n" + (parent and f"is_a: GO:{parent}\n")
        for term, parent in parents.items()
    )
    (tmp_path / "go.obo").write_text("format-version: 1.2\nontology: go\n\n" + "\n".join(terms))
    genes = (
        f"{n}¦G{n}X¦1¦Os01g010{n}000¦¦GO:000000{term} - term 000000{term}" for n, term in enumerate("1122233")
    )
    header = "Trait Gene Id¦CGSNL Gene Symbol¦Chromosome No.¦RAP ID¦Trait Ontology¦Gene Ontology"
    (tmp_path / "genes.txt").write_text(table(header, *genes))
    workspace = Workspace(tmp_path / "w")
    workspace.add("ontology", tmp_path / "go.obo")
    workspace.add("oryzabase", tmp_path / "genes.txt")
    workspace.build()
    rows = workspace.enrich("G0X G1X G5X", whole_genome=True)
    assert rows.select("id", "branch", "list_size", "background_size", "p_value").rows() == [
        ("GO:0000001", "biological process", 2, 5, pytest.approx(0.1)),
        ("GO:0000003", "molecular function", 1, 2, 1),
    ]


def test_a_background_and_links_from_text(tiny):
    salt = tiny.enrich(LISTED, background="RAB16A WSI18 OsHKT1;5 Pi9").filter(id="TO:0006001")
    assert salt.select("count", "list_size", "term_size", "background_size").row(0) == (1, 2, 2, 4)
    assert tiny.enrich("Os03g0407400").is_empty()
    assert "TO:0000207" in tiny.enrich("Os03g0407400", extracted=True)["id"]
    assert tiny.enrich(LISTED, ontologies="go").is_empty()


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        ("nothing", {}, "No name in the list"),
        ("sd1", {"background": "Pi9"}, "background"),
        ("sd1", {"ontologies": "KEGG"}, "TO, GO or PO"),
    ],
)
def test_mistakes(tiny, names, options, message):
    with pytest.raises(RicekgError, match=message):
        tiny.enrich(names, **options)


def test_the_statistics_are_scipys_at_real_sizes():
    chance = np.random.default_rng(0)
    among = chance.integers(1, 30_000, 200)
    size, drawn = chance.integers(1, among + 1), chance.integers(0, np.minimum(among, 2_000) + 1)
    count = np.minimum(chance.hypergeometric(size, among - size, drawn) * 5 // 4, np.minimum(size, drawn))
    p_values = at_least(count, among, size, drawn)
    assert p_values == pytest.approx(hypergeom.sf(count - 1, among, size, drawn), rel=1e-8, abs=1e-300)
    fdr = pl.DataFrame({"p": p_values}).select(benjamini_hochberg(pl.col("p")))["p"].to_numpy()
    assert fdr == pytest.approx(false_discovery_control(p_values), rel=1e-12, abs=0)


def test_the_figure_names_each_set_of_genes_once_and_marks_weak_terms(tiny):
    terms = tiny.enrich(LISTED)
    assert terms.filter(id="TO:0006001")["symbols"].item().to_list() == ["D61", "RAB16A"]
    figure = tiny.dot_plot(terms, "svg").decode()
    assert "salt tolerance (TO:0006001) n.s." in figure
    assert "Background: unknown" in figure
    assert "plant height" in figure and "growth and development" not in figure
