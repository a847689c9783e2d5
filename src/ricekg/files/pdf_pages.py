"""The lines on the pages of a PDF. This is a program, run for each file by `ricekg.files.pdf`.

A few kilobytes can unpack to millions of drawing commands. PDFium loads them all, and can be neither
limited nor interrupted, so it gets a process that ends itself at a limit.
"""

import json
import math
import os
import re
import sys
import threading
import time
from collections.abc import Iterator
from ctypes import c_double
from enum import IntEnum
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from ricekg.files.typesetting import superscript

if TYPE_CHECKING:
    from pypdfium2 import PdfPage, PdfTextPage

# PDFium joins the halves of a word that is hyphenated at the end of a line, and leaves this mark.
HYPHEN = "\ufffe"

_PAGE_MARGIN = 0.09
_LINE = re.compile(f"\\S[^\r\n{HYPHEN}]*{HYPHEN}?")
# Where a superscript could change a name. PDFium may put a space or a line break around one.
_NUMBERED_WORD = re.compile(
    r"(?<![A-Za-z])(?:[A-Za-z]+|[\u3400-\u9fff)）])-?(?:(?:\r\n| )?\d[\d,–−+-]*[A-Za-z]{0,8})+"
)
_RISE_OF_A_SUPERSCRIPT = (0.15, 0.75)  # as shares of the type size
_MOST_CHARACTERS_OF_A_STAMP = 200


class Refusal(IntEnum):
    """The program's exit codes."""

    DAMAGED = 10
    ENCRYPTED = 11
    PAGES = 12
    CHARACTERS = 13
    MEMORY = 14
    TIME = 15


class Limits(NamedTuple):
    pages: int
    characters: int
    memory: int
    seconds: int


class Line(NamedTuple):
    text: str
    type_size: float
    in_margin: bool


class _Glyph(NamedTuple):
    x: float
    y: float
    # From the baseline to the top of the type, whichever way the page is turned.
    up_x: float
    up_y: float

    @property
    def size(self) -> float:
        return math.hypot(self.up_x, self.up_y)

    def rise_over(self, other: "_Glyph") -> float:
        return ((self.x - other.x) * other.up_x + (self.y - other.y) * other.up_y) / (other.size**2 or 1)


def main() -> None:
    """Read a PDF from standard input, and print for each page its lines and whether it is a picture."""
    import pypdfium2
    from pypdfium2 import raw

    limits = Limits(*map(int, sys.argv[1:]))
    threading.Thread(target=_watch, args=(limits,), daemon=True).start()
    characters = 0
    try:
        pdf = pypdfium2.PdfDocument(sys.stdin.buffer.read())
        if len(pdf) > limits.pages:
            sys.exit(Refusal.PAGES)
        for page in pdf:
            layer = page.get_textpage()
            if (characters := characters + layer.count_chars()) > limits.characters:
                sys.exit(Refusal.CHARACTERS)
            print(json.dumps([list(_lines(page, layer)), _is_picture(page, layer)]))
            page.close()
    except pypdfium2.PdfiumError as error:
        is_encrypted = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        sys.exit(Refusal.ENCRYPTED if is_encrypted else Refusal.DAMAGED)


def _watch(limits: Limits) -> None:
    import psutil

    process = psutil.Process()
    while process.memory_info().rss <= limits.memory:
        if time.process_time() > limits.seconds:
            os._exit(Refusal.TIME)
        time.sleep(0.02)
    os._exit(Refusal.MEMORY)


def _is_picture(page: "PdfPage", layer: "PdfTextPage") -> bool:
    """Whether an image fills the page, with no more text than a library's stamp or a caption."""
    from pypdfium2 import raw

    if layer.count_chars() > _MOST_CHARACTERS_OF_A_STAMP:
        return False
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > 0.7 * math.prod(page.get_size()))


def _lines(page: "PdfPage", layer: "PdfTextPage") -> Iterator[Line]:
    _, page_bottom, _, page_top = page.get_bbox()
    margin = _PAGE_MARGIN * (page_top - page_bottom)
    text = layer.get_text_range()
    characters = _with_superscripts(text, layer)
    # A line break that was taken out must not end a line, and the places in `text` must stay.
    unbroken = "".join(old if new else " " for old, new in zip(text, characters, strict=True))
    for line in _LINE.finditer(unbroken):
        printed = [at for at in range(*line.span()) if not unbroken[at].isspace()]
        # A line may start with a number from the margin, and hold superscripts.
        samples = (_glyph(layer, printed[len(printed) * quarter // 4]) for quarter in (1, 2, 3))
        glyph = sorted(samples, key=lambda sample: sample.size)[1]
        in_margin = not page_bottom + margin < glyph.y + glyph.up_y / 3 < page_top - margin
        yield Line("".join(characters[line.start() : line.end()]).strip(), glyph.size, in_margin)


def _with_superscripts(text: str, layer: "PdfTextPage") -> list[str]:
    """What to write for each character of the text."""
    characters = list(text)
    lowest, highest = _RISE_OF_A_SUPERSCRIPT
    for word in _NUMBERED_WORD.finditer(text):
        base = _glyph(layer, word.start())
        printed = [at for at in range(*word.span()) if not text[at].isspace()]
        raised = {at for at in printed[1:] if lowest < _glyph(layer, at).rise_over(base) < highest}
        end_of_base = word.start()
        for is_raised, group in groupby(printed, raised.__contains__):
            run = list(group)
            start, end = end_of_base, run[-1] + 1
            if is_raised:
                characters[start:end] = [""] * (end - start)
                characters[run[0]] = superscript("".join(text[at] for at in run))
                if text.startswith("\r\n", end) and _goes_on(layer, base, end + 2):
                    characters[end : end + 2] = ["", ""]
                    characters[run[0]] += " "
            end_of_base = end
    return characters


def _goes_on(layer: "PdfTextPage", base: _Glyph, place: int) -> bool:
    return abs(_glyph(layer, place).rise_over(base)) < _RISE_OF_A_SUPERSCRIPT[0]


def _glyph(layer: "PdfTextPage", place: int) -> _Glyph:
    from pypdfium2 import raw

    index = max(0, raw.FPDFText_GetCharIndexFromTextIndex(layer, place))
    matrix, x, y = raw.FS_MATRIX(), c_double(), c_double()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    size = raw.FPDFText_GetFontSize(layer, index)
    return _Glyph(x.value, y.value, size * matrix.c, size * matrix.d)


if __name__ == "__main__":
    main()
