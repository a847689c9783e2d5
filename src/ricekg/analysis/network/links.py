"""Links as findings: the sign of each, the papers behind it, and its best sentence."""

import polars as pl

from ricekg.kg.assembly.edges import EDGE, merged_signs
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.layer import PREDICTED

REGULATES, BINDS = "REGULATES", "INTERACTS_WITH"
BETWEEN_GENES = one_of("type", [REGULATES, BINDS])
TO_TRAITS = one_of("type", ["AFFECTS", "RESISTS"])
# The papers that give a link the sign that it has.
AGREEING = (
    pl.when(sign="+").then("papers_positive").when(sign="-").then("papers_negative").otherwise("papers")
)
_FINDING = {"sign": pl.String, "experiment": pl.String, "score": pl.Float64}
# A page or a database that cites no paper counts as one.
_PAPER = pl.coalesce("paper", "address", "source")
_UNSIGNED_WEIGHT = 0.7
_HEDGED_WEIGHT = 0.2


def statements(graph: Graph, chosen: pl.Expr) -> pl.DataFrame:
    """The `chosen` rows of the evidence. A graph in which no source gave a sign has no column for it."""
    evidence = graph.table("evidence").drop("mentions").filter(chosen).collect()
    return pl.concat([evidence, pl.DataFrame(schema=_FINDING)], how="diagonal")


def stated_links(graph: Graph, chosen: pl.Expr) -> pl.DataFrame:
    """A row for each link that the `chosen` evidence states, predictions aside.

    Its `weight` is its papers, each counted by how surely it states the link. Its `sentence` is the surest
    of those that agree with its sign.
    """
    sureness = (
        pl.col("score").fill_null(1).clip(0, 1)
        * pl.when("hedged").then(_HEDGED_WEIGHT).otherwise(1)
        * pl.when(pl.col("sign").is_null(), pl.col("type") != BINDS).then(_UNSIGNED_WEIGHT).otherwise(1)
    )
    stated = statements(graph, chosen & (pl.col("tier") != PREDICTED)).with_columns(sureness=sureness)
    stated = stated.sort("sureness", descending=True, maintain_order=True)
    statement = pl.concat_str("source", "address", "paper", "sentence", separator=" | ", ignore_nulls=True)
    links = stated.group_by(EDGE).agg(
        pl.min("tier"),
        pl.col("hedged").all(),
        **merged_signs(pl.col("tier").is_not_null()),
        papers=_PAPER.n_unique().cast(pl.Int64),
        weight=pl.col("sureness").filter(_PAPER.is_first_distinct()).sum().round(3),
        experiment=pl.col("experiment").drop_nulls().unique().sort().str.join(", ").replace("", None),
        evidence=statement.unique(maintain_order=True),
    )
    best = (
        stated.join(links.select(*EDGE, overall="sign"), on=EDGE, maintain_order="left")
        .sort(pl.col("sentence").is_null(), pl.col("sign").ne_missing(pl.col("overall")), maintain_order=True)
        .unique(EDGE, keep="first")
        .select(*EDGE, "sentence", "paper", "source", "address")
    )
    return links.join(best, on=EDGE).sort(-pl.col("weight"), *EDGE)


def among(genes: list[str]) -> pl.Expr:
    return one_of("subject", genes) & one_of("object", genes)


def touching(genes: list[str]) -> pl.Expr:
    return one_of("subject", genes) | one_of("object", genes)
