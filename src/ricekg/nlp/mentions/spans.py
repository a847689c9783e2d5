"""Candidate mentions, and the choice among those that overlap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ricekg.nlp.folding import fold, has_han
from ricekg.nlp.passages import Mention, Passage
from ricekg.nlp.tagger import Token, tag_many

# The type of a span that is no mention, and keeps shorter ones from being found inside it.
ORDINARY = "Ordinary"


@dataclass(slots=True)
class Span:
    start: int
    end: int
    type: str
    id: str | None = None
    probability: float = 1.0
    # Built on another term: 锌 in 锌含量. Linking tries that term's standard name.
    core: "Span | None" = None


class Text:
    """A passage, folded and tagged."""

    def __init__(self, passage: Passage, folded: str, tokens: list[Token]) -> None:
        self.passage = passage
        self.folded = folded
        self.tokens = tokens

    @cached_property
    def token_index(self) -> list[int]:
        """For each character, the index of its token; white space has -1."""
        index = [-1] * (len(self.folded) + 1)
        for number, (_, _, start, end) in enumerate(self.tokens):
            index[start:end] = [number] * (end - start)
        return index

    def token_at(self, position: int) -> Token | None:
        number = self.token_index[position]
        return self.tokens[number] if number >= 0 else None

    def splits_word(self, position: int) -> bool:
        token = self.token_at(position)
        return token is not None and token.start < position

    def of(self, span: Span) -> str:
        return self.folded[span.start : span.end]

    def before(self, position: int, length: int = 30) -> str:
        return self.folded[max(0, position - length) : position]

    def mention(self, span: Span) -> Mention:
        written = self.passage.text[span.start : span.end]
        return Mention(span.start, span.end, written, span.type, span.id, span.probability)


def prepare(passages: Sequence[Passage]) -> list[Text]:
    """Fold and tag passages. English needs no tags, so an English job never loads the tagger."""
    folded = [fold(passage.text) for passage in passages]
    chinese = [text for text in folded if has_han(text)]
    tokens = dict(zip(chinese, tag_many(chinese), strict=True)) if chinese else {}
    return [Text(passage, text, tokens.get(text, [])) for passage, text in zip(passages, folded, strict=True)]


def longest(spans: Iterable[Span]) -> list[Span]:
    """Spans that do not overlap, in reading order. The longer wins, then the one given first."""
    by_length = sorted(spans, key=lambda span: span.start - span.end)
    taken = bytearray(max((span.end for span in by_length), default=0))
    chosen = []
    for span in by_length:
        if taken.find(1, span.start, span.end) < 0:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            chosen.append(span)
    return sorted(chosen, key=lambda span: span.start)
