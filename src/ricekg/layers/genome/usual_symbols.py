"""The symbol that researchers use for a gene, which is not always the databases' first: Hd1, not SE1."""

import polars as pl

_WORD = r"[A-Za-z0-9]+(?:[-.;][A-Za-z0-9]+)*"
_FEWEST_TITLES = 3
_SINCE = 2000  # earlier papers use the symbols of classical genetics
_STEM = pl.col("key").str.strip_prefix("os").alias("stem")


def with_usual_symbols(
    shown: pl.DataFrame, uses: pl.DataFrame, nodes: pl.DataFrame, evidence: pl.DataFrame
) -> pl.DataFrame:
    """Replace a symbol of `shown` where the titles of the gene's papers prefer another one."""
    symbols = uses.filter(field="symbol").with_columns(_STEM)
    spellings = symbols.select("id", "name", "stem").unique()
    titles = pl.col("title").str.replace_all("-[a-z]{4,}", " ")  # Hd1-mediated
    recent = nodes.filter(pl.col("year").fill_null(_SINCE) >= _SINCE)
    words = recent.select(object="id", name=titles.str.extract_all(_WORD)).explode("name")
    used = (
        words.join(spellings, on="name", how="semi")
        .join(evidence.filter(type="DESCRIBED_IN").select("object", id="subject"), on="object")
        .join(spellings, on=["id", "name"])
        .unique()
        .with_columns(
            titles=pl.col("object").n_unique().over("id", "stem"), spelled=pl.len().over("id", "name")
        )
    )
    present = used.join(
        shown.select("id", name="symbol").join(spellings, on=["id", "name"]), on=["id", "stem"]
    )
    # A family's name, such as NF-YA, is in many titles too, but one source gives it to many genes.
    agreed = symbols.filter(~pl.col("copied")).group_by("id", "stem").agg(pl.col("source").n_unique())
    is_better = (pl.col("source") > 1) & (pl.col("titles") > pl.col("rival").fill_null(0))
    is_respelling = pl.col("name").str.to_lowercase() == pl.col("symbol").str.to_lowercase()
    usual = (
        used.join(agreed, on=["id", "stem"], how="left")
        .join(shown.select("id", "symbol"), on="id")
        .join(present.group_by("id").agg(rival=pl.max("titles")), on="id", how="left")
        .filter(pl.col("titles") >= _FEWEST_TITLES, is_better | is_respelling)
        .sort("titles", "spelled", "name", descending=[True, True, False])
        .unique("id", keep="first")
        .select("id", usual="name")
    )
    return (
        shown.join(usual, on="id", how="left")
        .with_columns(symbol=pl.coalesce("usual", "symbol"))
        .drop("usual")
    )
