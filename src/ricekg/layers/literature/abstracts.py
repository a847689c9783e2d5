"""The abstracts that a graph keeps, so that they can be searched."""

import polars as pl

from ricekg.kg.inputs.records import Passage, Records


def filed_abstracts(records: Records, keys: pl.DataFrame) -> pl.DataFrame:
    """Each `paper` that curators filed under `genes`, with its `text`: a line of title, then the rest."""
    ids = keys.select("key", "id")
    return (
        records[Passage]
        .filter(pl.col("genes").list.len() > 0)
        .join(ids, left_on="paper", right_on="key")
        .select("source", "text", paper="id", key="genes")
        .explode("key")
        .join(ids, on="key")
        .sort(pl.col("text").str.len_chars(), "text", "source")
        .group_by("paper")
        .agg(pl.col("source", "text").last(), genes=pl.col("id").unique().sort())
        .sort("paper")
    )
