"""The API's messages in Chinese, by the templates of `messages.toml`. What fits none stays as it is.

Messages are matched as text because some are stored in snapshots, and some come from other processes.
Each match looks at a window of fixed size, to a fixed depth, so time is linear in the length.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ricekg.ui.vocabulary import KIND_COLOURS, WORDS

_WINDOW = 2000
_DEEPEST = 7
_SLOT = re.compile(r"\{(\d)(?::([mn]))?\}")
_SENTENCE_END = re.compile(r"(?<=[.?])\s|\n")
_NUMBER = re.compile(r"[\d,.]+")
_NEXT_CLAUSE = re.compile(r" AND | OR |, [a-z]+ ")
# As in `D1 (Gene RGA1, Os05g0333200)`.
_KIND = re.compile(rf"(?<= \()(?:{'|'.join(KIND_COLOURS)})(?=(?: [^,]{{1,80}})?, \S{{1,80}}\))")
_JOINTS = {": ": "：", "; ": "；", ", ": "，", " OR ": " 或 ", " AND ": " 且 ", " or ": " 或 ", " and ": "和"}


class Template(NamedTuple):
    """`pieces` stand around the values. A value's `mode` is m for a message, n for a number, or empty."""

    pieces: list[str]
    modes: dict[int, str]
    chinese: str

    @property
    def is_sentence(self) -> bool:
        return self.pieces[-1].endswith((".", "?"))

    def values_in(self, text: str, *, whole: bool) -> tuple[list[str], int] | None:
        """The values, and where the match ends, if `text` starts with this template."""
        first, *rest = self.pieces
        if not text.startswith(first):
            return None
        values, reached = [], len(first)
        for place, piece in enumerate(rest, 1):
            if place < len(rest):
                start = _outside_brackets(text, piece, reached)
            elif whole:
                start = len(text) - len(piece) if text.endswith(piece) else -1
            else:
                start = _closing(text, piece, reached)
            if start < reached:
                return None
            values.append(text[reached:start])
            reached = start + len(piece)
        if text[reached : reached + 1].strip() or (whole and reached < len(text)):
            return None
        return (values, reached) if all(map(self._fits, range(len(values)), values)) else None

    def _fits(self, place: int, value: str) -> bool:
        match self.modes.get(place):
            case "n":
                return bool(_NUMBER.fullmatch(value))
            case "m" if self.pieces == ["", " ", ""]:  # A count, of a word that must be known.
                return value in WORDS or value in catalogue()
            case "m":
                return _is_closed(value)
        if place == 0 and not self.pieces[0] and _SENTENCE_END.search(value):
            return False
        return self.is_sentence or not _NEXT_CLAUSE.search(value)


def in_chinese(message: str, names: Mapping[str, str] | None = None) -> str:
    """`names` has the Chinese for entities that the message may name."""
    return _with_kinds(_Translator(names or {}).passage(message, 0))


def phrase_in_chinese(phrase: str) -> str:
    """For what is no sentence: how a question was read, or a list of notes."""
    return _with_kinds(_Translator({}).value(phrase, 0))


def _with_kinds(text: str) -> str:
    return _KIND.sub(lambda kind: WORDS[kind[0]][1], text)


