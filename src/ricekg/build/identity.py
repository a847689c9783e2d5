"""What resolving genes, terms or papers gives."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl


class Conflict(NamedTuple):
    id: str
    about: str
    detail: str


class Identity(NamedTuple):
    """`keys` maps each source's `key` to one or more node `id`s; `nodes` has `id`, `kind` and properties."""

    keys: pl.DataFrame
    nodes: pl.DataFrame
    conflicts: list[Conflict]


def text_table(rows: Iterable[tuple[str, ...]], *columns: str) -> pl.DataFrame:
    return pl.DataFrame(list(rows), schema=dict.fromkeys(columns, pl.String), orient="row")
