"""Stretches of text that hold no mention: citations, addresses, markers and the names of domains."""

import re
from collections.abc import Iterator

from ricekg.nlp.folding import HAN
from ricekg.nlp.mentions.spans import ORDINARY, Span, Text

_SURNAME = r"(?<![A-Za-z0-9])[A-Z][A-Za-zà-ÿ'-]{1,24}"
_SYMBOL = r"(?<![A-Za-z0-9])[A-Za-z0-9][A-Za-z0-9/.-]{0,24}"
_MASK = re.compile(
    "|".join(
        (
            r"(?<![A-Za-z0-9])[A-Za-zà-ÿ'-]{2,25},? ?(?:[A-Z]{1,2} )?et\.? ?al\b",
            rf"{_SURNAME}(?: ?(?:and|&|和|与) ?{_SURNAME})?(?=[,，]? ?\(?(?:19|20)\d\d[a-z]?[);；,，])",
            r"(?<![A-Za-z0-9])(?!Os)[A-Z][a-z]{1,14}(?= ?等(?:人|\(|\[|[^，。、]{0,3}(?:发现|报道|认为|研究|利用|用|将|通过)))",
            r"(?:https?://|www\.|doi:)[!-~]+",
            rf"{_SYMBOL}\)? ?(?:结合|保守|重复)?(?:结构域|功能域|基序|模体|元件|盒(?!基因)|标记|(?:domain|motif|element)s?\b)",
            rf"(?:标记|markers? |元件|登录号[为：]?) ?{_SYMBOL}(?: ?(?:[和与、~]|and) ?{_SYMBOL}){{0,3}}",
            rf"(?<![A-Za-z0-9])[A-Z][a-z]{{1,14}} [A-Z]{{1,2}}(?: [A-Z])?(?=[,，] ?[A-Z][a-z]+ [A-Z]{{1,2}}\b|[,，] ?et al)(?![{HAN}])",
        )
    )
)
_DOMAIN_AFTER = re.compile(r" ?[A-Z]{0,5}(?:结合|催化|活性|保守)?(?:结构域|功能域|基序|域)")


def masks(text: Text) -> Iterator[Span]:
    for match in _MASK.finditer(text.folded):
        yield Span(match.start(), match.end(), ORDINARY)


def names_a_domain(text: Text, span: Span) -> bool:
    return bool(_DOMAIN_AFTER.match(text.folded, span.end))
