"""What waits for a user's verdict, and recording verdicts."""

import polars as pl

from ricekg.analysis.lookup.find import candidates_for, find
from ricekg.core.messages import RicekgError
from ricekg.kg.corrections import TERM_TYPES, Correction
from ricekg.kg.graph import Graph
from ricekg.kg.layer import EXTRACTED
from ricekg.kg.schema import RELATIONSHIPS

_EDGE = ("subject", "type", "object")


def doubtful_terms(graph: Graph, corrections: list[Correction]) -> pl.DataFrame:
    """Most useful first: a verdict on a term that is frequent and doubtful changes the graph most."""
    decided = pl.Series([item.term for item in corrections], dtype=pl.String)
    return (
        graph.table("review")
        .filter(~pl.col("term").is_in(decided.implode()))
        .group_by("term", maintain_order=True)
        .agg(
            pl.first("type"),
            pl.first("probability").round(3),
            pl.len().alias("count"),
            pl.first("in_graph", "sentence", "address"),
        )
        .sort("in_graph", -pl.col("count").cast(pl.Float64) * (1.01 - pl.col("probability")), "term")
        .collect()
    )


def unconfirmed_links(graph: Graph, corrections: list[Correction]) -> pl.DataFrame:
    """Links that rest on sentences alone. Hedged ones come first, then those with the fewest sentences."""
    decided = pl.DataFrame(
        [item.about for item in corrections if not item.term], dict.fromkeys(_EDGE, pl.String), orient="row"
    )
    names = graph.table("nodes").select("id", "name")
    return (
        graph.table("evidence")
        .filter((pl.col("tier") == EXTRACTED).all().over(_EDGE))
        .filter(pl.col("source").is_in(["ricedata", "sample", "documents"]), pl.col("type") != "MENTIONS")
        .group_by(_EDGE, maintain_order=True)
        .agg(pl.col("hedged").all(), pl.len().alias("count"), pl.first("sentence", "address"))
        .join(decided.lazy(), on=_EDGE, how="anti")
        .join(names.select(subject="id", subject_name="name"), on="subject")
        .join(names.select(object="id", object_name="name"), on="object")
        .sort(~pl.col("hedged"), "count", *_EDGE)
        .select(
            "subject",
            "subject_name",
            "type",
            "object",
            "object_name",
            "hedged",
            "count",
            "sentence",
            "address",
        )
        .collect()
    )


def term_verdict(graph: Graph, action: str, term: str, to: str | None) -> Correction:
    if action == "accept":
        proposed = graph.table("review").filter(term=term).select("type").head(1).collect()
        if proposed.is_empty():
            raise RicekgError(
                f"{term!r} is not in `ricekg review terms`. To give any term a type, use `review retype`."
            )
        return Correction(action, term, type=proposed.item())
    if action == "retype":
        return Correction(
            action, term, type=next((name for name in TERM_TYPES if name.lower() == str(to).lower()), str(to))
        )
    if action != "merge":
        return Correction(action, term)
    target = _only(candidates_for(graph, to or ""))
    if target["kind"] not in TERM_TYPES:
        raise RicekgError(
            f"{target['id']} is a {target['kind']}. A term can be merged into a {', '.join(TERM_TYPES[:-1])}."
        )
    return Correction(action, term, type=target["kind"], target=target["id"])


def link_verdict(graph: Graph, action: str, link: list[str], to: str | None) -> Correction:
    subjects, objects = (candidates_for(graph, name) for name in link[::2])
    type_name = link[1].upper()

    def between(first: pl.DataFrame, second: pl.DataFrame) -> pl.Expr:
        return pl.col("subject").is_in(first["id"].implode()) & pl.col("object").is_in(second["id"].implode())

    ends = between(subjects, objects) | (between(objects, subjects) & pl.lit(type_name == "INTERACTS_WITH"))
    fitting = (
        graph.table("evidence").filter(ends, type=type_name, tier=EXTRACTED).select(_EDGE).unique().collect()
    )
    if len(fitting) != 1:
        cause = (
            "fits several links. Give the ids"
            if len(fitting)
            else "is not an extracted link. `ricekg review links` lists them"
        )
        raise RicekgError(f"{' '.join(link)} {cause}.")
    verdict = Correction(action, "", *fitting.row(0))
    if action == "retype":
        verdict = verdict._replace(type=str(to).upper())
    elif action == "merge":
        verdict = verdict._replace(target=_only(candidates_for(graph, to or ""))["id"])
    kind = graph.nodes([verdict.target or verdict.object])["kind"].item()
    if not verdict.problem() and kind not in RELATIONSHIPS[verdict.type or type_name].objects:
        raise RicekgError(
            f"{verdict.type or type_name} cannot lead to a {kind}. `ricekg schema` shows what can."
        )
    return verdict


def is_about(graph: Graph, correction: Correction, words: list[str]) -> bool:
    """Whether `words`, a term or a link by ids or names, is what `correction` is about."""
    if correction.term or len(words) == 1:
        return [correction.term] == words
    subjects, objects = ({name, *find(graph, [name])["id"]} for name in words[::2])
    return (
        correction.subject in subjects
        and correction.relationship == words[1].upper()
        and correction.object in objects
    )


def _only(candidates: pl.DataFrame) -> dict[str, str]:
    if len(candidates) > 1:
        choices = ", ".join(
            f"{row['id']} ({row['name']})" for row in candidates.head(8).iter_rows(named=True)
        )
        raise RicekgError(f"{candidates['input'][0]!r} fits several entities. Give the id of one: {choices}.")
    return candidates.row(0, named=True)
