"""Stretches of text that hold no mention: citations, figure numbers, addresses, markers and domains."""

import re
from collections.abc import Iterator
from functools import cache

from ricekg.nlp.mentions.spans import ORDINARY, Span, Text

_SURNAME = r"[A-Z][A-Za-zà-ÿ'-]{1,24}"
_SYMBOL = r"[A-Za-z0-9][A-Za-z0-9/.-]{0,24}"
_EXHIBIT = (
    r"(?:Fig(?:ure)?|fig(?:ure)?|FIG(?:URE)?|Table|table|TABLE|Tab|Data ?[Ss]et|Data|Movie|Video"
    r"|Appendix|File|Text|Note"
    r"|Method|Scheme|Eq(?:uation)?|Panel|panel|Lane|lane|Supplement(?:a(?:ry|l) [A-Za-z]{4,11})?)[sS]?"
)
_LABEL = r"(?:S|EV|[A-H])?[ -]?\d{1,2}(?:[.-]\d{1,2})?[A-Za-z]?(?![A-Za-z0-9])"
# After a comma, a label may as well be the subject: "In Fig. 2, S5 lowers fertility".
_LABELS = (
    rf"{_LABEL}(?: ?(?:[-~&/、和与及至]|,? ?and|to) ?{_LABEL}"
    rf"|[,，] ?{_LABEL}(?= ?(?:[,，;；.。)、和]|and\b|$))){{0,12}}"
)
# Each pattern follows a cue that all its matches hold. Most texts have few cues, and those are quick to seek.
_STARTING_WITH_A_LATIN_WORD = (
    (_EXHIBIT, rf"{_EXHIBIT}\.? ?{_LABELS}"),
    (
        r"S\d",
        r"S\d{1,2}[A-Z]?(?:(?:, |,? and |-)S\d{1,2}[A-Z]?){0,8}"
        r" (?:Fig|Table|Data|Text|File|Movie|Video|Appendix)",
    ),
    (r"et\.? ?al\b", r"[A-Za-zà-ÿ'-]{2,25},? ?(?:[A-Z]{1,2} )?et\.? ?al\b"),
    (
        r"19\d\d|20\d\d",
        rf"{_SURNAME}(?: ?(?:and|&|和|与) ?{_SURNAME})?(?=[,，]? ?\(?(?:19|20)\d\d[a-z]?[);；,，])",
    ),
    (
        "等",
        r"(?!Os)[A-Z][a-z]{1,14}(?= ?等(?:人|\(|\[|[^，。、]{0,3}(?:发现|报道|认为|研究|利用|用|将|通过)))",
    ),
    # The authors of a reference: Ma J F, Xu K, ...
    (" [A-Z]{1,2}[,，.]", r"(?:[A-Z][A-Za-z]{1,14}(?: [A-Z]{1,2}){1,2}[,，.] ?){2,}"),
    # The branching of a polymer is not that of a shoot.
    (
        "branching",
        r"(?:[Dd]egree of|[Cc]hain|[Ss]tarch|[Aa]mylopectin|[Gg]lucan)[ -]branching\b(?! enzyme)"
        "|branching degree",
    ),
    (r"://|www\.|doi:", r"(?:https?://|www\.|doi:)[!-~]+"),
    (
        "[域序体件盒记]",
        rf"{_SYMBOL}\)? ?(?:结合|保守|重复)?(?:结构域|功能域|基序|模体|元件|盒(?!基因)|标记(?!基因))",
    ),
    (" (?:domain|motif|element)", r"[A-Z][A-Za-z0-9/-]{0,24}\)? (?:domain|motif|element)s?\b"),
)
_ANYWHERE = (
    (
        "marker|标记|元件|登录号",
        rf"(?:标记|markers? (?=[A-Z])|元件|登录号[为：]?) ?{_SYMBOL}"
        rf"(?: ?(?:[和与、~]|and (?=[A-Z])) ?{_SYMBOL}){{0,3}}",
    ),
    ("[表图附卷]", rf"(?:(?<![代发地])表|(?<![意试企作])图版?|附录|附件) ?{_LABELS}|卷曲-?螺旋"),
    (r"[!\\<]", r"!\[[^\]\n]{0,200}\]\([^)\n]{0,300}\)|\\[A-Za-z]+|</?[a-z]{1,8}>"),
)
_CUES = {cue: re.compile(cue) for cue, _ in (*_STARTING_WITH_A_LATIN_WORD, *_ANYWHERE)}
_DOMAIN_AFTER = re.compile(r" ?[A-Z]{0,6} ?(?:结合|催化|活性|保守)?(?:结构域|功能域|基序|域)")


def masks(text: Text) -> Iterator[Span]:
    # Chinese texts share one pattern, as they have too many combinations of cues to compile each.
    cues = frozenset(cue for cue, pattern in _CUES.items() if text.tokens or pattern.search(text.folded))
    for match in _mask(cues).finditer(text.folded) if cues else ():
        yield Span(match.start(), match.end(), ORDINARY)


@cache
def _mask(cues: frozenset[str]) -> re.Pattern[str]:
    patterns = [pattern for cue, pattern in _ANYWHERE if cue in cues]
    if words := "|".join(pattern for cue, pattern in _STARTING_WITH_A_LATIN_WORD if cue in cues):
        patterns.insert(0, f"(?<![A-Za-z0-9])(?=[A-Za-z0-9])(?:{words})")
    return re.compile("|".join(patterns))


def names_a_domain(text: Text, span: Span) -> bool:
    return bool(_DOMAIN_AFTER.match(text.folded, span.end))
