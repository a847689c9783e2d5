"""The text of users' documents: plain text, Markdown, HTML, JSON Lines, PDF and Word."""

import io
import json
import math
import re
import threading
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ricekg.errors import RicekgError
from ricekg.files.text import MAX_BYTES, decode, read_bytes
from ricekg.progress import say

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfPage, PdfTextPage

SUFFIXES = (".txt", ".md", ".markdown", ".html", ".htm", ".jsonl", ".pdf", ".docx")
ZIP_MAGIC = b"PK\x03\x04"
OLE_MAGIC = b"\xd0\xcf\x11\xe0"  # old Office files, and new ones with a password

MOST_PAGES = 5_000
MOST_PDF_CHARACTERS = 20_000_000
MOST_MARKUP_BYTES = 64 * 2**20  # a parsed page takes up to 30 times its size in memory

_HAN = "\u3400-\u9fff\uf900-\ufaff"
_CHINESE = _HAN + "\u3001-\u303f\uff01-\uffef"
_BREAK_BESIDE_CHINESE = re.compile(f"(?<=[{_CHINESE}])\n|\n(?=[{_CHINESE}])")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MARKDOWN_TITLE = re.compile(r"^# +(\S[^\r\n]*)", re.MULTILINE)
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
_JSON_LINE = re.compile(r'\s*\{\s*"')
_HTML_HIDDEN = ("head", "script", "style", "noscript", "template", "nav", "svg", "rt")
_HTML_BLOCKS = (
    "address article aside blockquote br caption dd div dt figcaption footer form h1 h2 h3 h4 h5 h6 "
    "header hr li main option p pre section summary table td th tr"
)
_PARAGRAPH_END = "\u2029"

_PDFIUM = threading.Lock()  # PDFium is not thread-safe
_PAGE_MARGIN = 0.09
# Ligatures, radicals that stand in for characters, and full-width letters and digits.
_LOOKALIKES = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5０-９Ａ-Ｚａ-ｚ]")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SPACE_IN_CHINESE = re.compile(f"(?<=[{_HAN}]) (?=[{_HAN}])")
# PDFium joins the halves of a word that is hyphenated at the end of a line, and leaves this mark.
_HYPHENATED = re.compile("(?<![A-Za-z0-9])([A-Za-z0-9]*)\ufffe([A-Za-z0-9]*)")
_NUMBERED_HEADING = re.compile(r"\d{1,2}(\.\d{1,2})*\.? \D|[一二三四五六七八九十]+、")
_PAGE_NUMBER = re.compile(r"[\W第]*0[\W页]*(共 ?0 ?页|0)?")


class Document(NamedTuple):
    id: str
    title: str
    text: str


class _PdfLine(NamedTuple):
    text: str
    type_size: float
    in_margin: bool


def read_documents(path: Path) -> list[Document]:
    """One document for a file, with the file's name as its id; one for each line of JSON Lines.

    Plain text, Markdown and JSON Lines keep their text exactly, so offsets refer to the file.
    """
    name, data = source_name(path), read_bytes(path)
    unzipped = Path(path.name.removesuffix(".gz"))
    suffix = unzipped.suffix.lower()
    title = ""
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        text = _pdf_text(data, name)
    elif suffix not in (*SUFFIXES, ""):
        raise RicekgError(f"Cannot read {name} as a document. Save it as one of {', '.join(SUFFIXES)}.")
    elif suffix == ".docx" or data.startswith((ZIP_MAGIC, OLE_MAGIC)):
        title, text = _word_text(data, name)
    else:
        text = decode(data, name)
        if "\0" in text:
            raise RicekgError(f"{name} is not a text file. Save it as UTF-8 text and try again.")
        if suffix == ".jsonl" or (not suffix and _JSON_LINE.match(text)):
            return _json_lines(text, name)
        if suffix in (".html", ".htm") or (not suffix and _HTML_START.match(text)):
            title, text = _html_text(text, name)
        elif suffix != ".txt" and (heading := _MARKDOWN_TITLE.search(text)):
            title = heading[1]
    return [Document(path.name, " ".join(title.split()) or unzipped.stem, text)]


def source_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def check_unpacked_size(data: bytes, name: str) -> None:
    """Word and Excel files are zip archives. Damaged ones are left for their readers to report."""
    with suppress(zipfile.BadZipFile):
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise RicekgError(f"{name} unpacks to more than the limit of {MAX_BYTES // 2**20} MB. Split it.")


def _check_markup_size(size: int, name: str) -> None:
    if size > MOST_MARKUP_BYTES:
        raise RicekgError(
            f"{name} holds more than the limit of {MOST_MARKUP_BYTES // 2**20} MB of markup. Split it."
        )


