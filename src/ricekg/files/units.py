"""A row of units below a table's header."""

import re
import unicodedata
from collections.abc import Sequence

_MEASURE = (
    r"(?:[mcdkμun]?(?:m|g|L|l|mol)|t|ha|hm|mu|d|h|s|min|[kKM]bp?|bp|cM|ppm|RVU|cP|°[CF]?|%|‰|"
    r"(?i:days?|plants?|panicles?|grains?|no\.?|count|score|scale|ratio|kg)|"
    r"[毫厘分千微]?[米克升]|公[斤分顷]|平方米|万?[穗株粒个苗]|[万斤吨亩天日级分度])"
)
_UNIT = re.compile(rf"{_MEASURE}(?:[/·. ]\d* ?{_MEASURE}|\^?-?[1-3](?!\d))*")
_BRACKETED = re.compile(r"[(\[](.*[^\d\s.,+-].*)[)\]]")
_NO_UNIT = re.compile(r"[-—–/]*|(?i:units?|na)|单位")
_AMOUNT = re.compile(r"[-+<>约]?\d")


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
