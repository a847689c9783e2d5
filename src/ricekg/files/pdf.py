"""The running text of a PDF: its lines joined into paragraphs, without page numbers and heads."""

import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ricekg.core.messages import RicekgError, phrase
from ricekg.core.notes import note
from ricekg.files.text import HAN, over_limit, unwrapped

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfPage, PdfTextPage

MOST_PAGES = 5_000
MOST_PDF_CHARACTERS = 20_000_000

_PDFIUM = threading.Lock()  # PDFium is not thread-safe
_PAGE_MARGIN = 0.09
# Ligatures, radicals that stand in for characters, and full-width letters and digits.
_LOOKALIKES = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5０-９Ａ-Ｚａ-ｚ]")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")
# PDFium joins the halves of a word that is hyphenated at the end of a line, and leaves this mark.
_HYPHENATED = re.compile("(?<![A-Za-z0-9])([A-Za-z0-9]*)\ufffe([A-Za-z0-9]*)")
_NUMBERED_HEADING = re.compile(r"\d{1,2}(\.\d{1,2})*\.? \D|[一二三四五六七八九十]+、")
_PAGE_NUMBER = re.compile(r"[\W第]*0[\W页]*(共 ?0 ?页|0)?")


class _Line(NamedTuple):
    text: str
    type_size: float
    in_margin: bool


def pdf_text(data: bytes, name: str) -> str:
    import pypdfium2

    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            pages = list(_pages(pdf, name))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise RicekgError(
                "encrypted_pdf", "{name} is encrypted. Save a copy without the password.", name=name
            ) from error
        raise RicekgError(
            "damaged_pdf", "{name} is damaged or is not a PDF. Download or export it again.", name=name
        ) from error
    pages = _without_running_heads(pages)
    text = "\n".join(map(unwrapped, _paragraphs([line for page in pages for line in page])))
    if not text:
        raise RicekgError(
            "scanned_pdf", "{name} has no text layer: it is probably a scan. Run OCR on it first.", name=name
        )
    if len(_UNREADABLE.findall(text)) > len(text) / 3:
        raise RicekgError(
            "bad_fonts",
            "The fonts of {name} do not say which characters they show. Run OCR first.",
            name=name,
        )
    if blank := pages.count([]):
        note(
            "blank_pages",
            "{name}: {blank} of {n} pages have no text. If scans, run OCR on them.",
            name=Path(name).name,
            blank=blank,
            n=len(pages),
        )
    text = _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNREADABLE.sub("", text))
    return _dehyphenated(_SPACE_IN_CHINESE.sub("", text))


def _pages(pdf: "PdfDocument", name: str) -> Iterator[list[_Line]]:
    if len(pdf) > MOST_PAGES:
        raise over_limit(name, phrase("{n:,} pages", n=MOST_PAGES))
    characters = 0
    for page in pdf:
        layer = page.get_textpage()
        if (characters := characters + layer.count_chars()) > MOST_PDF_CHARACTERS:
            raise over_limit(name, phrase("{n:,} characters", n=MOST_PDF_CHARACTERS))
        yield list(_lines(page, layer))
        page.close()


def _lines(page: "PdfPage", layer: "PdfTextPage") -> Iterator[_Line]:
    from pypdfium2 import raw

    _, page_bottom, _, page_top = page.get_bbox()
    margin = _PAGE_MARGIN * (page_top - page_bottom)
    for line in re.finditer(r"\S[^\r\n]*", layer.get_text_range()):
        first = max(0, raw.FPDFText_GetCharIndexFromTextIndex(layer, line.start()))
        _, bottom, _, top = layer.get_charbox(first, loose=True)
        in_margin = not page_bottom + margin < (top + bottom) / 2 < page_top - margin
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(layer, first, matrix)
        type_size = raw.FPDFText_GetFontSize(layer, first) * math.hypot(matrix.c, matrix.d)
        yield _Line(line[0].strip(), type_size, in_margin)


def _without_running_heads(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Page numbers and repeated headers would land inside the sentence that crosses the page."""

    def pattern(line: _Line) -> str:
        return re.sub(r"(?<![A-Za-z\d])\d+", "0", line.text) if line.in_margin else ""

    counts = Counter(shape for page in pages for shape in set(map(pattern, page)))
    running = {
        shape
        for shape, count in counts.items()
        if _PAGE_NUMBER.fullmatch(shape)
        or (shape and count >= max(2, len(pages) / 4) and not shape.endswith(("。", ".")))
    }
    return [[line for line in page if pattern(line) not in running] for page in pages]


def _paragraphs(lines: Sequence[_Line]) -> Iterator[list[str]]:
    paragraph: list[str] = []
    for index, line in enumerate(lines):
        paragraph.append(line.text)
        if index + 1 == len(lines) or _ends_paragraph(line, lines[index + 1], paragraph):
            yield paragraph
            paragraph = []


def _ends_paragraph(line: _Line, following: _Line, paragraph: Sequence[str]) -> bool:
    """When in doubt, no: a heading joined to its text does less harm than a word cut in two."""
    if line.text.endswith(("。", "！", "？")) or line.type_size > 1.6 * following.type_size:
        return True
    neighbours = (following.text, *paragraph[-2:-1])
    if len(line.text.encode()) > 0.7 * max(len(text.encode()) for text in neighbours):
        return False
    is_heading = line.type_size > 1.1 * following.type_size or bool(_NUMBERED_HEADING.match(line.text))
    return line.text.endswith(".") or (is_heading and len(paragraph) == 1)


def _dehyphenated(text: str) -> str:
    """The hyphen stays in names such as Pi-ta, and in words that have it elsewhere in the text."""
    compounds = set(re.findall(r"(?<![a-z])(?=([a-z]+-[a-z]+))", text.lower()))

    def rejoin(found: re.Match[str]) -> str:
        word, compound = found[1] + found[2], f"{found[1]}-{found[2]}"
        is_plain = word.isalpha() and word[1:].islower() and len(word) > 5
        return word if is_plain and compound.lower() not in compounds else compound

    return _HYPHENATED.sub(rejoin, text).replace("\ufffe", "-")
