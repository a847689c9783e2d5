"""A sentence as clauses, each with the genes that it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.reading import Perturbation
from ricekg.nlp.relations import cues

_BREAK = re.compile(
    r"[，；：]|(?<=[\u3400-\u9fff]) ?[,;]|[,;] ?(?=[\u3400-\u9fff])|; |(?<!不)(?=但)|(?<![从进因然继反])(?=而(?![且言]))|(?=却)|(?=表明|说明)"
    r"|,? (?=(?:but|whereas|while|although|suggesting|indicating)\b)|, (?=(?:and|which) (?:the|its|it|is|was|[a-z]+ed)\b)| (?=that\b)"
)
# What stands between the items of a list.
LIST_GAP = re.compile(
    r"(?:基因|蛋白|突变体|处理|胁迫)?[ ()]*(?:[、/,和与及或(]|以及|或者|,? ?(?:and|or) (?:the )?)[ (]*"
)
_NOT_AN_AGENT_BEFORE = re.compile(
    r"(?:编码|类似于|不同于|同源于|属于|是一?[个种]|利用|启动子驱动|\b(?:encod(?:es?|ing)|homolog\w* (?:of|to)|similar to|ortholog\w* of))[^，。和与]{0,10}$"
)
_NOT_AN_AGENT_AFTER = re.compile(
    r" ?(?:基因)?(?:的?启动子|的?同源|家族|染色|活性|报告|融合|插入|类)| (?:promoter|family|homolog|activity)"
)
_OBJECT_BEFORE = re.compile(
    rf"(?:{cues.REGULATION.pattern}|影响|依赖于?|通过|独立于|位于|结合|[与同受被]|\b(?:with|by|to|through|via))"
    r"(?:了|着|到)?[^，。]{0,8}$"
)
_CONTINUES = re.compile(
    r"\s*(?:[而但却并且也还]|同时|从而|进而|因此|最终|此外|另外|主要|可以?|能够?|可能|显著|直接|表明|说明|(?:and|but|which|that)\b|\s)*"
    rf"(?:{cues.ACTS_ON.pattern}|{cues.UP.pattern}|{cues.DOWN.pattern}|{cues.SHOWS.pattern}|[在受对与是]|表达|通过|编码|植株)"
)
_REPORTERS = frozenset({"GUS", "GFP", "YFP", "LUC", "Tos17", "Ds", "Ac"})


@dataclass
class Clause:
    start: int
    end: int
    spans: list[Span]
    subjects: list[Span] = field(default_factory=list)
    perturbation: Perturbation | None = None


def clauses(text: Text, start: int, end: int, spans: list[Span]) -> Iterator[Clause]:
    """The clauses that have a subject: their own, that of the clause before, or the page's gene."""
    folded = text.folded
    subjects: list[Span] = []
    perturbation: Perturbation | None = None
    if text.passage.subject and re.search("表型|表达|功能", text.passage.section):
        subjects = [Span(start, start, "Gene", text.passage.subject)]
        perturbation = "mutant" if "突变" in text.passage.section else None
    is_elsewhere = False
    for clause in _split(folded, start, end, spans):
        words = folded[clause.start : clause.end]
        if cues.OTHER_SPECIES.search(words):
            is_elsewhere = True
        elif "水稻" in words or "rice" in words:
            is_elsewhere = False
        if named := _agents(text, clause, has_subject=any(span.end > span.start for span in subjects)):
            if {span.id for span in named} != {span.id for span in subjects}:
                perturbation = None
            subjects = named
            is_elsewhere = is_elsewhere and not cues.OTHER_SPECIES.search(words) is None
        elif not subjects and text.passage.subject and not is_elsewhere:
            if anaphor := cues.ANAPHOR.search(folded, clause.start, clause.end):
                subjects = [Span(anaphor.start(), anaphor.end(), "Gene", text.passage.subject)]
            elif clause.start == start and _CONTINUES.match(words) and words[0] not in "在对与":
                subjects = [Span(start, start, "Gene", text.passage.subject)]
        if cues.OVEREXPRESSION.search(words):
            perturbation = "overexpression"
        elif cues.MUTANT.search(words) or (named and _is_mutant_symbol(text.of(named[0]))):
            perturbation = "mutant"
        elif named:
            perturbation = None
        is_wild_type = (
            re.match(r"[而但]?在?野生型(?!相比|比)|(?:while|whereas) (?:the )?wild", words) and not named
        )
        if subjects and not is_wild_type:
            clause.subjects, clause.perturbation = subjects, perturbation
            yield clause


def _split(folded: str, start: int, end: int, spans: list[Span]) -> Iterator[Clause]:
    cuts = [match.end() for match in _BREAK.finditer(folded, start, end)]
    for cut in [*cuts, end]:
        if cut > start and not any(span.start < cut < span.end for span in spans):
            yield Clause(start, cut, [span for span in spans if start <= span.start < cut])
            start = cut


def _agents(text: Text, clause: Clause, has_subject: bool) -> list[Span]:
    """The first gene that the clause is about, and those listed with it."""
    agents: list[Span] = []
    previous: Span | None = None
    for span in clause.spans:
        if span.type != "Gene":
            continue
        before = text.folded[clause.start : span.start]
        is_listed = previous and LIST_GAP.fullmatch(text.folded, previous.end, span.start)
        if agents and not is_listed:
            break
        previous = span
        if is_listed:
            if agents:
                agents.append(span)
        elif not (
            (not span.id and not text.of(span).isascii() and (has_subject or len(clause.spans) > 1))
            or text.of(span) in _REPORTERS
            or _NOT_AN_AGENT_BEFORE.search(before)
            or _NOT_AN_AGENT_AFTER.match(text.folded, span.end)
            or (has_subject and _OBJECT_BEFORE.search(before))
        ):
            agents.append(span)
    return agents


def _is_mutant_symbol(symbol: str) -> bool:
    return symbol.islower() and not symbol.startswith(("xa", "pi", "bph", "q"))
