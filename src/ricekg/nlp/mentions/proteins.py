"""Enzymes and transporters named in Chinese by what they do: 谷氨酰胺合成酶, 单糖转运蛋白."""

import re
from collections.abc import Iterator

from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.words import LISTS, any_of
from ricekg.nlp.tagger import Token

_HEAD = re.compile(
    r"(?<!辅)酶(?![切解促联]|体(?![内外]))(?:抑制(?:因子|子)|[大小]亚基)?"
    r"|(?:转运|运输|载体|通道|互作)蛋白(?!质)|转运(?:体|子|因子)"
)
_SERIAL = re.compile(r"[A-Z]?\d{1,2}[A-C]?(?![\dA-Za-z个种])|[Ⅰ-Ⅴ]|I{1,3}[ab]?(?![A-Za-z])|")
_GENERIC = re.compile(f"(?:{any_of(LISTS['generic_protein_parts'])}| )*+")
_STOP = re.compile(any_of(LISTS["before_protein_names"]) + "$|(?<!辅)酶$")
_PART = re.compile(
    any_of(word for word in LISTS["reactions"] if len(word) > 1)
    + r"$|(?<![A-Za-z0-9])(?:[DR]NA|[AGU][DT]P|NAD\w{0,2}|CoA|MAP|CTD|ACC|[A-Z][a-z]?\d?\+) ?$"
    + r"|辅酶A ?$|(?<![A-Za-z0-9])[A-Z] $|(?<=\d),\d$"
)
_NAME_TAGS = frozenset({"n", "nz", "np", "ns", "ni", "g", "j", "a", "h", "k", "x", "m", "i"})
_COUNT = re.compile(r"[个种类些条]$|^[一两几]$|^第")
_SYMBOL = re.compile(r"[A-Za-z]{2,}\d*$")
_LONGEST_NAME = 24


def protein_names(text: Text, chemicals: list[Span]) -> Iterator[Span]:
    if not text.tokens:
        return
    # The tagger cuts long chemical names badly, so a known one is crossed in one step.
    chemical_start = {place: span.start for span in chemicals for place in range(span.start, span.end)}
    for head in _HEAD.finditer(text.folded):
        start = _left_end(text, head.start(), chemical_start)
        while start < head.start() and text.folded[start] in " -/,":
            start += 1
        if not _GENERIC.fullmatch(text.folded, start, head.start()):
            serial = _SERIAL.match(text.folded, head.end())
            yield Span(start, serial.end() if serial else head.end(), "Gene")


def _left_end(text: Text, head: int, chemical_start: dict[int, int]) -> int:
    start = head
    while 0 < start > head - _LONGEST_NAME:
        before = text.before(start, 8)
        token = text.token_at(start - 1)
        if part := _PART.search(before):
            start -= len(part[0])
        elif start - 1 in chemical_start:
            start = chemical_start[start - 1]
        elif token and not _STOP.search(before) and (token.end > start or _is_part_of_name(token, text)):
            start = token.start
        else:
            break
    return start


def _is_part_of_name(token: Token, text: Text) -> bool:
    word = token.text
    if (token.tag == "m" and _COUNT.search(word)) or _SYMBOL.search(text.before(token.end, 6)):
        return False
    return token.tag in _NAME_TAGS or word in LISTS["reactions"] or word in "-/类"
