"""Whose data an export holds, and on what terms."""

from collections.abc import Mapping

import polars as pl

from ricekg.core.messages import phrase
from ricekg.kg.export.selection import Selection
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.inputs.registry import SOURCES
from ricekg.kg.inputs.source import Source

_OWN_SOURCES = (
    Source("lexicon", phrase("Lexicon"), "MIT", "ricekg's model-labelled lexicon"),
    Source("sample", phrase("The sample"), "MIT", "ricekg's model-written sample, which is not for research"),
    Source("review", phrase("Your review"), "Yours", "Your own corrections"),
    Source(
        "annotator",
        phrase("Annotator"),
        "Yours",
        "Predictions of models trained on your tables, which are not findings",
    ),
)
CREDITS = SOURCES | {source.name: source for source in _OWN_SOURCES}


def sources_in(graph: Graph, selection: Selection) -> set[str]:
    """Name the sources of a selection, with those that give a node a name and nothing else."""
    names = graph.table("names").filter(one_of("id", selection.nodes["id"]))
    tables = (names, selection.nodes.lazy(), selection.edges.lazy())
    listed = pl.concat(table.select("sources").explode("sources").unique() for table in tables)
    return set(listed.collect()["sources"].drop_nulls())


def notice(credits: Mapping[str, Source], facts: Mapping[str, str]) -> str:
    lines = [f"{label}: {fact}" for label, fact in facts.items() if fact]
    for source, credit in credits.items():
        lines += ["", source, f"  Licence: {credit.licence}", f"  Cite: {credit.citation}"]
    return "\n".join(lines) + "\n"
