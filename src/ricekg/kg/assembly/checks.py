"""What must hold before a snapshot is put in use."""

import polars as pl

from ricekg.core.messages import RicekgError
from ricekg.kg.schema import KINDS, RELATIONSHIPS


def check_graph(nodes: pl.DataFrame, edges: pl.DataFrame) -> None:
    allowed = pl.DataFrame(
        [
            (start, name, end)
            for name, rule in RELATIONSHIPS.items()
            for start in rule.subjects
            for end in rule.objects
        ],
        schema=["subject_kind", "type", "object_kind"],
        orient="row",
    )
    ends = edges.select("subject", "type", "object")
    _refuse("repeated ids", nodes.filter(pl.col("id").is_duplicated()).select("id"))
    _refuse("nodes of unknown kind", nodes.filter(~pl.col("kind").is_in(list(KINDS))).select("id", "kind"))
    _refuse("repeated relationships", ends.filter(ends.is_duplicated()))
    for end in ("subject", "object"):
        ends = ends.join(
            nodes.select(pl.col("id").alias(end), pl.col("kind").alias(f"{end}_kind")), on=end, how="left"
        )
    _refuse("dangling relationships", ends.filter(pl.any_horizontal(pl.all().is_null())))
    _refuse("relationships outside the schema", ends.join(allowed, on=allowed.columns, how="anti"))


def _refuse(fault: str, rows: pl.DataFrame) -> None:
    if len(rows):
        raise RicekgError(
            f"The new graph has {len(rows):,} {fault}, such as {rows.row(0)}, so the previous one stays. "
            "Remove the input that you added last, and please report this."
        )
