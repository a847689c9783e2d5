"""A sentence as clauses, each with the genes that it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ricekg.nlp.folding import HAN, has_han
from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.passages import Perturbation
from ricekg.nlp.relations import cues
from ricekg.nlp.relations.perturbations import change_around

# Cues are sought in an outline of the text, where each character of a mention is the mark of its type.
# So the 不 of 雄性不育 negates nothing, and a pattern can say "a trait".
MARKS = {
    "Gene": "Ⓖ",
    "Phenotype": "Ⓟ",
    "Chemical": "Ⓒ",
    "Environment": "Ⓔ",
    "Pathology": "Ⓓ",
    "Anatomy": "Ⓐ",
    "Variety": "Ⓥ",
}
# What stands between the items of a list.
LIST_GAP = re.compile(
    r"(?:基因|蛋白|突变体|处理|胁迫)?[ ()]{0,3}"
    r"(?:[、/,和与及或(]|以及|或者|,? ?(?:and|or) (?:the )?)[ (]{0,3}"
)

_BREAK = re.compile(
    rf"[，；：]|(?<=[{HAN}]) ?[,;]|[,;] ?(?=[{HAN}])|; "
    r"|(?<!不)(?=但)|(?<![从进因然继反])(?=而(?![且言]))|(?=却)|(?=表明|说明|暗示)"
    r"|,? (?=(?:but|whereas|while|although|suggesting|indicating|that)\b)"
    r"|,? (?=(?:and|which) (?:the Ⓖ|its|it|is|was|thus|[a-z]+ed)\b)|, (?=and (?:the|Ⓖ+ [a-z])|which|we)"
    r"|(?:absence|presence) of Ⓖ+, (?=Ⓖ)"
    r"|,? (?=and (?:the |its )?(?:loss|deletion|disruption|knock\S+|silencing|over-?expression)"
    r" of Ⓖ+ \w+(?:ed|s) )"
)
_NOT_AN_AGENT_BEFORE = re.compile(
    r"(?:编码|类似于|不同于|同源于|属于|是一?[个种]|利用|启动子驱动|如|包括)[^，。]{0,12}$"
    r"|(?:与|启动子 ?|[ⓅⒸ][和、])$"
    r"|\b(?:encod(?:es?|ing)|(?:homo|ortho)log\w* (?:of|to)|similar to|such as|including|like) (?:\S+ ){0,3}$"
)
_NOT_AN_AGENT_AFTER = re.compile(
    r"(?: ?[和、]Ⓖ+)? ?(?:基因|蛋白)?"
    r"(?:的?启动子|的?同源|家族|染色|活性|报告|融合|插入|类|途径|通路|介导的|参与的|依赖)"
    r"|\)?(?: enzyme)?[ -](?:promoter|family|homolog|activit|pathway|mediated|dependent)"
    r"|-(?:type|like|box|domain|containing|related|responsive)| (?:ligases?|domain|motif|subfamily)\b"
)
_NAMED_NEXT = re.compile(
    r" ?\(?Ⓖ|(?:/Ⓖ+)?[^，、和与对ⒼⓅa-z]{0,10}(?:基因|蛋白|因子|成员|激酶) ?\(?Ⓖ"
    r"| (?:family )?(?:transcription factor|gene|protein),? Ⓖ"
)
_OBJECT_BEFORE = re.compile(
    rf"(?:{cues.REGULATION.pattern}|{cues.UP.pattern}|{cues.DOWN.pattern}|影响|依赖|通过|独立于|位于|结合|导致|引起|促使"
    rf"|[与同受被对]|\b(?:with|by|to|through|via)\b)(?:[^，。]{{0,12}}|(?: \S+){{0,4}} )$"
)
_OWN_EXPRESSION = re.compile(r"(?:[Ⓖ、和与及, ]|and|基因|等|的)*(?:表达|转录|mRNA|expression|transcript)")
_CONNECTIVES = (
    r"(?:[而但却并且也还该这此 ]|同时|从而|进而|因此|最终|此外|另外"
    r"|主要|可以?|能够?|可能|显[著着]|直接|表明|说明|外源|内源)*"
)
_VERB = f"(?:{cues.ACTS_ON.pattern}|{cues.UP.pattern}|{cues.DOWN.pattern})"
_CONSEQUENCE = re.compile(f"{_VERB}|{cues.SHOWS.pattern}|[后时Ⓟ]|植株|株系")
_STARTS_WITH_A_VERB = re.compile(
    rf"{_CONNECTIVES}(?:{_VERB}|{cues.SHOWS.pattern}|受|是|表达|通过{_VERB}|编码|与(?:水稻)?[ⓅⒼ]|[Ⓟ]+基因|在[^，]*表达)"
)
_STARTS_WITH_THE_PLANT = re.compile(rf"{_CONNECTIVES}(?:[ⓅⒶ]|植株|[与和较]野生型|在|对|\w{{2,4}}期)")
# 外源GA可以恢复…: the chemical acts, not the gene.
_ANOTHER_AGENT = re.compile(
    rf"{_CONNECTIVES}(?:使用|施加|外施|喷施)?{_CONNECTIVES}[ⒸⒺ]+(?:处理)?{_CONNECTIVES}(?:会|在|是|对|作为|{_VERB})"
    r"|\W*(?:(?:[Ee]xogenous|that|and|but) )*[ⒸⒺ]+ "
    r"(?:treatment |application )?(?:is|are|plays?|[a-z]+(?:ed|es|ts)) "
)
_WILD_TYPE = re.compile(
    r"[而但]?在?(?:野生型|对照)(?!植?株?相?比)|(?:while|whereas|but) (?:in )?(?:the )?(?:wild|control)"
)
_DOUBLE_MUTANT = re.compile(" Ⓖ+ ?(?:双突|double mutant)")
# Recessive resistance alleles, QTLs, proteins and names in full are written in lower case too.
_MUTANT_SYMBOL = re.compile(r"(?!xa|pi|bph|q|.*[a-z]{4}(?:in|ase)s?$)\S+")
_WITHOUT = "在?(?:缺[少乏失]|没有)(?:有?功能性?的?)? ?Ⓖ+"
# Genes that are named only to say that they do not matter: A而非B, 即使缺少B.
_SET_ASIDE = re.compile(
    f"(?<=Ⓖ) ?而(?:非|不是) ?Ⓖ+|即[使便]{_WITHOUT}"
    f"|{_WITHOUT}(?= ?(?:基因)?(?:时|的(?:情况|条件)下)，? ?Ⓖ+ ?(?:也|仍|依然))"
)
_OPEN_LIST = re.compile("Ⓖ, Ⓖ+, $")
_REPORTERS = frozenset({"GUS", "GFP", "YFP", "LUC", "Tos17", "Ds", "Ac"})


@dataclass
class Clause:
    start: int
    text: str
    outline: str
    spans: list[Span]
    subjects: list[Span] = field(default_factory=list)
    perturbation: Perturbation | None = None
    is_changed_both_ways: bool = False
    has_another_agent: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.outline)

    @property
    def is_chinese(self) -> bool:
        return bool(has_han(self.text))

    def words(self, span: Span) -> str:
        return self.text[span.start - self.start : span.end - self.start]

    def before(self, position: int) -> str:
        return self.outline[: max(0, position - self.start)]

    def after(self, position: int) -> str:
        return self.outline[max(0, position - self.start) :]


def clauses(text: Text, start: int, end: int, spans: list[Span]) -> Iterator[Clause]:
    """The clauses that have a subject: their own, that of the clause before, or the page's gene."""
    subjects: list[Span] = []
    perturbation: Perturbation | None = None
    before_semicolon: Perturbation | None = None
    for clause in _split(text.folded, start, end, spans):
        named = _agents(text, clause, subjects, perturbation)
        if not (named or subjects) and "突变" in text.passage.section:
            perturbation = "mutant"
        subjects = (
            named
            or subjects
            or _implied_subject(
                text, clause, is_first=clause.start == start or text.folded[clause.start - 1] == "；"
            )
        )
        if subjects and not named and not perturbation and subjects[0].start == subjects[0].end:
            perturbation = before_semicolon  # 突变体矮化；叶色暗绿 goes on about the mutant
        inherited = None if named else perturbation
        perturbation = _take_perturbation(text, clause, named) or inherited
        if subjects and (named or not _WILD_TYPE.match(clause.outline)):
            clause.subjects, clause.perturbation = subjects, perturbation
            clause.has_another_agent = bool(_ANOTHER_AGENT.match(clause.outline))
            yield clause
        if (clause.has_another_agent and not named) or clause.outline.endswith("；"):
            is_own = subjects and subjects[0].id == text.passage.subject
            before_semicolon = perturbation if is_own else None
            subjects, perturbation = [], None


