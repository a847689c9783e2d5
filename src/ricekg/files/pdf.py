"""The running text of a PDF: its lines joined into paragraphs, without page numbers and heads."""

import json
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ricekg.core.messages import RicekgError, phrase
from ricekg.core.notes import note
from ricekg.files import pdf_pages
from ricekg.files.pdf_pages import HYPHEN, Limits, Line, Refusal
from ricekg.files.text import HAN, over_limit, unwrapped
from ricekg.files.typesetting import hyphenated_compounds, keeps_hyphen, line_numbers

MOST_PAGES = 5_000
MOST_PDF_CHARACTERS = 20_000_000
MOST_PDF_MEMORY = 400 * 2**20  # besides twice the file
SECONDS_PER_MEGABYTE = 20  # of processor time

# Ligatures, radicals that stand in for characters, and full-width letters and digits.
_LOOKALIKES = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5０-９Ａ-Ｚａ-ｚ]")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")
_HYPHENATED = re.compile(f"(?<![A-Za-z0-9])([A-Za-z0-9]*){HYPHEN} ?([A-Za-z0-9]*)")
_FINAL_HYPHEN = re.compile("(?<=[A-Za-z])[-\u00ad]$")
_NUMBERED_HEADING = re.compile(r"\d{1,2}(\.\d{1,2})*\.? \D|[一二三四五六七八九十]+、")
_PAGE_NUMBER = re.compile(r"[\W第]*0[\W页]*(共 ?0 ?页|0)?")


def pdf_text(data: bytes, name: str) -> str:
    pages, pictures = _pages(data, name)
    pages = _without_running_heads(pages)
    lines = list(_without_line_numbers([line for page in pages for line in page]))
    text = "\n".join(map(unwrapped, _paragraphs(lines)))
    if not text:
        raise RicekgError(
            "scanned_pdf", "{name} has no text layer: it is probably a scan. Run OCR on it first.", name=name
        )
    if _is_garbled(text):
        raise RicekgError(
            "bad_fonts",
            "The fonts of {name} do not say which characters they show. Run OCR first.",
            name=name,
        )
    if unread := [
        number
        for number, page in enumerate(pages, 1)
        if not page or number in pictures or _is_garbled("".join(line.text for line in page))
    ]:
        note(
            "blank_pages",
            "{name}: {blank} of {n} pages have no text and were not read; the first is page {first}. "
            "If they are scans, run OCR on them.",
            name=Path(name).name,
            blank=len(unread),
            n=len(pages),
            first=unread[0],
        )
    text = _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNREADABLE.sub("", text))
    return _dehyphenated(_SPACE_IN_CHINESE.sub("", text))


def _pages(data: bytes, name: str) -> tuple[list[list[Line]], set[int]]:
    """The lines of each page, and the numbers of the pages that are pictures."""
    seconds = SECONDS_PER_MEGABYTE * (1 + len(data) // 2**20)
    limits = Limits(MOST_PAGES, MOST_PDF_CHARACTERS, MOST_PDF_MEMORY + 2 * len(data), seconds)
    command = [sys.executable, "-P", "-m", pdf_pages.__name__, *map(str, limits)]
    reader = subprocess.run(command, input=data, capture_output=True, check=False)
    if reader.returncode:
        raise _refusal(reader.returncode, name, limits)
    pages = [json.loads(page) for page in reader.stdout.splitlines()]
    pictures = {number for number, (_, is_picture) in enumerate(pages, 1) if is_picture}
    return [[Line(*line) for line in lines] for lines, _ in pages], pictures


def _refusal(code: int, name: str, limits: Limits) -> RicekgError:
    match code:
        case Refusal.PAGES:
            return over_limit(name, phrase("{n:,} pages", n=limits.pages))
        case Refusal.CHARACTERS:
            return over_limit(name, phrase("{n:,} characters", n=limits.characters))
        case Refusal.MEMORY | Refusal.TIME:
            return RicekgError(
                "pdf_too_complex",
                "Reading {name} takes more than the limit of {megabytes:,} MB of memory or {seconds:,} s. "
                "Save it without its drawings, or as text.",
                name=name,
                megabytes=limits.memory // 2**20,
                seconds=limits.seconds,
            )
        case Refusal.ENCRYPTED:
            return RicekgError(
                "encrypted_pdf", "{name} is encrypted. Save a copy without the password.", name=name
            )
    return RicekgError(
        "damaged_pdf", "{name} is damaged or is not a PDF. Download or export it again.", name=name
    )


def _is_garbled(text: str) -> bool:
    return len(_UNREADABLE.findall(text)) > len(text) / 3


def _without_line_numbers(lines: list[Line]) -> Iterator[Line]:
    numbers = line_numbers([line.text for line in lines])
    for index, line in enumerate(lines):
        start, end = numbers.get(index, (0, 0))
        if text := line.text[:start] + line.text[end:]:
            # PDFium does not see that a line ends in a hyphen if a number follows.
            yield line._replace(text=_FINAL_HYPHEN.sub(HYPHEN, text))


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Page numbers and repeated headers would land inside the sentence that crosses the page."""

    def pattern(line: Line) -> str:
        return re.sub(r"(?<![A-Za-z\d])\d+", "0", line.text) if line.in_margin else ""

    counts = Counter(shape for page in pages for shape in set(map(pattern, page)))
    running = {
        shape
        for shape, count in counts.items()
        if _PAGE_NUMBER.fullmatch(shape)
        or (shape and count >= max(2, len(pages) / 4) and not shape.endswith(("。", ".")))
    }
    return [[line for line in page if pattern(line) not in running] for page in pages]


def _paragraphs(lines: Sequence[Line]) -> Iterator[list[str]]:
    paragraph: list[str] = []
    for index, line in enumerate(lines):
        paragraph.append(line.text)
        if index + 1 == len(lines) or _ends_paragraph(line, lines[index + 1], paragraph):
            yield paragraph
            paragraph = []


def _ends_paragraph(line: Line, following: Line, paragraph: Sequence[str]) -> bool:
    """When in doubt, no: a heading joined to its text does less harm than a word cut in two."""
    if line.text.endswith(HYPHEN):
        return False
    if line.text.endswith(("。", "！", "？")) or line.type_size > 1.6 * following.type_size:
        return True
    neighbours = (following.text, *paragraph[-2:-1])
    if len(line.text.encode()) > 0.7 * max(len(text.encode()) for text in neighbours):
        return False
    is_heading = line.type_size > 1.1 * following.type_size or bool(_NUMBERED_HEADING.match(line.text))
    return line.text.endswith(".") or (is_heading and len(paragraph) == 1)


def _dehyphenated(text: str) -> str:
    compounds = hyphenated_compounds(text)

    def rejoin(found: re.Match[str]) -> str:
        return ("-" if keeps_hyphen(found[1], found[2], compounds) else "").join(found.groups())

    return _HYPHENATED.sub(rejoin, text).replace(HYPHEN, "-")
