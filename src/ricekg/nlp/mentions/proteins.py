"""Enzymes and transporters named in Chinese by what they do: 谷氨酰胺合成酶, 单糖转运蛋白."""

import re
from collections.abc import Iterator

from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.words import LISTS, any_of
from ricekg.nlp.tagger import Token

_HEAD = re.compile(
    r"(?<!辅)酶(?![切解促联活])(?:抑制(?:因子|剂|子)|[大小]亚基|[A-Z]?\d{1,2}(?![\dA-Za-z个种])|I{1,3}[ab]?(?![A-Za-z]))?"
    r"|(?<!辅)酶(?=活)|(?:转运|运输|载体|通道|互作|结合)蛋白(?!质)|转运(?:体|子|因子)"
)
_GENERIC = re.compile(f"(?:{any_of(LISTS['generic_protein_parts'])}| )*")
_NAME_TAGS = frozenset({"n", "nz", "np", "ns", "ni", "g", "j", "a", "h", "k", "x", "m", "i"})
_COUNT = re.compile(r"[个种类些条]$|^[一两几]$|^第")
_SYMBOL = re.compile(r"[A-Za-z]{2,}\d*$")
_LONGEST_NAME = 24


def protein_names(text: Text, chemicals: list[Span]) -> Iterator[Span]:
    # The tagger cuts long chemical names badly, so a known one is crossed in one step.
    chemical_start = {place: span.start for span in chemicals for place in range(span.start, span.end)}
    for head in _HEAD.finditer(text.folded):
        start = _left_end(text, head.start(), chemical_start)
        while start < head.start() and text.folded[start] in " -/,":
            start += 1
        if not _GENERIC.fullmatch(text.folded, start, head.start() + 1) and start < head.start():
            yield Span(start, head.end(), "Gene")


def _left_end(text: Text, head: int, chemical_start: dict[int, int]) -> int:
    start = head
    while 0 < start > head - _LONGEST_NAME:
        if start - 1 in chemical_start:
            start = chemical_start[start - 1]
        elif (token := text.token_at(start - 1)) is None:
            # A space follows a short Latin part, as in 乙酰辅酶A 氧化酶, and also a gene's symbol.
            if not re.search(
                r"(?:\+|(?<![A-Za-z0-9])(?:[A-Z]\d?|[DR]NA|[AG]TP|NAD\w{0,2})) $", text.before(start, 8)
            ):
                break
            start -= 1
        elif token.end > head or _is_part_of_name(token, text):
            start = token.start
        else:
            break
    return start


def _is_part_of_name(token: Token, text: Text) -> bool:
    word = token.text
    if word in LISTS["before_protein_names"] or (token.tag == "m" and _COUNT.search(word)):
        return False
    if word == ",":
        return text.before(token.start, 1).isdigit() and text.folded[token.end].isdigit()
    if word.endswith("酶") and not word.endswith("辅酶"):
        return False
    if word.isascii() and word.isalnum() and _SYMBOL.search(text.before(token.end, 6)):
        return bool(re.fullmatch(r"[DR]NA|[AGU][DT]P|NAD\w*|CoA|MAP|CTD|ACC", word))
    return token.tag in _NAME_TAGS or word in LISTS["reactions"] or word in "-/+类"
