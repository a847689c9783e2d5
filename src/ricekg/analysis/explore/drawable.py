"""The nodes and relationships that lie in other answers, for drawing them."""

from collections.abc import Iterator
from typing import Any

import polars as pl

EDGE = dict.fromkeys(("subject", "type", "object", "tier"), pl.String)


def in_answer(answer: pl.DataFrame) -> tuple[list[str], pl.DataFrame]:
    """The ids of the nodes, and the relationships, at any depth of a Cypher answer."""
    items = list(_maps([column.to_list() for column in answer if column.dtype == pl.Object]))
    ids = [item["id"] for item in items if "kind" in item and isinstance(item.get("id"), str)]
    edges = [
        [item[key] for key in EDGE] for item in items if all(isinstance(item.get(key), str) for key in EDGE)
    ]
    return list(dict.fromkeys(ids)), pl.DataFrame(edges, EDGE, orient="row").unique(maintain_order=True)


def in_routes(routes: pl.DataFrame) -> pl.DataFrame:
    """The steps of `path_between` as relationships."""
    return routes.drop_nulls("from_id").select(as_edges("from_id", "id"))


def as_edges(near: str, far: str) -> list[pl.Expr]:
    """The columns of `EDGE`, for links whose `direction` is seen from the `near` end."""
    outward = pl.when(direction="out")
    subject, target = outward.then(near).otherwise(far), outward.then(far).otherwise(near)
    return [subject.alias("subject"), pl.col("type"), target.alias("object"), pl.col("tier")]


def _maps(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _maps(item)
