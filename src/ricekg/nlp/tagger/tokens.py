"""From texts to tokens."""

from collections.abc import Iterable
from itertools import pairwise, repeat
from typing import NamedTuple


class Token(NamedTuple):
    """A word and its THULAC tag. `text` is `source[start:end]`."""

    text: str
    tag: str
    start: int
    end: int


def tag(text: str) -> list[Token]:
    """The words of a text, in order. Every character but white space is in exactly one."""
    from ricekg.nlp.tagger.pipeline import find_words

    starts, ends, tags = (column.tolist() for column in find_words(text))
    return _tokens(_slices(text, starts, ends), tags, starts, ends)


def tag_many(texts: Iterable[str]) -> list[list[Token]]:
    """`tag` for each text, and quicker when they are short."""
    import numpy as np

    from ricekg.nlp.tagger.pipeline import find_words

    texts = list(texts)
    joined = "\n".join(texts)
    starts, ends, tags = find_words(joined)
    offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
    bounds = starts.searchsorted(offsets)
    shifts = np.repeat(offsets[:-1], np.diff(bounds))
    words = _slices(joined, starts.tolist(), ends.tolist())
    tokens = _tokens(words, tags.tolist(), (starts - shifts).tolist(), (ends - shifts).tolist())
    return [tokens[first:last] for first, last in pairwise(bounds.tolist())]


def _slices(text: str, starts: list[int], ends: list[int]) -> list[str]:
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _tokens(words: list[str], tags: list[str], starts: list[int], ends: list[int]) -> list[Token]:
    # Token(...) runs Python code for each word, and would take as long as the decoding.
    return list(map(tuple.__new__, repeat(Token), zip(words, tags, starts, ends, strict=True)))
