"""Terms that a gene list holds more often than chance would have it."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ricekg.analysis.enrichment.significance import at_least, benjamini_hochberg
from ricekg.analysis.gene_lists.matching import AMBIGUOUS, UNMATCHED, match_genes
from ricekg.core.messages import RicekgError
from ricekg.core.progress import say
from ricekg.kg.derived import kept_on_disk, once_per_graph
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.hierarchy import annotations, broader
from ricekg.kg.layer import CURATED

ONTOLOGIES = ("TO", "GO", "PO")
_NAMED_IN_NOTE = 10


def enrich(
    graph: Graph,
    texts: Sequence[str],
    background: Sequence[str] | None,
    ontologies: Sequence[str],
    extracted: bool,
    min_size: int,
) -> pl.DataFrame:
    """A row for each term that a listed gene has, the most significant first, and of equals the narrowest."""
    if unknown := [name for name in ontologies if name not in ONTOLOGIES]:
        raise RicekgError(
            f"There is no ontology {unknown[0]!r} to test. Choose from: {', '.join(ONTOLOGIES)}."
        )
    listed = _genes(graph, texts, "list")
    members = _term_members(graph).filter(one_of("ontology", ontologies))
    links = (
        members.with_row_index("term")
        .select("term", pl.col("ontology").cast(pl.Enum(ONTOLOGIES)), gene="any" if extracted else "curated")
        .explode("gene")
        .drop_nulls()
    )
    if background is not None:
        universe = _genes(graph, background, "background")
        if outside := len(set(listed) - set(universe)):
            if outside == len(listed):
                raise RicekgError(
                    "No gene of the list is in the background. The background should hold the list."
                )
            say(f"{outside:,} listed gene(s) are not in the background, and are left out.")
        links = links.filter(_is_among(graph, universe))
    links = links.with_columns(is_listed=_is_among(graph, listed))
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
        links.group_by("ontology", "term")
        .agg(count=pl.sum("is_listed"), term_size=pl.len())
        .filter(pl.col("term_size") >= min_size)
        .join(sizes, on="ontology")
    )
    count, among, size, drawn = (
        terms[name].cast(pl.Int64).to_numpy()
        for name in ("count", "background_size", "term_size", "list_size")
    )
    p_values, fdr = at_least(count, among, size, drawn), np.ones(len(terms))
    for name in annotated:
        # Terms with no listed gene were tested too, and count in the correction.
        within = (terms["ontology"] == name).to_numpy()
        fdr[within] = benjamini_hochberg(p_values[within])
    terms = terms.with_columns(
        p_value=pl.Series(p_values, dtype=pl.Float64),
        fdr=fdr,
        fold=pl.col("count") / pl.col("list_size") / (pl.col("term_size") / pl.col("background_size")),
        terms_tested=pl.len().over("ontology"),
        id=members["id"].gather(terms["term"]),
        depth=members["depth"].gather(terms["term"]),
    )
    hits = links.filter("is_listed").join(_numbered_genes(graph), on="gene").sort("id")
    terms = terms.join(hits.group_by("term").agg(genes="id", symbols="name"), on="term")
    counts = ("count", "list_size", "term_size", "background_size", "terms_tested")
    return (
        terms.join(graph.nodes(terms["id"]), on="id")
        .sort("p_value", "depth", "id", descending=[False, True, False])
        .select(
            "id",
            "name",
            "name_zh",
            pl.col("ontology").cast(pl.String),
            "p_value",
            "fdr",
            "fold",
            pl.col(counts).cast(pl.Int64),
            "genes",
            "symbols",
        )
    )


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
    if what == "list" and unmatched:
        names = ", ".join(name[:40] for name in first.filter(status=UNMATCHED)["input"].head(_NAMED_IN_NOTE))
        say(f"Among the unmatched: {names}. `ricekg genes` shows how each name is read.")
    return genes


def _is_among(graph: Graph, ids: pl.Series) -> pl.Expr:
    return pl.col("gene").is_in(_numbered_genes(graph).filter(one_of("id", ids))["gene"].implode())


@once_per_graph
def _numbered_genes(graph: Graph) -> pl.DataFrame:
    return graph.table("nodes").filter(kind="Gene").select("id", "name").collect().with_row_index("gene")


@kept_on_disk
def _term_members(graph: Graph) -> pl.DataFrame:
    """Each term's `curated` genes and those with `any` link, by number, with those of narrower terms."""
    ontology = pl.col("term").str.extract(rf"^(?:ricedata:)?({'|'.join(ONTOLOGIES)}):")
    direct = (
        annotations(graph)
        .select(id="subject", term="object", is_curated=pl.col("tier") == CURATED)
        .with_columns(ontology=ontology)
        .drop_nulls()
        .collect()
        .join(_numbered_genes(graph), on="id")
    )
    above = broader(graph, direct["term"]).filter(pl.col("other").str.contains(ontology + ":", literal=True))
    return (
        direct.select("ontology", "term", "gene", "is_curated")
        .join(above, on="term")
        .group_by("ontology", id="other")
        .agg(curated=pl.col("gene").filter("is_curated").unique(), any=pl.col("gene").unique())
        .join(broader(graph, above["other"]).group_by(id="term").len("depth"), on="id")
    )
