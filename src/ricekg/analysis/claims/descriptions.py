"""Claims that a gene is, or encodes, something that is described in words: "a cytokinin oxidase"."""

import re
from collections.abc import Sequence

import polars as pl

from ricekg.analysis.claims.verdicts import QUOTED, STATED, UNSTATED, Judgement, in_class
from ricekg.analysis.lookup.protein_classes import class_ending, names_of
from ricekg.analysis.retrieval.concepts import Concept, concepts
from ricekg.analysis.retrieval.index import passages
from ricekg.analysis.retrieval.stems import pattern_of
from ricekg.kg.graph import Graph

_EDGE = r"(?:^|$|[^a-z0-9-])"
_JOINING = r"(?:that|which|with|of|in|to|for|involved|required|by|and|is)\b"
_NOUN = r"(?:[ -]like)?(?: ?(?:protein|gene|蛋白|基因))?"
_ENDS = rf"{_NOUN}(?:$|[,.;，。；]| \(| {_JOINING})"
_DOUBT = r"\b(?:not|no|neither|nor|may|might|whether|unlike)\b|不是|并非|可能"


def described_as(graph: Graph, gene: str, description: str) -> Judgement:
    """It is so if the gene is named so, or a sentence calls it so. It is not, if its class rules that out."""
    if (head := class_ending(description)) and (judged := in_class(graph, gene, head)).verdict == "no":
        return judged
    parts = concepts(graph, description, {})
    if not parts or any(part.is_absent for part in parts):
        return Judgement("unknown", UNSTATED)
    thing, text = _pattern(parts), pl.col("text").str.to_lowercase()
    # The description must end the name: a gibberellin receptor is no gibberellin.
    named = names_of(graph, gene).filter(text.str.contains(rf"{_EDGE}{thing}{_NOUN}[ -]?\d*\.?$"))
    said = passages(graph).filter(pl.col("gene").list.contains(gene))
    said = said.filter(text.str.contains(_calling(graph, gene, thing)), ~text.str.contains(_DOUBT))
    line = pl.concat_str("source", "^paper$", "text", separator=" | ", ignore_nulls=True)
    evidence = [one for rows in (named, said) for one in rows.select(line).to_series()]
    return Judgement("yes", STATED, evidence[:QUOTED]) if evidence else Judgement("unknown", UNSTATED)


def _pattern(parts: Sequence[Concept]) -> str:
    """The parts in their order, each in any of its wordings."""
    each = ("|".join(filter(None, map(pattern_of, part.wordings))) for part in parts)
    whole = rf"{_NOUN}[ -]?".join(f"(?:{wordings})" for wordings in each)
    return re.sub(r"(?<=[a-z])(?=\d)", "[ -]?", whole)  # GA20 is also GA 20


def _calling(graph: Graph, gene: str, thing: str) -> str:
    """A pattern for "X encodes a ...", "the ... X" and their like, with any symbol of the gene."""
    symbols = graph.table("names").filter(id=gene, field="symbol").collect()["name"].str.to_lowercase()
    if symbols.is_empty():
        return r"\b\B"
    symbol = f"(?:{'|'.join(symbols.str.escape_regex())})"
    verb = r"(?: gene)?(?:,? (?:which |that )?(?:encodes|encoding|is)|,) (?:an?|the) "
    # Adjectives alone may come first, or "a substrate of a kinase" would be a kinase.
    adjectives = r"(?:(?:\S+-\S+|novel|new|rice|typical|key|major|\w+(?:al|ic|ar|ive|ly)) ){0,4}"
    return "|".join(
        (
            rf"{_EDGE}{symbol}\)?{verb}{adjectives}{thing}{_ENDS}",
            rf"{_EDGE}{symbol} ?(?:基因)?(?:编码|是)了?(?:一[个种类])? ?{thing}{_ENDS}",
            rf"{_EDGE}{thing}{_NOUN} ?{symbol}{_EDGE}",
        )
    )
