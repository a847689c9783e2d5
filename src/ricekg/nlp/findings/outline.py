"""A sentence as words, in which each actor and each trait is one word."""

import re
from bisect import bisect_left

from ricekg.nlp.findings.actors import Actor
from ricekg.nlp.findings.word_classes import CLASS_OF, ROLES, VERBS
from ricekg.nlp.findings.wordings import Wording
from ricekg.nlp.relations.cues import DENIED_AHEAD

GENE, TRAIT = "GENE", "TRAIT"

_WORD = re.compile(
    r"(?:up|down)[- ](?=regul)\w+|by(?= (?:\w+ly )?\w+ing\b)(?P<means>)|not only"
    r"|wild[- ]type|-?[a-z]+|[ⓐ-ⓩ]+|[,;:()/]"
)
_MARKED = {
    "ⓒ": "CHEMICAL",
    "ⓔ": "STRESS",
    "ⓓ": "DISEASE",
    "ⓐ": "ORGAN",
    "ⓥ": "VARIETY",
    "ⓖ": "NAME",
    "ⓟ": "NAME",
}
_IDLE = frozenset(
    [
        "the",
        "a",
        "an",
        "also",
        "significantly",
        "greatly",
        "markedly",
        "dramatically",
        "obviously",
        "both",
        "rice",
        "much",
        "very",
        "respectively",
    ]
)


class Outline:
    """`words` are in lower case, and `classes` give each one's class, or else the word again."""

    def __init__(self, marked: str, offset: int, actors: list[Actor], traits: list[Wording]) -> None:
        self.words: list[str] = []
        self.actors: dict[int, Actor] = {}
        self.traits: dict[int, Wording] = {}
        lower, place, starts = marked.lower(), 0, []
        parts: list[tuple[int, int, Actor | Wording | None]] = [(one.start, one.end, one) for one in actors]
        parts += [(one.start - offset, one.end - offset, one) for one in traits]
        for start, end, part in [*sorted(parts, key=lambda part: part[0]), (len(lower), len(lower), None)]:
            for match in _WORD.finditer(lower, place, max(place, start)):
                if (word := match[0]) not in _IDLE:
                    if word.startswith(("up", "down")):
                        word = word.replace("-", "").replace(" ", "")
                    if match.lastgroup == "means":
                        word = "through"  # `by activating` names no agent
                    self.words.append(_MARKED.get(word[0], word))
                    starts.append(match.start())
            if isinstance(part, Actor):
                self.actors[len(self.words)] = part
            elif part:
                self.traits[len(self.words)] = part
            self.words.append("END" if part is None else GENE if isinstance(part, Actor) else TRAIT)
            starts.append(start)
            place = max(place, end)
        self.classes = [CLASS_OF.get(word, word) for word in self.words]
        self.clause = self._clauses()
        # The features of a place, by its part in a pair. It is in many pairs.
        self.described: dict[tuple[int, str], list[str]] = {}
        self._denials = [bisect_left(starts, match.start()) for match in DENIED_AHEAD.finditer(lower)]

    def _clauses(self) -> list[int]:
        """For each word, the place at which its clause starts."""
        classes, first, starts = self.classes, 0, []
        for place, kind in enumerate(classes):
            if (
                kind == "TURNS"
                or (kind == "REPORTS" and place > first + 3)
                or self._starts_anew(place, first)
            ):
                first = place
            starts.append(first)
        return starts

    def _starts_anew(self, place: int, first: int) -> bool:
        """Whether `and` brings in a new subject with a verb of its own."""
        classes = self.classes
        if classes[place] != "and" or classes[place + 1] != GENE:
            return False
        has_verb = classes[place + 2] in VERBS or classes[place + 2] == "IS"
        return has_verb and not VERBS.isdisjoint(classes[first:place])

    def role_start(self, gene: int) -> int:
        """Where the words that say what a verb's object is begin: `[negative regulator of flowering,] B`."""
        words = self.words
        start = gene - 1 if words[gene - 1] == "," else gene
        if start > 2 and words[start - 1] == TRAIT and words[start - 2] in ("of", "for"):
            start -= 2
        if words[start - 1] not in ROLES:
            return gene
        start -= 1
        while words[start - 1] in (TRAIT, "positive", "negative", "key", "major", "transcriptional"):
            start -= 1
        is_object = self.classes[start - 1] in VERBS or words[start - 1] == "of"
        return start if is_object else gene

    def is_denied(self, first: int, last: int) -> bool:
        """Whether what links the words at these two places is denied, or only asked."""
        classes = self.classes
        if any(start <= last and "TURNS" not in classes[start:first] for start in self._denials):
            return True
        if classes[first + 1 : first + 4].count("DENIES") and "IS" in classes[first + 1 : first + 3]:
            return True
        for place in range(last - 1, self.clause[last] - 1, -1):
            if classes[place] == "DENIES":
                return True
            starts_predicate = classes[place] in VERBS and classes[place - 1] in ("and", ",")
            if starts_predicate or (place < first and classes[place] == ","):
                break
        if (
            not VERBS.isdisjoint(classes[first:last])
            and first in self.actors
            and "IS" not in classes[last : last + 2]
        ):
            return False
        for place in range(last + 1, min(last + 8, len(classes))):
            if classes[place] == "DENIES":
                return self.words[place] != "without"
            if classes[place] in VERBS or self.clause[place] != self.clause[last]:
                break
        return False

    def is_hedged(self, last: int) -> bool:
        return "HEDGES" in self.classes[self.clause[last] : last + 4]
