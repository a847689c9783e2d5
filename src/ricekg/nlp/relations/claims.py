"""What one clause says of its genes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ricekg.nlp.mentions.compounds import MEASURE
from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary
from ricekg.nlp.reading import Effect
from ricekg.nlp.relations import cues
from ricekg.nlp.relations.clauses import LIST_GAP, Clause


class Claim(NamedTuple):
    subject: Span
    type: str
    object: Span
    effect: Effect | None


class _Place(NamedTuple):
    """A list of like mentions, and the words of the clause on either side of it."""

    items: list[Span]
    before: str
    after: str


_ADVERBS = r"(?:[的均都也则会有了被 ]|等|性状|受到?|显[著着]地?|明显|大幅度?|极|略有?|急剧|大大|严重|有所|相应|表现|[比较]野生型|(?:was|were|is|are|\w+ly) )*"
_CHANGE_AFTER = re.compile(rf"{_ADVERBS}(?:{cues.UP.pattern}|{cues.DOWN.pattern})")
_VERB_AFTER = re.compile(r"促进|激活|诱导|抑制|调[控节]")
_MEASURE_AFTER = re.compile(rf" ?的?(?:{MEASURE}|含量|水平|浓度|积累|伸长)")
_NAMES_THE_GENE = re.compile(
    r"(?:相关|主效|隐性|显性|的)*(?:基因|QTL|突变体|突变|位点) ?[(，]?$| (?:gene|mutant|QTL|locus),? $"
)
_STATE = re.compile(
    "[矮变]|[黄白]化|不育|败育|早衰|[早晚迟](?:花|熟|抽穗)|致死|斑|卷|坏死|失绿|畸形|退化|直立|下垂|[增减缩较][^产]|延迟|推迟|提前|dwarf|steril"
)
_CONDITION_AFTER = re.compile(
    r"(?:胁迫|处理|条件|环境)*[下时后]|过程中(?!.{0,8}(?:作用|功能))|相关(?:基因|蛋白)|品种|系(?!统)|[- ]related"
)
_TOWARDS = re.compile(r"对[^，对]{0,24}$|\b(?:to|against) (?:[\w-]+,? ){0,5}$")
_IN = re.compile(r"[在于][^，在]{0,30}$|\b(?:in|throughout) (?:[\w-]+,? ){0,6}$")
_TREATED = re.compile(r"[^，]{0,8}?(?:处理|诱导|胁迫|条件|[下后时])")
_NEAR = 24


def claims(text: Text, clause: Clause, vocabulary: Vocabulary) -> Iterator[Claim]:
    for place in _places(text, clause):
        if _is_negated(place):
            continue
        if place.items[0].type == "Gene":
            yield from _between_genes(clause, place)
            continue
        for type_, item, effect in _about_terms(text, clause, place, vocabulary):
            for subject in clause.subjects:
                yield Claim(subject, type_, item, effect)


def _places(text: Text, clause: Clause) -> Iterator[_Place]:
    lists: list[list[Span]] = []
    for span in clause.spans:
        last = lists[-1][-1] if lists else None
        if (
            last
            and (last.type == "Gene") == (span.type == "Gene")
            and LIST_GAP.fullmatch(text.folded, last.end, span.start)
        ):
            lists[-1].append(span)
        else:
            lists.append([span])
    for items in lists:
        yield _Place(
            items, text.folded[clause.start : items[0].start], text.folded[items[-1].end : clause.end]
        )


def _is_negated(place: _Place) -> bool:
    return bool(cues.NEGATION.search(place.before) or cues.NEGATION.search(place.after.split("、")[0]))


def _about_terms(
    text: Text, clause: Clause, place: _Place, vocabulary: Vocabulary
) -> Iterator[tuple[str, Span, Effect | None]]:
    for item in place.items:
        if item.type == "Phenotype":
            if _is_affected(text, clause, place, item):
                yield "AFFECTS", item, _effect(place, text.of(item))
        elif trait := _implied_trait(text, place, item, vocabulary):
            if _is_affected(text, clause, place, trait) or _TOWARDS.search(place.before):
                yield "AFFECTS", trait, _effect(place._replace(after=text.folded[trait.end : clause.end]))
        if item.type == "Pathology" and _is_resisted(place):
            yield "RESISTS", item, _resistance_effect(place)
        elif item.type in ("Environment", "Chemical") and (response := _response(place, item)):
            yield "RESPONDS_TO", item, response[0]
        elif item.type == "Anatomy" and _is_expressed_in(clause, place):
            yield "EXPRESSED_IN", item, None


def _implied_trait(text: Text, place: _Place, item: Span, vocabulary: Vocabulary) -> Span | None:
    """The trait that a phrase spells out: 对稻瘟病菌的抗性, 胚乳的长度, tolerance to drought."""
    words: tuple[str, ...] = ()
    end = place.items[-1].end
    if item.type in ("Anatomy", "Chemical") and (measure := _MEASURE_AFTER.match(place.after)):
        words, end = (measure[0],), end + measure.end()
    elif item.type != "Anatomy" and _TOWARDS.search(place.before):
        near = place.before[-_NEAR * 2 :] if place.before.isascii() else place.after[:_NEAR]
        tolerance = cues.RESISTANCE if item.type == "Pathology" else cues.TOLERANCE
        if cue := tolerance.search(near):
            words = ("抗性", "敏感性")
        elif cue := cues.SENSITIVITY.search(near):
            words = ("敏感性", "抗性")
        if cue and not place.before.isascii():
            end += cue.end() + near.startswith("性", cue.end())
    for word in words:
        for name in (text.of(item), *vocabulary.names_of(item.id)):
            if id_ := vocabulary.term(name + word, "Phenotype"):
                return Span(item.start, end, "Phenotype", id_)
    return None


def _is_affected(text: Text, clause: Clause, place: _Place, trait: Span) -> bool:
    after = text.folded[max(trait.end, place.items[-1].end) : clause.end]
    if _CONDITION_AFTER.match(after):
        return False
    subject = clause.subjects[0]
    if subject.start >= trait.end and _NAMES_THE_GENE.match(text.folded, place.items[-1].end, subject.start):
        return True
    if _NAMES_THE_GENE.match(after.rstrip("，。 ")) and re.search("是|为|^$", place.before):
        return True
    if any(cue.search(place.before) for cue in (cues.ACTS_ON, cues.UP, cues.DOWN)):
        return True
    if _CHANGE_AFTER.match(after) or cues.MATTERS.search(after[:_NEAR]):
        return True
    if cues.SHOWS.search(place.before):
        return True
    return bool(
        clause.perturbation
        and (_STATE.search(text.of(trait)) or cues.UP.search(after) or cues.DOWN.search(after))
    )


def _effect(place: _Place, trait: str = "") -> Effect | None:
    """A change named in the trait or right after it, else the last one before it."""
    change = _CHANGE_AFTER.match(place.after)
    if change and not _VERB_AFTER.fullmatch(change[0]):
        return _direction(change[0])
    if re.search("变|缩短|增[大厚粗宽长多加]|减少|降低", trait):
        return _direction(trait)
    return _direction(
        re.split(
            r"导致|引起|造成|使|表现|出现|影响|控制|result|le[ad]+s? to|caus|show|exhibit", place.before
        )[-1][-_NEAR:]
    )


def _direction(words: str) -> Effect | None:
    """The direction of the last word of change."""
    up, down = (
        max((match.end() for match in cue.finditer(words)), default=0) for cue in (cues.UP, cues.DOWN)
    )
    return None if up == down else "increases" if up > down else "decreases"


def _is_resisted(place: _Place) -> bool:
    if place.before.isascii():
        return bool(_TOWARDS.search(place.before) and cues.RESISTANCE.search(place.before[-_NEAR * 3 :]))
    return bool(
        _TOWARDS.search(place.before) and cues.RESISTANCE.search(place.after)
    ) or place.before.endswith(("抗", "抵御"))


def _resistance_effect(place: _Place) -> Effect | None:
    words = place.before + place.after
    direction = _direction(words)
    if re.search("感病|易感|敏感|susceptib", words):
        return "increases" if direction == "decreases" else "decreases"
    return direction


def _response(place: _Place, item: Span) -> tuple[Effect | None] | None:
    """The effect on the gene's expression, in a tuple, if the gene responds at all."""
    before, after = place.before, place.after
    if _MEASURE_AFTER.match(after) or re.match(
        " ?的?(?:生物)?(?:合成|代谢|转运|运输|吸收)| (?:bio)?synthe", after
    ):
        return None
    if passive := cues.PASSIVE.search(before):
        if before.isascii():
            verb = before[max(0, passive.start() - _NEAR) : passive.end()]
            return (_direction(verb),) if cues.REGULATION.search(verb) else None
        if cue := cues.REGULATION.search(after):
            return (_direction(after[: cue.end() + 6]),)
    words = before + after
    if (cues.TOLERANCE.search(words) or cues.SENSITIVITY.search(words)) and _TOWARDS.search(before):
        return (None,)
    if re.search(r"(?:响应|应答|respon\w+ to )$", before) or re.match(
        r" ?(?:胁迫)?的?(?:响应|应答)|[ -]respons", after
    ):
        return (None,)
    if cues.EXPRESSION.search(words) and _TREATED.match(after) and (direction := _direction(after)):
        return (direction,)
    return None