def _json_lines(text: str, name: str) -> list[Document]:
    documents: dict[str, Document] = {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        place, remedy = f"{name}, line {number}", 'Write each line as {"id": "...", "text": "..."}.'
        try:
            record = json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise RicekgError(f"{place} is not valid JSON ({reason}). {remedy}") from error
        fields = {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
        if not isinstance(fields.get("id"), str | int) or not isinstance(fields.get("text"), str):
            raise RicekgError(f"{place} lacks an id or a text. {remedy}")
        values = (fields["id"], fields.get("title") or fields["id"], fields["text"])
        # Half of an escaped pair cannot be stored; its replacement keeps the offsets.
        document = Document(*(_SURROGATE.sub("\ufffd", str(value)) for value in values))
        if documents.setdefault(document.id, document) != document:
            raise RicekgError(f"{place} repeats the id {document.id!r}. Give each text an id of its own.")
    return list(documents.values())


def _html_text(source: str, name: str) -> tuple[str, str]:
    from lxml import etree, html

    _check_markup_size(len(source), name)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = html.document_fromstring(source.encode(), parser=parser)
    except etree.ParserError as error:
        raise RicekgError(f"{name} holds no HTML. Save the page again.") from error
    title = root.xpath("string(//head/title)") or root.xpath("string(//h1)")
    etree.strip_elements(root, *_HTML_HIDDEN, with_tail=False)
    blocks = set(_HTML_BLOCKS.split())
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        pieces.append(_PARAGRAPH_END if element.tag in blocks else "")
        pieces.append((element.text if event == "start" else element.tail) or "")
    paragraphs = (_unwrapped(part.splitlines()) for part in "".join(pieces).split(_PARAGRAPH_END))
    return str(title), "\n".join(filter(None, paragraphs))


def _unwrapped(lines: Sequence[str]) -> str:
    """The lines of a paragraph as one. A break is a space in English, and nothing in Chinese."""
    text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    return _BREAK_BESIDE_CHINESE.sub("", text).replace("\n", " ")


def _word_text(data: bytes, name: str) -> tuple[str, str]:
    import docx
    from docx.oxml.ns import qn
    from lxml import etree

    if data.startswith(OLE_MAGIC):
        raise RicekgError(f"{name} has a password or is in Word's old format. Save it as a plain .docx.")
    check_unpacked_size(data, name)
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        _check_markup_size(sum(one.file_size for one in members if "/media/" not in one.filename), name)
        document = docx.Document(io.BytesIO(data))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise RicekgError(f"{name} is damaged or is not a Word file. Save it again as .docx.") from error
    # Text boxes and moved passages are stored twice.
    body = document.element.body
    etree.strip_elements(body, "{*}Fallback", qn("w:moveFrom"), qn("w:del"))
    # Unlike `document.paragraphs`, this includes tables, text boxes and tracked insertions.
    paragraphs = [
        "".join(run.text for run in block.iter(qn("w:r")) if next(run.iterancestors(qn("w:p"))) is block)
        for block in body.iter(qn("w:p"))
    ]
    if not (text := "\n".join(filter(str.strip, paragraphs))):
        raise RicekgError(f"{name} holds no text. If its pages are pictures, run OCR on them first.")
    return "", text


def _pdf_text(data: bytes, name: str) -> str:
    import pypdfium2

    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            pages = list(_pdf_pages(pdf, name))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise RicekgError(f"{name} is encrypted. Save a copy without the password.") from error
        raise RicekgError(f"{name} is damaged or is not a PDF. Download or export it again.") from error
    pages = _without_running_heads(pages)
    text = "\n".join(map(_unwrapped, _paragraphs([line for page in pages for line in page])))
    if not text:
        raise RicekgError(f"{name} has no text layer: it is probably a scan. Run OCR on it first.")
    if len(_UNREADABLE.findall(text)) > len(text) / 3:
        raise RicekgError(f"The fonts of {name} do not say which characters they show. Run OCR on it first.")
    if blank := pages.count([]):
        say(f"{Path(name).name}: {blank} of {len(pages)} pages have no text. If scans, run OCR on them.")
    text = _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNREADABLE.sub("", text))
    return _dehyphenated(_SPACE_IN_CHINESE.sub("", text))


def _pdf_pages(pdf: "PdfDocument", name: str) -> Iterator[list[_PdfLine]]:
    if len(pdf) > MOST_PAGES:
        raise RicekgError(f"{name} has more than the limit of {MOST_PAGES:,} pages. Split it.")
    characters = 0
    for page in pdf:
        layer = page.get_textpage()
        if (characters := characters + layer.count_chars()) > MOST_PDF_CHARACTERS:
            raise RicekgError(
                f"{name} has more than the limit of {MOST_PDF_CHARACTERS:,} characters. Split it."
            )
        yield list(_pdf_lines(page, layer))
        page.close()


def _pdf_lines(page: "PdfPage", layer: "PdfTextPage") -> Iterator[_PdfLine]:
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
        yield _PdfLine(line[0].strip(), type_size, in_margin)


def _without_running_heads(pages: list[list[_PdfLine]]) -> list[list[_PdfLine]]:
    """Page numbers and repeated headers would land inside the sentence that crosses the page."""

    def pattern(line: _PdfLine) -> str:
        return re.sub(r"(?<![A-Za-z\d])\d+", "0", line.text) if line.in_margin else ""

    counts = Counter(shape for page in pages for shape in set(map(pattern, page)))
    running = {
        shape
        for shape, count in counts.items()
        if _PAGE_NUMBER.fullmatch(shape)
        or (shape and count >= max(2, len(pages) / 4) and not shape.endswith(("。", ".")))
    }
    return [[line for line in page if pattern(line) not in running] for page in pages]


def _paragraphs(lines: Sequence[_PdfLine]) -> Iterator[list[str]]:
    paragraph: list[str] = []
    for index, line in enumerate(lines):
        paragraph.append(line.text)
        if index + 1 == len(lines) or _ends_paragraph(line, lines[index + 1], paragraph):
            yield paragraph
            paragraph = []


def _ends_paragraph(line: _PdfLine, following: _PdfLine, paragraph: Sequence[str]) -> bool:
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
