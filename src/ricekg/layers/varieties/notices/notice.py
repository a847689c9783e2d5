"""An approval notice: its labelled paragraphs, and everything that they state about the variety."""

import re
from typing import NamedTuple

from ricekg.core.names import plain
from ricekg.core.packaged import packaged
from ricekg.layers.varieties.notices.measurements import read_measurements, without_relatives
from ricekg.layers.varieties.notices.ratings import Rating, read_grade, read_reactions
from ricekg.layers.varieties.notices.trial_years import Measurement

PARENTAGE, DESCRIPTION, YIELD, OPINION = "parentage", "description", "yield", "opinion"
AREA, BREEDER, TYPE, OTHER = "area", "breeder", "type", "other"
_LABELS = packaged(__file__, "labels.toml")
# Every label begins with one of these, and looking for them first is ten times as fast.
_OPENS_A_LABEL = r"(?=[【\[品亲组主特产省国审适选育栽种制繁申注])"
_ANY_LABEL = "|".join(
    rf"(?:[【\[](?:{wording})[】\]]\s*[:：]?|(?:{wording})\s*[:：]|^(?:{wording})$)(?P<{key}>)"
    for key, wording in _LABELS.items()
)
_LABEL = re.compile(f"{_OPENS_A_LABEL}(?:{_ANY_LABEL})", re.MULTILINE)
_SIGNS = (
    dict.fromkeys("‐‑‒–—―−─", "-") | dict.fromkeys("〜∼∽", "~") | {"∶": ":"} | dict.fromkeys('\u200b“”"', "")
)
_SIGN = re.compile(f"[{''.join(_SIGNS)}]")
# These look behind only after their first character, which lets the search skip ahead to it.
_SPACE = re.compile(r" (?:(?<!\d )|(?!\d)|(?=(?:19|20)\d\d年))")
_YEAR_AFTER_NUMBER = re.compile(r" (?<=\d )(?=(?:19|20)\d\d ?年)")
_LETTER_AS_DIGIT = re.compile(r"[Ool](?:(?<=[\d.].)(?![A-Za-bd-fh-ln-z])|(?<![A-Za-z].)(?<!o)(?=\.?\d))")


class Notice(NamedTuple):
    measurements: dict[str, Measurement]
    reactions: dict[str, Rating]
    grade: Rating | None


def sections(text: str, first: str) -> dict[str, str]:
    """Text by its label; `first` is what comes before any label. A cell often runs on into the next."""
    found: dict[str, list[str]] = {}
    key, start = first, 0
    for label in _LABEL.finditer(text):
        found.setdefault(key, []).append(text[start : label.start()])
        key, start = str(label.lastgroup), label.end()
    found.setdefault(key, []).append(text[start:])
    return {key: joined for key, parts in found.items() if (joined := "\n".join(parts).strip())}


def read_notice(*paragraphs: str) -> Notice:
    """Earlier paragraphs count first. Advice on cultivation is left out: its numbers are targets."""
    parts = [sections(paragraph, DESCRIPTION) for paragraph in paragraphs]
    text = "\n".join(
        without_relatives(tidy(part[key]))
        for key in (DESCRIPTION, YIELD, OPINION)
        for part in parts
        if key in part
    )
    return Notice(read_measurements(text), read_reactions(text), read_grade(text))


def tidy(text: str) -> str:
    """Half-width, simplified and unbroken. A space stays only between digits, where it is a misprint."""
    text = _SIGN.sub(lambda sign: _SIGNS[sign[0]], plain(text))
    text = _SPACE.sub("", _YEAR_AFTER_NUMBER.sub(",", text))
    return _LETTER_AS_DIGIT.sub(lambda letter: "1" if letter[0] == "l" else "0", text)
