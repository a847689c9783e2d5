"""The relations that the sentences of a passage state."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from ricekg.nlp.findings.finder import Bounds, find_findings
from ricekg.nlp.folding import has_han
from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary
from ricekg.nlp.passages import Relation
from ricekg.nlp.relations import cues
from ricekg.nlp.relations.claims import claims
from ricekg.nlp.relations.clauses import clauses
from ricekg.nlp.relations.signs import direction_of, experiment_in, sign_of
from ricekg.nlp.sentences import sentences

# The names of specific traits, and the umbrella terms that they make needless.
_UMBRELLAS = {
    r"^(?!抗病|病害)\w+[病瘟]菌?抗性$": ("抗病性",),
    r"^(?:[雌雄]性|花粉|胚囊)\w*[不败]育$": ("不育", "育性"),
    r"^不育$": ("育性",),
    r"^花粉败育$": ("花粉育性",),
    r"^[耐抗][盐旱冷寒热]性?$": ("非生物胁迫抗性", "抗逆性"),
    r"^(?:株高|矮秆|分蘖数|分蘖角度|叶夹角)$": ("株型",),
    r"^(?:籽粒|单株)产量$": ("产量",),
}


_OF_EXPRESSION_TYPES = ("EXPRESSED_IN", "RESPONDS_TO")
_OF_EXPRESSION = re.compile(
    r" (?:[Ee]xpress|transcript(?!ion fac)|mRNA|induc|respon[ds]\w* to|\S*(?:regulated|pressed))"
)


def find_relations(text: Text, spans: list[Span], vocabulary: Vocabulary) -> list[Relation]:
    """The relations that a text states. A sentence gives each once, however often it names its ends."""
    relations: dict[tuple[object, ...], Relation] = {}
    chinese: list[Bounds] = []
    english: list[Bounds] = []
    for bounds in sentences(text.folded):
        (chinese if has_han(text.folded, *bounds) else english).append(bounds)
    found = [
        *_stated(text, spans, chinese, vocabulary),
        *find_findings(text, spans, english, vocabulary),
        *(
            relation
            for relation in _stated(text, spans, _on_expression(text, english), vocabulary)
            if relation.type in _OF_EXPRESSION_TYPES
        ),
    ]
    for relation in sorted(found, key=lambda relation: relation.start):
        subject, object_ = (end.id or end.text.lower() for end in (relation.subject, relation.object))
        if subject != object_:
            relations.setdefault(
                (relation.start, subject, relation.type, object_, relation.perturbation), relation
            )
    return _most_specific(list(relations.values()), vocabulary)


def _most_specific(relations: list[Relation], vocabulary: Vocabulary) -> list[Relation]:
    """Drop an umbrella trait (抗病性) where the passage gives the gene a specific one (稻瘟病抗性)."""
    broader = {
        (relation.subject.id, vocabulary.term(name, "Phenotype"))
        for relation in relations
        if relation.type == "AFFECTS"
        for name in _umbrellas("\n".join(vocabulary.names_of(relation.object.id)))
        if vocabulary.term(name, "Phenotype") not in (None, relation.object.id)
    }
    return [relation for relation in relations if (relation.subject.id, relation.object.id) not in broader]


@cache
def _umbrellas(names: str) -> list[str]:
    return [
        name
        for pattern, broader in _UMBRELLAS.items()
        if re.search(pattern, names, re.MULTILINE)
        for name in broader
    ]


def _on_expression(text: Text, bounds: list[Bounds]) -> list[Bounds]:
    return [
        one
        for one in bounds
        if _OF_EXPRESSION.search(text.folded, *one) and not cues.RESCUE.search(text.folded, *one)
    ]


def _is_denied_ahead(text: Text, start: int, end: int) -> bool:
    denials = cues.DENIED_AHEAD.finditer(text.folded, start, end)
    return any(not cues.TURN.search(text.folded, denial.end(), end - 1) for denial in denials)


def _stated(
    text: Text, spans: list[Span], bounds: list[Bounds], vocabulary: Vocabulary
) -> Iterator[Relation]:
    starts = [span.start for span in spans]
    genes_needed = 1 if text.passage.subject else 2  # a page's own gene can be one end
    for start, end in bounds:
        inside = spans[bisect_left(starts, start) : bisect_left(starts, end)]
        if all(span.type == "Gene" for span in inside) and len(inside) < genes_needed:
            continue
        if text.folded[end - 1] == "?" or not (
            text.passage.subject or any(one.type == "Gene" for one in inside)
        ):
            continue
        is_english = not has_han(text.folded, start, end)
        if is_english and not any(span.type in ("Anatomy", "Environment", "Chemical") for span in inside):
            continue
        for clause in clauses(text, start, end, inside):
            if is_english and clause.perturbation:
                continue  # a changed plant's expression or response is a phenotype
            if cues.AIM.search(clause.outline) or cues.MICROBIAL_HOST.search(clause.outline):
                continue
            is_two_way = clause.is_changed_both_ways or cues.RESCUE.search(clause.outline)
            for claim in claims(text, clause, vocabulary):
                subject, type_, object_, effect = claim
                if _is_denied_ahead(text, start, max(subject.end, object_.end)):
                    continue
                hedged = bool(cues.HEDGE.search(text.folded, start, clause.end))
                ends = text.mention(subject), type_, text.mention(object_)
                said = None if is_two_way else effect, clause.perturbation, hedged
                if type_ in _OF_EXPRESSION_TYPES:
                    yield Relation(*ends, start, end, *said)
                    continue
                experiment = experiment_in(text.folded[start : clause.end], clause)
                direction = 0 if is_two_way else direction_of(text, clause, claim)
                yield Relation(*ends, start, end, *said, sign_of(direction, experiment), experiment)
