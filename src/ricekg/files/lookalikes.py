"""Short GBK text that is valid UTF-8 as well: which of its two readings could a person have written?"""

import re
import unicodedata
from contextlib import suppress

UTF_8, GBK = "utf-8", "gb18030"

_OUTSIDE_GB2312 = re.compile(rb"[\x80-\xa0]")
_RUN = re.compile(r"[^\x00-\x7f]+")
_MOST_RUNS = 1_000
_COMMON_HANZI = re.compile(rb"(?:[\xb0-\xd7][\xa1-\xfe])+")  # GB2312's first level
_EVERYDAY_SIGNS = set("αβγμ°±µ·®©«»")
_ONE_ALPHABET = re.compile("[Α-ω°±µ·]+|[А-я]+|[א-ת]+|[ء-ي]+|[\xa1-\xff]")
_ACCENTED = re.compile("[\xa1-\u017f\u01a0-\u01b0\u02b0-\u036fΑ-ω\u1e00-\u1eff]+")
_WIDE = re.compile("[\xa1-\xffΑ-ω]*[\u0900-\uffff][\xa1-\xffΑ-ω\u0900-\uffff]*")
_CELL_START = re.compile(r'[\t\r\n,;"/|]?')
_CELL_END = re.compile(r'[\d-]*[ABS]?(?:[\t\r\n,;"/|]|$)')


def likely_encodings(data: bytes) -> list[str]:
    """UTF-8, unless `data` is valid GBK too: then the one that gives plausible text, or both if unsure."""
    with suppress(UnicodeDecodeError):
        if not data.isascii() and not _OUTSIDE_GB2312.search(data) and data.decode("gb2312"):
            runs = [run for run, _ in zip(_RUN.finditer(data.decode()), range(_MOST_RUNS), strict=False)]
            is_utf_8, is_gbk = all(map(_reads_as_it_is, runs)), any(map(_reads_as_chinese, runs))
            if is_utf_8 == is_gbk:
                return [UTF_8, GBK]
            return [GBK] if is_gbk else [UTF_8]
    return [UTF_8]


def first_word(data: bytes, encoding: str) -> str:
    """The first word that is not ASCII, to show what a reading gives."""
    text = data.decode(encoding)
    run = _RUN.search(text)
    return run[0][:10] + re.split(r"[\W_]", text[run.end() : run.end() + 5])[0] if run else ""


def _reads_as_it_is(run: re.Match[str]) -> bool:
    """Whether the characters are of one script, or are accents in a Latin word. 台农 gives neither."""
    before, after = _neighbours(run)
    if any(unicodedata.category(character) in ("Cn", "Co") for character in run[0]):
        return False
    is_in_a_word = before.isalpha() or after.islower()
    if is_in_a_word and (re.fullmatch("[\u0180-\u02afА-я]", run[0]) or _ACCENTED.fullmatch(run[0])):
        return True
    return bool(_ONE_ALPHABET.fullmatch(run[0]) or _WIDE.fullmatch(run[0]))


def _reads_as_chinese(run: re.Match[str]) -> bool:
    """Whether GBK gives a word of common characters, or one that fills a cell. Café gives neither."""
    before, after = _neighbours(run)
    if not _COMMON_HANZI.fullmatch(run[0].encode()) or _EVERYDAY_SIGNS.issuperset(run[0]):
        return False
    if len(run[0]) > 1:
        return not ((before.islower() or after.islower()) and _ACCENTED.fullmatch(run[0]))
    return bool(_CELL_START.fullmatch(before) and _CELL_END.match(run.string, run.end()))


def _neighbours(run: re.Match[str]) -> tuple[str, str]:
    return run.string[max(0, run.start() - 1) : run.start()], run.string[run.end() : run.end() + 1]
