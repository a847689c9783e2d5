"""Terms that a gene list holds more often than chance would have it."""

from collections.abc import Sequence

import polars as pl

from ricekg.analysis.enrichment.significance import at_least, benjamini_hochberg
from ricekg.analysis.gene_lists.matching import AMBIGUOUS, UNMATCHED, match_genes
from ricekg.core.messages import SEMICOLONS, Message, RicekgError, _, joined, not_one_of, phrase
from ricekg.core.notes import note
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
        raise not_one_of("ontologies", unknown[0], ONTOLOGIES)
    listed, unmatched = _genes(graph, texts, phrase("list"))
    if names := [name[:40] for name in unmatched.head(_NAMED_IN_NOTE)]:
        note(
            "unmatched_in_list",
            "Among the unmatched: {names}. {op:genes} shows how each is read.",
            names=names,
        )
    members = _term_members(graph).filter(one_of("ontology", ontologies))
    links = (
        members.with_row_index("term")
        .select("term", pl.col("ontology").cast(pl.Enum(ONTOLOGIES)), gene="any" if extracted else "curated")
        .explode("gene")
        .drop_nulls()
    )
    if background is not None:
        universe = _genes(graph, background, phrase("background"))[0]
        if outside := len(set(listed) - set(universe)):
            if outside == len(listed):
                raise RicekgError(
                    "list_outside_background",
                    "No gene of the list is in the background. The background should hold the list.",
                )
            note(
                "off_background",
                "{n:,} listed gene(s) are not in the background, and are left out.",
                n=outside,
            )
        links = links.filter(_is_among(graph, universe))
    links = links.with_columns(is_listed=_is_among(graph, listed))
    sizes = links.group_by("ontology").agg(
        list_size=pl.col("gene").filter("is_listed").n_unique(), background_size=pl.col("gene").n_unique()
    )
    annotated = {name: _("{n:,} of {among:,}", n=n, among=among) for name, n, among in sizes.iter_rows()}
    shares = joined((f"{name} {annotated.get(name, 0)}" for name in ontologies), SEMICOLONS)
    note("annotated_share", "Listed genes among the annotated: {shares}.", shares=shares)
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
    terms = terms.with_columns(p_value=at_least(count, among, size, drawn)).with_columns(
        # Terms with no listed gene were tested too, and count in the correction.
        fdr=benjamini_hochberg(pl.col("p_value")).over("ontology"),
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
        .with_columns(pl.col("ontology").cast(pl.String), pl.col(counts).cast(pl.Int64))
        .select("id", "name", "name_zh", "ontology", "p_value", "fdr", "fold", *counts, "genes", "symbols")
    )


def _genes(graph: Graph, texts: Sequence[str], what: Message) -> tuple[pl.Series, pl.Series]:
    """The genes that `texts` name, and the names that fit none."""
    matches = match_genes(graph, texts).filter(pl.col("input") != "")
    first = matches.filter(pl.col("item").is_first_distinct())
    is_passed_over = (pl.col("status") == AMBIGUOUS) & ~pl.col("item").is_first_distinct()
    genes = matches.filter(~is_passed_over)["id"].drop_nulls().unique()
    if genes.is_empty():
        raise RicekgError(
            "no_gene_in_list", "No name in the {what} is a known gene. Check it with {op:genes}.", what=what
        )
    counts = {status: len(first.filter(status=status)) for status in (UNMATCHED, AMBIGUOUS)}
    note(
        "list_matched",
        "The {what}: {names:,} name(s) give {genes:,} gene(s); {unmatched:,} unmatched, {ambiguous:,} "
        "ambiguous (the likeliest gene is taken).",
        what=what,
        names=len(first),
        genes=len(genes),
        **counts,
    )
    return genes, first.filter(status=UNMATCHED)["input"]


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
