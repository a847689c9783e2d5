"""From texts to tokens."""

from collections.abc import Iterable
from itertools import accumulate, pairwise, repeat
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

    starts, ends, tags = find_words(text)
    return _tokens(text, starts.tolist(), ends.tolist(), tags.tolist())


def tag_many(texts: Iterable[str]) -> list[list[Token]]:
    """`tag` for each text, and quicker when they are short."""
    from ricekg.nlp.tagger.pipeline import find_words

    texts = list(texts)
    starts, ends, tags = find_words("\n".join(texts))
    offsets = list(accumulate((len(text) + 1 for text in texts), initial=0))
    bounds = starts.searchsorted(offsets).tolist()
    return [
        _tokens(text, (starts[a:b] - offset).tolist(), (ends[a:b] - offset).tolist(), tags[a:b].tolist())
        for text, offset, (a, b) in zip(texts, offsets, pairwise(bounds), strict=False)
    ]


def _tokens(text: str, starts: list[int], ends: list[int], tags: list[str]) -> list[Token]:
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    # Token(...) runs Python code for each word, and would take as long as the decoding.
    return list(map(tuple.__new__, repeat(Token), zip(words, tags, starts, ends, strict=True)))
