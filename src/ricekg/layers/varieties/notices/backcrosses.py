"""Marks such as BC2F5, which count backcrosses without saying to which parent."""

import re
from collections.abc import Callable

from ricekg.core.messages import phrase
from ricekg.layers.varieties.notices.formula import Parent, Unclear

type Cross = tuple[Parent, ...]

_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉０１２３４５６７８９ＢＣＦ", "01234567890123456789BCF")
_SELFED = r" ?(?:[FS] ?[\dn]{1,2}(?:[:：]\d)?|DH)"
# BC15 and IRBC3 are names, and so is a BC2 that stands where a parent does.
_MARK = re.compile(
    rf"(?:BC ?[\dn]?{_SELFED}|(?<=[^A-Za-z/×*\-])(?<![/×] )(?<! x )BC ?[\dn](?![\dA-Za-z\-])"
    r"|(?<=[ ()（）])(?<![/×] )(?<! x )(?:B\dF\d|BC(?= ?[)）]?$)))代?",
    re.IGNORECASE,
)
_OWN_PEDIGREE = re.compile(r"(?<=[\dA-Za-z号占”])[(（][^()（）]*[/×／][^()（）]*[)）]")
_RECURRENT_CLAUSE = re.compile(r"[,，;；]以?[^,，;；/×与本]+[为作]轮回亲本。?$")
_LAST_BRACKET = re.compile(r"[(（]([^()（）]+)[)）] ?$")
_NO_RECURRENT = phrase(
    "it gives a backcross generation (BC) but not the recurrent parent; write A/B*3 for BC2 to B"
)


def with_backcrosses(text: str, read: Callable[[str], Cross]) -> Cross:
    """What `read` makes of the text, with the backcrosses that its marks count."""
    marked = text.translate(_DIGITS)
    # What is said of a named parent's own origin is not read anyway.
    ignored = [group.span() for group in _OWN_PEDIGREE.finditer(marked)]
    counts = []
    for mark in reversed(list(_MARK.finditer(marked))):
        if any(start < mark.start() < end for start, end in ignored):
            continue
        number = re.match(r"BC? ?([1-9])", mark[0], re.IGNORECASE)
        count = int(number[1]) if number else None
        before, after = text[: mark.start()], text[mark.end() :]
        if re.search("[/×／]|[父母]本", after):
            # It tells of an earlier cross, which must spell out the same backcrosses.
            if not (inner := _LAST_BRACKET.search(before)) or _backcrosses(read(inner[1])) != count:
                raise Unclear(_NO_RECURRENT)
        else:
            counts.append(count)
        text = before + after
    if not counts:
        return read(text)
    text = re.sub(r"[(（] *[)）]", "", text)
    cross, count = read(_RECURRENT_CLAUSE.sub("", text)), max(count or 0 for count in counts)
    if count and _backcrosses(cross) == count:
        return cross
    recurrent = [parent for parent in cross if isinstance(parent, str) and _is_recurrent(parent, text)]
    if not count or len(cross) != 2 or len(recurrent) != 1 or _backcrosses(cross):
        raise Unclear(_NO_RECURRENT)
    is_female = cross[0] in recurrent
    for _ in range(count):
        cross = (recurrent[0], cross) if is_female else (cross, recurrent[0])
    return cross


def is_only_mentioned(text: str, cross: Cross) -> bool:
    """Whether the text speaks of backcrosses that the cross does not show."""
    return bool(re.search("(?i)回交|轮回|backcross", _OWN_PEDIGREE.sub("", text))) and not _backcrosses(cross)


def _backcrosses(cross: Cross) -> int:
    for parent, earlier in (cross, cross[::-1]) if len(cross) == 2 else ():
        if isinstance(earlier, tuple) and parent in earlier:
            return 1 + _backcrosses(earlier)
    return 0


def _is_recurrent(name: str, text: str) -> bool:
    name = rf"“?(?<![A-Za-z\d]){re.escape(name)}(?![A-Za-z\d])”?"
    stated = rf"{name}(?:作为|[为作做])轮回|轮回[亲父母]本[为是:：]? ?{name}|[与用]{name}(?:连续)?回交"
    return bool(re.search(stated, text))
