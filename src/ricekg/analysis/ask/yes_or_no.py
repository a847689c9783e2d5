"""Questions that put one claim about one gene: "Is SD1 a kinase?", D14和D53互作吗."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

import polars as pl

from ricekg.analysis.ask import directions
from ricekg.analysis.ask.conditions import chromosomes_of, read_term
from ricekg.analysis.ask.question import Plan, Question
from ricekg.analysis.ask.searching import is_symbol, searched
from ricekg.analysis.ask.summaries import verdict_on
from ricekg.analysis.ask.vocabulary import Tag
from ricekg.analysis.ask.words import Word
from ricekg.analysis.claims import verdicts
from ricekg.analysis.claims.descriptions import described_as
from ricekg.analysis.claims.verdicts import Judgement
from ricekg.analysis.lookup.protein_classes import class_named
from ricekg.analysis.retrieval.concepts import concepts
from ricekg.analysis.retrieval.stems import pattern_of
from ricekg.analysis.traits.trait_terms import trait_terms
from ricekg.core.messages import SENTENCES, RicekgError, _, joined, phrase
from ricekg.core.remedies import Call

type Test = Callable[[str], Judgement]

_ASKS = re.compile(
    r"(?i)^\W*(?:is|are|was|does|do|did|can|could|will|would|has)\b(?! (?:you|there|i|we|any)\b)|(.)不\1"
)
_OPEN = (Tag.WHICH, Tag.WHO, Tag.COUNT, Tag.HOW, Tag.OR, Tag.PAPERS, Tag.VARIETY, Tag.VARIETIES, Tag.DONORS)
_IDLE = {Tag.FILLER, Tag.WHETHER, Tag.GENES, Tag.JOIN, Tag.ABOUT, Tag.CARRIES}
_ACTS = {Tag.AFFECTS, Tag.REGULATES, *directions.TAGS}
_OF_TRAITS = {Tag.TERM, Tag.RELATED, Tag.RESISTS, Tag.REGULATORS, Tag.TRAITS, Tag.STRESSES, Tag.DISEASES}
_DIRECTLY = re.compile("(?i)directly|direct|physically|直接|promoter|启动子")
_TRANSCRIPT = re.compile("(?i)transcription|转录|水平|levels?")
_RESPONDS = re.compile("(?i)respon[ds](?!ible)|响应|应答")
_CONFERS = re.compile("(?i)confer|赋予|[抗耐](?!.*性$)")
_CHIEFLY = re.compile("(?i)主要|特异性?|只|仅|specific(?:ally)?|mainly|only|exclusively|predominantly|mostly")
_IS_A = re.compile(
    r"(?i)(?: gene|基因)?(?: encodes?(?: an?| the)? | (?:an?|the) "
    r"| ?(?:是否)?(?:是不是|是|编码)(?:一[个种])?)(.+?)[吗么]?"
)
_IN_DESCRIPTIONS = {*_IDLE, Tag.TERM, Tag.PROTEIN, Tag.UNKNOWN, Tag.GENE, Tag.AMOUNT} - {
    Tag.JOIN,
    Tag.CARRIES,
}
_PREPOSITION = re.compile(r"(?i)\b(?:of|in|on|for|to|with|against|that)\b|的")
_UNDER = re.compile("(?i)under|in|在")
_SETTING = re.compile("(?i)conditions?|条件")
_UNREAD = phrase("The claim could not be checked. These sentences match its words best.")


def is_claim(words: list[Word], text: str) -> bool:
    tags = [word.tag for word in words]
    is_asked = Tag.WHETHER in tags or bool(_ASKS.search(text))
    asks_for_any = re.search("有没有|有无|有.*基因", text) and Tag.GENES in tags
    return is_asked and Tag.GENE in tags and set(tags).isdisjoint(_OPEN) and not asks_for_any


def checked(question: Question, text: str) -> Plan | None:
    """The verdict, or None unless every word belongs to one claim of a kind that can be checked."""
    subject, *rest = _from_subject(question.words)
    rest = [word for word in rest if word.tag not in _IDLE or _CHIEFLY.fullmatch(word.text)]
    with suppress(RicekgError):
        test = _of_genes(question, subject, rest) or _of_protein(question, rest) or _of_term(question, rest)
        if tests := [one for one in (test, _of_description(question, text, subject)) if one]:
            gene = question.entity(subject)
            judged = tests[0](gene.id)
            if judged.verdict == "unknown" and tests[1:]:
                judged = max(judged, tests[1](gene.id), key=lambda one: one.verdict != "unknown")
            evidence = judged.evidence or _nearest(question, text, subject)
            return _plan(question, text, subject, judged._replace(evidence=evidence))
    return None


def unchecked(question: Question, text: str) -> Plan:
    """Unknown, with the gene's own sentences that come nearest."""
    subject = _from_subject(question.words)[0]
    evidence = _nearest(question, text, subject)
    why = _UNREAD if evidence else phrase("The claim could not be checked.")
    return _plan(question, text, subject, Judgement("unknown", why, evidence))


