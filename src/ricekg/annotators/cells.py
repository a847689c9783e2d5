"""From a column of cells, as people type them, to numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ricekg.classifiers.tabular import Array
from ricekg.core.messages import Message, phrase
from ricekg.core.packaged import packaged

_WORDS = packaged(__file__, "cells.toml")
_GAPS = {*_WORDS["gap_marks"].split(), *_WORDS["gap_words"].split()}
ORDINALS = {word.replace("_", " "): value for value, words in _WORDS["ordinals"] for word in words.split()}
_SIZES: dict[str, tuple[str, float]] = {
    unit: (measure, size) for measure, size, units in _WORDS["units"] for unit in units.split()
}

_NUMBER = r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d{1,3})?"
_READING = re.compile(
    rf"['约~<>≤≥]?(?P<low>{_NUMBER})(?:%?[-~—–至](?P<high>{_NUMBER})|±{_NUMBER})?(?P<unit>[^\W\d][^-~]*?|[%‰°].*?)?(?:左右)?"
)
_AS_ACCOUNTED = re.compile(r"^\(([\d.,]+)\)$|^([\d.,]+)-$")
_UNIT_IN_HEADER = re.compile(r"[(\[]([^()\[\]]+)[)\]]$")
_LONGEST_NUMBER = 60
LARGEST = 1e30  # trees work in single precision

_POSSIBLE = _WORDS["possible"]
_CODES_FOR_A_GAP = (-9, -99, -999, -9999)


class Column(NamedTuple):
    """How a feature is read. A category's number is its place in `categories`."""

    name: str
    unit: str = ""
    categories: Sequence[str] | None = None
    words: Sequence[str] = ()  # the ordinal words in it, to show in place of their numbers


class Parsed(NamedTuple):
    column: Column
    values: Array
    problems: dict[int, Message]  # by row; those cells are gaps in `values`


def folded(cell: str) -> str:
    """One spelling for cells that differ in letter case, width or spacing. A gap gives ""."""
    text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return "" if text in _GAPS else text


def commonest_first(counts: Counter[str]) -> list[str]:
    """Sort by count, and ties by spelling, so that the order of rows decides nothing."""
    return sorted(counts, key=lambda text: (-counts[text], text))


def parse_column(
    name: str, cells: Sequence[str], like: Column | None = None, decimal_comma: bool = False
) -> Parsed:
    """Read numbers if most cells are, else categories. `like` is the column as a saved model read it."""
    spellings = {cell: folded(cell) for cell in set(cells)}
    texts = [spellings[cell] for cell in cells]
    counts = Counter(text for text in texts if text)
    if like is None or like.categories is None:
        unit, numbers = _numbers(counts, header_unit(name), like.unit if like else "", decimal_comma)
        is_numeric = (
            2 * len(numbers) > len(counts) and 2 * sum(map(counts.__getitem__, numbers)) > counts.total()
        )
        # A lone s or r is more likely a code than "susceptible" or "resistant".
        if like or (is_numeric and not numbers.keys() <= {"r", "s"}):
            problems = {
                row: _unreadable(name, cells[row][:40], unit)
                for row, text in enumerate(texts)
                if text and text not in numbers
            }
            values = np.array([numbers.get(text, np.nan) for text in texts], float)
            return Parsed(Column(name, unit, words=sorted(counts.keys() & ORDINALS)), values, problems)
    known = list(like.categories or ()) if like else []
    categories = known + sorted(counts.keys() - known)
    codes = {category: code for code, category in enumerate(categories)}
    values = np.array([codes.get(text, np.nan) for text in texts], float)
    return Parsed(Column(name, categories=categories), values, {})


def without_impossible(parsed: Parsed) -> Parsed:
    """Turn impossible values into gaps, and report them.

    A bound holds only if most of the column keeps it, for a trait may be centred or in other units.
    """
    column, values = parsed.column, parsed.values
    if column.categories is not None or np.isnan(values).all():
        return parsed
    header = folded(column.name) + column.unit
    least, most = next(
        (bounds for trait, *bounds in _POSSIBLE if re.search(trait, header)), (-LARGEST, LARGEST)
    )
    impossible = np.zeros(len(values), bool)
    for outside in (values < least, values > most):
        if outside.sum() <= np.isfinite(values).sum() / 4:
            impossible |= outside
    is_code = np.isin(values, _CODES_FOR_A_GAP)
    others = values[~is_code & np.isfinite(values)]
    if len(others) and (others >= 0).all():
        impossible |= is_code
    problems = {
        int(row): Message("impossible_value", "{name}: {x:g} is impossible", name=column.name, x=values[row])
        for row in np.flatnonzero(impossible)
    }
    return Parsed(column, np.where(impossible, np.nan, values), parsed.problems | problems)


def header_unit(name: str) -> str:
    found = _UNIT_IN_HEADER.search(folded(name).replace(" ", ""))
    return found[1] if found and found[1] in _SIZES else ""


def bare(name: str) -> str:
    """A header without its unit."""
    return re.sub(r"\s*[(\[（][^(\[（]*$", "", name) if header_unit(name) else name


def _unreadable(name: str, cell: str, unit: str) -> Message:
    wanted = phrase("a number of {unit}", unit=unit) if unit else phrase("a number")
    return Message(
        "unreadable_cell", "{name}: cannot read {cell!r} as {what}", name=name, cell=cell, what=wanted
    )


def _numbers(
    counts: Counter[str], stated: str, wanted: str, decimal_comma: bool
) -> tuple[str, dict[str, float]]:
    """The column's unit, and each readable text's value in it. `stated` is the unit of a bare number."""
    matches = {
        text: match
        for text in counts
        if len(text) <= _LONGEST_NUMBER
        and (
            match := _READING.fullmatch(_AS_ACCOUNTED.sub(r"-\1\2", text.replace(" ", "").replace("−", "-")))
        )
    }
    units: Counter[str] = Counter()
    for text, match in matches.items():
        units[match["unit"] or ""] += counts[text]
    known = [unit for unit in commonest_first(units) if unit in _SIZES]
    unit = wanted or stated or next(iter(known or commonest_first(units)), "")
    numbers = {text: float(ORDINALS[text]) for text in counts.keys() & ORDINALS}
    for text, match in matches.items():
        try:
            low, high = (_value(end, decimal_comma) for end in (match["low"], match["high"] or match["low"]))
            value = (low + high) / 2 * _factor(match["unit"] or stated or unit, unit)
        except ValueError:
            continue
        if low <= high and abs(value) < LARGEST:
            numbers[text] = value
    return unit, numbers


def _value(text: str, decimal_comma: bool) -> float:
    if decimal_comma and "," in text:
        return float(text.replace(".", "").replace(",", "."))
    return float(re.sub(r",(?=\d{3}(?!\d))", "", text))


def _factor(given: str, wanted: str) -> float:
    if given == wanted:
        return 1
    if given not in _SIZES or wanted not in _SIZES or _SIZES[given][0] != _SIZES[wanted][0]:
        raise ValueError(f"{given} is not a kind of {wanted}")
    return _SIZES[given][1] / _SIZES[wanted][1]
