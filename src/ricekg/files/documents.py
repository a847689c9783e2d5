"""The text of users' documents: plain text, Markdown, HTML, JSON Lines, PDF and Word."""

import io
import json
import re
import zipfile
import zlib
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ricekg.core.messages import RicekgError, _, phrase
from ricekg.files.pdf import pdf_text
from ricekg.files.text import MAX_BYTES, check_size, decode, source_name, unwrapped
from ricekg.files.typesetting import superscript

if TYPE_CHECKING:
    from docx.oxml.text.run import CT_R
    from lxml.html import HtmlElement

ZIP_MAGIC = b"PK\x03\x04"
OLE_MAGIC = b"\xd0\xcf\x11\xe0"  # old Office files, and new ones with a password

MOST_MARKUP_BYTES = 64 * 2**20  # a parsed page takes up to 30 times its size in memory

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
_RAISING_STYLE = re.compile(r"vertical-align: *super", re.IGNORECASE)
_RAISING_CLASS = re.compile(r"\bsup(?:er|erscript)?\b", re.IGNORECASE)
_REFERENCE_NUMBERS = re.compile(r"\d[\d,–-]*")


class Document(NamedTuple):
    id: str
    title: str
    text: str


def documents_in(data: bytes, path: Path) -> list[Document]:
    """One document for a file's `data`, with the file's name as its id; one for each line of JSON Lines.

    Plain text, Markdown and JSON Lines keep their text exactly, so offsets refer to the file.
    """
    name = source_name(path)
    unzipped = Path(path.name.removesuffix(".gz"))
    suffix = unzipped.suffix.lower()
    title = ""
    if suffix == ".pdf" or data.startswith(b"%PDF-"):
        text = pdf_text(data, name)
    elif suffix == ".docx" or data.startswith((ZIP_MAGIC, OLE_MAGIC)):
        title, text = _word_text(data, name)
    else:
        text = decode(data, name)
        if "\0" in text:
            raise RicekgError(
                "not_text", "{name} is not a text file. Save it as UTF-8 text and try again.", name=name
            )
        if suffix == ".jsonl" or (not suffix and _JSON_LINE.match(text)):
            return _json_lines(text, name)
        if suffix in (".html", ".htm") or (not suffix and _HTML_START.match(text)):
            title, text = _html_text(text, name)
        elif suffix != ".txt" and (heading := _MARKDOWN_TITLE.search(text)):
            title = heading[1]
    return [Document(path.name, " ".join(title.split()) or unzipped.stem, text)]


def check_unpacked_size(data: bytes, name: str) -> None:
    """Refuse a Word or Excel file that unpacks past the limit. A damaged one is its reader's to report."""
    with suppress(zipfile.BadZipFile):
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        check_size(sum(one.file_size for one in members), MAX_BYTES, _("{name}, unpacked,", name=name))


