"""How strong the evidence is that a gene bears on a term, and of what sort. Every ranking uses this.

The weights are round numbers, checked with benchmarks/landmarks.py. No gene has a weight of its own.
"""

import polars as pl

from ricekg.analysis.lookup.clues import citations, clues
from ricekg.core.messages import phrase
from ricekg.kg.graph import Graph

NATURAL, ENGINEERED = phrase("natural variation"), phrase("mutant or transgene")
STATED, RESPONDS, LISTED = phrase("stated"), phrase("responds"), phrase("only listed")
# Rows hold the English, as a code. A gene gets the first that it has a clue for.
REASONS = {reason.template: reason for reason in (NATURAL, ENGINEERED, STATED, RESPONDS, LISTED)}
CAUSAL = [reason.template for reason in (NATURAL, ENGINEERED, STATED)]

_CLUES = {
    "natural allele": (1.5, NATURAL),
    "title on an allele": (1.5, NATURAL),
    "experiment": (1.2, ENGINEERED),
    "title on an experiment": (1.0, ENGINEERED),
    "title on the gene": (1.0, STATED),
    "statement": (0.8, STATED),
    "title": (1.0, LISTED),
    "name": (1.0, LISTED),
    "description": (0.5, LISTED),
    "listing": (0.4, LISTED),
    "keyword": (0.4, LISTED),
    "title on another gene": (0.4, LISTED),
    "response": (0.1, RESPONDS),
}
# A paper on 200 genes counts a fifth as much for each as a paper on one.
_SHARING_POWER = 0.3
# Clues of one sort add up less and less beyond this worth, so that several sorts beat one.
_SATURATION = 2.0
_CLONED_FACTOR = 2.0
_STUDIED_POWER = 0.2
# A term of at least this weight is the trait itself, or a part of it.
PART = 0.6


def link_strengths(graph: Graph, links: pl.DataFrame) -> pl.DataFrame:
    """The `strength` of each link of a gene (`id`) to a `term`, and `why` it is there."""
    found = clues(graph, links["id"].unique(), links["term"].unique())
    own = found.join(links, on=["id", "term"], how="semi").with_columns(weight=1.0)
    return _weighed(graph, own, "term").select("id", "term", "strength", "why")


def trait_strengths(graph: Graph, genes: pl.Series, terms: pl.DataFrame) -> pl.DataFrame:
    """The same for each `trait` that has `terms`, each a `term` with a `weight` of up to 1.

    `finding` is the text that shows `why` best, and `finding_paper` its paper.
    """
    found = clues(graph, genes, terms["term"].unique())
    return _weighed(graph, found.join(terms, on="term"), "trait")


def _weighed(graph: Graph, found: pl.DataFrame, about: str) -> pl.DataFrame:
    cited = citations(graph)
    table = pl.DataFrame(
        [(clue, worth, reason.template) for clue, (worth, reason) in _CLUES.items()],
        {"clue": pl.String, "worth": pl.Float64, "why": pl.Enum(list(REASONS))},
        orient="row",
    )
    is_part = pl.col("weight") >= PART
    shared = pl.col("genes").fill_null(1) ** -_SHARING_POWER
    voices = (
        found.lazy()
        .join(table.lazy(), on="clue")
        .join(cited.lazy().select("paper", "genes").unique(), on="paper", how="left")
        .with_columns(
            worth=pl.col("worth") * pl.col("weight") * shared,
            why=pl.when(is_part).then("why").otherwise(pl.lit(LISTED.template, table["why"].dtype)),
            text=pl.when(is_part, pl.col("clue") != "title on another gene").then("text"),
        )
    )
    # A paper that says the same thing five times counts once.
    support = (
        voices.group_by("id", about, "clue", "voice")
        .agg(pl.max("worth"))
        .group_by("id", about, "clue")
        .agg(worth=_SATURATION * (pl.sum("worth") / _SATURATION).log1p())
        .group_by("id", about)
        .agg(pl.sum("worth"))
    )
    best = (
        voices.sort(
            "why", pl.col("text").is_null(), pl.col("paper").is_null(), -pl.col("worth"), "text", "paper"
        )
        .unique(["id", about], keep="first")
        .select(
            "id",
            about,
            pl.col("why").cast(pl.String),
            finding="text",
            finding_paper=pl.when(pl.col("text").is_not_null()).then("paper"),
        )
    )
    studies = cited.lazy().group_by("id").agg(studies=(pl.col("genes") ** -0.5).sum())
    standing = (1 + pl.col("studies").fill_null(0)) ** _STUDIED_POWER * pl.when("cloned").then(
        _CLONED_FACTOR
    ).otherwise(1)
    return (
        best.join(support, on=["id", about])
        .join(studies, on="id", how="left")
        .join(graph.nodes(found["id"].unique(), ("id", "cloned")).lazy(), on="id")
        .select(
            "id", about, "why", "finding", "finding_paper", strength=(pl.col("worth") * standing).round(2)
        )
        .collect()
    )