def marked(folded: str, start: int, end: int, spans: list[Span]) -> str:
    """The outline of a sentence."""
    pieces = []
    for span in spans:
        pieces += [folded[start : span.start], MARKS[span.type] * (span.end - span.start)]
        start = span.end
    return "".join([*pieces, folded[start:end]])


def _split(folded: str, start: int, end: int, spans: list[Span]) -> Iterator[Clause]:
    outline = marked(folded, start, end, spans)
    for aside in _SET_ASIDE.finditer(outline):
        outline = outline.replace(aside[0], " " * len(aside[0]), 1)
        spans = [span for span in spans if not aside.start() <= span.start - start < aside.end()]
    first = 0
    for cut in [*(match.end() for match in _BREAK.finditer(outline)), end - start]:
        if cut > first and not (outline.startswith("and Ⓖ", cut) and _OPEN_LIST.search(outline, first, cut)):
            inside = [span for span in spans if first <= span.start - start < cut]
            yield Clause(start + first, folded[start + first : start + cut], outline[first:cut], inside)
            first = cut


def _agents(text: Text, clause: Clause, earlier: list[Span], perturbation: Perturbation | None) -> list[Span]:
    """The first gene that the clause is about, and those listed with it."""
    agents: list[Span] = []
    previous: Span | None = None
    for span in clause.spans:
        if span.type != "Gene":
            continue
        is_listed = previous and (
            LIST_GAP.fullmatch(text.folded, previous.end, span.start)
            or _DOUBLE_MUTANT.match(clause.after(previous.end))
        )
        if agents and not is_listed:
            break
        if agents and previous and _is_partner(clause, previous, span):
            break
        previous = span
        if agents if is_listed else _is_agent(text, clause, span, earlier, perturbation):
            agents.append(span)
    return agents