def _json_lines(text: str, name: str) -> list[Document]:
    documents: dict[str, Document] = {}
    remedy = phrase("Write each line as {example}.", example='{"id": "...", "text": "..."}')
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        place = phrase("{name}, line {number}", name=name, number=number)
        try:
            record = json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise RicekgError(
                "bad_json_line",
                "{place} is not valid JSON ({reason}). {remedy}",
                place=place,
                reason=reason,
                remedy=remedy,
            ) from error
        fields = {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
        if not isinstance(fields.get("id"), str | int) or not isinstance(fields.get("text"), str):
            raise RicekgError(
                "no_id_or_text", "{place} lacks an id or a text. {remedy}", place=place, remedy=remedy
            )
        values = (fields["id"], fields.get("title") or fields["id"], fields["text"])
        # Half of an escaped pair cannot be stored; its replacement keeps the offsets.
        document = Document(*(_SURROGATE.sub("\ufffd", str(value)) for value in values))
        if documents.setdefault(document.id, document) != document:
            raise RicekgError(
                "repeated_text_id",
                "{place} repeats the id {id!r}. Give each text an id of its own.",
                place=place,
                id=document.id,
            )
    return list(documents.values())


def _html_text(source: str, name: str) -> tuple[str, str]:
    from lxml import etree, html

    check_size(len(source), MOST_MARKUP_BYTES, _("The markup of {name}", name=name))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = html.document_fromstring(source.encode(), parser=parser)
    except etree.ParserError as error:
        raise RicekgError("no_html", "{name} holds no HTML. Save the page again.", name=name) from error
    title = root.xpath("string(//head/title)") or root.xpath("string(//h1)")
    etree.strip_elements(root, *_HTML_HIDDEN, with_tail=False)
    for element in [element for element in root.iter("sup", "span", "a") if _is_raised_element(element)]:
        element.text = superscript(element.text_content())
        del element[:]
    blocks = set(_HTML_BLOCKS.split())
    pieces = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        pieces.append(_PARAGRAPH_END if element.tag in blocks else "")
        pieces.append((element.text if event == "start" else element.tail) or "")
    paragraphs = (unwrapped(part.splitlines()) for part in "".join(pieces).split(_PARAGRAPH_END))
    return str(title), "\n".join(filter(None, paragraphs))


def _is_raised_element(element: "HtmlElement") -> bool:
    if element.tag == "sup" or _RAISING_CLASS.search(element.get("class", "")):
        return True
    # A style sheet raises the links to references.
    is_citation = "#" in element.get("href", "") and _REFERENCE_NUMBERS.fullmatch(element.text or "")
    return bool(
        _RAISING_STYLE.search(element.get("style", "")) or (is_citation and not _follows_a_space(element))
    )


def _follows_a_space(element: "HtmlElement") -> bool:
    previous = element.getprevious()
    before = element.getparent().text if previous is None else previous.tail
    return (before or "")[-1:].isspace()


def _word_text(data: bytes, name: str) -> tuple[str, str]:
    import docx
    from docx.oxml.ns import qn
    from lxml import etree

    if data.startswith(OLE_MAGIC):
        raise RicekgError(
            "old_word",
            "{name} has a password or is in Word's old format. Save it as a plain .docx.",
            name=name,
        )
    check_unpacked_size(data, name)
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        markup = sum(one.file_size for one in members if "/media/" not in one.filename)
        check_size(markup, MOST_MARKUP_BYTES, _("The markup of {name}", name=name))
        document = docx.Document(io.BytesIO(data))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise RicekgError(
            "damaged_word_file", "{name} is damaged or is not a Word file. Save it again as .docx.", name=name
        ) from error
    # Text boxes and moved passages are stored twice.
    body = document.element.body
    etree.strip_elements(body, "{*}Fallback", qn("w:moveFrom"), qn("w:del"))
    raising = set(document.styles.element.xpath("w:style[w:rPr/w:vertAlign/@w:val='superscript']/@w:styleId"))
    # Unlike `document.paragraphs`, this includes tables, text boxes and tracked insertions.
    paragraphs = [
        _joined_runs(
            [run for run in block.iter(qn("w:r")) if next(run.iterancestors(qn("w:p"))) is block], raising
        )
        for block in body.iter(qn("w:p"))
    ]
    if not (text := "\n".join(filter(str.strip, paragraphs))):
        raise RicekgError(
            "no_word_text", "{name} holds no text. If its pages are pictures, run OCR first.", name=name
        )
    return "", text


def _joined_runs(runs: "list[CT_R]", raising_styles: set[str]) -> str:
    def is_raised(run: "CT_R") -> bool:
        if run.rPr is None:
            return False
        is_set = run.rPr.xpath("w:vertAlign[@w:val='superscript'] | w:position[@w:val>=4]")
        return bool(is_set) or run.style in raising_styles

    pieces = ((raised, "".join(run.text for run in group)) for raised, group in groupby(runs, is_raised))
    return "".join(superscript(text) if raised else text for raised, text in pieces)
