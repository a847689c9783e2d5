"""The findings of a passage's English sentences, each with its sign and score."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter

from ricekg.nlp.findings.actors import Cast
from ricekg.nlp.findings.candidates import Candidate, candidates
from ricekg.nlp.findings.outline import Outline
from ricekg.nlp.findings.scorer import chance
from ricekg.nlp.findings.wordings import Wording, wordings
from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary
from ricekg.nlp.passages import LIKELY, Effect, Experiment, Perturbation, Relation
from ricekg.nlp.relations.clauses import marked
from ricekg.nlp.relations.signs import sign_of

_EFFECTS: dict[int, Effect] = {1: "increases", -1: "decreases"}
_PERTURBATIONS: dict[Experiment | None, Perturbation] = {
    "mutant": "mutant",
    "knock-down": "mutant",
    "overexpression": "overexpression",
}
# An opening that only says what the subject differs from.
_CONTRAST = re.compile(r"(?:Unlike|In contrast (?:to|with)|Contrary to) [^,]{1,80}, (?!which|an? )")
_START = attrgetter("start")

type Bounds = tuple[int, int]


def find_findings(
    text: Text, spans: list[Span], sentences: Sequence[Bounds], vocabulary: Vocabulary
) -> list[Relation]:
    """Each finding of each sentence, as its likeliest candidate has it."""
    best: dict[tuple[object, ...], Relation] = {}
    for (start, end), cast, candidate in sentence_candidates(text, spans, sentences, vocabulary):
        if (score := round(chance(candidate.model, candidate.features), 3)) < LIKELY:
            continue
        for subject, other in candidate.pairs:
            relation = _relation(text, candidate, subject, other, start, end, score)
            key = (start, cast.key(subject), relation.type, cast.key(other))
            if key not in best or _merit(relation) > _merit(best[key]):
                best[key] = relation
    return _without_outvoted_signs(best)


def sentence_candidates(
    text: Text, spans: list[Span], sentences: Sequence[Bounds], vocabulary: Vocabulary
) -> Iterator[tuple[Bounds, Cast, Candidate]]:
    if not sentences:
        return
    title_end = sentences[0][1] if text.folded[sentences[0][1] :][:1] == "\n" else 0
    cast = Cast(text, spans, title_end)
    if not cast.main:
        return
    traits = wordings(text, spans, vocabulary)
    for start, end in sentences:
        if text.folded[end - 1] == "?":
            continue
        contrast = _CONTRAST.match(text.folded, start, end)
        first = contrast.end() if contrast and _within(cast.genes, contrast.end(), end) else start
        genes = _within(cast.genes, first, end)
        own = [one for one in _within(traits, first, end) if one.end <= end]
        if not (genes or own):
            continue
        # The `early` of the lexicon's `early flowering` stays a word, as it gives the direction.
        events = {one.end for one in own if one.form == "event"}
        inside = [span for span in _within(spans, first, end) if span.end not in events]
        outline = marked(text.folded, first, end, inside)
        actors = cast.actors(outline, first, genes)
        if actors and (own or len(actors) > 1 or len(genes) > 1):
            for candidate in candidates(Outline(outline, first, actors, own), cast, end == title_end):
                yield (start, end), cast, candidate


def _within[T: (Span, Wording)](items: list[T], start: int, end: int) -> list[T]:
    first, last = (bisect_left(items, place, key=_START) for place in (start, end))
    return items[first:last]


def _relation(
    text: Text, candidate: Candidate, subject: Span, other: Span, start: int, end: int, score: float
) -> Relation:
    experiment = candidate.actor.experiment
    direction = 0 if candidate.actor.is_changed_both_ways else candidate.direction
    return Relation(
        text.mention(subject),
        "RESISTS" if other.type == "Pathology" else candidate.type,
        text.mention(other),
        start,
        end,
        _EFFECTS.get(direction) if candidate.is_measured or other.type == "Pathology" else None,
        _PERTURBATIONS.get(experiment),
        candidate.hedged,
        sign_of(direction, experiment),
        experiment or "statement",
        score,
    )


def _merit(relation: Relation) -> float:
    return relation.score + (0.15 if relation.sign else 0)


def _without_outvoted_signs(found: dict[tuple[object, ...], Relation]) -> list[Relation]:
    """Withhold a sign that more of the text's sentences contradict: it is nearly always a misreading."""
    votes = Counter((key[1:], relation.sign) for key, relation in found.items())
    return [
        relation._replace(sign=None, effect=None)
        if relation.sign
        and votes[key[1:], "-" if relation.sign == "+" else "+"] > votes[key[1:], relation.sign]
        else relation
        for key, relation in found.items()
    ]
