"""From sources' links to evidence, and from evidence to one relationship per subject, type and object."""

import polars as pl

from ricekg.kg.inputs.records import Link, Records
from ricekg.kg.layer import CURATED, EXTRACTED

EDGE = ("subject", "type", "object")
EVIDENCE_SCHEMA: dict[str, pl.DataType | type[pl.DataType]] = {
    **dict.fromkeys(
        (*EDGE, "tier", "source", "address", "paper", "sentence", "effect", "perturbation"), pl.String
    ),
    "hedged": pl.Boolean,
    # Where extraction found the link's ends in `sentence`.
    "mentions": pl.List(pl.Struct({"start": pl.Int64, "end": pl.Int64, "kind": pl.String})),
}
_TYPE_BY_OBJECT = {
    "Phenotype": "AFFECTS",
    "Function": "HAS_FUNCTION",
    "Domain": "HAS_DOMAIN",
    "GeneFamily": "MEMBER_OF",
    "Paper": "DESCRIBED_IN",
}


def stated_evidence(
    records: Records, keys: pl.DataFrame, nodes: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The sources' links between node ids, and those that could not be placed."""
    links = records[Link].with_columns(record=pl.concat_str("subject", "object", separator=" -> "))
    for column in ("subject", "object", "paper"):
        resolved = links.join(keys, left_on=column, right_on="key", how="left")
        links = resolved.with_columns(pl.col("id").alias(column)).drop("id")
    links = links.join(nodes.select(object="id", kind="kind"), on="object", how="left")
    is_placed = (pl.col("subject") != pl.col("object")).fill_null(False)
    by_kind = pl.col("kind").replace_strict(
        _TYPE_BY_OBJECT, default="ASSOCIATED_WITH", return_dtype=pl.String
    )
    typed = links.filter(is_placed).with_columns(
        type=pl.coalesce("type", by_kind),
        effect=None,
        perturbation=None,
        hedged=False,
        mentions=None,
    )
    unplaced = links.filter(~is_placed).select(
        "source", "record", reason=pl.lit("link has no two distinct ends")
    )
    return typed.select(list(EVIDENCE_SCHEMA)).cast(pl.Schema(EVIDENCE_SCHEMA)), unplaced


def in_order(evidence: pl.DataFrame) -> pl.DataFrame:
    """Without repeats; within a relationship, curated statements come first.

    A sentence that states a link twice is one statement, with the mentions of both.
    """
    statement = [column for column in EVIDENCE_SCHEMA if column != "mentions"]
    mentions = (
        evidence.drop_nulls("mentions")
        .explode("mentions")
        .drop_nulls("mentions")
        .unique()
        .sort("mentions")
        .group_by(statement)
        .agg("mentions")
    )
    distinct = evidence.select(statement).unique()
    return distinct.join(mentions, on=statement, how="left", nulls_equal=True).sort(statement)


def merge_edges(evidence: pl.DataFrame) -> pl.DataFrame:
    """`evidence` is `in_order`."""
    statement = pl.concat_str("source", "address", "paper", "sentence", separator=" | ", ignore_nulls=True)
    effect = pl.coalesce(pl.format("{} ({})", "effect", "perturbation"), "effect", "perturbation")
    return (
        evidence.select(
            *EDGE,
            "source",
            "paper",
            "hedged",
            evidence=statement,
            effects=effect,
            is_curated=pl.col("tier") == CURATED,
        )
        .group_by(EDGE, maintain_order=True)
        .agg(
            tier=pl.col("is_curated").any(),
            sources=pl.col("source"),
            evidence=pl.col("evidence"),
            papers=pl.col("paper").drop_nulls(),
            effects=pl.col("effects").drop_nulls(),
            hedged=pl.col("hedged").all(),
        )
        .with_columns(
            pl.col("sources", "evidence", "papers", "effects").list.unique(maintain_order=True),
            tier=pl.when("tier").then(pl.lit(CURATED)).otherwise(pl.lit(EXTRACTED)),
        )
    )
