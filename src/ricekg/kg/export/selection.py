"""The part of the graph that an export holds."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import polars as pl

from ricekg.core.messages import RicekgError
from ricekg.kg.assembly.edges import EDGE, merge_edges
from ricekg.kg.graph import Graph, one_of


class Selection(NamedTuple):
    nodes: pl.DataFrame
    edges: pl.DataFrame

    def closed(self) -> "Selection":
        """Without the relationships that have lost an end."""
        ids = self.nodes["id"]
        return Selection(self.nodes, self.edges.filter(one_of("subject", ids), one_of("object", ids)))


def in_answer(whole: Selection, cells: Iterable[Any]) -> Selection:
    """The nodes and relationships that a query returned. Nodes alone bring the relationships among them."""
    found = set(_entities(cells))
    triples = [one for one in found if isinstance(one, tuple)]
    ids = [one for one in found if isinstance(one, str)] + [end for one in triples for end in one[::2]]
    nodes = whole.nodes.filter(one_of("id", ids))
    if nodes.is_empty():
        raise RicekgError(
            "nothing_queried",
            "The query returned no nodes, relationships or ids, so there is nothing to export. "
            "Try it with {op:query}, and end it like `RETURN g, r, t`.",
        )
    returned = pl.DataFrame(triples, schema=dict.fromkeys(EDGE, pl.String), orient="row")
    edges = whole.edges.join(returned, on=EDGE, how="semi", maintain_order="left") if triples else whole.edges
    return Selection(nodes, edges).closed()


def _entities(values: Iterable[Any]) -> Iterator[str | tuple[str, ...]]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            yield from _entities(value)
        elif isinstance(value, dict):
            if all(isinstance(value.get(key), str) for key in EDGE):
                yield tuple(value[key] for key in EDGE)
            else:
                yield from _entities([value["id"]] if "id" in value and "kind" in value else value.values())


def without_statements(
    graph: Graph, edges: pl.DataFrame, is_gone: pl.Expr, is_unquoted: pl.Expr
) -> pl.DataFrame:
    """Merge the relationships again from their other statements. One that has no other goes.

    The user's verdict on a sentence goes with one that `is_gone`, and outlasts one that only `is_unquoted`.
    """
    evidence = graph.table("evidence")
    touched = evidence.filter(is_gone | is_unquoted).select(EDGE).unique().collect()
    if touched.is_empty():
        return edges
    left = evidence.join(touched.lazy(), on=EDGE, how="semi", maintain_order="left").filter(~is_gone)
    merged = merge_edges(left.filter((pl.col("source") != "review").any().over(EDGE), ~is_unquoted).collect())
    redone = edges.drop(set(merged.columns) - set(EDGE)).join(merged, on=EDGE).select(edges.columns)
    return pl.concat([edges.join(touched, on=EDGE, how="anti"), redone]).sort(EDGE)
