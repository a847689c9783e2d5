"""When two spellings are the same name."""

import hashlib
import re
import unicodedata
from functools import cache
from typing import Any

from ricekg.core.loci import bare_name

HAN = re.compile("[\u3400-\u9fff]")
_GREEK = {"α": "a", "alpha": "a", "β": "b", "beta": "b", "γ": "g", "gamma": "g"}
_GREEK_LETTER = re.compile("[αβγ]|(?<![a-z])(?:alpha|beta|gamma)(?![a-z])")
_SEPARATORS = r"[\s_.;·\-\u200b-\u2015\u2212\ufeff]+"
# A separator between digits carries meaning: GH3-1 is not GH31.
_BETWEEN_DIGITS = re.compile(rf"(?<=\d){_SEPARATORS}(?=\d)")
_SEPARATOR = re.compile(_SEPARATORS)


def plain(text: str) -> str:
    """`text` in half-width letters and simplified characters, with single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        if HAN.search(text):
            text = simplifier().convert(text)
    return " ".join(text.split())


def name_key(text: str) -> str:
    """Equal for `sd1`, `SD-1` and `ＳＤ１`, and for `G蛋白α亚基` and `G蛋白a亞基`."""
    text = _GREEK_LETTER.sub(lambda letter: _GREEK[letter[0]], plain(text).casefold())
    if text.isalnum():
        return text
    return "-".join(_SEPARATOR.sub("", part) for part in _BETWEEN_DIGITS.split(text))


def lookup_key(text: str) -> str:
    """The key to look a user's name up by: a locus in any spelling has that of its standard form."""
    return name_key(bare_name(plain(text)))


def minted_id(prefix: str, text: str) -> str:
    """A stable id for something that no database has numbered."""
    return f"{prefix}:{int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest()):015d}"


@cache
def simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
