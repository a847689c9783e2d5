"""Full-text search over names and descriptions, in Chinese and English."""

import math
import re

import polars as pl

from ricekg.analysis.lookup.find import kind_named
from ricekg.core.messages import RicekgError
from ricekg.core.names import HAN, plain
from ricekg.kg.graph import BRIEF, Graph

MOST_WORDS = 40
_WORD = re.compile(rf"{HAN.pattern}+|[^\W_\u3400-\u9fff]+")
_STOP_WORDS = frozenset({"a", "an", "and", "the", "of", "in", "for", "to", "的", "和", "与"})
_SNIPPET = 50


def search(graph: Graph, text: str, kind: str | None = None, limit: int = 50) -> pl.DataFrame:
    """Entities whose names or descriptions hold every word. A name counts for more than a description."""
    words = [word for word in dict.fromkeys(_WORD.findall(plain(text).lower())) if word not in _STOP_WORDS]
    if not words or len(text) > 1000 or sum(len(_pieces(word)) for word in words) > MOST_WORDS:
        raise RicekgError(
            "search_length", "Search for between 1 and {most} words or Chinese characters.", most=MOST_WORDS
        )
    nodes = graph.table("nodes").filter(kind=kind_named(kind)) if kind else graph.table("nodes")
    pieces = list(dict.fromkeys(piece for word in words for piece in _pieces(word)))
    related = graph.table("names").filter(field="related").group_by("id").agg(related="name")
    lists = pl.col("aliases", "related").list.join(" | ")
    named = pl.concat_str("id", "name", "name_zh", lists, separator=" | ", ignore_nulls=True)
    hits = (
        nodes.join(related, on="id", how="left")
        .select(*BRIEF, "sources", names=named, detail=pl.col("detail").fill_null(""))
        .with_columns(_presence(piece).alias(f"_{piece}") for piece in pieces)
        .filter(pl.any_horizontal(pl.col(f"_{piece}") > 0 for piece in pieces))
        .collect()
    )
    rarity = {piece: math.log(2 + 100_000 / (1 + (hits[f"_{piece}"] > 0).sum())) for piece in pieces}
    phrase = "(?i)" + r"[\W_]*".join(words)
    score = (
        pl.sum_horizontal(pl.col(f"_{piece}") * rarity[piece] for piece in pieces) / sum(rarity.values())
        + _points(3, pl.col("names").str.contains(phrase))
        + _points(2.5, pl.col("detail").str.contains(phrase))
        + _points(3, pl.col("names").str.contains(rf"(?i)\| {phrase[4:]}(?: \||$)"))
        + pl.col("sources").list.len() / 4
        - _points(2, pl.col("kind") == "Paper")
    )
    best = (
        hits.filter(*(_holds(word) for word in words))
        .with_columns(score=score.round(2))
        .sort(-pl.col("score"), "id")
        .head(limit)
    )
    margin = f".{{0,{_SNIPPET}}}"
    around = [f"(?i)({margin}(?:{core}){margin})" for core in (phrase[4:], "|".join(pieces))]
    snippet = pl.coalesce(
        pl.col(column).str.extract(pattern) for pattern in around for column in ("detail", "names")
    )
    return best.select(*BRIEF, "score", snippet=snippet)


def _points(points: float, condition: pl.Expr) -> pl.Expr:
    return pl.when(condition).then(points).otherwise(0)


def _pieces(word: str) -> list[str]:
    """Cut Chinese, which has no spaces, into its pairs of characters. Other words stay whole."""
    if HAN.match(word) and len(word) > 2:
        return [word[start : start + 2] for start in range(len(word) - 1)]
    return [word]


def _presence(piece: str) -> pl.Expr:
    """Score a piece. English matches at a word's start, so `dwarf` finds `dwarfism` and `ear` not `year`."""
    pattern = rf"(?i)(?-u:\b)(?:os)?{piece}" if piece.isascii() else f"(?i){piece}"
    in_detail = pl.col("detail").str.count_matches(pattern).log1p()
    return _points(3, pl.col("names").str.contains(pattern)) + in_detail


def _holds(word: str) -> pl.Expr:
    """Whether each character lies in a pair that is found. A pair that straddles two words need not be."""
    found = [pl.col(f"_{piece}") > 0 for piece in _pieces(word)]
    if len(found) == 1:
        return found[0]
    return pl.all_horizontal(
        pl.any_horizontal(found[max(place - 1, 0) : place + 1])
        for place, character in enumerate(word)
        if character not in _STOP_WORDS
    )
