"""Evidence for reading: each sentence with the places where it names the two ends of its link."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from ricekg.analysis.graph import Graph, one_of

_MENTIONS = pl.List(pl.Struct({"start": pl.Int64, "end": pl.Int64, "kind": pl.String}))
_LATIN = re.compile("[A-Za-z0-9]")


def statements(graph: Graph, subject: str, type: str, object: str) -> pl.DataFrame:
    rows = graph.table("evidence").filter(subject=subject, type=type, object=object).collect()
    titles = graph.nodes(rows["paper"].drop_nulls()).select(paper="id", paper_title="name")
    return rows.join(titles, on="paper", how="left", maintain_order="left")


def with_mentions(graph: Graph, rows: pl.DataFrame, ends: tuple[str, str]) -> pl.DataFrame:
    """Adds `mentions`: where `sentence` uses a name of the entities in the columns `ends`."""
    quoted = rows.filter(pl.col("sentence").is_not_null())
    known = graph.table("names").filter(one_of("id", pl.concat(quoted[end] for end in ends).unique()))
    names = known.select("id", "name", "kind").collect().rows_by_key("id")
    mentions = [
        _mentions(sentence or "", [name for id in ids for name in names.get(id, ())])
        for sentence, *ids in rows.select("sentence", *ends).iter_rows()
    ]
    return rows.with_columns(pl.Series("mentions", mentions, _MENTIONS))


def _mentions(sentence: str, names: Iterable[tuple[str, str]]) -> list[dict[str, int | str]]:
    """Of two that overlap, the earlier wins, and then the longer."""
    # Letter by letter, because lower-casing a few letters makes them longer and would shift the places.
    folded = "".join(letter.lower()[0] for letter in sentence)
    found = {(*place, kind) for name, kind in names for place in _places(folded, name.lower())}
    mentions: list[dict[str, int | str]] = []
    reached = 0
    for start, end, kind in sorted(found, key=lambda span: (span[0], -span[1], span[2])):
        if start >= reached:
            mentions.append({"start": start, "end": end, "kind": kind})
            reached = end
    return mentions


def _places(sentence: str, name: str) -> Iterator[tuple[int, int]]:
    """`d1` is not found in `sd1` or `d11`."""

    def splits_word(place: int) -> bool:
        return place > 0 and len(_LATIN.findall(sentence[place - 1 : place + 1])) == 2

    start = sentence.find(name) if name else -1
    while start >= 0:
        if not splits_word(start) and not splits_word(start + len(name)):
            yield start, start + len(name)
        start = sentence.find(name, start + 1)
