"""Parser for ricedata.cn's gene pages, in the layouts of 2014 and of 2017 onwards."""

import re
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import NamedTuple

from ricekg.core.loci import find_loci, is_rap
from ricekg.core.messages import phrase
from ricekg.core.names import HAN
from ricekg.crawler.markup import Element, LayoutError, Line, lines_of, parse_html, squeeze, text_of

_ACCESSIONS = "【相关登录号】"
_SHARE_WIDGET = "将本文分享到"
_TERM_ID = re.compile(r"[A-Za-z_]+:\w+")
_SECTION_TITLE = re.compile(r"【([^【】]{1,30})】")
_CITATION = re.compile(r"(?P<journal>.*?),? ?(?P<year>(?:18|19|20)\d\d)\b,? ?(?P<location>.*)")
# A semicolon before a bare number is part of a name: OsHKT1;5.
_BETWEEN_NAMES = r"(?<!Orysa)[;；](?!\d+[a-z]?(?![A-Za-z\d-]))"
_BETWEEN_SYMBOLS = f"{_BETWEEN_NAMES}|[,，]"
_PAPER_NUMBER = re.compile(r"reference/(?:list/|papers\.aspx\?id=)(\d+)")


class Section(NamedTuple):
    title: str
    text: str


class TermLink(NamedTuple):
    id: str
    name_zh: str
    category: str


class Citation(NamedTuple):
    number: int | None
    authors: str
    title: str
    journal: str
    year: int | None


@dataclass(frozen=True)
class GenePage:
    names_zh: list[str]
    names_en: list[str]
    symbols: list[str]
    chromosome: int | None
    cloned: bool | None
    rap: list[str]
    msu: list[str]
    donors: list[str]
    sections: list[Section]
    terms: list[TermLink]
    papers: list[Citation]


def parse_gene_page(html: str) -> GenePage:
    """Parse a page, or raise LayoutError if a part that every gene page has cannot be read."""
    root = parse_html(html)
    general = _block(root, "常规信息")
    references = _block(root, "参考文献")
    if general is None:
        raise LayoutError(phrase("no table headed 常规信息"))
    if references is None:
        raise LayoutError(phrase("no table headed 参考文献; the page may be cut short"))
    fields = {_label(label): cell for label, cell in _labelled_cells(general)}
    for label in ("基因(座)名称", "基因符号", "所在染色体"):
        if label not in fields:
            raise LayoutError(phrase("no row labelled {label}", label=label))
    names_zh, names_en = _names(fields["基因(座)名称"])
    symbols = _split(text_of(fields["基因符号"]), _BETWEEN_SYMBOLS)
    if not (symbols or names_zh or names_en):
        raise LayoutError(phrase("the gene has neither a name nor a symbol"))
    place = text_of(fields["所在染色体"])
    chromosome = re.match(r"0?(1[0-2]|[1-9])(?!\d)", place)
    loci = find_loci(" ".join(_accession_lines(root)))
    return GenePage(
        names_zh=names_zh,
        names_en=names_en,
        symbols=symbols,
        chromosome=int(chromosome[1]) if chromosome else None,
        cloned="已克隆" in place if "克隆" in place else None,
        rap=[locus for locus in loci if is_rap(locus)],
        msu=[locus for locus in loci if not is_rap(locus)],
        donors=_split(text_of(fields["供体材料"]), "[,，、;；]") if "供体材料" in fields else [],
        sections=_sections(general),
        terms=_terms(root),
        papers=_papers(references),
    )


def _block(root: Element, heading: str) -> Element | None:
    for cell in root.iter("th"):
        if cell.find(".//th") is None and text_of(cell).lstrip("· ") == heading:
            return next(cell.iterancestors("table"), None)
    return None


def _rows(table: Element) -> list[Element]:
    """The table's own rows; a browser adds `tbody` when it saves a page."""
    return list(table.xpath("tr | tbody/tr | thead/tr"))


def _labelled_cells(table: Element) -> list[tuple[Element, Element]]:
    pairs = ((row.find("th"), row.find("td")) for row in _rows(table))
    return [(label, cell) for label, cell in pairs if label is not None and cell is not None]


def _label(cell: Element) -> str:
    return text_of(cell).replace("（", "(").replace("）", ")").rstrip(":：")


def _split(text: str, separator: str) -> list[str]:
    parts = (part.strip() for part in re.split(separator, text))
    return list(dict.fromkeys(filter(None, parts)))


