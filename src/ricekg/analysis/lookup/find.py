"""From any name to the entities that bear it, best first. Every feature looks names up here."""

import re
from collections.abc import Sequence

import polars as pl

from ricekg.core.language import current_language
from ricekg.core.messages import RicekgError, _, not_one_of, phrase
from ricekg.core.names import lookup_key, plain
from ricekg.files.text import over_limit
from ricekg.kg.graph import BRIEF, Graph, one_of
from ricekg.kg.schema import KINDS

MOST_NAMES = 200_000
LONGEST_NAME = 1_000
NO_MATCH = "none"
# Suggestions cost a scan of all names each, and nobody reads hundreds.
_MOST_SUGGESTED_FOR = 50
_SUGGESTIONS = 5
_BONUS = {"exact": 1.0, "letter case": 0.5, "spelling": 0.0, "pattern": 0.0}
_COLUMNS = ("input", *BRIEF, "rank", "candidates", "match", "matched", "field", "sources", "suggestions")


def find(graph: Graph, names: Sequence[str], kind: str | None = None) -> pl.DataFrame:
    """At least one row per name, in order. A name that fits nothing has `suggestions` and no `id`."""
    check_name_count(len(names))
    if too_long := next((name for name in names if len(name) > LONGEST_NAME), None):
        raise RicekgError(
            "name_too_long",
            "{name!r}... is over the limit of {most:,} characters for a name.",
            name=too_long[:40],
            most=LONGEST_NAME,
        )
    known = graph.table("names")
    if kind:
        known = known.filter(kind=kind_named(kind))
    texts = [plain(name) for name in names]
    asked = pl.DataFrame(
        {"input": names, "text": texts, "key": [lookup_key(text) for text in texts]},
        schema=dict.fromkeys(("input", "text", "key"), pl.String),
    ).with_row_index("place")
    matches = _ranked(pl.concat([_equal(known, asked), *_patterns(known, asked)]))
    found = (
        asked.select("place", "input", "key")
        .join(matches, on="place", how="left")
        .join(graph.nodes(matches["id"].unique()), on="id", how="left")
        .sort("place", "rank")
    )
    missed = found.filter(pl.col("id").is_null(), ~pl.col("key").str.contains(r"^$|\*"))["key"]
    suggestions = _suggestions(known, missed.unique(maintain_order=True).head(_MOST_SUGGESTED_FOR).to_list())
    return (
        found.join(suggestions, on="key", how="left", maintain_order="left")
        .with_columns(
            pl.col("match").fill_null(NO_MATCH),
            pl.col("candidates").fill_null(0),
            pl.col("suggestions", "sources").fill_null([]),
        )
        .select(_COLUMNS)
    )


def check_name_count(n: int) -> None:
    if n > MOST_NAMES:
        raise over_limit(phrase("The list"), phrase("{n:,} names", n=MOST_NAMES))


def shown_name() -> pl.Expr:
    """An entity's name in the language in use. A gene goes by its symbol in both."""
    if current_language() == "zh":
        return pl.coalesce(pl.when(pl.col("kind") != "Gene").then("name_zh"), "name").alias("name")
    return pl.col("name")


def candidates_for(graph: Graph, name: str, kind: str | None = None) -> pl.DataFrame:
    """As `find` for one name, but a name that fits nothing is an error."""
    found = find(graph, [name], kind)
    if found["id"][0] is None:
        near = found["suggestions"][0].to_list()
        hint = phrase("Try {op:search}, or a pattern such as TPS*.")
        if near:
            hint = phrase("Did you mean {near}?", near=near)
        kind = kind or _("entity")
        raise RicekgError(
            "no_entity", "No {kind} in the graph is called {name!r}. {hint}", kind=kind, name=name, hint=hint
        )
    return found


def kind_named(kind: str) -> str:
    for known in KINDS:
        if known.lower() == kind.lower():
            return known
    raise not_one_of("kind", kind, KINDS)


def _equal(known: pl.LazyFrame, asked: pl.DataFrame) -> pl.DataFrame:
    name, text = pl.col("name"), pl.col("text")
    same_letters = name.str.to_lowercase() == text.str.to_lowercase()
    loosely = pl.when(same_letters).then(pl.lit("letter case")).otherwise(pl.lit("spelling"))
    how = pl.when(name == text).then(pl.lit("exact")).otherwise(loosely)
    hits = known.filter(one_of("key", asked["key"].unique())).collect()
    return asked.join(hits, on="key").select("place", "id", "name", "field", "sources", "weight", match=how)


def _patterns(known: pl.LazyFrame, asked: pl.DataFrame) -> list[pl.DataFrame]:
    """Match names in which `*` stands for any text. `Os` is optional, as researchers write it both ways."""
    found = []
    for place, key in asked.filter(pl.col("key").str.contains(r"\*")).select("place", "key").iter_rows():
        if pieces := [piece for piece in key.split("*") if piece]:
            pattern = f"^(?:os)?{'.*'.join(map(re.escape, key.split('*')))}$".replace(r"\-", "-")
            hits = known.filter(
                pl.col("key").str.contains(pieces[0], literal=True), pl.col("key").str.contains(pattern)
            )
            is_title = (pl.col("kind") == "Paper") & (pl.col("field") == "name")
            columns = ("id", "name", "field", "sources", "weight")
            found.append(
                hits.filter(~is_title)
                .select(pl.lit(place, pl.UInt32).alias("place"), *columns, match=pl.lit("pattern"))
                .collect()
            )
    return found


def _ranked(matches: pl.DataFrame) -> pl.DataFrame:
    score = pl.col("weight") + pl.col("match").replace_strict(_BONUS, return_dtype=pl.Float64)
    return (
        matches.sort("place", score, "id", "name", descending=[False, True, False, False])
        .unique(["place", "id"], keep="first", maintain_order=True)
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("place"), candidates=pl.len().over("place"))
        .rename({"name": "matched"})
    )


def _suggestions(known: pl.LazyFrame, keys: list[str]) -> pl.DataFrame:
    rows = []
    if keys:
        from rapidfuzz import distance, process

        # The locus next door is a different gene, not a misspelling.
        names = known.filter(pl.col("field") != "id", pl.col("kind") != "Paper")
        lengths = {len(key) + step for key in keys for step in range(-2, 3)}
        names = names.filter(pl.col("key").str.len_chars().is_in(lengths))
        usual = names.select("key", "name", "weight").collect()
        of_other_prefix = usual.filter(one_of("key", [twin for key in keys for twin in _os_twins(key)]))
        distances = process.cdist(
            keys, usual["key"].to_list(), scorer=distance.OSA.distance, score_cutoff=2, dtype="int8"
        )
        for key, edits in zip(keys, distances, strict=True):
            near = (edits <= (1 if len(key) < 8 else 2)).nonzero()[0]
            with_or_without_os = of_other_prefix.filter(one_of("key", _os_twins(key)))
            close = usual[near].with_columns(edits=edits[near])
            ranked = pl.concat(
                [with_or_without_os, close.sort("edits", -pl.col("weight"), "name").drop("edits")]
            )
            best = ranked.unique("key", keep="first", maintain_order=True)["name"]
            rows.append((key, best.head(_SUGGESTIONS).to_list()))
    return pl.DataFrame(rows, schema={"key": pl.String, "suggestions": pl.List(pl.String)}, orient="row")


def _os_twins(key: str) -> tuple[str, str]:
    return f"os{key}", key.removeprefix("os")
