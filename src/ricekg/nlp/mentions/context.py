"""Whether a name, where it stands, means the entity."""

import re

from ricekg.nlp.folding import has_han
from ricekg.nlp.mentions.masks import names_a_domain
from ricekg.nlp.mentions.spans import ORDINARY, Span, Text

_LISTED_BEFORE = re.compile(r"(?:[、和与及或在对受于的，(]|^)$")
_LISTED_AFTER = re.compile(r"[、和与及或中的等里内，。)]|处理|条件|诱导")
_ELEMENT_CONTEXT = re.compile(
    r"[ -]?(?:的|元素|素|肥|吸收|转运|积累|处理|浓度|含量|营养|uptake|transport|accumul|homeosta|suppl|fertili|transloc|treat)"
)
_RESIDUE_END = re.compile(r" ?[-']?(?:端|末端|termin)")


def is_whole_word(text: Text, span: Span) -> bool:
    """One or two Chinese characters match by chance, as 根 in 根据; the tagger's words tell."""
    length = span.end - span.start
    if length > 2 or not has_han(text.folded, span.start, span.end):
        return True
    cuts = text.splits_word(span.start) + text.splits_word(span.end)
    if length == 2:
        return cuts < 2 and not (cuts and span.type in ("Variety", ORDINARY))
    is_listed = _LISTED_BEFORE.search(text.before(span.start, 1)) and _LISTED_AFTER.match(
        text.folded, span.end
    )
    return not cuts or bool(is_listed)


def fits_context(text: Text, span: Span) -> bool:
    if span.type in ("Gene", "Chemical") and names_a_domain(text, span):
        return False
    written = text.of(span)
    if span.type == "Chemical" and written.isascii() and written.isalpha() and len(written) <= 2:
        if _RESIDUE_END.match(text.folded, span.end):
            return False
        if len(written) == 1 or written in ("As", "In", "He", "No", "Li", "Mo", "Co", "Si"):
            return bool(_ELEMENT_CONTEXT.match(text.folded, span.end))
    return True