def _names(cell: Element) -> tuple[list[str], list[str]]:
    italics = cell.xpath("font[i]") or cell.xpath("i")
    english = text_of(italics[-1]) if italics else ""
    upright = _split(text_of(cell).removesuffix(english), _BETWEEN_NAMES)
    chinese = [name for name in upright if HAN.search(name)]
    latin = "; ".join([english, *(name for name in upright if name not in chinese)])
    return chinese, _split(latin, _BETWEEN_NAMES)


def _accession_lines(root: Element) -> list[str]:
    # Stray closing tags can push the accessions out of their cell, so they are read from the whole page.
    texts = (line.text for line in lines_of(root))
    after_heading = list(dropwhile(lambda text: _ACCESSIONS not in text, texts))
    if not after_heading:
        raise LayoutError(phrase("no {title} heading", title=_ACCESSIONS))
    return list(takewhile(lambda text: not text.startswith((_SHARE_WIDGET, "·")), after_heading))


def _sections(general: Element) -> list[Section]:
    cells = [row.find("td") for row in _rows(general) if row.find("th") is None]
    lines = [line for cell in cells if cell is not None for line in lines_of(cell)]
    if not any(_ACCESSIONS in line.text for line in lines):
        raise LayoutError(phrase("no description cell that ends in {title}", title=_ACCESSIONS))
    sections: list[tuple[str, list[str]]] = [("", [])]
    for line in takewhile(lambda line: not line.text.startswith((_ACCESSIONS, _SHARE_WIDGET)), lines):
        title, text = _split_title(line)
        if title:
            sections.append((title, []))
        if text:
            sections[-1][1].append(text)
    return [Section(title, "\n".join(paragraphs)) for title, paragraphs in sections if paragraphs]


def _split_title(line: Line) -> tuple[str, str]:
    """A line as title and text. A few pages put a 【title】 in a paragraph, or the reverse."""
    if bracketed := _SECTION_TITLE.match(line.text):
        return bracketed[1].strip(), line.text[bracketed.end() :].strip()
    if line.is_heading and len(line.text) <= 30:
        return line.text, ""
    return "", line.text


def _terms(root: Element) -> list[TermLink]:
    table = _block(root, "ONTOLOGY及相关基因")
    if table is None:
        links = root.xpath("//a[contains(@href, 'ontology')][not(ancestor::p)]")
        if any(_TERM_ID.fullmatch(text_of(link)) for link in links):
            raise LayoutError(phrase("ontology links stand outside a table headed ONTOLOGY及相关基因"))
        return []
    terms = [term for label, cell in _labelled_cells(table) for term in _row_terms(_label(label), cell)]
    if not terms and len(_rows(table)) > 1:
        raise LayoutError(phrase("the ontology table has rows but no term links"))
    return terms


def _row_terms(category: str, cell: Element) -> list[TermLink]:
    """The terms of `name(link), name(link)`, split at the links, as names can hold commas."""
    terms, before = [], ""
    for piece in cell.xpath(".//text()"):
        if piece.is_text and piece.getparent().tag == "a" and _TERM_ID.fullmatch(piece.strip()):
            name = squeeze(re.sub(r"^\s*[)）]\s*[,，]?|[(（]\s*$", "", before))
            terms.append(TermLink(str(piece).strip(), name, category))
            before = ""
        else:
            before += piece
    return terms


def _papers(table: Element) -> list[Citation]:
    cells = (row.find("td") for row in _rows(table))
    papers = [_citation(cell) for cell in cells if cell is not None and cell.find(".//br") is not None]
    if not papers and table.xpath(".//a[contains(@href, 'reference')]"):
        raise LayoutError(phrase("the references are not laid out as authors, title and journal"))
    return papers


def _citation(cell: Element) -> Citation:
    lines = [line.text for line in lines_of(cell)]
    if len(lines) < 3:
        raise LayoutError(phrase("a reference lacks its authors, title or journal line"))
    source = _CITATION.match(lines[-1][:500])
    number = _PAPER_NUMBER.search(" ".join(cell.xpath(".//a/@href")))
    return Citation(
        number=int(number[1]) if number else None,
        authors="; ".join(name.removeprefix("and ") for name in _split(re.sub(r"^\d+\.", "", lines[0]), ";")),
        title=" ".join(lines[1:-1]),
        journal=source["journal"] if source else lines[-1],
        year=int(source["year"]) if source else None,
    )
