"""Lists of mentions in a clause, and what the words around them deny or say of direction."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ricekg.nlp.mentions.spans import Span
from ricekg.nlp.passages import Effect
from ricekg.nlp.relations import cues
from ricekg.nlp.relations.clauses import LIST_GAP, Clause

NEAR = 24

_ADVERBS = (
    r"(?:[的均都也则会有被 ]|等|性状|受到?|显[著着]地?|明显"
    r"|大幅度?|变得|极|略有?|急剧|大大|严重|有所|相应|表现为?|得到了"
    r"|[比较]野生型|(?:was|were|is|are|\w+ly) )*"
)
CHANGE_AFTER = re.compile(
    rf"{_ADVERBS}(?P<change>{cues.UP.pattern}|{cues.DOWN.pattern})(?![了]? ?[ⓅⒶⒼ]|水稻)"
)
_CHANGE_OF_ANOTHER = re.compile(f"[ⓅⒶ](?=[^ⓅⒶ]){CHANGE_AFTER.pattern}")
_NEW_PREDICATE = re.compile(
    r"^[^Ⓖ]{0,16}Ⓖ|(?:诱导|激活|抑制)的|导致|引起|造成|使|表现|出现"
    r"|呈|影响|控制|result|le[ad]+s? to|caus|show|exhibit"
)
_NEXT_STATEMENT = re.compile(r"并(?![不没未无非])|且|同时|从而|进而")
_NEXT_ITEM = re.compile(rf"{_NEXT_STATEMENT.pattern}|、|,? and (?![ⒼⓅⒸⒺⒹⒶ])|, ")


class Place(NamedTuple):
    """A list of mentions, and the outline of the clause on either side of it."""

    items: list[Span]
    before: str
    after: str


def places(clause: Clause) -> Iterator[Place]:
    lists: list[list[Span]] = []
    for span in clause.spans:
        last = lists[-1][-1] if lists else None
        is_alike = last and (last.type == "Gene") == (span.type == "Gene")
        if (
            last
            and is_alike
            and LIST_GAP.fullmatch(clause.outline, last.end - clause.start, span.start - clause.start)
        ):
            lists[-1].append(span)
        else:
            lists.append([span])
    for items in lists:
        yield Place(items, clause.before(items[0].start), clause.after(items[-1].end))


def is_negated(place: Place) -> bool:
    """Whether it is denied. A denial at a list's end covers each item that has no verb of its own."""
    has_own_verb = CHANGE_AFTER.match(place.after) or cues.SHOWS.search(place.before)
    scope = (_NEXT_ITEM if has_own_verb else _NEXT_STATEMENT).split(place.after)[0]
    return bool(cues.NEGATION.search(place.before) or cues.NEGATION.search(scope))


def effect_on(place: Place, name: str = "") -> Effect | None:
    """The change named right after a trait or within its name, else the last one that governs it."""
    if "分别" in place.before or "respectively" in place.after:
        return None
    # One term covers tolerance and sensitivity, and `more dwarfed` is less tall: no direction is safe.
    if re.search(
        "感|sensitiv|suscep|矮化|矮[秆杆小]|dwarf|early|late |delayed|直立|^(?:开花|抽穗|成花)$", name
    ):
        return None
    if change := CHANGE_AFTER.match(place.after):
        return direction(change["change"])
    if within := re.search("变.|缩短|增[大厚粗宽长多加]|减少|降低", name):
        return direction(within[0])
    governing = _NEW_PREDICATE.split(_CHANGE_OF_ANOTHER.sub("", place.before))[-1]
    return direction(governing[-NEAR * 2 :])


def direction(words: str) -> Effect | None:
    """The direction of the last word of change."""
    up, down = (
        max((match.end() for match in cue.finditer(words)), default=0) for cue in (cues.UP, cues.DOWN)
    )
    return None if up == down else "increases" if up > down else "decreases"
