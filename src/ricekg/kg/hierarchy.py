"""Broader and narrower terms, and the links that count as findings."""

from collections.abc import Sequence

import polars as pl

from ricekg.kg.derived import once_per_graph
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.layer import CURATED, PREDICTED
from ricekg.kg.schema import RELATIONSHIPS

NESTING = ("IS_A", "PART_OF")
_OF_GENES = [name for name, link in RELATIONSHIPS.items() if link.subjects == ("Gene",)]


def findings(graph: Graph, curated_only: bool = False) -> pl.LazyFrame:
    """Every relationship but the predicted."""
    tier = pl.col("tier")
    return graph.table("edges").filter(tier == CURATED if curated_only else tier != PREDICTED)


def annotations(graph: Graph, curated_only: bool = False) -> pl.LazyFrame:
    """The findings whose subject is a gene."""
    return findings(graph, curated_only).filter(one_of("type", _OF_GENES))


@once_per_graph
def nesting(graph: Graph) -> pl.DataFrame:
    return findings(graph).filter(one_of("type", NESTING)).select(child="subject", parent="object").collect()


def narrower(graph: Graph, terms: Sequence[str] | pl.Series) -> pl.DataFrame:
    """Each `term` with itself and everything under it as `other`."""
    return reach(terms, nesting(graph).select(other="parent", next="child"))


def broader(graph: Graph, terms: Sequence[str] | pl.Series) -> pl.DataFrame:
    """Each `term` with itself and everything above it as `other`."""
    return reach(terms, nesting(graph).select(other="child", next="parent"))


def reach(terms: Sequence[str] | pl.Series, steps: pl.DataFrame) -> pl.DataFrame:
    reached = pl.Series("term", terms, pl.String).unique().to_frame().with_columns(other="term")
    newest = reached
    while len(newest):
        following = newest.join(steps, on="other").select("term", other="next").unique()
        newest = following.join(reached, on=["term", "other"], how="anti")
        reached = pl.concat([reached, newest])
    return reached
