"""THULAC's rules on where in a word each character may stand, given the punctuation around it."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

BEGIN, MIDDLE, END, SINGLE = 1, 2, 4, 8
STARTING, ENDING, ANYWHERE = BEGIN | SINGLE, END | SINGLE, BEGIN | MIDDLE | END | SINGLE

# The kinds of character. A run of joining marks is one word; the two kinds after it stand alone.
ORDINARY, JOINING, PARTICLE, PUNCTUATION, SPACE, LINE_BREAK = range(6)
CHARACTERS = {
    JOINING: "·|￥%&—-.<{}\\$^_"
    "罢呗啵的价家啦来唻了嘞哩咧咯啰喽吗嘛嚜哪呐否呵哈不兮般则连罗给噻哉阿呃欸哇呀也耶哟欤呕噢呦嘢",
    PARTICLE: "么呢吧啊",
    PUNCTUATION: "，。？！：；‘’“”【】、《》@#（）\"[]~/,:?◤☆★…'!*+>();=",
    SPACE: " \t\x1f\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))),
    LINE_BREAK: "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029",
}
SENTENCE_ENDS = tuple(map(ord, "。？！；;!?"))
TITLE_OPEN, TITLE_CLOSE = map(ord, "《》")
IDEOGRAPHIC_SPACE, NEWLINE, PLAIN_SPACE = map(ord, "\u3000\n ")
LONGEST_TITLE = 10
LONGEST_LINE = 49_999


def character_kinds() -> NDArray[np.uint8]:
    """The kind of every code point."""
    kinds = np.zeros(0x110000, np.uint8)
    for kind, characters in CHARACTERS.items():
        kinds[list(map(ord, characters))] = kind
    return kinds


@njit(cache=True, nogil=True)
def allowed_places(
    text: NDArray[np.uint32], kinds: NDArray[np.uint8]
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int32]]:
    """The characters that the model sees, their offsets in `text`, and the places allowed to each.

    A run of spaces becomes one. Each line is closed by a NEWLINE, which is allowed no place.
    """
    room = len(text) + 2 * (len(text) // LONGEST_LINE) + 2
    codes, offsets, allowed = np.empty(room, np.int32), np.empty(room, np.int64), np.empty(room, np.int32)
    size = start = 0
    while start < len(text):
        stop = _line_end(text, kinds, start)
        first = size
        previous = ORDINARY
        after_punctuation = False
        title = -1
        for offset in range(start, stop):
            code = text[offset]
            kind = kinds[code]
            if kind == SPACE and previous == SPACE:
                continue
            after_mark = JOINING <= previous <= PUNCTUATION
            ends_previous = False
            if kind == SPACE:
                code = code if code == IDEOGRAPHIC_SPACE else PLAIN_SPACE
                place, ends_previous = SINGLE, size > first
            elif kind == ORDINARY:
                place = STARTING if previous == SPACE or (after_mark and after_punctuation) else ANYWHERE
                ends_previous = after_mark
                after_punctuation = after_punctuation and not after_mark
            elif kind == JOINING or previous == ORDINARY:
                place = MIDDLE if after_mark and not after_punctuation else STARTING
                after_punctuation = kind == PUNCTUATION
            else:
                place, ends_previous = SINGLE, after_mark
                after_punctuation = after_punctuation or kind == PUNCTUATION
            if ends_previous:
                allowed[size - 1] = allowed[size - 1] & ENDING or ANYWHERE
            if code == TITLE_CLOSE and title >= 0 and 2 <= size - title <= LONGEST_TITLE:
                for inside in range(title, size):
                    allowed[inside] = BEGIN if inside == title else END if inside == size - 1 else MIDDLE
            codes[size], offsets[size], allowed[size] = code, offset, place
            size += 1
            if kind != ORDINARY:
                title = size if code == TITLE_OPEN else -1
            previous = kind
        if size > first:
            allowed[first] &= STARTING
            allowed[size - 1] = allowed[size - 1] & ENDING or ENDING
            codes[size], offsets[size], allowed[size] = NEWLINE, stop, 0
            size += 1
        start = stop + (stop < len(text) and kinds[text[stop]] == LINE_BREAK)
    return codes[:size], offsets[:size], allowed[:size]


@njit(cache=True, nogil=True)
def _line_end(text: NDArray[np.uint32], kinds: NDArray[np.uint8], start: int) -> int:
    """A very long line is cut, after a sentence if it has one, to bound the decoder's memory."""
    limit = start + LONGEST_LINE
    for offset in range(start, limit + 1):
        if offset == len(text) or kinds[text[offset]] == LINE_BREAK:
            return offset
    for offset in range(limit, start, -1):
        if text[offset - 1] in SENTENCE_ENDS:
            return offset
    return limit
