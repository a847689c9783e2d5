"""Varieties, strains, ions and traits that no list has, by their shape or the word before them."""

import re
from collections.abc import Iterator

from ricekg.nlp.mentions.spans import Span, Text

_LATIN_NAME = (
    r"(?!Variet|Cultivar|Line|Parent|Indica|Japonica)[A-Z][a-z]{3,20}"
    r"(?: ?\d{1,4})?(?![A-Za-z])|[A-Z]{1,4}-?\d{1,5}[A-Z]?(?![A-Za-z0-9])"
)
_STRAIN = r"[A-Z]{1,4}[a-z]{0,2}-?\d[A-Za-z0-9-]{0,8}"
_QUALIFIER = (
    "广谱|持久|基础|基本|田间|数量|部分|水平|垂直|成株期?|诱导|非寄主|系统获得性?|系统|小种[专特][化异一]性?"
)
# The mention is the group that matched last.
_SHAPES = {
    "Pathology": rf"(?:小种|菌株|菌系|strain |isolate |race ) ?({_STRAIN})|(PXO ?\d{{2,3}}A?)",
    "Variety": (
        r"(?:品种|品系|[籼粳糯]稻|恢复系|不育系|保持系|亲本|cultivar|variety|cv\.) ?[\"']?"
        rf"({_LATIN_NAME})"
        r"|(?<![A-Za-z])(IR ?\d{1,5})(?![\dA-Za-z])"
    ),
    "Chemical": r"(?<![A-Za-z0-9])([A-Z][a-z][23]?\+)",
    "Phenotype": (
        rf"((?:{_QUALIFIER})抗病?性|(?:胁迫|逆境)(?:耐受性|耐性|抗性)"
        r"|(?:食[用味]|蒸煮|外观|加工|营养|碾磨)品质|(?:电解质|离子)渗漏率?)"
    ),
}
_PATTERNS = {type_: re.compile(pattern) for type_, pattern in _SHAPES.items()}
# Without Chinese, every shape holds one of these.
_ENGLISH_CUES = {
    "Pathology": ("strain ", "isolate ", "race ", "PXO"),
    "Variety": ("cultivar", "variety", "cv.", "IR"),
    "Chemical": ("+",),
    "Phenotype": (),
}


def shaped_terms(text: Text) -> Iterator[Span]:
    for type_, pattern in _PATTERNS.items():
        if text.tokens or any(cue in text.folded for cue in _ENGLISH_CUES[type_]):
            for match in pattern.finditer(text.folded):
                yield Span(*match.span(match.lastindex or 0), type_)
