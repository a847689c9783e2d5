"""Evidence for reading: each sentence with the places where it names the two ends of its link."""

import re
from collections.abc import Iterable

import polars as pl

from ricekg.kg.graph import Graph, one_of
from ricekg.kg.layer import EXTRACTED

_MENTIONS = pl.List(pl.Struct({"start": pl.Int64, "end": pl.Int64, "kind": pl.String}))
_WORD_EDGE = "(?a:(?<![a-z0-9])|(?![a-z0-9]))"

type _Span = tuple[int, int, str]


def statements(graph: Graph, subject: str, type: str, object: str) -> pl.DataFrame:
    return _titled(graph, graph.table("evidence").filter(subject=subject, type=type, object=object))


def sentences(graph: Graph, id: str) -> pl.DataFrame:
    """Each sentence once, with the `links` that rest on it. Prose comes before fields and keywords."""
    is_about = (pl.col("subject") == id) | (pl.col("object") == id)
    rows = _titled(graph, graph.table("evidence").filter(is_about).drop_nulls("sentence"))
    ends = graph.nodes(pl.concat([rows["subject"], rows["object"]]).unique())
    for end in ("subject", "object"):
        rows = rows.join(ends.select(pl.all().name.prefix(f"{end}_")), left_on=end, right_on=f"{end}_id")
    link = pl.struct(
        "type", "effect", "perturbation", "^(subject|object)_.*$", subject_id="subject", object_id="object"
    )
    return (
        rows.sort("type", "subject", "object")
        .group_by("sentence", "tier", "source", "address", "paper", "paper_title", maintain_order=True)
        .agg(
            pl.col("hedged").all(),
            pl.col("mentions").explode().drop_nulls().unique().sort(),
            links=link,
            ids=pl.col("subject").append(pl.col("object")).unique(maintain_order=True),
        )
        .sort(
            pl.col("source") == "funricegenes",
            pl.col("tier") != EXTRACTED,
            -pl.col("links").list.len().cast(pl.Int64),
            "sentence",
            "paper",
            "address",
        )
    )


def with_mentions(graph: Graph, rows: pl.DataFrame, ids: pl.Expr) -> pl.DataFrame:
    """Fills in `mentions` where extraction left none, from the names of the entities in the list `ids`."""
    quoted = rows.select("sentence", "mentions", ids=ids)
    known = graph.table("names").filter(one_of("id", quoted["ids"].explode().drop_nulls().unique()))
    names = known.select("id", "name", "kind").collect().rows_by_key("id")
    mentions = [
        _apart(
            [(one["start"], one["end"], one["kind"]) for one in found or ()]
            or _named(sentence or "", [name for id in ends for name in names.get(id, ())])
        )
        for sentence, found, ends in quoted.iter_rows()
    ]
    return rows.with_columns(pl.Series("mentions", mentions, _MENTIONS))


def _titled(graph: Graph, evidence: pl.LazyFrame) -> pl.DataFrame:
    rows = evidence.collect()
    titles = graph.nodes(rows["paper"].drop_nulls().unique()).select(paper="id", paper_title="name")
    return rows.join(titles, on="paper", how="left", maintain_order="left")


def _named(sentence: str, names: Iterable[tuple[str, str]]) -> set[_Span]:
    """Where each name stands as a word, in any letter case: `d1` is not found in `sd1` or `d11`."""
    lowered = sentence.lower()
    return {
        (*found.span(), kind)
        for name, kind in names
        if name and name.lower() in lowered
        for found in re.finditer(_WORD_EDGE + re.escape(name) + _WORD_EDGE, sentence, re.IGNORECASE)
    }


def _apart(found: Iterable[_Span]) -> list[dict[str, int | str]]:
    """Drop overlapping mentions: the earlier wins, and then the longer."""
    mentions: list[dict[str, int | str]] = []
    reached = 0
    for start, end, kind in sorted(found, key=lambda span: (span[0], -span[1], span[2])):
        if start >= reached:
            mentions.append({"start": start, "end": end, "kind": kind})
            reached = end
    return mentions
