"""Terms that a gene list holds more often than chance would have it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from ricekg.analysis.enrichment.significance import at_least, benjamini_hochberg
from ricekg.core.messages import SEMICOLONS, joined, not_one_of, phrase
from ricekg.core.notes import note
from ricekg.kg.derived import kept_on_disk, once_per_graph
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.hierarchy import annotations, broader, findings, nesting, reach
from ricekg.kg.layer import CURATED

ONTOLOGIES = ("TO", "GO", "PO")
# By their roots. A gene may be annotated in one branch and not in another, so each has its own background.
BRANCHES = {
    "GO:0008150": "biological process",
    "GO:0003674": "molecular function",
    "GO:0005575": "cellular component",
    "PO:0025131": "anatomy",
    "PO:0009012": "development stage",
}
# One tissue expresses about this share of the annotated genes; benchmarks/enrichment.py checks it.
EXPRESSED_SHARE = 0.6
BACKGROUNDS = {
    "tested": phrase("the genes tested for differential expression"),
    "given": phrase("the genes given as the background"),
    "genome": phrase("all annotated loci"),
    "unknown": phrase(
        "unknown, so the least favourable {share:.0%} of annotated genes", share=EXPRESSED_SHARE
    ),
}
LISTS = {
    None: phrase("Listed genes"),
    "up": phrase("Up-regulated genes"),
    "down": phrase("Down-regulated genes"),
    "changed": phrase("Changed genes"),
}
_COUNTS = ("count", "list_size", "term_size", "background_size", "terms_tested")


class Background(NamedTuple):
    """The genes that could have made a list, where they are known. `kind` is a key of `BACKGROUNDS`."""

    kind: str
    genes: pl.Series | None = None


def enrich(
    graph: Graph,
    lists: Mapping[str | None, pl.Series],
    background: Background,
    ontologies: Sequence[str],
    extracted: bool,
    min_size: int,
) -> pl.DataFrame:
    """A row for each term of each list, the most significant first, and of equals the narrowest."""
    if unknown := [name for name in ontologies if name not in ONTOLOGIES]:
        raise not_one_of("ontologies", unknown[0], ONTOLOGIES)
    note("background", "Background: {background}.", background=BACKGROUNDS[background.kind])
    share = EXPRESSED_SHARE if background.kind == "unknown" else 1
    members = _term_members(graph).filter(one_of("ontology", ontologies)).with_row_index("term")
    links = members.select("term", gene="any" if extracted else "curated").explode("gene").drop_nulls()
    if background.genes is not None:
        links = links.filter(_is_among(graph, background.genes))
    elif background.kind == "genome":
        # Classical mutants are richly annotated, but have no locus, so no experiment could have listed them.
        ids = _numbered_genes(graph)["id"]
        loci = ids.filter(~ids.str.contains(":", literal=True))
        links = links.filter(_is_among(graph, pl.concat([loci, *lists.values()])))
    terms = pl.concat(
        _tested(graph, members, links, direction, listed, share, min_size)
        for direction, listed in lists.items()
    )
    return (
        terms.join(graph.nodes(terms["id"].unique()), on="id")
        .sort("p_value", "depth", "id", "direction", descending=[False, True, False, True])
        .select(
            *("id", "name", "name_zh", "ontology", "p_value", "fdr", "fold", *_COUNTS, "genes", "symbols"),
            branch=pl.col("branch").replace_strict(BRANCHES, default=None, return_dtype=pl.String),
            direction="direction",
            background=pl.lit(background.kind),
        )
    )


def _tested(
    graph: Graph,
    members: pl.DataFrame,
    links: pl.DataFrame,
    direction: str | None,
    listed: pl.Series,
    share: float,
    min_size: int,
) -> pl.DataFrame:
    """Test one list. `links` join each `term` of `members` to its genes in the background."""
    links = links.with_columns(is_listed=_is_among(graph, listed))
    counted = members.drop("curated", "any").join(
        links.group_by("term").agg(count=pl.sum("is_listed"), term_size=pl.len()), on="term"
    )
    sizes = counted.filter(pl.col("id") == pl.col("branch")).select(
        "ontology", "branch", list_size="count", background_size="term_size"
    )
    shares = [
        phrase("{ontology} {n:,} of {among:,}", ontology=ontology, n=n, among=among)
        for ontology, branch, n, among in sizes.sort("ontology").iter_rows()
        if branch == ontology
    ]
    if shares:
        note(
            "annotated_share",
            "{genes} among the annotated: {shares}.",
            genes=LISTS[direction],
            shares=joined(shares, SEMICOLONS),
        )
    # Of all backgrounds that are `share` of the annotated genes, one with the whole term gives most P.
    least_favourable = pl.max_horizontal(
        (pl.col("background_size") * share).ceil(),
        pl.col("term_size") + pl.col("list_size") - pl.col("count"),
    )
    terms = (
        counted.filter(~pl.col("is_root"), pl.col("term_size") >= min_size)
        .join(sizes.drop("ontology"), on="branch")
        .with_columns(background_size=least_favourable, terms_tested=pl.len().over("ontology"))
        .with_columns(pl.col(_COUNTS).cast(pl.Int64))
    )
    count, among, size, drawn = (
        terms[name].to_numpy() for name in ("count", "background_size", "term_size", "list_size")
    )
    terms = terms.with_columns(p_value=at_least(count, among, size, drawn)).with_columns(
        # Terms with no listed gene were tested too, and count in the correction.
        fdr=benjamini_hochberg(pl.col("p_value")).over("ontology"),
        direction=pl.lit(direction, pl.String),
        fold=pl.col("count") / pl.col("list_size") / (pl.col("term_size") / pl.col("background_size")),
    )
    hits = links.filter("is_listed").join(_numbered_genes(graph), on="gene").sort("id")
    return terms.join(hits.group_by("term").agg(genes="id", symbols="name"), on="term")


def _is_among(graph: Graph, ids: pl.Series) -> pl.Expr:
    return pl.col("gene").is_in(_numbered_genes(graph).filter(one_of("id", ids))["gene"].implode())


@once_per_graph
def _numbered_genes(graph: Graph) -> pl.DataFrame:
    return graph.table("nodes").filter(kind="Gene").select("id", "name").collect().with_row_index("gene")


@kept_on_disk
def _term_members(graph: Graph) -> pl.DataFrame:
    """Each term's `curated` genes and those with `any` link, by number, with those of narrower terms.

    A term's `branch` is the row whose genes are its background: a root, or the one for its whole ontology.
    """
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
    kinds_of = findings(graph).filter(type="IS_A").select(other="object", next="subject").collect()
    branches = reach(list(BRANCHES), kinds_of).group_by(id="other").agg(branch=pl.min("term"))
    genes = {"curated": pl.col("gene").filter("is_curated").unique(), "any": pl.col("gene").unique()}
    nested = nesting(graph)
    is_top = one_of("id", nested["parent"].unique()) & ~one_of("id", nested["child"].unique())
    terms = (
        direct.select("ontology", "term", "gene", "is_curated")
        .join(above, on="term")
        .group_by("ontology", id="other")
        .agg(**genes)
        .join(broader(graph, above["other"]).group_by(id="term").len("depth"), on="id")
        .join(branches, on="id", how="left")
        .with_columns(branch=pl.coalesce("branch", "ontology"), is_root=is_top | one_of("id", list(BRANCHES)))
    )
    wholes = (
        direct.group_by("ontology").agg(**genes).with_columns(id="ontology", branch="ontology", is_root=True)
    )
    return pl.concat([terms, wholes], how="diagonal")