def _nearest(question: Question, text: str, subject: Word) -> list[str]:
    found = searched(Question(question.graph, question.words), text, [subject.meant[0].id])
    return found.rows["evidence"][0].to_list() if found and found.rows is not None else []


def _plan(question: Question, text: str, subject: Word, judged: Judgement) -> Plan:
    genes = [word.meant[0] for word in question.words if word.tag == Tag.GENE and word.start >= subject.start]
    rows = question.graph.nodes([genes[0].id], ("id", "symbol", "name_zh", "chromosome")).with_columns(
        verdict=pl.lit(judged.verdict), evidence=pl.Series([list(judged.evidence)], dtype=pl.List(pl.String))
    )
    summary = str(joined([verdict_on(judged.verdict, [subject.text]), judged.why], SENTENCES))
    terms = [word for word in question.words if word.tag == Tag.TERM and word in question.used]
    reading = _("a claim about {genes}", genes=[*genes, *(read_term(question, word)[2] for word in terms)])
    return Plan(reading, Call("ask", {"question": text}), lambda rows: summary, rows)


def _from_subject(words: list[Word]) -> list[Word]:
    """The gene that the claim is about, then the other words but its title: 谷蛋白基因 in 谷蛋白基因GluA2."""
    genes = [word for word in words if word.tag == Tag.GENE]
    subject = next((word for word in genes if is_symbol(word)), genes[0])
    place = words.index(subject)
    before = words[:place]
    is_titled = before and (before[-1].tag in (Tag.GENES, Tag.PROTEIN) or before[-1].text.endswith("基因"))
    kept = [word for word in before if not is_titled or word.tag in (*directions.TAGS, Tag.NOT)]
    return [subject, *kept, *words[place + 1 :]]


def _of_genes(question: Question, subject: Word, words: list[Word]) -> Test | None:
    others = [word for word in words if word.tag == Tag.GENE]
    if len(others) > 1 and _are_listed(question, others):
        rest = [word for word in words if word not in others[1:]]
        each = [_of_genes(question, subject, [one if w == others[0] else w for w in rest]) for one in others]
        return (lambda gene: _weakest([test(gene) for test in each if test])) if all(each) else None
    if len(others) != 1:
        return None
    graph, other = question.graph, others[0]
    marks = [word.text for word in words if _DIRECTLY.fullmatch(word.text)]
    words = [word for word in words if word != other and word.text not in marks]
    tags = {word.tag for word in words if not _TRANSCRIPT.fullmatch(word.text)}
    is_promoter = any(mark.lower() in ("promoter", "启动子") for mark in marks)
    if tags == {Tag.INTERACTS} and not is_promoter:
        return lambda gene: verdicts.interacts(graph, gene, question.entity(other).id)
    verbs = {*_ACTS, Tag.TARGETS, Tag.REGULATORS, *([Tag.INTERACTS] if is_promoter else [])}
    if tags.isdisjoint(verbs) or not tags <= {*verbs, Tag.BY, Tag.EXPRESSED}:
        return None
    is_target = Tag.BY in tags or Tag.TARGETS in tags
    # "A targets B" is not "A is a target of B".
    is_target &= not any(word.tag == Tag.TARGETS and _is_verb(question, word) for word in words)
    sign = directions.sign_asked(words, other)
    is_order = any(re.match("(?i)(?:up|down)stream|[上下]游", word.text) for word in words)

    def test(gene: str) -> Judgement:
        ends = [gene, question.entity(other).id]
        actor, target = reversed(ends) if is_target else ends
        if is_order and not sign:
            return verdicts.upstream_of(graph, actor, target)
        return verdicts.regulates(graph, actor, target, sign, bool(marks))

    return test


def _are_listed(question: Question, genes: list[Word]) -> bool:
    return all({word.tag for word in question.between(*pair)} == {Tag.JOIN} for pair in pairwise(genes))


def _weakest(parts: list[Judgement]) -> Judgement:
    """A claim of several parts is as true as the least of them."""
    weakest = min(parts, key=lambda one: ("no", "unknown", "yes").index(one.verdict))
    alike = [one.evidence for one in parts if one.verdict == weakest.verdict]
    return weakest._replace(evidence=list(dict.fromkeys(line for lines in alike for line in lines)))


def _is_verb(question: Question, word: Word) -> bool:
    following = question.words[question.words.index(word) + 1 :]
    return bool(following) and following[0].tag == Tag.GENE and word.text.lower().startswith("target")


