"""The ready values of a breeder's table: which trait a column holds, in which unit, and what a cell says."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ricekg.core.messages import RicekgError
from ricekg.core.names import plain
from ricekg.core.notes import note
from ricekg.files.units import factor
from ricekg.kg.inputs.records import Observation
from ricekg.layers.varieties.notices import notice
from ricekg.layers.varieties.notices.ratings import grade_named, rated_cell
from ricekg.layers.varieties.traits import DISEASES, GRADE, SCORES, TRAITS, YIELD, key_named
from ricekg.layers.varieties.unstated import is_stated

_LONGEST_HEADER = 80
_BOUNDARY = re.compile(r"[\s_.,/(\[【-]|(?<=[^\x00-\x7f])(?=[a-zA-Z%])|(?=%|厘米|毫米|公斤|千克|[斤克天]$)|$")
# These say which of a trait's values a column holds, and nothing of its unit.
_WHICH_VALUE = re.compile(
    r"(?<![a-z])(?:min|max|mean|average|avg)(?![a-z])|最[小大]值?|[上下]限|平均值?|均值|(?<![\d/])(?:19|20)\d\d(?!\d)年?",
    re.IGNORECASE,
)
_AROUND_A_UNIT = re.compile(r"^[\s_.,/-]*(?:in (?=\S)|单位:?)?|[\s_.,-]+$")
_BRACKET = re.compile(r"[()\[\]【】]")
_SCALE = re.compile(r"|级别?|[等病]级|[01][-~]9级?|ses|score|scale|rating|r/s", re.IGNORECASE)
_NUMBER = r"\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?(?!\d)|\d+(?:[.,]\d+)?(?:[eE][-+]?0?\d)?|\.\d+"
_ONE_VALUE = re.compile(rf"(?P<low>(?P<high>{_NUMBER}))\.?(?:±[\d.]+)?(?P<unit>(?:\D.*)?)")
_RANGE = re.compile(
    rf"(?P<low>{_NUMBER})(?P<first_unit>[^\d~-]*?)(?:[-~]+|[至到]|to)(?P<high>{_NUMBER})(?P<unit>(?:\D.*)?)"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?")
_FRACTION = re.compile(r"0(?:[.,]\d+)?|1(?:\.0+)?")
_CHALK = ("chalkiness_pct", "chalky_grain_pct")


class ValueColumn(NamedTuple):
    """`unit` is as the header gives it. `area` is what a yield's label says that it is per, as 亩产 does."""

    header: str
    key: str
    unit: str
    area: str = ""

    def scale(self, unit: str) -> float | None:
        """What turns a number in `unit` into the trait's own unit, or None if nothing is known to."""
        own = TRAITS[self.key].unit
        if self.key == YIELD:
            return factor(unit, own) or (factor(f"{unit or 'kg'}/{self.area}", own) if self.area else None)
        if self.key == "thousand_grain_weight_g":
            unit = re.sub(r"/(?:1000|千) ?(?:grains?|seeds?|粒)?$", "", unit)
        return factor(unit, own) if unit else 1


def value_column(header: str) -> ValueColumn | None:
    """The trait, disease or grade that a header names. What follows the longest such label is its unit."""
    for label, rest in reversed(list(_cuts(header))):
        if key := key_named(label):
            column = ValueColumn(header, key, _unit_in(rest), _area_in(label))
            is_marked_as_unit = rest.lstrip().startswith(tuple("([【/,"))
            return column if is_marked_as_unit or not column.unit or _has_known_unit(column) else None
    return None


def chosen_column(header: str, key: str) -> ValueColumn:
    """The column that the user named for `key`. It is in the key's unit, unless the header gives another."""
    if (named := value_column(header)) and named.key == key and named.unit:
        column = named
    else:
        readings = (ValueColumn(header, key, _unit_in(rest), "mu") for _, rest in _cuts(header))
        bracketed = "".join(re.findall(r"[(\[].*", plain(header)))
        unmarked = ValueColumn(header, key, _unit_in(bracketed), (named and named.area) or "mu")
        column = next((one for one in readings if one.unit and _has_known_unit(one)), unmarked)
    if key in TRAITS and not _has_known_unit(column):
        raise RicekgError(
            "unit_not_convertible",
            "{header!r} cannot be read as {key}, as {unit!r} is no unit that converts to it. "
            "Change the header.",
            header=header,
            key=key,
            unit=column.unit,
        )
    return column


