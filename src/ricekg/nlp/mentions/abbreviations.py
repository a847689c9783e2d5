"""Abbreviations that a text defines, such as 茉莉酸(JA) and plant height (PH)."""

import re
from collections.abc import Iterator

from ricekg.nlp.mentions.spans import ORDINARY, Span, Text
from ricekg.nlp.mentions.words import LISTS

_DEFINITION = re.compile(r" ?\((?:[A-Za-z][A-Za-z0-9 -]{3,60}[,，;] ?|简称)?([A-Za-z][A-Za-z0-9-]{1,9})\)")
_LATIN_WORD = re.compile(r"(?<![A-Za-z0-9])[A-Za-z][A-Za-z0-9]*(?:-[A-Z0-9]+)?")


def abbreviations(text: Text, spans: list[Span]) -> Iterator[Span]:
    """Every use of an abbreviation, with the type and id of the term that it follows in brackets."""
    meanings: dict[str, Span] = {}
    for span in spans:
        definition = _DEFINITION.match(text.folded, span.end)
        if definition and span.type != ORDINARY and _abbreviates(definition[1], text.of(span), span.type):
            meanings.setdefault(definition[1], span)
    if meanings:
        for word in _LATIN_WORD.finditer(text.folded):
            if meaning := meanings.get(word[0]):
                yield Span(word.start(), word.end(), meaning.type, meaning.id, meaning.probability)


def _abbreviates(short: str, term: str, type_: str) -> bool:
    if type_ == "Gene":
        return not term.isascii() and not short.islower() and short not in LISTS["not_symbols"]
    if short.islower():
        return False  # `drooping leaf (dl)` names a mutant
    if term.isascii():
        letters = iter(term.lower())
        return short[0].lower() == term[0].lower() and all(x in letters for x in short.lower() if x.isalpha())
    # After a trait or a condition, a numbered symbol is its gene or a plot's code.
    has_number = any(map(str.isdigit, short))
    return (
        short[0].isupper()
        and not short.startswith("Os")
        and (not has_number or type_ in ("Chemical", "Variety"))
    )
