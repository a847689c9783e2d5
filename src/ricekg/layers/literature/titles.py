"""The titles of papers that have no abstract, as text to read. A title often states the paper's finding."""

import polars as pl

from ricekg.kg.inputs.records import Link, Paper, Passage, Records

TITLE = "title"


def title_passages(records: Records, keys: pl.DataFrame) -> Records:
    """One passage for each such paper, with the genes that a database cites it for."""
    read = keys.filter(pl.col("key").is_in(records[Passage]["paper"].drop_nulls().implode()))
    titles = records[Paper].filter(~pl.col("is_document")).select("key", "title").drop_nulls().unique()
    cited = (
        records[Link]
        .select("subject", "address", "source", key="object")
        .join(titles, on="key")
        .join(keys, on="key")
        .join(read, on="id", how="anti")
        .sort("id", "source", "address", "key", "title")
        .group_by("id", maintain_order=True)
        .agg(pl.first("title", "address", "source", "key"), genes=pl.col("subject").unique().sort())
    )
    passages = cited.select(
        "address",
        "genes",
        "source",
        text=pl.col("title") + "\n",
        subject=None,
        section=pl.lit(TITLE),
        paper="key",
    )
    return Records({"Passage": passages.select(records[Passage].columns).cast(records[Passage].schema)})
