"""A notice gives a yield for each year of trials, and often their mean. The mean is the variety's yield."""

import re
from statistics import fmean
from typing import NamedTuple

_SEVERAL = r"(?<![\d第])[两二三23]个?(?:年|周期)|\d{4}年?[-~至、和]+\d{2,4}两?年"
_WHEN = re.compile(rf"(?P<several>{_SEVERAL})|\d{{4}}年|第[一二三123]年|[次翌]年")
_WEIGHT = "(?:公斤|千克|kg|斤|吨)"
_MEAN_WITH_NO_AREA = re.compile(
    rf"((?:{_SEVERAL})[^,;。\d亩顷]{{0,12}},?平均)(?:产量|单产|产)?为?(?=[\d.□]+{_WEIGHT}(?![/每]))"
)
_YEAR_BY_YEAR = re.compile(
    rf"(?:{_SEVERAL})([^;。\d]{{0,30}}?)((?:亩|公顷)产量?)(?:分别|依次)[为是达]?"
    rf"((?:[\d.]+{_WEIGHT}?[、和,]){{1,2}}[\d.]+)({_WEIGHT})"
)
_AREA = re.compile("亩|667|公顷|hm2")
_NO_REGIONAL_TRIAL = re.compile("生产试验|生试|示范|展示|大田|试种|品比|预试|一般")


class Measurement(NamedTuple):
    """`low` and `high` are None where an image hides a digit."""

    low: float | None
    high: float | None
    phrase: str


def with_yields_in_full(text: str) -> str:
    """Give `两年平均540公斤` the other yields' area, and each of `分别为510、570公斤` its own clause."""
    if "年" not in text or not (area := _AREA.search(text)):
        return text

    def one_by_one(match: re.Match[str]) -> str:
        values = enumerate(re.findall(r"[\d.]+", match[3]), 1)
        return ";".join(f"第{year}年{match[1]}{match[2]}{value}{match[4]}" for year, value in values)

    label = "亩产" if area[0] in ("亩", "667") else "公顷产量"
    return _MEAN_WITH_NO_AREA.sub(rf"\g<1>{label}", _YEAR_BY_YEAR.sub(one_by_one, text))


def over_the_years(statements: list[tuple[str, Measurement]]) -> Measurement:
    """The stated mean, else the mean of the regional trials' years, else the first statement.

    Each statement comes with the words that lead up to it.
    """
    years: dict[str, Measurement] = {}
    for lead, statement in statements:
        if when := [*_WHEN.finditer(lead)][-1:]:
            if when[0]["several"] and not (years and _NO_REGIONAL_TRIAL.search(lead)):
                return statement
            if not _NO_REGIONAL_TRIAL.search(lead):
                years.setdefault(when[0][0], statement)
    if len(years) < 2:
        return statements[0][1]
    phrase = ";".join(one.phrase for one in years.values())
    values = [value for one in years.values() for value in (one.low, one.high) if value is not None]
    mean = round(fmean(values), 3) if len(values) == 2 * len(years) else None
    return Measurement(mean, mean, phrase)
