"""A snapshot's tables, for answering questions."""

from collections.abc import Sequence

import polars as pl

from ricekg.kg.snapshots import Snapshot

BRIEF = ("id", "name", "name_zh", "kind")


class Graph:
    """Tables are sorted and stay on disk, so a question reads only the rows that it needs."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def table(self, name: str) -> pl.LazyFrame:
        return self.snapshot.scan(name)

    def nodes(self, ids: Sequence[str] | pl.Series, columns: Sequence[str] = BRIEF) -> pl.DataFrame:
        return self.table("nodes").filter(one_of("id", ids)).select(columns).collect()


def one_of(column: str, values: Sequence[str] | pl.Series) -> pl.Expr:
    return pl.col(column).is_in(pl.Series(values, dtype=pl.String).implode())
