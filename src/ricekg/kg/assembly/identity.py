"""What resolving genes, terms or papers gives."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from ricekg.core.messages import Message, packed_cell
from ricekg.core.names import name_key


class Conflict(NamedTuple):
    id: str
    about: str
    detail: Message


class Identity(NamedTuple):
    """`keys` maps each source's `key` to one or more node `id`s; `nodes` has `id`, `kind` and properties."""

    keys: pl.DataFrame
    nodes: pl.DataFrame
    conflicts: list[Conflict]


def name_keys(names: pl.Series) -> pl.Series:
    """`name_key` of each. Plain ASCII, which nearly all names are, is done a column at a time."""
    lower = names.str.to_lowercase()
    between_digits = r"([0-9])[ _.;-]+([0-9])", "${1}\0${2}"
    keys = (
        lower.str.replace_all(*between_digits)
        .str.replace_all(*between_digits)  # in 1-2-3, the two matches overlap
        .str.replace_all("[ _.;-]+", "")
        .str.replace_all("\0", "-", literal=True)
    )
    others = (names.str.contains("[^ -~]") | lower.str.contains("alpha|beta|gamma")).arg_true()
    return keys.scatter(others, pl.Series(map(name_key, names.gather(others)), dtype=pl.String)).alias("key")


def text_table(rows: Iterable[tuple[str | Message, ...]], *columns: str) -> pl.DataFrame:
    cells = [tuple(map(packed_cell, row)) for row in rows]
    return pl.DataFrame(cells, schema=dict.fromkeys(columns, pl.String), orient="row")