def is_readable(column: ValueColumn, cells: Iterable[str]) -> bool:
    """Whether the unit is known, from the header or from the cells."""
    if _has_known_unit(column):
        return True
    return column.key in TRAITS and not column.unit and any(_read_range(column, cell) for cell in cells)


def read_values(
    cells: dict[str, str], columns: list[ValueColumn]
) -> tuple[list[Observation], list[tuple[str, str]], list[str]]:
    """A row's values, its scores, and the cells that hold neither. Columns of one trait give its range."""
    values: dict[str, Observation] = {}
    scores, unread = [], []
    for column in (column for column in columns if is_stated(cells[column.header])):
        key, cell = column.key, cells[column.header]
        phrase = f"{column.header}: {cell}"
        rating, score = rated_cell(notice.tidy(cell)) if key in DISEASES else (None, None)
        if score:
            scores.append((SCORES[key], score))
        if key in TRAITS and (ends := _read_range(column, cell)):
            ends += [end for end in (values[key][2:4] if key in values else ()) if end is not None]
            values[key] = Observation("", key, min(ends), max(ends), None, phrase)
        elif rating := grade_named(notice.tidy(cell)) if key == GRADE else rating:
            values[key] = Observation("", key, None, None, rating, phrase)
        elif not score:
            unread.append(phrase)
    return list(values.values()), scores, unread


def restore_percentages(rows: list[dict[str, str]], columns: list[ValueColumn]) -> list[ValueColumn]:
    """Turn columns of fractions into percentages, since Excel stores a cell shown as 85% as 0.85.

    Only chalkiness can truly stay under 1 in a whole column. If nothing else does, it is left and returned.
    """
    fractions = [
        column
        for column in columns
        if column.key in TRAITS and TRAITS[column.key].unit == "%" and column.scale(column.unit) == 1
        if (stated := [row[column.header] for row in rows if is_stated(row[column.header])])
        if all(map(_FRACTION.fullmatch, stated))
    ]
    if all(column.key in _CHALK for column in fractions):
        return fractions
    note("fractions", "Read as fractions of 1: {columns}.", columns=[one.header for one in fractions])
    for row in rows:
        for header in (column.header for column in fractions if is_stated(row[column.header])):
            row[header] = f"{_number(row[header]) * 100:g}%"
    return []


def _cuts(header: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a header into a label and the rest, shortest label first."""
    text = plain(header[:_LONGEST_HEADER])
    for boundary in _BOUNDARY.finditer(text, 1):
        yield (
            re.sub(r"[_ .]?(?:min|max|最[小大]值?|[上下]限)$|\.", "", text[: boundary.start()].lower()),
            text[boundary.start() :],
        )


def _unit_in(rest: str) -> str:
    return _AROUND_A_UNIT.sub("", _BRACKET.sub(" ", _WHICH_VALUE.sub("", rest)))


def _area_in(label: str) -> str:
    """产量 with no more said is per mu by Chinese custom. `yield` has no such custom."""
    if "公顷" in label:
        return "ha"
    return "mu" if label.endswith("mu") or not label.isascii() else ""


def _has_known_unit(column: ValueColumn) -> bool:
    """The incidence of a disease and the length of its lesions are no scores."""
    return bool(column.scale(column.unit) if column.key in TRAITS else _SCALE.fullmatch(column.unit))


def _read_range(column: ValueColumn, cell: str) -> list[float]:
    """The two ends of a plausible value, in the trait's unit. The cell's unit goes before the header's."""
    text = notice.tidy(re.sub(r"(?<=\d) ?(?:[\"”″]|'')$", "in", cell[:60]))
    text = re.sub(r"^(?:约|~|≈|ca\.?)|左右$", "", text)
    least, most = TRAITS[column.key].limits
    for value in filter(None, (_ONE_VALUE.fullmatch(text), _RANGE.fullmatch(text))):
        unit = value["unit"].strip("()") or column.unit
        # A bare weight in a cell is per the header's area.
        per = "".join(column.unit.partition("/")[1:]) if value["unit"] and factor(unit, "kg") else ""
        scale = column.scale(unit + per if column.key == YIELD else unit)
        if scale and value.groupdict().get("first_unit") in (None, "", value["unit"]):
            low, high = sorted(round(_number(value[end]) * scale, 3) for end in ("low", "high"))
            return [low, high] if least <= low and high <= most else []
    return []


def _number(text: str) -> float:
    return float(
        re.sub("[, ]", "", text)
        if _THOUSANDS.fullmatch(text)
        else text.replace(" ", "").replace(",", ".", 1).replace(",", "")
    )
