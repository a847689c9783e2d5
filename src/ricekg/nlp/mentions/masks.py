"""Stretches of text that hold no mention: citations, figure numbers, addresses, markers and domains."""

import re
from collections.abc import Iterator

from ricekg.nlp.mentions.spans import ORDINARY, Span, Text

_SURNAME = r"[A-Z][A-Za-zà-ÿ'-]{1,24}"
_SYMBOL = r"[A-Za-z0-9][A-Za-z0-9/.-]{0,24}"
_EXHIBIT = (
    r"(?:Fig(?:ure)?|fig(?:ure)?|FIG(?:URE)?|[Tt]able|TABLE|Tab|Data ?[Ss]et|Data|Movie|Video"
    r"|Appendix|File|Text|Note"
    r"|Method|Scheme|Eq(?:uation)?|[Pp]anel|[Ll]ane|Supplement(?:a(?:ry|l) [A-Za-z]{4,11})?)[sS]?"
)
_LABEL = r"(?:S|EV|[A-H])?[ -]?\d{1,2}(?:[.-]\d{1,2})?[A-Za-z]?(?![A-Za-z0-9])"
# After a comma, a label may as well be the subject: "In Fig. 2, S5 lowers fertility".
_LABELS = (
    rf"{_LABEL}(?: ?(?:[-~&/、和与及至]|,? ?and|to) ?{_LABEL}"
    rf"|[,，] ?{_LABEL}(?= ?(?:[,，;；.。)、和]|and\b|$))){{0,12}}"
)
_STARTING_WITH_A_LATIN_WORD = (
    rf"{_EXHIBIT}\.? ?{_LABELS}",
    r"S\d{1,2}[A-Z]?(?:(?:, |,? and |-)S\d{1,2}[A-Z]?){0,8}"
    r" (?:Fig|Table|Data|Text|File|Movie|Video|Appendix)",
    r"[A-Za-zà-ÿ'-]{2,25},? ?(?:[A-Z]{1,2} )?et\.? ?al\b",
    rf"{_SURNAME}(?: ?(?:and|&|和|与) ?{_SURNAME})?(?=[,，]? ?\(?(?:19|20)\d\d[a-z]?[);；,，])",
    r"(?!Os)[A-Z][a-z]{1,14}(?= ?等(?:人|\(|\[|[^，。、]{0,3}(?:发现|报道|认为|研究|利用|用|将|通过)))",
    # The authors of a reference: Ma J F, Xu K, ...
    r"(?:[A-Z][A-Za-z]{1,14}(?: [A-Z]{1,2}){1,2}[,，.] ?){2,}",
    # The branching of a polymer is not that of a shoot.
    r"(?:[Dd]egree of|[Cc]hain|[Ss]tarch|[Aa]mylopectin|[Gg]lucan)[ -]branching\b(?! enzyme)",
    r"branching degree",
    r"(?:https?://|www\.|doi:)[!-~]+",
    rf"{_SYMBOL}\)? ?(?:结合|保守|重复)?(?:结构域|功能域|基序|模体|元件|盒(?!基因)|标记(?!基因))",
    r"[A-Z][A-Za-z0-9/-]{0,24}\)? (?:domain|motif|element)s?\b",
)
_MASK = re.compile(
    rf"(?<![A-Za-z0-9])(?=[A-Za-z0-9])(?:{'|'.join(_STARTING_WITH_A_LATIN_WORD)})"
    rf"|(?:标记|markers? (?=[A-Z])|元件|登录号[为：]?) ?{_SYMBOL}"
    rf"(?: ?(?:[和与、~]|and (?=[A-Z])) ?{_SYMBOL}){{0,3}}"
    rf"|(?:(?<![代发地])表|(?<![意试企作])图版?|附录|附件) ?{_LABELS}"
    r"|卷曲-?螺旋|!\[[^\]\n]{0,200}\]\([^)\n]{0,300}\)|\\[A-Za-z]+|</?[a-z]{1,8}>"
)
_DOMAIN_AFTER = re.compile(r" ?[A-Z]{0,6} ?(?:结合|催化|活性|保守)?(?:结构域|功能域|基序|域)")


def masks(text: Text) -> Iterator[Span]:
    for match in _MASK.finditer(text.folded):
        yield Span(match.start(), match.end(), ORDINARY)


def names_a_domain(text: Text, span: Span) -> bool:
    return bool(_DOMAIN_AFTER.match(text.folded, span.end))
