"""Whose data an export holds, and on what terms."""

from collections.abc import Collection, Iterable, Mapping

import polars as pl

from ricekg.core.messages import phrase
from ricekg.core.notes import note
from ricekg.kg.export.selection import Selection
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.inputs.inventory import TYPING
from ricekg.kg.inputs.registry import SOURCES
from ricekg.kg.inputs.source import Source

_WITHOUT_FILES = (
    Source("lexicon", phrase("Lexicon"), "MIT", "ricekg's model-labelled lexicon"),
    Source("sample", phrase("The sample"), "MIT", "ricekg's model-written sample, which is not for research"),
    Source("review", phrase("Your review"), "Yours", "Your own corrections", is_own=True),
    Source(
        "annotator",
        phrase("Annotator"),
        "Yours",
        "Predictions of models trained on your tables, which are not findings",
        is_own=True,
    ),
)
CREDITS = SOURCES | {source.name: source for source in _WITHOUT_FILES}


def sources_in(graph: Graph, selection: Selection, nameless: Collection[str] = ()) -> set[str]:
    """Name the sources of a selection, with those that give only a name, unless their names were left out."""
    names = graph.table("names").filter(one_of("id", selection.nodes["id"]))
    names = names.select(pl.col("sources").list.filter(~pl.element().is_in(list(nameless))))
    tables = (names, selection.nodes.lazy(), selection.edges.lazy())
    listed = pl.concat(table.select("sources").explode("sources").unique() for table in tables)
    return set(listed.collect()["sources"].drop_nulls())


def own_among(sources: Iterable[str]) -> list[str]:
    return sorted(name for name in sources if name in CREDITS and CREDITS[name].is_own)


def note_own_inputs(own: Collection[str]) -> None:
    """Say which of the user's own inputs are about to be shared."""
    kinds = {
        "annotator": phrase("Your annotators' runs"),
        "review": phrase("Your corrections"),
        TYPING: phrase("Your classifier of terms"),
    }
    if own:
        inputs = [
            phrase("{label} ({source})", label=kinds.get(name) or CREDITS[name].label, source=name)
            for name in own
        ]
        note("own_inputs_held", "Of your own inputs, this holds: {inputs}.", inputs=inputs)
    else:
        note("no_own_inputs_held", "This holds none of your own documents, tables, runs or corrections.")


def notice(credits: Mapping[str, Source], facts: Mapping[str, str]) -> str:
    lines = [f"{label}: {fact}" for label, fact in facts.items() if fact]
    for source, credit in credits.items():
        lines += ["", source, f"  Licence: {credit.licence}", f"  Cite: {credit.citation}"]
    return "\n".join(lines) + "\n"
