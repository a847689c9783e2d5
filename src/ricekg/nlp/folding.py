"""One spelling for traditional, full-width and look-alike characters. Offsets do not move."""

import re
import unicodedata

from ricekg.core.names import simplifier

HAN = "\u3400-\u9fff"
has_han = re.compile(f"[{HAN}]").search

_LOOK_ALIKES = {
    **dict.fromkeys("‐‑‒–−﹣", "-"),
    **dict.fromkeys("\t\u200b\ufeff\x00", " "),
    **dict.fromkeys("\r\x0b\x0c\u2028\u2029", "\n"),
    **dict.fromkeys("“”「」『』", '"'),
    **dict.fromkeys("‘’′", "'"),
    "İ": "I",  # the one letter whose lower case is two characters
    "，": "，",  # these three tell Chinese punctuation from that inside 1,5- and OsHKT1;5
    "；": "；",
    "：": "：",
}


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if 0xD800 <= code <= 0xDFFF:
            folded = " "
        else:
            folded = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
        if has_han(folded):
            folded = simplifier().convert(folded)
        self[code] = folded if len(folded) == 1 else character
        return self[code]


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Simplified, half-width `text`. It has the same length, and so has its lower case."""
    return text.translate(_FOLDS)
