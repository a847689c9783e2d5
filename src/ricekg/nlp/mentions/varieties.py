"""Cultivars and lines that no list has, by their shape or by the word that introduces them."""

import re
from collections.abc import Iterator

from ricekg.nlp.folding import HAN
from ricekg.nlp.mentions.spans import Span, Text

_NOT_IN_A_NAME = "的和与及或在为是以用了对比较于从将把等种稻系本个有含共第达约至到"
_LETTER = f"(?:(?![{_NOT_IN_A_NAME}])[{HAN}])"
_NUMBER = r"\d{1,4}(?:号|[ABS])?(?![\d.%A-Za-z个份种年天条]|\s?[a-z]{1,2}\b)"
_INTRODUCED = re.compile(
    r"(?:品种|品系|[籼粳糯]稻|恢复系|不育系|保持系|亲本|\b(?:cultivar|variety|cv\.)) ?[\"']?"
    rf"({_LETTER}{{1,4}}{_NUMBER}|[A-Z][a-z]{{3,20}}(?: ?\d{{1,4}})?(?![A-Za-z])|[A-Z]{{1,4}}-?\d{{1,5}}[A-Z]?\b)"
)
_BY_SHAPE = re.compile(
    rf"((?:(?:{_LETTER}|[A-Z])两?优|{_LETTER}[恢粳糯籼])(?:{_LETTER})?{_NUMBER}"
    r"|(?<![A-Za-z])IR ?\d{1,5}(?![\dA-Za-z]))"
)
_STRAIN = re.compile(
    r"(?:小种|菌株|菌系|\b(?:strain|isolate|race)) ?([A-Z]{1,4}[a-z]{0,2}-?\d[A-Za-z0-9-]{0,8})|(?<![A-Za-z])(PXO ?\d{2,3}A?)"
)


def varieties_and_strains(text: Text) -> Iterator[Span]:
    for pattern, type_ in ((_STRAIN, "Pathology"), (_INTRODUCED, "Variety"), (_BY_SHAPE, "Variety")):
        for match in pattern.finditer(text.folded):
            yield Span(*match.span(match.lastindex or 0), type_)
