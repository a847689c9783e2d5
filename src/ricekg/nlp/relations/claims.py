"""What one clause says of its genes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ricekg.nlp.mentions.compounds import MEASURE
from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary
from ricekg.nlp.passages import Effect
from ricekg.nlp.relations import cues
from ricekg.nlp.relations.clauses import Clause
from ricekg.nlp.relations.descriptions import described_traits
from ricekg.nlp.relations.gene_pairs import between_genes
from ricekg.nlp.relations.places import CHANGE_AFTER, NEAR, Place, direction, effect_on, is_negated, places


class Claim(NamedTuple):
    subject: Span
    type: str
    object: Span
    effect: Effect | None


_DEGREE = (
    "(?:[的均都也则会]|发生|出现|呈现?|表现[为出]?|一直|保持"
    "|特异|显[著着]|明显|完全|部分|严重|几乎|[比较]野生型)*"
)
_COLOUR = "[变发萎]黄|变白|[黄白]化|失绿|[深浅淡暗黄]绿色?|[黄白绿红紫褐]色"
_MEASURE_AFTER = re.compile(
    rf" ?{_DEGREE}({MEASURE}|含量|水平|浓度|变得?[长短宽窄大小粗细多少]|缩短|半?不育|败育|退化|{_COLOUR})"
)
_ANY_MEASURE = f"{MEASURE}|length|width|weight|size|number|thickness|shape"
_FIRST_MEASURE = re.compile(f"(.+?)(?:{_ANY_MEASURE})")
_SECOND_MEASURE = re.compile(rf"(?:[和与及、]|,? and |, )({_ANY_MEASURE})(?![a-z]| of)")
_DWARFED = re.compile(rf"{_DEGREE}(?:变矮|矮化)")
_HAS_A_DIRECTION = re.compile("(?:变[短长多少大小]|缩短|增[加多大]|减少)$")
_NAMES_THE_GENE = re.compile(
    r"(?:相关|主效|隐性|显性|的|Ⓖ)*(?:基因|QTL|突变体|突变|位点) ?[(，。]?$| (?:gene|mutant|QTL|locus),? $"
)
_STATE = re.compile(
    "[矮变]|[黄白]化|不育|败育|早衰|[早晚迟](?:花|熟|抽穗)|致死|斑|卷|坏死|失绿|畸形|退化|直立|下垂|[增缩较][^产]|^[抗耐感]|敏感"
    "|dwarf|steril"
)
_IS_A_SETTING = re.compile(
    r"(?:胁迫|处理|条件|环境)*(?:下(?![降调垂])|[时后])|过程中(?!.{0,8}(?:作用|功能))|(?:相关|标记)(?:基因|蛋白)的?(?:表达|转录|Ⓖ)"
    r"|的?(?:叶片|植株)(?:中|产生)|途径"
    r"|的(?:化学|诱导物|激发子|物质)"
    r"|的?(?:品种|亲本|[籼粳]稻|Ⓥ)|系(?!统)|[- ](?:related|associated|responsive|cultivar|variet|cereal|crop)"
)
_RESPONSE_AFTER = re.compile("的?(?:响应|应答|适应|耐受性?|抗性)(?!相关|基因|元件)")
_AS_A_VERB = re.compile("(?:高?抗|耐).*[^性力]")
_SUBJECT_BEFORE = re.compile("(?:Ⓖ ?(?:基因|突变体)?|植株|株系)(?:[均都也更较能可]|比野生型|广谱)*$")
_OF_A_PEST = re.compile("(?:菌丝体?|菌落|分生孢子|[幼若成]虫)的?$")
_SUSCEPTIBLE = re.compile("感|suscep|sensitiv")
_TOWARDS = re.compile(r"对[^，对]{0,30}$|\b(?:to|against) (?:\S+ ){0,5}$")
_IN = re.compile(r"[在于][^，在]{0,40}$|(?<!resulted )(?<!results )\b(?:in|throughout) (?:\S+ ){0,6}$")
_ASIDE = re.compile(r"Ⓖ, (?:an?|the) [^,]*$")
_SETTING_BEFORE = re.compile(
    r"\b(?:during|undergoing) (?:(?:\S+ ){1,3}and )?(?:\S+ ){0,3}$|(?:derived|isolated) from (?:\S+ ){0,5}$"
)
_SURVIVES_UNDER = re.compile(r"(?:处理|胁迫|的?条件|的?情况)*[下后][^，对]{0,8}?(?:生存能力|存活率|耐受性)")
_INHIBITOR = re.compile(r" ?(?:极性运输|生物合成)?抑制剂")
_LACK_BEFORE = re.compile(r"(?:[低缺无]|缺[乏少] ?|\blow[- ]|(?:lack|absence|deprivation) of )$")
_LACK_AFTER = re.compile(" ?(?:缺[乏失]|饥饿|不足)|[ -](?:depriv|starv|deplet|limit|deficien|withdraw|free)")
_WITHSTANDS = re.compile("(?:适应|耐受|抵御|抵抗|忍耐|忍受)$")
_TREATED = re.compile(r"[^，]{0,8}?(?:处理|诱导|胁迫|条件|[下后时]|[能可均都]+)")
_NOT_A_STIMULUS = re.compile(
    rf"{_MEASURE_AFTER.pattern}| ?的?(?:生物)?(?:合成|代谢|转运|运输|吸收|积累|受体|抑制剂)"
    r"| ?(?:诱导|响应|应答)(?:表达)?的?基因| (?:(?:bio)?synthe|transport|uptake|metabol|accumul)|-\w+ genes"
)


def claims(text: Text, clause: Clause, vocabulary: Vocabulary) -> Iterator[Claim]:
    if len(clause.subjects) > 1 and re.search("分别|respectively", clause.outline):
        return
    for place in places(clause):
        if place.items == clause.subjects[:1] or is_negated(place) or _describes_another_gene(clause, place):
            continue
        if place.items[0].type == "Gene":
            yield from (Claim(*link) for link in between_genes(clause, place))
            continue
        for item in place.items:
            for type_, object_, effect in _about_term(text, clause, place, item, vocabulary):
                yield from (Claim(subject, type_, object_, effect) for subject in clause.subjects)
    for trait, place in described_traits(clause, vocabulary):
        effect = effect_on(place, text.of(trait)) if _HAS_A_DIRECTION.search(text.of(trait)) else None
        yield from (Claim(subject, "AFFECTS", trait, effect) for subject in clause.subjects)


def _describes_another_gene(clause: Clause, place: Place) -> bool:
    """Whether the trait is another gene's, as B's in `A binds B, a regulator of grain length`."""
    aside = _ASIDE.search(place.before)
    return aside is not None and all(gene.end != clause.start + aside.start() + 1 for gene in clause.subjects)


def _about_term(
    text: Text, clause: Clause, place: Place, item: Span, vocabulary: Vocabulary
) -> Iterator[tuple[str, Span, Effect | None]]:
    if item.type in ("Environment", "Chemical"):
        # What the lack of iron induces, iron does not.
        is_lacking = item.type == "Chemical" and (
            _LACK_BEFORE.search(clause.before(item.start)[-16:]) or _LACK_AFTER.match(clause.after(item.end))
        )
        yield from (
            ("RESPONDS_TO", item, None if is_lacking else effect) for effect in _response(clause, place)
        )
    if clause.has_another_agent:
        return
    if item.type == "Phenotype":
        if _is_affected(clause, place, text.of(item)):
            yield "AFFECTS", item, effect_on(place, text.of(item))
            if second := _second_measure(text, item, vocabulary):
                yield "AFFECTS", second, None
            if dwarfed := _DWARFED.match(clause.after(item.end)):
                dwarfism = vocabulary.term("矮化", "Phenotype")
                yield "AFFECTS", Span(item.start, item.end + dwarfed.end(), "Phenotype", dwarfism), None
    elif item.type != "Anatomy" and (stance := _stance(clause, place, item)):
        start, end, effect = stance
        if item.type == "Pathology":
            yield "RESISTS", item, effect
        if id_ := _trait_of(text, item, "抗性", vocabulary):
            trait = Span(min(start, item.start), end, "Phenotype", id_)
            yield "AFFECTS", trait, None if _SUSCEPTIBLE.search(text.of(trait)) else effect
    elif item.type in ("Anatomy", "Chemical") and (measure := _MEASURE_AFTER.match(place.after)):
        rest = place._replace(after=place.after[measure.end() :])
        if (id_ := _trait_of(text, item, measure[1], vocabulary)) and _is_affected(clause, rest, measure[1]):
            trait = Span(item.start, place.items[-1].end + measure.end(), "Phenotype", id_)
            yield "AFFECTS", trait, effect_on(rest, measure[1])
    elif item.type == "Anatomy" and _is_expressed_in(clause, place):
        yield "EXPRESSED_IN", item, None


def _second_measure(text: Text, item: Span, vocabulary: Vocabulary) -> Span | None:
    """The trait whose organ goes unsaid, in 籽粒长度和重量 and `grain length and weight`."""
    first, second = _FIRST_MEASURE.fullmatch(text.of(item)), _SECOND_MEASURE.match(text.folded, item.end)
    if first and second and (id_ := vocabulary.term(first[1] + second[1], "Phenotype")):
        return Span(item.start, second.end(), "Phenotype", id_)
    return None


def _trait_of(text: Text, item: Span, head: str, vocabulary: Vocabulary) -> str | None:
    """The trait that a phrase spells out, as in 对稻瘟病菌的抗性 and 胚乳的长度."""
    names = (text.of(item), *vocabulary.names_of(item.id))
    return next(filter(None, (vocabulary.term(name + head, "Phenotype") for name in names)), None)


def _stance(clause: Clause, place: Place, item: Span) -> tuple[int, int, Effect | None] | None:
    """For 对X的抗性 and `tolerance to X`: the bounds of the phrase, and which way resistance goes."""
    start, end = item.start, place.items[-1].end
    if item.type == "Pathology" and re.search("抗(?:多种|御)?$|抵御$", place.before):
        return start, end, None
    if item.type == "Environment" and (verb := _WITHSTANDS.search(place.before)):
        return place.items[0].start - len(verb[0]), end, None
    under = _SURVIVES_UNDER.match(clause.text, end - clause.start)
    if item.type == "Environment" and under and (clause.perturbation or "转基因" in place.before):
        return start, clause.start + under.end(), None
    if item.type == "Environment" and (role := _RESPONSE_AFTER.match(place.after)):
        rest = place._replace(after=place.after[role.end() :])
        return (start, end + role.end(), None) if _is_affected(clause, rest, "") else None
    if place.items[-1].type == "Phenotype" and re.search(
        "(?:抗性|耐性|耐受性|敏感性|tolerances?|resistances?)$", clause.words(place.items[-1])
    ):
        # 稻瘟病和白叶枯病抗性: the last item holds the head of them all.
        return (start, end, effect_on(place)) if _is_affected(clause, place, "") else None
    if place.items[0].type == "Phenotype" and clause.words(place.items[0]).startswith(("抗", "耐")):
        # 抗稻瘟病和白叶枯病: here the first item holds it.
        return (place.items[0].start, end, None) if _is_affected(clause, place, "") else None
    towards = _TOWARDS.search(place.before)
    if not towards or _NOT_A_STIMULUS.match(place.after):
        return None
    near = place.after[: NEAR * 2] if clause.is_chinese else place.before[: towards.start()][-NEAR * 2 :]
    cue = (cues.RESISTANCE if item.type == "Pathology" else cues.TOLERANCE).search(near)
    if not (cue := cue or cues.SENSITIVITY.search(near)):
        return None
    if clause.is_chinese:
        end += cue.end() + near.startswith("性", cue.end())
        effect = effect_on(Place([], clause.before(end), clause.after(end)))
    else:
        start = clause.start + towards.start() - len(near) + cue.start()
        effect = effect_on(Place([], clause.before(start), ""))
    if _SUSCEPTIBLE.search(cue[0]):
        is_less = effect == "decreases" or re.search("不敏感|钝感|insens|hyposens", near)
        effect = "increases" if is_less else "decreases"
    return start, end, effect


def is_a_predicate(name: str, before: str) -> bool:
    """Whether the trait is its clause's verb: Pi9基因抗稻瘟病, 植株更耐盐."""
    return bool(_AS_A_VERB.fullmatch(name) and _SUBJECT_BEFORE.search(before))


