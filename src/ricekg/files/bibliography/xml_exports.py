"""Full texts in JATS, and PubMed's and EndNote's XML."""

import html
import re
from collections.abc import Iterator

from lxml import etree

from ricekg.core.messages import RicekgError, _
from ricekg.files.bibliography.reference import Reference, reference
from ricekg.files.documents import MOST_MARKUP_BYTES
from ricekg.files.text import check_size
from ricekg.files.typesetting import superscript

type Element = etree._Element

# Tables are not sentences, and references are other papers' claims.
_NOT_PROSE = ("table", "ref-list", "math", "tex-math", "disp-formula", "object-id", "label", "email", "ack")
_BLOCKS = ("p", "title")
_CITATION_NUMBERS = re.compile(r"[\d\s,–−-]+")


def xml_references(data: bytes, name: str) -> list[Reference]:
    root = _parsed(data, name)
    if root.tag in ("PubmedArticleSet", "PubmedArticle"):
        return [_pubmed(article) for article in root.iter("PubmedArticle", "PubmedBookArticle")]
    if records := root.xpath("/xml/records/record | /records/record"):
        return [_endnote(record) for record in records]
    if articles := root.xpath("//article[front]"):
        return [_jats(article) for article in articles]
    raise RicekgError(
        "unknown_xml",
        "{name} is XML, but not JATS or an export of PubMed or EndNote. Export it again.",
        name=name,
    )


def _parsed(data: bytes, name: str) -> Element:
    """Parse without namespaces. No DTD is loaded, and no entity that the file defines is expanded."""
    check_size(len(data), MOST_MARKUP_BYTES, _("The markup of {name}", name=name))
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise RicekgError(
            "bad_xml",
            "{name} is truncated or is not XML ({cause}). Export it again.",
            name=name,
            cause=error.msg,
        ) from error
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    return root


def _pubmed(article: Element) -> Reference:
    record = (
        article.find("MedlineCitation") if article.tag == "PubmedArticle" else article.find("BookDocument")
    )
    record = article if record is None else record
    sections = (
        f"{section.get('Label')}: {_text(section)}" if section.get("Label") else _text(section)
        for section in record.iterfind(".//Abstract/AbstractText")
    )
    is_retracted = record.xpath(".//CommentsCorrections[@RefType='RetractionIn']")
    return reference(
        _first(record, ".//ArticleTitle", ".//BookTitle"),
        sections,
        authors=(
            " ".join(_all(one, "LastName | Initials | CollectiveName")) for one in record.iter("Author")
        ),
        journal=_first(record, ".//Journal/ISOAbbreviation", ".//Journal/Title"),
        date=_first(record, ".//PubDate"),
        pmid=_first(record, "PMID"),
        doi=_first(article, "PubmedData/ArticleIdList/*[@IdType='doi']", ".//ELocationID[@EIdType='doi']"),
        types=[*_all(record, ".//PublicationType"), *(["retraction in"] if is_retracted else [])],
        retracts=_all(record, ".//CommentsCorrections[@RefType='RetractionOf']/PMID"),
    )


def _endnote(record: Element) -> Reference:
    # Other databases keep their own numbers in the same field.
    is_from_pubmed = re.search(
        r"(?i)pubmed|medline|\bNLM\b", " ".join(_all(record, "urls | *[starts-with(name(), 'remote')]"))
    )
    return reference(
        _first(record, "titles/title"),
        _all(record, "abstract"),
        authors=_all(record, "contributors/authors/author"),
        journal=_first(record, "titles/secondary-title", "periodical/full-title"),
        date=_first(record, "dates/year", "dates"),
        pmid=_first(record, "accession-num") if is_from_pubmed else "",
        doi=_first(record, "electronic-resource-num"),
        types=re.split(r"[;\r\n]", "\n".join(_all(record, "work-type | notes"))),
    )


def _jats(article: Element) -> Reference:
    etree.strip_elements(article, *_NOT_PROSE, with_tail=False)
    about = "front/article-meta"
    related = article.xpath(f"{about}/related-article")
    subjects = _all(article, f"{about}/article-categories//subject")
    is_retracted = any(one.get("related-article-type") == "retraction-forward" for one in related)
    retracted = (one for one in related if one.get("related-article-type") == "retracted-article")
    return reference(
        _first(article, f"{about}/title-group/article-title"),
        (text for part in article.xpath(f"{about}/abstract | body | floats-group") for text in _blocks(part)),
        authors=(
            " ".join(_all(name, "surname | given-names"))
            for name in article.xpath(f"{about}//contrib[not(@contrib-type) or @contrib-type='author']//name")
        ),
        journal=_first(article, "front/journal-meta//journal-title"),
        date=_first(article, f"{about}/pub-date/year"),
        pmid=_first(article, f"{about}/article-id[@pub-id-type='pmid']"),
        doi=_first(article, f"{about}/article-id[@pub-id-type='doi']"),
        types=[article.get("article-type", ""), *subjects, *(["retraction in"] if is_retracted else [])],
        retracts=(value for one in retracted for key, value in one.items() if key.endswith("href")),
    )


def _blocks(part: Element) -> Iterator[str]:
    """Each paragraph and heading. One inside another, such as a caption, comes after it."""
    return map(_text, part.iter(*_BLOCKS))


def _text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        if child.tag is etree.Entity:
            pieces.append(html.unescape(child.text))
        elif child.tag == "xref" or (child.tag == "sup" and child.find("xref") is not None):
            pieces.append(_cited("".join(child.itertext()), next(filter(None, reversed(pieces)), "")))
        elif child.tag == "sup" or child.get("face") == "superscript":
            pieces.append(superscript(_text(child)))
        else:
            pieces.append(" " if child.tag in _BLOCKS else _text(child))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _cited(citation: str, before: str) -> str:
    """Set a citation off from the word before it: OsWRKY4 with reference 5 is not OsWRKY45."""
    if not before or before[-1] in " \n\xa0([,;–-":
        return citation
    return f" [{citation}]" if _CITATION_NUMBERS.fullmatch(citation) else f" {citation}"


def _all(element: Element, path: str) -> list[str]:
    return [_text(found) for found in element.xpath(path)]


def _first(element: Element, *paths: str) -> str:
    return next((text for path in paths for text in _all(element, path) if text.strip()), "")
