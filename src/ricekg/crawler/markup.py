"""What the page parsers share: a tree from broken HTML, and its visible text."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from lxml import etree, html

from ricekg.core.messages import RicekgError, phrase
from ricekg.crawler.site import same_site

type Element = html.HtmlElement

_BLOCKS = frozenset(
    {"p", "div", "br", "hr", "li", "ul", "ol", "dt", "dd", "table", "tr", "td", "th", "center", "blockquote"}
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_INVISIBLE = ("script", "style", "iframe", "noscript", "object", "template")


class LayoutError(RicekgError):
    """Raised by a parser when a page is not laid out as expected. The message says what is missing."""


class Line(NamedTuple):
    text: str
    is_heading: bool


def parse_html(text: str) -> Element:
    # Unclosed tags nest, and past its depth limit the parser silently drops the rest of the page.
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = html.document_fromstring(text.encode("utf-8", "replace"), parser=parser)
    except etree.ParserError as error:
        raise LayoutError(phrase("the page is empty")) from error
    if any(fault.type_name == "ERR_RESOURCE_LIMIT" for fault in parser.error_log):
        raise LayoutError(phrase("its tags nest too deeply"))
    etree.strip_elements(root, *_INVISIBLE, with_tail=False)
    return root


def links_on_site(element: Element, url: str) -> Iterator[str]:
    """The full addresses of the links that stay on the site of the page at `url`."""
    for link in element.xpath(".//a/@href"):
        with suppress(ValueError):
            if same_site(target := urljoin(url, link.strip()), url):
                yield target


def squeeze(text: str) -> str:
    return " ".join(text.split())


def text_of(element: Element) -> str:
    return " ".join(line.text for line in lines_of(element))


def lines_of(element: Element) -> Iterator[Line]:
    """Visible text, broken at block elements only: inline markup adds no spaces."""
    pieces: list[str] = []
    for event, node in etree.iterwalk(element, events=("start", "end")):
        closes = event == "end"
        if node.tag in _BLOCKS or node.tag in _HEADINGS or node is element:
            if text := squeeze("".join(pieces)):
                yield Line(text, closes and node.tag in _HEADINGS)
            pieces = []
        pieces.append((node.tail if closes else node.text) or "")
