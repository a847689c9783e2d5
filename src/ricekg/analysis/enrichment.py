"""Terms that a gene list holds more often than chance would have it."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
import polars as pl

from ricekg.analysis.derived import once_per_graph
from ricekg.analysis.gene_lists import AMBIGUOUS, UNMATCHED, match_genes
from ricekg.analysis.graph import Graph, one_of
from ricekg.analysis.hierarchy import annotations, broader
from ricekg.errors import RicekgError
from ricekg.kg.schema import CURATED
from ricekg.progress import say

ONTOLOGIES = ("TO", "GO", "PO")
PLOT_FORMATS = ("png", "svg", "pdf")
_TERMS_PLOTTED = 20


def enrich(
    graph: Graph,
    texts: Sequence[str],
    background: Sequence[str] | None,
    ontologies: Sequence[str],
    extracted: bool,
    min_size: int,
) -> pl.DataFrame:
    """A row for each term that a listed gene has, the most significant first."""
    from scipy.stats import false_discovery_control, hypergeom

    if unknown := [name for name in ontologies if name not in ONTOLOGIES]:
        raise RicekgError(
            f"There is no ontology {unknown[0]!r} to test. Choose from: {', '.join(ONTOLOGIES)}."
        )
    listed = _genes(graph, texts, "list")
    links = _propagated(graph).filter(one_of("ontology", ontologies), pl.col("is_curated") | extracted)
    if background is not None:
        universe = _genes(graph, background, "background")
        if outside := len(set(listed) - set(universe)):
            if outside == len(listed):
                raise RicekgError(
                    "No gene of the list is in the background. The background should hold the list."
                )
            say(f"{outside:,} listed gene(s) are not in the background, and are left out.")
        links = links.filter(one_of("gene", universe))
    links = links.with_columns(is_listed=one_of("gene", listed))
    sizes = links.group_by("ontology").agg(
        list_size=pl.col("gene").filter("is_listed").n_unique(), background_size=pl.col("gene").n_unique()
    )
    annotated = {name: f"{some:,} of {among:,}" for name, some, among in sizes.iter_rows()}
    say(
        "Listed genes among the annotated: "
        + "; ".join(f"{name} {annotated.get(name, 0)}" for name in ontologies)
        + "."
    )
    terms = (
        links.group_by("ontology", "id")
        .agg(count=pl.sum("is_listed"), term_size=pl.len(), genes=pl.col("gene").filter("is_listed").sort())
        .filter(pl.col("term_size") >= min_size)
        .join(sizes, on="ontology")
    )
    count, among, size, drawn = (
        terms[name].cast(pl.Int64).to_numpy()
        for name in ("count", "background_size", "term_size", "list_size")
    )
    p_values, fdr = hypergeom.sf(count - 1, among, size, drawn).clip(0, 1), np.ones(len(terms))
    for name in annotated:
        # Terms with no listed gene were tested too, and count in the correction.
        within = (terms["ontology"] == name).to_numpy()
        fdr[within] = false_discovery_control(p_values[within])
    terms = terms.with_columns(
        p_value=pl.Series(p_values, dtype=pl.Float64),
        fdr=fdr,
        fold=pl.col("count") / pl.col("list_size") / (pl.col("term_size") / pl.col("background_size")),
        terms_tested=pl.len().over("ontology"),
    ).filter(pl.col("count") > 0)
    counts = ("count", "list_size", "term_size", "background_size", "terms_tested")
    return (
        terms.join(graph.nodes(terms["id"]), on="id")
        .select(
            "id",
            "name",
            "name_zh",
            "ontology",
            "p_value",
            "fdr",
            "fold",
            pl.col(counts).cast(pl.Int64),
            "genes",
        )
        .sort("p_value", "id")
    )


def dot_plot(terms: pl.DataFrame, format: str) -> bytes:
    """The most significant rows of `enrich`: fold across, count as size and FDR as colour."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    if format not in PLOT_FORMATS:
        raise RicekgError(f"A plot cannot be saved as {format!r}. Choose from: {', '.join(PLOT_FORMATS)}.")
    if terms.is_empty():
        raise RicekgError("There is no term to plot. Try a longer list, or a higher --fdr.")
    top = terms.sort("p_value", "id").head(_TERMS_PLOTTED).reverse()
    area = 250 / top["count"].to_numpy().max()
    figure = Figure(figsize=(9, 2.2 + 0.28 * len(top)), layout="constrained")
    axes = figure.subplots()
    dots = axes.scatter(
        top["fold"],
        range(len(top)),
        s=top["count"] * area,
        c=-np.log10(top["fdr"].to_numpy().clip(1e-300)),
        edgecolors="0.3",
        linewidths=0.5,
    )
    # The default font has no Chinese, and `$` would start a formula.
    labels = [
        f"{name[:55] if name.isascii() else ''} ({term})" for term, name in top.select("id", "name").rows()
    ]
    axes.set_yticks(range(len(top)), labels, parse_math=False)
    axes.set(xlabel="Fold enrichment", ylim=(-1, len(top)), axisbelow=True)
    axes.margins(x=0.1)
    axes.grid(color="0.92")
    figure.colorbar(dots, label="−log10 FDR", shrink=0.6)
    sizes = dots.legend_elements(
        "sizes", num=MaxNLocator(4, integer=True), func=lambda size: size / area, alpha=0.5
    )
    figure.legend(*sizes, title="Genes", loc="outside lower right", ncols=5, frameon=False)
    figure.savefig(image := BytesIO(), format=format, dpi=200)
    return image.getvalue()


def _genes(graph: Graph, texts: Sequence[str], what: str) -> pl.Series:
    matches = match_genes(graph, texts).filter(pl.col("input") != "")
    first = matches.filter(pl.col("item").is_first_distinct())
    is_passed_over = (pl.col("status") == AMBIGUOUS) & ~pl.col("item").is_first_distinct()
    genes = matches.filter(~is_passed_over)["id"].drop_nulls().unique()
    if genes.is_empty():
        raise RicekgError(f"No name in the {what} is a gene in the graph. Check it with `ricekg genes`.")
    unmatched, ambiguous = (len(first.filter(status=status)) for status in (UNMATCHED, AMBIGUOUS))
    say(
        f"The {what}: {len(first):,} name(s) give {len(genes):,} gene(s); {unmatched:,} unmatched, "
        f"{ambiguous:,} ambiguous (the likeliest gene is taken)."
    )
    return genes


@once_per_graph
def _propagated(graph: Graph) -> pl.DataFrame:
    """Each gene with its terms and all broader ones of the same ontology."""
    ontology = pl.col("term").str.extract(rf"^(?:ricedata:)?({'|'.join(ONTOLOGIES)}):")
    direct = (
        annotations(graph)
        .select(gene="subject", term="object", is_curated=pl.col("tier") == CURATED)
        .with_columns(ontology=ontology)
        .drop_nulls()
        .collect()
    )
    return (
        direct.join(broader(graph, direct["term"]), on="term")
        .filter(pl.col("other").str.contains(pl.col("ontology") + ":", literal=True))
        .group_by("ontology", "gene", id="other")
        .agg(pl.col("is_curated").any())
    )
