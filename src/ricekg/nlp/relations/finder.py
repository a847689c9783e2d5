"""The relations that the sentences of a passage state."""

from bisect import bisect_left
from collections.abc import Iterator

from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary
from ricekg.nlp.reading import Relation
from ricekg.nlp.relations import cues
from ricekg.nlp.relations.claims import claims
from ricekg.nlp.relations.clauses import clauses
from ricekg.nlp.sentences import sentences


def find_relations(text: Text, spans: list[Span], vocabulary: Vocabulary) -> list[Relation]:
    """A sentence gives each relation once, however often it names the two ends."""
    relations: dict[tuple[object, ...], Relation] = {}
    for relation in _stated(text, spans, vocabulary):
        subject, object_ = (end.id or end.text.lower() for end in (relation.subject, relation.object))
        if subject != object_:
            relations.setdefault((relation.start, subject, relation.type, object_, relation.perturbation), relation)
    return list(relations.values())


def _stated(text: Text, spans: list[Span], vocabulary: Vocabulary) -> Iterator[Relation]:
    starts = [span.start for span in spans]
    for start, end in sentences(text.folded):
        inside = spans[bisect_left(starts, start) : bisect_left(starts, end)]
        if all(span.type == "Gene" for span in inside) and len(inside) < 2 - bool(text.passage.subject):
            continue
        if text.folded[end - 1] == "?":
            continue
        for clause in clauses(text, start, end, inside):
            if cues.AIM.search(clause.outline) or cues.MICROBIAL_HOST.search(clause.outline):
                continue
            for subject, type_, object_, effect in claims(text, clause, vocabulary):
                hedged = bool(cues.HEDGE.search(text.folded, start, clause.end))
                ends = text.mention(subject), type_, text.mention(object_)
                yield Relation(*ends, start, end, effect, clause.perturbation, hedged)
