"""From a column of cells, as people type them, to numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ricekg.classifiers.tabular import Array
from ricekg.core.messages import Message, phrase

_GAP_MARKS = r"? - -- — – . / \ * \n #n/a #div/0! #value! #null! <na>"
_GAP_WORDS = "na n/a n.a. nan null nd missing 缺 缺失 缺测 未测 未知 不详"
_GAPS = {*_GAP_MARKS.split(), *_GAP_WORDS.split()}

ORDINALS = {
    word: value
    for value, words in (
        (1, "免疫 immune"),
        (2, "高抗 hr highly_resistant"),
        (2.5, "抗 抗病 r resistant"),
        (3, "中抗 mr moderately_resistant"),
        (4, "中感 ms moderately_susceptible"),
        (4.5, "感 感病 s susceptible"),
        (5, "高感 hs highly_susceptible"),
        (1, "低 弱 差 早 早熟 low weak poor early"),
        (1.5, "较低 较弱 较差 较早 中早熟"),
        (2, "中 中等 一般 中熟 medium intermediate"),
        (2.5, "较高 较强 较好 较晚 中晚熟"),
        (3, "高 强 好 晚 晚熟 high strong good late"),
    )
    for word in (word.replace("_", " ") for word in words.split())
}

# Each unit's size, among those that measure the same thing.
_SIZES = {
    unit: (measure, size)
    for measure, size, units in (
        ("length", 1, "mm 毫米"),
        ("length", 10, "cm 厘米 公分"),
        ("length", 1000, "m 米"),
        ("mass", 0.001, "mg 毫克"),
        ("mass", 1, "g 克"),
        ("mass", 500, "斤"),
        ("mass", 1000, "kg 千克 公斤"),
        ("yield", 1, "kg/ha kg/hm2 千克/公顷 公斤/公顷"),
        ("yield", 7.5, "斤/亩"),
        ("yield", 15, "kg/亩 kg/mu kg/667m2 千克/亩 公斤/亩"),
        ("yield", 1000, "t/ha t/hm2 吨/公顷"),
        ("time", 1, "d day days 天 日"),
        ("share", 1, "% g/100g"),
        ("share", 0.1, "‰ g/kg mg/g"),
        ("count", 1, "粒 个 穗 株"),
        ("count", 10_000, "万 万穗 万株"),
    )
    for unit in units.split()
}

_NUMBER = r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d{1,3})?"
_READING = re.compile(
    rf"['约~<>≤≥]?(?P<low>{_NUMBER})(?:%?[-~—–至](?P<high>{_NUMBER})|±{_NUMBER})?(?P<unit>[^\W\d][^-~]*?|[%‰°].*?)?(?:左右)?"
)
_AS_ACCOUNTED = re.compile(r"^\(([\d.,]+)\)$|^([\d.,]+)-$")
_UNIT_IN_HEADER = re.compile(r"[(\[]([^()\[\]]+)[)\]]$")
_LONGEST_NUMBER = 60
LARGEST = 1e30  # trees work in single precision

_POSSIBLE = (
    (r"增产|增减|比对照|change|gain|diff", -LARGEST, LARGEST),
    (r"(?:米|实|粒|穗|芽|白)率|垩白度|蛋白质|赖氨酸|淀粉|amylose|protein|starch|lysine|chalk|%", 0, 100),
    (r"株高|plant.?height", 0, 700),
    (r"生育期|抽穗期|days.?to", 0, 400),
    (r"千粒重", 0, 100),
    (r"产量|亩产|胶稠度|[长宽重数]|yield|length|width|height|weight|diameter|number", 0, LARGEST),
)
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
    known = [unit for unit, _ in units.most_common() if unit in _SIZES]
    unit = wanted or stated or next(iter(known or [unit for unit, _ in units.most_common()]), "")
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
