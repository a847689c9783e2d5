"""Noun phrases from THULAC's tags: the terms that the classifier is asked about."""

import re
from collections.abc import Iterator
from itertools import groupby

from ricekg.nlp.folding import HAN
from ricekg.nlp.mentions.spans import ORDINARY, Span, Text
from ricekg.nlp.mentions.words import LISTS
from ricekg.nlp.tagger import Token

UNTYPED = "Untyped"

_NOUNS = frozenset({"n", "np", "ns", "ni", "nz"})
_MODIFIERS = _NOUNS | {"a"}
_is_all_han = re.compile(f"[{HAN}]+").fullmatch
_VAGUE_HEADS = tuple(LISTS["vague_heads"])
_LONGEST_TERM = 12


def published_noun_phrases(text: Text, known: list[Span]) -> Iterator[Span]:
    """Nouns only, each joined with the modifying word before it. A noun can be that word: 镁离子浓度."""
    covered = _covered(known)
    tokens = [token for token in text.tokens if covered.isdisjoint(range(token.start, token.end))]
    while tokens:
        noun = tokens.pop()
        if noun.tag in _NOUNS:
            is_modified = tokens and tokens[-1].end == noun.start and tokens[-1].tag in _MODIFIERS
            yield Span(tokens.pop().start if is_modified else noun.start, noun.end, UNTYPED)


def new_noun_phrases(text: Text, known: list[Span]) -> Iterator[Span]:
    """Runs of nouns that no known term touches, without the general words at their edges."""
    if not text.tokens:
        return
    covered = _covered([span for span in known if span.type != ORDINARY or span.end - span.start > 1])

    def is_free(token: Token) -> bool:
        return (
            (token.tag in _MODIFIERS or token.tag == "g")
            and token.text not in LISTS["before_new_terms"]
            and covered.isdisjoint(range(token.start, token.end))
        )

    for free, group in groupby(text.tokens, is_free):
        run = list(group) if free else []
        while run and run[-1].tag == "a":
            run.pop()
        if run and 2 <= run[-1].end - run[0].start <= _LONGEST_TERM:
            span = Span(run[0].start, run[-1].end, UNTYPED)
            term = text.of(span)
            if _is_all_han(term) and not term.endswith(_VAGUE_HEADS) and not _is_fragment(text, run):
                yield span


def _is_fragment(text: Text, run: list[Token]) -> bool:
    """Whether it starts with the end of a name that the tagger cut: 无定|形氧化铁."""
    before = text.token_at(run[0].start - 1) if run[0].start else None
    return len(run[0].text) == 1 and before is not None and before.tag not in ("u", "p", "c", "w", "q", "r")


def _covered(spans: list[Span]) -> set[int]:
    return {place for span in spans for place in range(span.start, span.end)}