def _is_affected(clause: Clause, place: Place, name: str) -> bool:
    _, before, after = place
    if _IS_A_SETTING.match(after) or _SETTING_BEFORE.search(before) or _OF_A_PEST.search(before):
        return False
    subject, end = clause.subjects[0], place.items[-1].end
    if subject.start >= end and _NAMES_THE_GENE.match(after[: subject.start - end]):
        return True
    if _NAMES_THE_GENE.match(after) and re.search("是|为|^$", before):
        return True
    if is_a_predicate(name, before):
        return True
    if any(cue.search(before) for cue in (cues.ACTS_ON, cues.UP, cues.DOWN, cues.SHOWS)):
        return True
    if CHANGE_AFTER.match(after) or cues.MATTERS.search(after[:NEAR]):
        return True
    if clause.perturbation and re.match("[例比]?如(?!果)|包括", before):
        return True
    is_changed_plant = clause.perturbation or re.search("转基因|株系|植株|transgenic", before)
    return bool(is_changed_plant and (_STATE.search(name) or direction(after)))


def _response(clause: Clause, place: Place) -> Iterator[Effect | None]:
    """Yields, if the gene responds, the effect on its expression."""
    _, before, after = place
    if _NOT_A_STIMULUS.match(after) or _INHIBITOR.match(clause.text, place.items[-1].end - clause.start):
        return
    passive = cues.PASSIVE.search(before)
    if passive and not clause.is_chinese:
        if cues.REGULATION.search(verb := before[max(0, passive.start() - NEAR) : passive.end()]):
            yield direction(verb)
    elif passive and (cue := cues.REGULATION.search(after)):
        yield direction(after[: cue.end() + 6])
    elif (
        _stance(clause, place, place.items[-1])
        or re.search(r"(?:响应|应答|respon\w+ to )$", before)
        or re.match(r" ?(?:胁迫|处理)?[的均都有]*(?:响应|应答)|[ -]respons", after)
    ):
        yield None
    elif cues.EXPRESSION.search(clause.outline) and _TREATED.match(after) and not clause.perturbation:
        yield from filter(None, [direction(after)])


def _is_expressed_in(clause: Clause, place: Place) -> bool:
    if (
        clause.perturbation
        or cues.OTHER_SPECIES.search(place.before[-NEAR:])
        or not _IN.search(place.before)
        or re.match("的?(?:形成|生长|分化)| (?:development|formation|growth)", place.after)
    ):
        return False
    return bool(cues.EXPRESSION.search(clause.outline))
