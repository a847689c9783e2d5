"""Data frames from rows. Polars is imported only when one is made."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl


def frame(rows: Iterable[Iterable[Any]], /, **schema: Any) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame([tuple(row) for row in rows], schema=schema, orient="row")
