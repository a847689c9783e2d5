"""A paper's text with what is known of the paper."""

import html
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from ricekg.core.citations import RETRACTED_TITLE, find_doi, find_year, parse_pmid, without_emails
from ricekg.files.documents import Document
from ricekg.files.typesetting import superscript

_RAISED = re.compile(r"<sup>([^<>]{0,80})</sup>", re.IGNORECASE)
_INLINE_TAG = re.compile(
    r"</?(?:i|b|u|em|strong|su[bp]|sc|italic|bold|span)(?: [^<>]{0,80})?>", re.IGNORECASE
)
_HEADING_END = re.compile(r"</(?:h\d|title)>", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:h\d|title|p|br|sec|div) ?/?>|(?:Abstract)?\(#br\)", re.IGNORECASE)
_REVIEW = re.compile(r"(?:systematic[ -])?review(?:[ -]article)?|综述")
_RETRACTED = re.compile(r"retracted[ -](?:publication|article)|retraction in")
_NOTICE = re.compile(r"retraction(?: of(?: publication)?| notice)?")


class Reference(NamedTuple):
    """`retracts` holds the PubMed ids or DOIs of the papers that this one withdraws."""

    document: Document
    authors: str | None = None
    journal: str | None = None
    year: int | None = None
    pmid: str | None = None
    doi: str | None = None
    is_review: bool = False
    is_retracted: bool = False
    retracts: tuple[str, ...] = ()


def reference(
    title: str,
    paragraphs: Iterable[str],
    *,
    authors: Iterable[str],
    journal: str,
    date: str,
    pmid: str,
    doi: str,
    types: Iterable[str],
    retracts: Iterable[str] = (),
) -> Reference:
    """Make one from a record's fields. `types` are its publication types, and those of notices about it."""
    title, *body = (without_emails(plain_text(text)) for text in (title, *paragraphs))
    kinds = [kind.strip().lower() for kind in types]
    number, name = parse_pmid(pmid), find_doi(doi)
    id = f"PMID:{number}" if number else f"DOI:{name}" if name else ""
    # A notice repeats the title of the paper that it withdraws, and so its claim.
    is_withdrawn = any(_RETRACTED.fullmatch(kind) or _NOTICE.fullmatch(kind) for kind in kinds)
    return Reference(
        Document(id, title, "\n".join(filter(None, (title, *body)))),
        without_emails(", ".join(filter(None, map(str.strip, authors)))) or None,
        plain_text(journal) or None,
        find_year(date),
        number,
        name,
        any(map(_REVIEW.fullmatch, kinds)),
        is_withdrawn or bool(RETRACTED_TITLE.match(title)),
        tuple(filter(None, (parse_pmid(other) or find_doi(other) for other in retracts))),
    )


def plain_text(text: str) -> str:
    """`text` with single spaces, and without the markup that databases leave in titles and abstracts."""
    text = _RAISED.sub(
        lambda raised: superscript(raised[1]), unicodedata.normalize("NFC", html.unescape(text))
    )
    return " ".join(_BLOCK_TAG.sub(" ", _HEADING_END.sub(": ", _INLINE_TAG.sub("", text))).split())