def _is_expressed_in(clause: Clause, place: _Place) -> bool:
    if clause.perturbation or not _IN.search(place.before):
        return False
    return bool(cues.EXPRESSION.search(place.before + place.after)) and not re.match(
        "的?(?:发育|形成|生长)", place.after
    )


def _between_genes(clause: Clause, place: _Place) -> Iterator[Claim]:
    others = [item for item in place.items if item not in clause.subjects]
    if not others:
        # A与B互作 lists both as subjects.
        if len(place.items) == 2 and re.match(
            r"[^，与和]{0,12}(?:互作|相互作用)| (?:\w+ly )?interact(?!\w* with)", place.after
        ):
            yield Claim(place.items[0], "INTERACTS_WITH", place.items[1], None)
        return
    before, after = place.before[-_NEAR:], place.after[:_NEAR]
    for subject in clause.subjects:
        if subject.start > others[0].start:
            continue
        for other in others:
            if (re.search("[与和同][^，与]{0,12}$", before) and cues.INTERACTION.search(after)) or re.search(
                r"(?:interact\w* (?:\w+ )?with|binds? to) (?:\w+ ){0,2}$", place.before
            ):
                yield Claim(subject, "INTERACTS_WITH", other, None)
            elif cues.PASSIVE.search(before):
                verb = before if before.isascii() else after
                if cues.REGULATION.search(verb):
                    yield Claim(other, "REGULATES", subject, _direction(verb))
            elif cues.REGULATION.search(before):
                yield Claim(subject, "REGULATES", other, _direction(before))
            elif clause.perturbation and cues.EXPRESSION.search(after) and (direction := _direction(after)):
                yield Claim(subject, "REGULATES", other, direction)
