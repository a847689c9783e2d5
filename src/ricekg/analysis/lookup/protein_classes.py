"""What kind of protein a gene encodes, from its names, molecular functions, domains and families.

Keywords and sentences of papers never count: a paper on an enzyme also speaks of transcription factors.
"""

import re
from functools import cache
from typing import NamedTuple

import polars as pl

from ricekg.core.packaged import packaged
from ricekg.kg.derived import kept_on_disk
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.hierarchy import annotations

_NAME = "name"
# "Kinase inhibitor" and "substrate of a kinase" are no kinases.
_ABOUT_ANOTHER = (
    r"inhibit|interact|substrate|regulat(?:or|ion|ing)\b|activator activity|associated"
    r"|(?:ase|tor) binding|anchor|target|抑制|互作|底物"
)
_REST = r"(?i) (?:that|which|involved|required|for|in|with)\b.*"
_PROCESS = r"(?i)^(?:\w+ )?(?:control|\w+tion|response|resistance|tolerance) (?:of|to)\b"


class ProteinClass(NamedTuple):
    """The fields are explained in protein_classes.toml."""

    called: str
    shown: str = ""
    within: str | None = None
    apart: bool = False
    may_be: tuple[str, ...] = ()


@cache
def classes() -> dict[str, ProteinClass]:
    return {name: ProteinClass(**one) for name, one in packaged(__file__, "protein_classes.toml").items()}


def class_named(words: str) -> str | None:
    match = _names().fullmatch(words.lower())
    return list(classes())[match.lastindex - 1] if match and match.lastindex else None


def class_ending(description: str) -> str | None:
    """The class that the last words put a protein in: oxidoreductase for "cytokinin oxidase"."""
    starts = {}
    for name, one in classes().items():
        marks = "|".join(filter(None, (one.called, one.shown)))
        if found := re.search(f"(?<![a-z])(?:{marks})(?: protein|蛋白)?$", description.lower()):
            starts[name] = found.start()
    return min(starts, key=starts.__getitem__, default=None)


def names_of(graph: Graph, gene: str) -> pl.DataFrame:
    """Each `text` by which a `source` names the gene or its protein."""
    return _statements(graph).filter(gene=gene, kind=_NAME)


def members(graph: Graph, name: str, genes: list[str] | None = None) -> pl.DataFrame:
    """Each `gene` that anything puts in the class, with the `evidence`, and whether it `is_sure`.

    It is sure if two kinds of statement agree, or if the protein is so named.
    """
    inside = [one for other, one in classes().items() if name in _lineage(other)]
    marks = "|".join(mark for one in inside for mark in (one.called, one.shown) if mark)
    statements = _statements(graph).filter(True if genes is None else one_of("gene", genes))
    return (
        statements.filter(
            pl.col("text").str.to_lowercase().str.contains(f"(?:^|[^a-z])(?:{marks})s?(?:[^a-z]|$)")
        )
        .group_by("gene", maintain_order=True)
        .agg(
            evidence=pl.format("{} | {}", "source", "text"),
            is_sure=(pl.col("kind").n_unique() > 1) | (pl.col("kind") == _NAME).any(),
        )
    )


def rivals(name: str) -> list[str]:
    """The classes whose members cannot be in this one."""
    return [other for other, one in classes().items() if one.apart and _are_apart(name, other)]


def _are_apart(name: str, other: str) -> bool:
    ours, theirs = _lineage(name), _lineage(other)
    if name in theirs or other in ours:
        return False
    for first, second in ((ours, theirs), (theirs, ours)):
        # A kinase may be a receptor, but not every kind of receptor.
        loose = [one for one in second if one == second[0] or classes()[one].apart]
        if any(shared in loose for one in first for shared in classes()[one].may_be):
            return False
    # A zinc finger may be part of anything, and only what is apart itself can be ruled out.
    return name in ("enzyme", "receptor") or any(classes()[one].apart for one in ours if one not in theirs)


def _lineage(name: str) -> list[str]:
    within = classes()[name].within
    return [name, *(_lineage(within) if within else ())]


@cache
def _names() -> re.Pattern[str]:
    return re.compile("|".join(f"({one.called})s?" for one in classes().values()))


@kept_on_disk
def _statements(graph: Graph) -> pl.DataFrame:
    """Each `text` that says what a `gene`'s protein is, with its `kind` and `source`."""
    nodes, source = graph.table("nodes"), pl.col("sources").list.first()
    is_telling = one_of("kind", ["Domain", "GeneFamily"]) | (pl.col("namespace") == "molecular_function")
    terms = nodes.filter(is_telling).select("kind", object="id", text="name")
    linked = annotations(graph, curated_only=True).join(terms, on="object")
    # RAP-DB's descriptions begin with what the protein is, and go on to what it does.
    clauses = pl.col("text").str.split(", ").list.head(2)
    described = graph.table("descriptions").filter(source="rapdb").with_columns(clauses).explode("text")
    named = graph.table("names").filter(one_of("field", ["name", "name_zh"]), kind="Gene")
    parts = (
        described.select("source", "text", gene="id", kind=pl.lit(_NAME)),
        named.select(source=source, text="name", gene="id", kind=pl.lit(_NAME)),
        linked.select(source=source, text="text", gene="subject", kind="kind"),
    )
    return (
        pl.concat(parts)
        .with_columns(pl.col("text").str.replace(_REST, ""))
        .filter(~pl.col("text").str.contains(f"(?i){_ABOUT_ANOTHER}"), ~pl.col("text").str.contains(_PROCESS))
        .unique(maintain_order=True)
        .collect()
    )
