from math import comb

import numpy as np
import polars as pl
import pytest
from scipy.stats import false_discovery_control, hypergeom

from ricekg import RicekgError
from ricekg.analysis.enrichment.significance import at_least, benjamini_hochberg

LISTED = ("RAB16A", "WSI18", "D61", "rab16a", "nothing")


def test_values_agree_with_counting_by_hand_and_with_scipy(tiny, capsys):
    rows = {row["id"]: row for row in tiny.enrich(LISTED).iter_rows(named=True)}
    assert "5 name(s) give 3 gene(s); 1 unmatched" in capsys.readouterr().err
    # Listed genes and all genes under each term, of 10 genes with a curated trait.
    counts = {
        "0000276": (2, 7),
        "0006001": (2, 3),
        "0000207": (1, 2),
        "0000074": (1, 2),
        "0000357": (1, 2),
        "0000387": (3, 10),
    }
    p_values = [hypergeom.sf(hits - 1, 10, size, 3) for hits, size in counts.values()]
    assert set(rows) == {f"TO:{term}" for term in counts}
    assert [rows[f"TO:{term}"]["p_value"] for term in counts] == pytest.approx(p_values)
    assert [rows[f"TO:{term}"]["fdr"] for term in counts] == pytest.approx(false_discovery_control(p_values))
    assert rows["TO:0006001"]["p_value"] == pytest.approx((comb(3, 2) * 7 + 1) / comb(10, 3))


def test_terms_with_no_listed_gene_count_in_the_correction(tiny):
    best = tiny.enrich("Pi9").row(0, named=True)
    assert (best["id"], best["terms_tested"]) == ("TO:0000074", 6)
    assert (best["p_value"], best["fdr"]) == pytest.approx((0.2, 1))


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
    assert "plant height" in figure and "growth and development" not in figure