class _Translator(NamedTuple):
    names: Mapping[str, str]

    def passage(self, text: str, depth: int) -> str:
        parts: list[str] = []
        reached = 0
        while reached < len(text):
            window = text[reached : reached + _WINDOW]
            if blank := len(window) - len(window.lstrip()):
                if "\n" in window[:blank] or not parts or not parts[-1].endswith(("。", "？")):
                    parts.append(window[:blank])
                reached += blank
                continue
            translated, length = self._opening(window, depth)
            parts.append(translated)
            reached += length
        return "".join(parts)

    def value(self, text: str, depth: int) -> str:
        """A message, a word of the vocabulary, or a list of either."""
        if depth > _DEEPEST or len(text) > _WINDOW:
            return text
        if text != text.strip():
            return text.replace(text.strip(), self.value(text.strip(), depth), 1)
        if text.endswith((".", "?")):
            return self.passage(text, depth)
        if translated := self._filled(text, depth) or _word(text):
            return translated
        if text[:1] == "(" and text[-1:] == ")" and len(_split(text, " ")) == 1:
            return f"({self.value(text[1:-1], depth + 1)})"
        for joint, chinese in _JOINTS.items():
            if len(parts := _split(text, joint)) > 1:
                translations = [self.value(part, depth + 1) for part in parts]
                return text if translations == parts else chinese.join(translations)
        return self.names.get(text, text)

    def _opening(self, text: str, depth: int) -> tuple[str, int]:
        """The first message of `text`, and its length there."""
        for template in _templates():
            # One that ends in a value, as in `Cannot read it: {}`, takes all the rest.
            is_open = not template.pieces[-1] and _is_wordy(template)
            if (template.is_sentence or is_open) and (found := template.values_in(text, whole=is_open)):
                return self._fill(template, found[0], depth), found[1]
        end = match.start() if (match := _SENTENCE_END.search(text)) else len(text)
        body = text[:end].removesuffix(".")
        # A reader's notes follow the name of the file.
        name, _, note = text[:end].partition(": ")
        if note.endswith(".") and note[0].islower() and (said := self._filled(note, depth + 1)):
            return f"{name}：{said}", end
        translated = self._labelled(body, depth)
        return (text[:end] if translated == body else translated + "。" * (len(body) < end)), end

    def _labelled(self, text: str, depth: int) -> str:
        """`Parents: A, B` is a label and names."""
        if translated := self._filled(text, depth):
            return translated
        label, colon, rest = text.partition(": ")
        if not colon or depth > _DEEPEST:
            listed = text.split(", ")
            return "、".join(map(self.names.get, listed, listed)) if self.names.keys() & listed else text
        before = self.value(label, depth + 1)
        if before == label and (lowered := label[:1].lower() + label[1:]) != label:
            before = label if (word := self.value(lowered, depth + 1)) == lowered else word
        after = self._labelled(rest, depth + 1)
        return text if (before, after) == (label, rest) else f"{before}：{after}"

    def _filled(self, text: str, depth: int) -> str | None:
        for template in _templates():
            if found := template.values_in(text, whole=True):
                return self._fill(template, found[0], depth)
        return None

    def _fill(self, template: Template, values: list[str], depth: int) -> str:
        shown = [
            self.value(value, depth + 1) if template.modes.get(place) == "m" else self.names.get(value, value)
            for place, value in enumerate(values)
        ]
        return _SLOT.sub(lambda slot: shown[int(slot[1])], template.chinese)


@cache
def catalogue() -> dict[str, str]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {english: chinese for english, chinese in entries.items() if chinese}


@cache
def _templates() -> list[Template]:
    """Those with the most words of their own come first."""
    return [
        Template(english.split("{}"), {int(place): mode for place, mode in _SLOT.findall(chinese)}, chinese)
        for english, chinese in sorted(catalogue().items(), key=lambda one: -len(one[0].replace("{}", "")))
    ]


def _is_wordy(template: Template) -> bool:
    return template.pieces[0][:1].isupper() or any(". " in piece for piece in template.pieces)


def _word(text: str) -> str | None:
    return WORDS[text][1] if text in WORDS else None


def _outside_brackets(text: str, piece: str, start: int) -> int:
    """Where `piece` next stands. The comma of `SD1 (Gene, Os01g0883800)` is passed over."""
    first = text.find(piece, start)
    if first > 0 and text.count("(", start, first) > text.count(")", start, first):
        later = text.find(piece, closing) if (closing := text.find(")", first)) >= 0 else -1
        return max(first, later)
    return first


def _closing(text: str, piece: str, start: int) -> int:
    """Where `piece` ends a sentence. The dot of `lines.csv` does not."""
    if text[start : start + 1] in ("'", '"'):  # Nor does one in the user's quoted words.
        start = max(start, text.find(text[start], start + 1))
    ends = (text.find(piece + gap, start) for gap in " \n")
    last = len(text) - len(piece) if text.endswith(piece) else -1
    return min((end for end in (*ends, last) if end >= start), default=-1)


def _is_closed(text: str) -> bool:
    return text.count("[") == text.count("]") and text.find("[") <= text.find("]")


def _split(text: str, joint: str) -> list[str]:
    """Not inside brackets."""

    def parts() -> Iterator[str]:
        held, depth = [], 0
        for part in text.split(joint):
            held.append(part)
            depth += sum(map(part.count, "([")) - sum(map(part.count, ")]"))
            if depth <= 0:
                yield joint.join(held)
                held, depth = [], 0
        if held:
            yield joint.join(held)

    return list(parts())
