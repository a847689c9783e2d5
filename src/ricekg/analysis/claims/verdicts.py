"""Yes needs evidence of the very claim, and no needs evidence against it. All else is unknown."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import polars as pl

from ricekg.analysis.lookup.protein_classes import members, rivals
from ricekg.analysis.traits.trait_signs import trait_signs
from ricekg.analysis.traits.trait_terms import own_terms
from ricekg.core.messages import Message, phrase
from ricekg.kg.assembly.edges import merged_signs
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.hierarchy import narrower
from ricekg.kg.layer import CURATED, PREDICTED

type Verdict = Literal["yes", "no", "unknown"]

QUOTED = 5
_CLEAR_MAJORITY = 3  # papers for a sign, for each paper against it
_MANY_DOMAINS = 3  # statements of one kind that show a class as plainly as two kinds do
_CONTRAST = r"(?i)\b(?:but|whereas|while|both)\b|[而但]"
_CHIEFLY = r"(?i)specific|exclusive|\bonly\b|mainly|predominant|preferential|primarily|特异|主要|只在|仅在"
_DIRECTLY = r"(?i)\bdirect|\bbind|\bbound|直接|结合"
_IS_FIRM = ~pl.col("hedged").fill_null(False)
STATED = phrase("The evidence states it.")
UNSTATED = phrase("No evidence in the graph states it or denies it.")
NEAR = phrase("The nearest evidence does not state this very claim.")
_OPPOSITE = phrase("The evidence gives the opposite direction.")
_UNSIGNED = phrase("They are linked, but the evidence does not settle the direction.")


class Judgement(NamedTuple):
    verdict: Verdict
    why: Message
    evidence: Sequence[str] = ()


def on_chromosome(graph: Graph, gene: str, numbers: list[int]) -> Judgement:
    chromosome, sources = graph.nodes([gene], ("chromosome", "sources")).row(0)
    if chromosome is None:
        return Judgement("unknown", UNSTATED)
    why = phrase("It is on chromosome {n}.", n=chromosome)
    return Judgement(
        "yes" if chromosome in numbers else "no", why, [f"{', '.join(sources)} | chr{chromosome}"]
    )


def in_class(graph: Graph, gene: str, name: str) -> Judgement:
    """A protein is not of a class if nothing puts it there, and it is plainly of a class apart."""
    own = members(graph, name, [gene])
    if len(own) and own["is_sure"][0]:
        return Judgement("yes", STATED, own["evidence"][0].to_list()[:QUOTED])
    others = {other: found for other in rivals(name) if len(found := members(graph, other, [gene]))}
    plain = [
        other
        for other, found in others.items()
        if len(found["evidence"][0]) >= (2 if found["is_sure"][0] else _MANY_DOMAINS)
    ]
    if len(own):
        verdict: Verdict = "unknown" if plain else "yes"
        return Judgement(verdict, NEAR if plain else STATED, own["evidence"][0].to_list()[:QUOTED])
    if not plain:
        return Judgement("unknown", UNSTATED)
    evidence = others[plain[-1]]["evidence"][0].to_list()[:QUOTED]
    return Judgement("no", phrase("It is a protein of another class."), evidence)


def interacts(graph: Graph, gene: str, other: str) -> Judgement:
    links = _between(graph, gene, other)
    return _on(links.filter(_IS_FIRM, type="INTERACTS_WITH"), links)


def regulates(graph: Graph, gene: str, target: str, sign: str | None, is_direct: bool) -> Judgement:
    """That the target regulates the gene is no contradiction, since there are feedback loops."""
    links = _between(graph, gene, target)
    stated = links.filter(_IS_FIRM, type="REGULATES", subject=gene)
    if is_direct and not stated["sentence"].str.contains(_DIRECTLY).any():
        return _on(stated.clear(), links)
    if stated.is_empty() or not sign:
        return _on(stated, links)
    edge = graph.table("edges").filter(subject=gene, type="REGULATES", object=target).collect()
    return _by_sign(sign, edge, stated)


def upstream_of(graph: Graph, gene: str, target: str) -> Judgement:
    """An order is contradicted if several papers give the other, and none gives this one."""
    links = _between(graph, gene, target).filter(type="REGULATES")
    reverse = links.filter(_IS_FIRM, subject=target)
    if links.filter(subject=gene).is_empty() and reverse["paper"].n_unique() > 1:
        return Judgement("no", _OPPOSITE, _quoted(reverse))
    return regulates(graph, gene, target, None, False)


def expressed_in(graph: Graph, gene: str, organs: Sequence[str], is_chief: bool) -> Judgement:
    """Only a claim that it is the chief site can be contradicted: by another chief site."""
    sites = _statements(graph, gene).filter(_IS_FIRM, type="EXPRESSED_IN")
    is_there = one_of("object", narrower(graph, organs)["other"])
    if not is_chief:
        return _on(sites.filter(is_there), sites)
    chief = sites.filter(pl.col("sentence").str.contains(_CHIEFLY))
    around = narrower(graph, chief["object"]).filter(one_of("other", organs))
    if len(chief) and sites.filter(is_there).is_empty() and around.is_empty():
        return Judgement("no", phrase("It is chiefly expressed elsewhere."), _quoted(chief))
    return _on(chief.filter(is_there.all().over("sentence")), sites)


def affects(
    graph: Graph, gene: str, terms: pl.DataFrame, sign: str | None, condition: str | None, is_of_loss: bool
) -> Judgement:
    """`terms` are `trait_terms`. To respond to a stress, or share a sentence with it, is no effect.

    Under a `condition`, which is a pattern, only sentences that name it count, and none that contrasts two.
    Where the papers differ, several on the gene's mutants can still settle a claim that `is_of_loss`.
    """
    links = _statements(graph, gene).filter(one_of("object", terms["id"]))
    is_effect = one_of("type", ["AFFECTS", "RESISTS"]) | (pl.col("tier") == CURATED)
    stated = links.filter(_IS_FIRM, is_effect)
    if condition:
        sentence = pl.col("sentence").str
        stated = stated.filter(sentence.contains(f"(?i){condition}"), ~sentence.contains(_CONTRAST))
    if stated.is_empty() or not sign:
        return _on(stated, links)
    own = stated.filter(one_of("object", own_terms(graph, terms)["id"]))
    if condition:
        return _by_several(sign, own) or Judgement("unknown", _UNSIGNED, _quoted(stated))
    judged = _by_sign(sign, trait_signs(graph, terms, False).filter(id=gene), stated)
    if judged.verdict == "unknown" and is_of_loss:
        return _by_several(sign, own.filter(perturbation="mutant")) or judged
    return judged


def responds_to(graph: Graph, gene: str, terms: pl.DataFrame) -> Judgement:
    links = _statements(graph, gene).filter(one_of("object", terms["id"]))
    return _on(links.filter(_IS_FIRM, type="RESPONDS_TO"), links)


def _on(stated: pl.DataFrame, near: pl.DataFrame) -> Judgement:
    if len(stated):
        return Judgement("yes", STATED, _quoted(stated))
    return Judgement("unknown", NEAR if len(near) else UNSTATED, _quoted(near))


def _by_sign(asked: str, link: pl.DataFrame, stated: pl.DataFrame) -> Judgement:
    signed = link.row(0, named=True) if len(link) else {}
    fewer, more = sorted(signed.get(side) or 0 for side in ("papers_positive", "papers_negative"))
    if (found := signed.get("sign")) not in ("+", "-") or more < _CLEAR_MAJORITY * fewer:
        return Judgement("unknown", _UNSIGNED, _quoted(stated))
    evidence = _quoted(stated.sort(pl.col("sign").ne_missing(found), maintain_order=True))
    return Judgement("yes", STATED, evidence) if found == asked else Judgement("no", _OPPOSITE, evidence)


def _by_several(asked: str, statements: pl.DataFrame) -> Judgement | None:
    """The verdict of some of a link's statements, if several papers among them settle it."""
    if "sign" not in statements.columns:  # as in a graph that 0.2.0 built
        return None
    signed = statements.drop_nulls("sign")
    if signed["paper"].n_unique() < 2:
        return None
    judged = _by_sign(asked, signed.select(**merged_signs(pl.col("sign").is_not_null())), signed)
    return None if judged.verdict == "unknown" else judged


def _statements(graph: Graph, *genes: str) -> pl.DataFrame:
    found = graph.table("evidence").filter(one_of("subject", genes), pl.col("tier") != PREDICTED)
    return found.collect().sort(pl.col("sentence").is_null(), maintain_order=True)


def _between(graph: Graph, gene: str, other: str) -> pl.DataFrame:
    is_joined = one_of("object", [gene, other]) & (pl.col("subject") != pl.col("object"))
    return _statements(graph, gene, other).filter(is_joined)


def _quoted(statements: pl.DataFrame) -> list[str]:
    line = pl.concat_str("source", "address", "paper", "sentence", separator=" | ", ignore_nulls=True)
    return statements.select(line).to_series().unique(maintain_order=True).head(QUOTED).to_list()
