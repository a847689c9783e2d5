"""Units of measure: converting between them, and finding a row of them below a table's header."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

from ricekg.core.packaged import packaged

_MEASURE = (
    r"(?:[mcdkμun]?(?:m|g|L|l|mol)|t|ha|hm|mu|d|h|s|min|[kKM]bp?|bp|cM|ppm|RVU|cP|°[CF]?|%|‰|"
    r"(?i:in(?:ch|ches)?|ft|lbs?|cwt|bu|ac(?:re)?|weeks?|plot|days?|plants?|panicles?|grains?|no\.?|count|score|scale|ratio|kg)|"
    r"[毫厘分千微]?[米克升]|公[斤分顷]|平方米|万?[穗株粒个苗]|[万斤吨亩天日级分度])"
)
_UNIT = re.compile(rf"{_MEASURE}(?:[/·. ]\d* ?{_MEASURE}|\^?-?[1-3](?!\d))*")
_BRACKETED = re.compile(r"[(\[](.*[^\d\s.,+-].*)[)\]]")
_NO_UNIT = re.compile(r"[-—–/]*|(?i:units?|na)|单位")
_AMOUNT = re.compile(r"[-+<>约]?\d")


@lru_cache(maxsize=1024)
def factor(unit: str, to: str) -> float | None:
    """How many of `to` one `unit` is. None if either is unknown, or they measure different things."""
    given, wanted = _size(unit), _size(to)
    return given[1] / wanted[1] if given and wanted and given[0] == wanted[0] else None


def _size(unit: str) -> tuple[str, float] | None:
    """What a unit measures, and its size. t/ha may be written t ha-1, t·hm⁻², t_per_ha or 吨每公顷."""
    text = unicodedata.normalize("NFKC", unit).replace("Mg", "t").lower().replace("−", "-")
    text = re.sub(r"(?<=m)\^?-2$", "2", re.sub(r"\^?-1$|\.$", "", text))
    text = re.sub(r"[\s_^()]", "", text)
    if size := _named(text):
        return size
    for cut in range(1, min(len(text), 12)):
        mass, area = _named(text[:cut]), _named(re.sub(r"^(?:[/·•⋅∙.*每-]|per)", "", text[cut:]))
        if mass and area and (mass[0], area[0]) == ("mass", "area"):
            return "mass per area", mass[1] / area[1]
    return None


def _named(name: str) -> tuple[str, float] | None:
    return _sizes().get(name) or (_sizes().get(name.removesuffix("s")) if len(name) > 2 else None)


@cache
def _sizes() -> dict[str, tuple[str, float]]:
    kinds = packaged(__file__, "units.toml").items()
    return {
        name: (kind, size) for kind, units in kinds for names, size in units.items() for name in names.split()
    }


def units_in(row: Sequence[str], below: Sequence[Sequence[str]]) -> list[str]:
    """Each column's unit or "", if most of `row` is units that stand over numbers. Else nothing."""
    if len(row) > 1 and not "".join(row).strip("-—–:= "):  # no units, or a rule under the header
        return [""] * len(row)
    cells = [unicodedata.normalize("NFKC", cell) for cell in row]
    units = list(map(_unit, cells))
    measured = [
        place
        for place, unit in enumerate(units)
        if unit and any(_AMOUNT.match(other[place]) for other in below if place < len(other))
    ]
    filled = [cell for cell in cells if not _NO_UNIT.fullmatch(cell)]
    has_values = any(re.fullmatch(r"[-+]?[\d.,]+", cell) for cell in filled)
    return units if len(row) > 1 and 2 * len(measured) > len(filled) and not has_values else []


def _unit(cell: str) -> str:
    if len(cell) > 30:
        return ""
    if bracketed := _BRACKETED.fullmatch(cell):
        return bracketed[1].strip()
    return cell if _UNIT.fullmatch(cell) else ""
