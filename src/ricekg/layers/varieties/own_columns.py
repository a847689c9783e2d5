"""The cells of breeders' tables that are no trait of the graph: disease scores and their own columns."""

import polars as pl

from ricekg.kg.inputs.records import Cell, Records
from ricekg.layers.varieties.traits import OWN, SCORES


def with_cells(table: pl.DataFrame, id_column: str, ids: dict[str, str], records: Records) -> pl.DataFrame:
    """`table` with a column for each header, as `OWN` and the header. `ids` gives the row of each key.

    Where several rows give one cell, text is joined and the highest score is taken.
    """
    owner = pl.col("key").replace_strict(ids, default=None, return_dtype=pl.String)
    cells = records[Cell].with_columns(owner.alias(id_column)).drop_nulls(id_column)
    if cells.is_empty():
        return table
    is_score = pl.col("column").is_in(list(SCORES.values()))
    merged = (
        cells.sort(pl.col("place").min().over("column"), "column", "text")
        .group_by(id_column, "column", maintain_order=True)
        .agg(pl.col("text").unique(maintain_order=True))
        .with_columns(
            column=OWN + pl.col("column"),
            text=pl.when(is_score).then(pl.col("text").list.last()).otherwise(pl.col("text").list.join("; ")),
        )
    )
    columns = merged.pivot("column", index=id_column, values="text")
    return table.join(columns, on=id_column, how="left", maintain_order="left")
