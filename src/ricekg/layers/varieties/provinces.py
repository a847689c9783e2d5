"""Where and when a variety was approved."""

import re
from functools import lru_cache
from typing import NamedTuple

from ricekg.core.messages import RicekgError
from ricekg.core.names import plain
from ricekg.layers.varieties.traits import HIDDEN


class Region(NamedTuple):
    """`signs` open its approval numbers. `code` names its list on ricedata.cn."""

    name: str
    english: str
    signs: str
    code: str


_ROWS = """
国家 national 国 nation, 浙江 Zhejiang 浙 vejd, 福建 Fujian 闽 fujm,
江西 Jiangxi 赣 jdxi, 江苏 Jiangsu 苏 jdsu, 安徽 Anhui 皖 anhv,
上海 Shanghai 沪 uhhl, 山东 Shandong 鲁 ujds, 黑龙江 Heilongjiang 黑 hlj,
吉林 Jilin 吉 jxln, 辽宁 Liaoning 辽 lcny, 河北 Hebei 冀 hebz,
内蒙古 InnerMongolia 蒙 nmg, 山西 Shanxi 晋 ujxi, 天津 Tianjin 津 tmjn,
北京 Beijing 京 bzjy, 陕西 Shaanxi 陕 sjxi, 甘肃 Gansu 甘 gjsu,
宁夏 Ningxia 宁 nyxw, 新疆 Xinjiang 新 xnjd, 湖南 Hunan 湘 hunj,
河南 Henan 豫 henj, 湖北 Hubei 鄂 hubz, 广东 Guangdong 粤 gdds,
广西 Guangxi 桂 gdxi, 海南 Hainan 琼 hlnj, 四川 Sichuan 川 siir,
云南 Yunnan 滇 ypnj, 贵州 Guizhou 黔 gvvb, 重庆 Chongqing 渝 isqy
"""
REGIONS = tuple(Region(*row.split()) for row in _ROWS.split(","))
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
    return RicekgError(
        "unknown_region",
        "There is no region called {name!r}. Choose from: {choices}.",
        name=text,
        choices=choices,
    )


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