def _is_partner(clause: Clause, previous: Span, gene: Span) -> bool:
    """Whether a gene is a partner and no subject, as B and C in A与B、C互作."""
    return "与" in clause.before(gene.start)[previous.end - clause.start :] and "互" in clause.outline


def _is_agent(
    text: Text, clause: Clause, gene: Span, earlier: list[Span], perturbation: Perturbation | None
) -> bool:
    before, after, name = clause.before(gene.start)[-80:], clause.after(gene.end), text.of(gene)
    if name in _REPORTERS or _NOT_AN_AGENT_BEFORE.search(before):
        return False
    # In `A binds DNA and reduced B expression` and A…，通过抑制B…, the change in B is what A does.
    is_outcome = earlier and ("通过" in before or not _CONSEQUENCE.search(after))
    is_changed = not is_outcome and change_around(before, after)
    if _NOT_AN_AGENT_AFTER.match(after) and not (is_changed and re.match(" ?(?:活性|activit)", after)):
        return False
    if not gene.id and (_NAMED_NEXT.match(after) or (earlier and has_han(name))):
        return False  # it says what kind of protein the gene makes
    if is_changed or cues.OVEREXPRESSION.search(before[-20:]):
        return True
    if earlier and perturbation and _OWN_EXPRESSION.match(after) and gene.id != earlier[0].id:
        return False  # what was measured in the mutant
    is_treated = re.search("[ⒸⒺⒹ]", before) and _OWN_EXPRESSION.match(after)
    is_apposed = re.search(r"(?:基因|QTL|位点|突变体|因子|gene|mutant),? ?$", before) and not earlier
    return bool(is_treated or is_apposed or not _OBJECT_BEFORE.search(before))


def _implied_subject(text: Text, clause: Clause, is_first: bool) -> list[Span]:
    gene, section = text.passage.subject, text.passage.section
    if not gene or cues.OTHER_SPECIES.search(text.before(clause.start, 12) + clause.outline[:6]):
        return []
    if anaphor := cues.ANAPHOR.search(clause.outline):
        return [Span(clause.start + anaphor.start(), clause.start + anaphor.end(), "Gene", gene)]
    describes_plants = "表型" in section and _STARTS_WITH_THE_PLANT.match(clause.outline)
    if describes_plants or (is_first and _STARTS_WITH_A_VERB.match(clause.outline)):
        return [Span(clause.start, clause.start, "Gene", gene)]
    return []


def _take_perturbation(text: Text, clause: Clause, named: list[Span]) -> Perturbation | None:
    """Take the genes' perturbation out of the outline: `loss of SD1` is no change in a trait."""
    more, less = cues.OVEREXPRESSION.search(clause.outline), cues.MUTANT.search(clause.outline)
    ways: set[Perturbation] = {"overexpression"} if more else set()
    if less and not (more and less[0] == "突变"):
        ways.add("mutant")
    if named:
        before, after = clause.before(named[0].start), clause.after(named[-1].end)
        if change := change_around(before[-80:], after):
            genes = clause.outline[len(before) : len(clause.outline) - len(after)]
            kept = before[: len(before) - change.before].ljust(len(before))
            clause.outline = kept + genes + after[change.after :].rjust(len(after))
            ways = {change.perturbation} | (ways if more else set())
        elif not ways and _MUTANT_SYMBOL.fullmatch(symbol := text.of(named[0])) and symbol.islower():
            ways = {"mutant"}
    clause.is_changed_both_ways = len(ways) > 1
    return ways.pop() if len(ways) == 1 else None
