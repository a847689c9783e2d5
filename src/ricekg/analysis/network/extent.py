"""Saying how much of a network its pathway shows, and why a network is empty or thin."""

import polars as pl

from ricekg.analysis.network.links import BETWEEN_GENES, TO_TRAITS
from ricekg.core.messages import Message
from ricekg.core.notes import note
from ricekg.kg.graph import Graph

_NAMED = 10


def note_extent(graph: Graph, rows: pl.DataFrame, seeds: list[str], is_narrowed: bool) -> None:
    """`is_narrowed` says that options left links out, so that the graph may know more."""
    between = rows.filter(BETWEEN_GENES)
    linked = {*between["subject_id"], *between["object_id"]}
    if between.is_empty():
        note(_why_empty(is_narrowed))
    else:
        pathway = rows.filter("in_pathway")
        note(
            "network_extent",
            "{links:,} link(s) between {genes:,} genes. The pathway has {core} of the genes: "
            "{param:plot} draws it, and {param:plot_genes} and {param:all_links} widen it.",
            links=len(between),
            genes=len(linked),
            core=len({*pathway["subject_id"], *pathway.filter(~TO_TRAITS)["object_id"]}),
        )
        if lone := [gene for gene in seeds if gene not in linked]:
            names = graph.nodes(lone[:_NAMED])["name"].to_list()
            note(
                "genes_unlinked", "{n:,} gene(s) have no link to another: {names}.", n=len(lone), names=names
            )
    if remedy := _more_text(graph, is_empty=between.is_empty() and not is_narrowed):
        note(remedy)


def _why_empty(is_narrowed: bool) -> Message:
    if is_narrowed:
        return Message(
            "network_narrowed",
            "No link between genes fits. Try a lower {param:min_papers}, or genes without {param:trait}.",
        )
    return Message(
        "no_network",
        "No text in the graph says that these genes regulate or bind another. "
        "That does not mean that they do not.",
    )


def _more_text(graph: Graph, is_empty: bool) -> Message | None:
    if graph.snapshot.manifest["sample"]:
        sample = Message(
            "network_of_sample", "The sample is small. {op:update} builds the real graph, with abstracts."
        )
        return sample if is_empty else None
    from_papers = graph.table("evidence").filter(BETWEEN_GENES).drop_nulls(["paper", "sentence"])
    if from_papers.select("type").head(1).collect().is_empty():
        return Message(
            "no_abstracts",
            "Most links between genes come from abstracts, and this graph has none of those. "
            "Run {op:fetch sources=funricegenes}, then {op:build}.",
        )
    more = Message(
        "more_abstracts",
        "For more papers, use {op:fetch sources=europepmc} or {op:add kind=documents}, then {op:build}.",
    )
    return more if is_empty else None