def _of_protein(question: Question, words: list[Word]) -> Test | None:
    graph = question.graph
    if [word.tag for word in words if word.tag != Tag.WHERE] == [Tag.CHROMOSOME]:
        numbers = chromosomes_of(next(word for word in words if word.tag == Tag.CHROMOSOME))
        return lambda gene: verdicts.on_chromosome(graph, gene, numbers)
    # The substrate or the ligand, as in "cadmium transporter".
    agents = [word for word in words if word.tag == Tag.TERM and not class_named(word.text)]
    named = [class_named(word.text) for word in words if word.tag != Tag.FAMILY and word not in agents]
    if not named or None in named or any(word.meant[0].kind != "Chemical" for word in agents):
        return None

    def test(gene: str) -> Judgement:
        judged = _weakest([verdicts.in_class(graph, gene, name) for name in named if name])
        said = " ".join(judged.evidence).lower()
        are_named = all(word.text.lower() in said or word.meant[0].name.lower() in said for word in agents)
        if judged.verdict == "yes" and not are_named:
            return Judgement("unknown", verdicts.NEAR, judged.evidence)
        return judged

    return test


def _of_description(question: Question, text: str, subject: Word) -> Test | None:
    """That the gene is, or encodes, what the rest of the question names."""
    said = _IS_A.fullmatch(text[subject.end :])
    others = [word for word in question.words if word != subject]
    if not said or _PREPOSITION.search(said[1]) or not {word.tag for word in others} <= _IN_DESCRIPTIONS:
        return None
    is_led = any(word.tag not in _IDLE for word in others if word.start < subject.start)
    # "Is Gn1a the OsCKX2 gene" asks whether two names are of one gene.
    named = [word for word in others if word.tag not in _IDLE]
    is_symbol_alone = len(named) == 1 and named[0].tag == Tag.GENE and is_symbol(named[0])
    return None if is_led or is_symbol_alone else lambda gene: described_as(question.graph, gene, said[1])


def _condition(question: Question, words: list[Word]) -> tuple[str | None, list[Word]]:
    """A pattern for the setting of an effect, as in "under long days", and the other words."""
    terms = [word for word in words if word.tag == Tag.TERM]
    for term in terms if len(terms) == 2 else ():
        lead = question.words[question.words.index(term) - 1]
        found = concepts(question.graph, term.text, {})
        if term.meant[0].kind == "Environment" and _UNDER.fullmatch(lead.text) and len(found) == 1:
            rest = [word for word in words if word not in (term, lead) and not _SETTING.fullmatch(word.text)]
            patterns = map(pattern_of, found[0].wordings)
            return "|".join(rf"\b{one}\b" if one.isascii() else one for one in patterns), rest
    return None, words


def _of_term(question: Question, words: list[Word]) -> Test | None:
    condition, words = _condition(question, words)
    terms = [word for word in words if word.tag == Tag.TERM]
    if len(terms) != 1:
        return None
    graph, term = question.graph, terms[0]
    is_chief = any(_CHIEFLY.fullmatch(word.text) for word in words)
    tags = {word.tag for word in words if not _CHIEFLY.fullmatch(word.text)}
    organs = [entity.id for entity in term.meant if entity.kind in ("Anatomy", "Stage")]
    if condition and tags.isdisjoint(_ACTS):
        return None
    if organs and (is_chief or Tag.EXPRESSED in tags) and tags <= {Tag.TERM, Tag.EXPRESSED, Tag.ORGANS}:
        return lambda gene: verdicts.expressed_in(graph, gene, organs, is_chief)
    is_located = term.meant[0].kind == "Function" and tags == {Tag.TERM, Tag.WHERE}
    if is_chief or not (is_located or tags <= _ACTS | _OF_TRAITS) or directions.STATE.search(term.text):
        return None
    if tags.isdisjoint({*_ACTS, Tag.RELATED, Tag.RESISTS, Tag.REGULATORS}) and class_named(term.text):
        return None
    if tags == {Tag.TERM} and term.meant[0].kind == "Chemical" and not question.find(Tag.GENES):
        return None  # to act on gibberellin is not to be one
    found = trait_terms(graph, [read_term(question, term)[0]])
    if any(_RESPONDS.match(word.text) for word in words if word != term):
        return None if condition else lambda gene: verdicts.responds_to(graph, gene, found)
    sign = directions.sign_asked(words, term)
    is_conferred = Tag.RESISTS in tags or any(_CONFERS.match(word.text) for word in words)
    if not sign and is_conferred and tags.isdisjoint({Tag.RELATED, Tag.REGULATES}):
        is_given = Tag.AFFECTS not in tags or any(_CONFERS.match(word.text) for word in words if word != term)
        is_resistance = Tag.RESISTS in tags or re.search("(?i)resist|toleran|[抗耐]", term.text)
        sign = ("-" if Tag.LOSS in tags else "+") if is_given and is_resistance else None
    return lambda gene: verdicts.affects(graph, gene, found, sign, condition, Tag.LOSS in tags)
