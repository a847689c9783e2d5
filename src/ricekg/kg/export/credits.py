"""Whose data an export holds, and on what terms."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from ricekg.kg.export.selection import Selection
from ricekg.kg.graph import Graph, one_of


class Credit(NamedTuple):
    licence: str
    citation: str


OWN_SOURCES = {
    "lexicon": Credit("MIT", "ricekg's model-labelled lexicon"),
    "sample": Credit("MIT", "ricekg's model-written sample, which is not for research"),
    "review": Credit("Yours", "Your own corrections"),
    "annotator": Credit("Yours", "Predictions of models trained on your tables, which are not findings"),
}


def sources_in(graph: Graph, selection: Selection) -> set[str]:
    """A source can give a node a name and nothing else."""
    names = graph.table("names").filter(one_of("id", selection.nodes["id"]))
    tables = (names, selection.nodes.lazy(), selection.edges.lazy())
    listed = pl.concat(table.select("sources").explode("sources").unique() for table in tables)
    return set(listed.collect()["sources"].drop_nulls())


def notice(credits: Mapping[str, Credit], facts: Mapping[str, str]) -> str:
    lines = [f"{label}: {fact}" for label, fact in facts.items() if fact]
    for source, credit in credits.items():
        lines += ["", source, f"  Licence: {credit.licence}", f"  Cite: {credit.citation}"]
    return "\n".join(lines) + "\n"
