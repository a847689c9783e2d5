"""Where genes lie, and where the locus ids of unplaced genes suggest that they lie."""

import polars as pl

from ricekg.kg.derived import once_per_graph
from ricekg.kg.graph import Graph

_NEIGHBOURS = 5
_BIN = 100_000


@once_per_graph
def positions(graph: Graph) -> pl.DataFrame:
    """Every gene's place. An unplaced locus probably lies `after` one base and `before` another."""
    genes = (
        graph.table("nodes").filter(kind="Gene").select("id", "msu", "chromosome", "start", "end").collect()
    )
    # RAP and MSU each number their loci along the chromosome.
    loci = (
        genes.with_columns(locus=pl.concat_list("id", pl.col("msu").fill_null([])))
        .explode("locus")
        .filter(pl.col("locus").str.contains(r"^(?:LOC_)?Os\d\dg"))
        .select("id", "start", "end", "locus", series=pl.col("locus").str.extract(r"^(.*g)"))
        .unique(["id", "locus"])
        .sort("locus", "id")
    )
    # A median, since a few loci are mapped to another's id.
    usual = pl.col("start").rolling_median(_NEIGHBOURS, center=True, min_samples=1).over("series")
    marks = loci.drop_nulls("start").select("id", "locus", mark=usual.cast(pl.Int64))
    estimates = (
        loci.join(marks, on=["id", "locus"], how="left", maintain_order="left")
        .with_columns(
            after=pl.col("mark").forward_fill().over("series"),
            before=pl.col("mark").backward_fill().over("series"),
        )
        .filter(pl.col("start").is_null())
        .sort(pl.col("id") != pl.col("locus"), maintain_order=True)
        .unique("id", keep="first")
        .select("id", after=pl.min_horizontal("after", "before"), before=pl.max_horizontal("after", "before"))
    )
    return genes.drop("msu").join(estimates, on="id", how="left", maintain_order="left")


def overlaps(regions: pl.DataFrame, genes: pl.DataFrame, start: str, end: str) -> pl.DataFrame:
    """`case` and `id` for each gene whose span from `start` to `end` touches a region's `first` to `last`."""

    def binned(table: pl.DataFrame, low: str, high: str) -> pl.DataFrame:
        return table.with_columns(bin=pl.int_ranges(pl.col(low) // _BIN, pl.col(high) // _BIN + 1)).explode(
            "bin"
        )

    spans = genes.filter(pl.col("chromosome").is_in(regions["chromosome"].unique().implode())).drop_nulls(
        start
    )
    return (
        binned(regions.select("case", "chromosome", "first", "last"), "first", "last")
        .join(binned(spans.select("id", "chromosome", start, end), start, end), on=["chromosome", "bin"])
        .filter(pl.col(start) <= pl.col("last"), pl.col(end) >= pl.col("first"))
        .select("case", "id")
        .unique()
    )
