"""The relations that the sentences of a passage state."""

from bisect import bisect_left

from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary
from ricekg.nlp.reading import Relation
from ricekg.nlp.relations import cues
from ricekg.nlp.relations.claims import claims
from ricekg.nlp.relations.clauses import clauses
from ricekg.nlp.sentences import sentences


def find_relations(text: Text, spans: list[Span], vocabulary: Vocabulary) -> list[Relation]:
    """A sentence gives each relation once, however often it names the two ends."""
    starts = [span.start for span in spans]
    relations: dict[tuple[object, ...], Relation] = {}
    for start, end in sentences(text.folded):
        inside = spans[bisect_left(starts, start) : bisect_left(starts, end)]
        if not inside or text.folded[end - 1] == "?":
            continue
        for clause in clauses(text, start, end, inside):
            if cues.AIM.search(text.folded, clause.start, clause.end):
                continue
            for subject, type_, object_, effect in claims(text, clause, vocabulary):
                ends = [span.id or text.of(span).lower() for span in (subject, object_)]
                if ends[0] != ends[1]:
                    hedged = bool(cues.HEDGE.search(text.folded, start, clause.end))
                    relations.setdefault(
                        (start, type_, *ends, clause.perturbation),
                        Relation(
                            text.mention(subject),
                            type_,
                            text.mention(object_),
                            start,
                            end,
                            effect,
                            clause.perturbation,
                            hedged,
                        ),
                    )
    return list(relations.values())
