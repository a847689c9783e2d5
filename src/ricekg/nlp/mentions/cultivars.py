"""Chinese names of varieties that no list has, by how they are made and where they stand.

A name is a place or a breeder, a type of rice, and a number: 皖稻153, 荃两优丝苗, 野香A.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from ricekg.nlp.folding import HAN
from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.words import LISTS

_LETTER = "[" + "".join(sorted(LISTS["variety_letters"])) + "]"
_ANY_LETTER = "(?:(?![" + "".join(sorted(LISTS["not_variety_letters"])) + f"])[{HAN}])"
_COUNTED = (
    r"(?![\d%A-Za-z个份种年天条月日万亩株粒穗次倍级叶克斤元位名项代期类~]"
    r"|\.\d| ?(?:[a-z]{1,2}\b|公[斤顷]|[厘毫]米))"
)
_NUMBER = (
    rf"(?:(?:(?<=[恢粳糯籼优香])[A-Z][A-Za-z]?)?\d{{1,5}}(?:-\d{{1,3}})?(?:号|[ABS]?{_COUNTED})"
    r"|[一二三四五六七八九十]{1,2}号)"
)
_LINE_CODE = r"(?:II|Ⅱ|[A-Z]{1,2})"
_START = r"(?<![A-Za-z\d])"
_CODE = rf"{_START}(?:[A-Z]{{1,4}}|Ⅱ)?-?\d{{1,5}}(?:[A-Z]{{1,3}}\d{{1,4}})?(?:-\d{{1,3}})?[ABS]?{_COUNTED}"
_AROMATIC = "占|丝苗|[香软油]丝"
# These need no context.
_TELLING = re.compile(
    rf"(?:{_START}(?:{_LINE_CODE}|\d{{1,3}})|{_LETTER}{{1,2}}\d{{0,2}}|{_ANY_LETTER})两?优"
    rf"(?:{_LETTER}{{0,2}}{_NUMBER}|{_LETTER}{{1,2}}(?:{_AROMATIC}))"
    rf"|(?:{_LETTER}{{1,3}}|{_ANY_LETTER})(?:[恢粳糯籼](?!稻)|(?<![水早中晚粳籼糯交季审生规级])稻|香|杂)"
    rf"{_LETTER}?{_NUMBER}"
    rf"|{_LETTER}{{2,4}}(?:\d{{1,3}}|[一二三四五六七八九十])号(?![染文试样])"
    rf"|{_LETTER}{{1,3}}(?:\d{{1,4}}[AS]|(?<={_LETTER}{{2}})[AS])(?![A-Za-z\d-])"
    rf"|{_LETTER}{{2,3}}(?:占(?=[，、。；)和与的是为系]|$)|丝苗)"
)
_POSSIBLE = re.compile(rf"{_LETTER}{{1,4}}{_NUMBER}|{_CODE}|{_START}[A-Z][a-z]{{3,15}} ?\d{{1,4}}{_COUNTED}")
_BOUNDED = re.compile(rf"(?:(?<![{HAN}])|(?<=[以用和与及为种系本])){_ANY_LETTER}{{1,3}}{_NUMBER}")
# In a text about varieties, these need no role of their own.
_NUMBERED = re.compile(rf"{_LETTER}{{2,4}}\d{{2,5}}|(?=.?{_LETTER})[{HAN}]{{2,3}}\d{{1,2}}号")
_ROLE = "品种|品系|组合|恢复系|不育系|保持系|亲本|母本|父本|对照|[籼粳糯交]稻"
_ROLE_BEFORE = re.compile(rf"(?:(?:{_ROLE})(?:名称|来源)?[为是有：:]?|×) ?[\"']*$")
_ROLE_AFTER = re.compile(
    r"[\"']* ?(?:×|[为作]为?(?:母本|父本|亲本|对照|受体|供体|轮回亲本"
    r"|(?:供试|试验)?(?:材料|品种))|杂交|配组|组配"
    r"|[是系][^，。]{2,40}(?:选育|育成|培育|配组)|的?(?:选育|特征特性))"
)
_ABOUT_VARIETIES = re.compile("品种|品系|[恢不保][复育持]系|[亲母父]本|选育|育成|配组|杂交")
_LIST_JOINT = re.compile(r"[\"']* ?[、和与及/×] ?[\"']*")
_NOT_A_NAME = re.compile(r"[FTMPS]\d|BC\d.*|CK\d?|\d{1,3}|(?:19|20)\d\d|.*审稻.*|.*[水早中晚培]稻\d.*")
_LEAD = re.compile("[水早中晚粳籼糯交]稻|其中|[复育持品]系|[亲母父]本|来源|[高丰]产|优质|利用|选育")


def cultivars(text: Text, known: list[Span]) -> list[Span]:
    """Find names that tell by their form, those that are given a role, and those listed with either."""
    folded = text.folded
    if not text.tokens:
        return []
    names = {
        _without_role(text, *found.span())
        for found in _TELLING.finditer(folded)
        if not _NOT_A_NAME.fullmatch(found[0])
    }
    if names or _ABOUT_VARIETIES.search(folded):
        sure = names | {(span.start, span.end) for span in known if span.type == "Variety"}
        ends = {end for _, end in sure}
        possible = {
            found.end(): _without_role(text, *found.span())
            for pattern in (_BOUNDED, _POSSIBLE)
            for found in pattern.finditer(folded)
            if found.end() not in ends and not _NOT_A_NAME.fullmatch(found[0])
        }
        names |= {
            name
            for name in possible.values()
            if _has_a_role(text, *name) or _NUMBERED.fullmatch(folded, *name)
        }
        names.update(_listed_with(text, sure | names, set(possible.values())))
    return [Span(start, end, "Variety") for start, end in sorted(names) if end - start > 2]


def _without_role(text: Text, start: int, end: int) -> tuple[int, int]:
    """A name less the end of the word before it, such as the 稻 of 晚稻."""
    lead = _LEAD.match(text.folded, max(0, start - 1)) or _LEAD.match(text.folded, start)
    is_named_after = lead and re.match(f"[{HAN}]", text.folded[lead.end() : end])
    return (lead.end() if lead and is_named_after else start), end


def _has_a_role(text: Text, start: int, end: int) -> bool:
    return bool(_ROLE_BEFORE.search(text.before(start, 10)) or _ROLE_AFTER.match(text.folded, end))


def _listed_with(
    text: Text, sure: set[tuple[int, int]], possible: set[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    places = sorted(sure | possible)
    lists = [places[:1]]
    for first, second in pairwise(places):
        if not _LIST_JOINT.fullmatch(text.folded, first[1], second[0]):
            lists.append([])
        lists[-1].append(second)
    for names in lists:
        if not sure.isdisjoint(names):
            yield from possible.intersection(names)
