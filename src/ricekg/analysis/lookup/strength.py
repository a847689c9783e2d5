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
    "natural allele": (3.0, NATURAL),
    "title on an allele": (2.4, NATURAL),
    "mutant": (2.2, ENGINEERED),
    "overexpression": (1.6, ENGINEERED),
    "title on an experiment": (1.6, ENGINEERED),
    "title on the gene": (1.6, STATED),
    "statement": (1.6, STATED),
    "described role": (1.4, STATED),
    "title": (2.0, LISTED),
    "name": (2.0, LISTED),
    "description": (1.0, LISTED),
    "listing": (1.0, LISTED),
    "keyword": (0.8, LISTED),
    "title on another gene": (0.8, LISTED),
    "response": (0.2, RESPONDS),
}
_WORTH = pl.col("clue").replace_strict({clue: worth for clue, (worth, _) in _CLUES.items()})
_WHY = pl.col("clue").replace_strict({clue: reason.template for clue, (_, reason) in _CLUES.items()})
# A paper on 200 genes counts about a third as much for each as a paper on one.
_SHARING_POWER = 0.2
# Beyond about this many voices, more of one sort add less and less, so several sorts beat one.
_SATURATION = 2.0
_FINDING_FACTOR = 2.0
_CLONED_FACTOR = 2.0
_STUDIED_POWER = 0.2
# A term of at least this weight is the trait itself, or a part of it.
PART = 0.7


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
    """One row for each gene and each value of the column `about`."""
    sharing = citations(graph).lazy().select("paper", "genes").unique()
    voices = found.lazy().join(sharing, on="paper", how="left")
    voices = voices.with_columns(share=pl.col("weight") * pl.col("genes").fill_null(1) ** -_SHARING_POWER)
    # A paper that says the same thing five times counts once.
    support = (
        voices.group_by("id", about, "clue", "voice")
        .agg(pl.max("share"))
        .group_by("id", about, "clue")
        .agg(pl.sum("share"))
        .group_by("id", about)
        .agg(support=(_WORTH * (pl.col("share") / _SATURATION).log1p()).sum())
    )
    shown = pl.when(pl.col("why").is_in(CAUSAL)).then(_FINDING_FACTOR).otherwise(1)
    return (
        _best_clues(voices, about)
        .join(support, on=["id", about])
        .join(_standing(graph, found["id"].unique()), on="id")
        .with_columns(strength=(pl.col("support") * pl.col("standing") * shown).round(2))
        .drop("support", "standing")
        .collect()
    )


def _best_clues(voices: pl.LazyFrame, about: str) -> pl.LazyFrame:
    """`why` each gene is there, and the `finding` that shows it: from a paper, if one has it."""
    is_telling = pl.col("text").is_not_null() & (pl.col("clue") != "title on another gene")
    # One stray word on alleles does not make a gene of twenty mutant papers a natural variant.
    is_natural, is_engineered = _WHY.eq(NATURAL.template), _WHY.eq(ENGINEERED.template)
    natural, engineered = (
        pl.col("voice").filter(is_sort).n_unique().over("id", about)
        for is_sort in (is_natural, is_engineered)
    )
    return (
        voices.filter(pl.col("weight") >= PART)
        .filter(~is_natural | (2 * natural >= engineered))
        .with_columns(why=_WHY, finding=pl.when(is_telling).then("text"))
        .with_columns(finding_paper=pl.when(is_telling).then("paper"))
        .sort(
            pl.col("why").cast(pl.Enum(list(REASONS))),
            pl.col("finding").is_null(),
            pl.col("finding_paper").is_null(),
            -_WORTH * pl.col("share"),
            pl.col("finding").str.len_bytes(),
            "finding",
            "finding_paper",
        )
        .unique(["id", about], keep="first")
        .select("id", about, "why", "finding", "finding_paper")
    )


def _standing(graph: Graph, genes: pl.Series) -> pl.LazyFrame:
    """A factor for each gene, whatever the trait: whether it is cloned, and how much it has been studied."""
    studies = citations(graph).lazy().group_by("id").agg(studies=(1 / pl.col("genes").sqrt()).sum())
    studied = (1 + pl.col("studies").fill_null(0)) ** _STUDIED_POWER
    return (
        graph.nodes(genes, ("id", "cloned"))
        .lazy()
        .join(studies, on="id", how="left")
        .select("id", standing=studied * pl.when("cloned").then(_CLONED_FACTOR).otherwise(1))
    )
