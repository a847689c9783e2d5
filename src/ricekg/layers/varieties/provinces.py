"""Where and when a variety was approved."""

import re
from functools import lru_cache
from typing import NamedTuple

from ricekg.core.messages import RicekgError, phrase, unknown_name
from ricekg.core.names import plain
from ricekg.core.packaged import packaged
from ricekg.layers.varieties.traits import HIDDEN


class Region(NamedTuple):
    """`signs` open its approval numbers. `code` names its list on ricedata.cn."""

    name: str
    english: str
    signs: str
    code: str


REGIONS = tuple(Region(*row) for row in packaged(__file__, "provinces.toml")["regions"])
_YEAR = re.compile(r"^\D*?((?:19[5-9]|20[0-4])\d)|^.审稻([89]\d)\d{3,4}号?$|^GS\d+-(19\d\d)$")
_SIGNED = f"[{''.join(region.signs for region in REGIONS)}](?:审|稻|品(?!系)|种|特|农|认|引|登|垦|[(（])"
_NEXT_NUMBER = re.compile(
    rf"[、,，;；|\n]|(?<=[\d号)）])[\s/／和及与(（]{{0,4}}(?={_SIGNED}|GS\d)|(?<=\d{{5}})[ /／](?=\d{{5}})"
)


@lru_cache(maxsize=1024)
def find_region(text: str) -> Region | None:
    text = plain(text).casefold().replace(" ", "")
    for region in REGIONS:
        if text.startswith((region.name, region.english.casefold())) or text in (region.signs, region.code):
            return region
    return REGIONS[0] if text in ("国审", "全国", "china") else None


def region_named(text: str) -> Region:
    if region := find_region(text):
        return region
    raise unknown_region(text)


def unknown_region(text: str, *others: str) -> RicekgError:
    choices = [*(f"{region.name} ({region.english})" for region in REGIONS), *others]
    return unknown_name(phrase("approval region"), text, choices)


def numbers_in(text: str) -> list[str]:
    """Each approval number of a cell. Bare digits continue the number before: `国审稻2005001、2006002`."""
    numbers: list[str] = []
    for piece in map(str.strip, _NEXT_NUMBER.split(text)):
        if piece.endswith((")", "）")) and not re.search("[(（]", piece):
            piece = piece[:-1]
        if numbers and re.fullmatch(r"\d{5,}号?", piece):
            numbers.append(re.split(r"\d", numbers[-1])[0] + piece)
        elif re.search(r"\d", piece) and (region_of(piece) or re.search(r"\d{5}", piece)):
            numbers.append(piece)
    return numbers if len(numbers) > 1 else [text]


def region_of(number: str) -> str | None:
    """`湘审稻2005001` is Hunan's."""
    number = plain(number)
    if number.startswith("GS"):
        return REGIONS[0].name
    is_signed = re.match(_SIGNED, number)
    return next((region.name for region in REGIONS if is_signed and number[0] == region.signs), None)


def year_of(number: str) -> int | None:
    """Serial numbers of under four digits, as in `湘品审第201号`, hold no year."""
    match = _YEAR.search(number := plain(number).replace(" ", ""))
    if not match or HIDDEN in number[: match.end()]:
        return None
    return int(match[1] or match[3] or f"19{match[2]}")
