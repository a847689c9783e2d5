"""Exports with a tag before each field: RIS, EndNote, MEDLINE, RefWorks, NoteExpress and CNKI's own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ricekg.files.bibliography.reference import Reference, reference
from ricekg.files.text import unwrapped

_LINES_BEFORE_FIRST_RECORD = 10
_FROM_PUBMED = re.compile(r"pubmed|medline|\bNLM\b", re.IGNORECASE)
_PMID_IN_TEXT = re.compile(r"(?:PMID:? *|pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)(\d+)", re.IGNORECASE)


class Layout(NamedTuple):
    """`line` finds a tag and its value, and `opening` a record's first line. The rest are tags."""

    line: str
    opening: str
    title: str
    abstract: str
    authors: str
    journal: str
    date: str
    doi: str
    types: str = ""
    accession: str = ""
    origin: str = ""
    pmid: str = ""


# fmt: off
_LAYOUTS = (
    Layout(r"([A-Z][A-Z0-9]) {1,2}-(?: |$)(.*)", r"TY {1,2}- ", "TI|T1|CT", "AB|N2", "AU|A1",
           "JO|JF|T2|JA|J2", "PY|Y1|DA", "DO|DI|L3|M3|UR", "M3|N1", "AN|ID", "DB|DP|UR|L2|N1|U2"),
    Layout(r"%(\S)(?: |$)(.*)", r"%0 [A-Z]", "T", "X", "A", "J|B", "D|8", "R|U", "9|Z", "M", "W|~|U|Z"),
    Layout(r"(?=.{4}-)([A-Z]{2,4}) *- ?(.*)", r"PMID- \d", "TI|BTI", "AB", "AU", "TA|JT", "DP", "LID|AID",
           "PT", pmid="PMID"),
    Layout(r"\{([^{}]{1,40})\}: ?(.*)", r"\{Reference Type\}:", "Title", "Abstract", "Author",
           "Journal|Secondary Title", "Year|Date", "DOI", "Type of Work"),
    Layout(r"(?:([A-Za-z]{2,20})(?:-[^\s:：]{1,12})?)[:：] ?(.*)", r"DataType: ?\d|SrcDatabase-\S+:", "Title",
           "Summary", "Author", "Source", "Year|PubTime", "DOI"),
    Layout(r"([A-Z][A-Z0-9]|vo)(?: |$)(.*)", r"RT (?:Journal|Dissertation|Conference|Book|Newspaper|Patent)",
           "T1", "AB", "A1", "JF|JO", "YR|FD", "DO"),
)
# fmt: on


def layout_of(start: str) -> Layout | None:
    """The layout of an export that begins with `start`, if it is one."""
    lines = [line.strip("\ufffd ") for line in start.splitlines() if line.strip()]
    for place, line in enumerate(lines[:_LINES_BEFORE_FIRST_RECORD]):
        for layout in _LAYOUTS:
            if re.match(layout.opening, line) and re.match(
                layout.line, "".join(lines[place + 1 : place + 2])
            ):
                return layout
    return None


def tagged_references(text: str, layout: Layout) -> list[Reference]:
    return [_reference(fields, layout) for fields in _records(text, layout)]


def _records(text: str, layout: Layout) -> Iterator[dict[str, list[list[str]]]]:
    """Each record, as the lines of each value of each tag."""
    tagged, opening = re.compile(layout.line), re.compile(layout.opening)
    fields: dict[str, list[list[str]]] | None = None
    first_tag, value = "", []
    for line in text.replace("\ufeff", "").splitlines():
        if not (found := tagged.match(line)):
            value.append(line)
            continue
        first_tag = first_tag or (found[1] if opening.match(line) else "")
        if found[1] == first_tag:
            if fields:
                yield fields
            fields = defaultdict(list)
        value = [found[2]]
        if fields is not None:
            fields[found[1]].append(value)
    if fields:
        yield fields


def _reference(fields: dict[str, list[list[str]]], layout: Layout) -> Reference:
    def every(tags: str) -> list[str]:
        return [line for tag in tags.split("|") for value in fields.get(tag, ()) for line in value]

    def best(tags: str) -> list[str]:
        values = (
            [text for value in fields.get(tag, ()) if (text := unwrapped(value))] for tag in tags.split("|")
        )
        return next(filter(None, values), [""])

    origin = " ".join(every(layout.origin))
    cited = _PMID_IN_TEXT.search(f"{best(layout.accession)[0]} {origin}")
    # Other databases keep their own numbers in the same field.
    accession = best(layout.accession)[0] if _FROM_PUBMED.search(origin) else ""
    types = [kind for line in every(layout.types) for kind in line.split(";")]
    return reference(
        best(layout.title)[0],
        best(layout.abstract),
        authors=(author for value in best(layout.authors) for author in re.split("[;；]", value)),
        journal=best(layout.journal)[0],
        date=best(layout.date)[0],
        pmid=best(layout.pmid)[0] or (accession if accession.isdecimal() else cited[1] if cited else ""),
        doi=" ".join(every(layout.doi)),
        types=[*types, *(["retraction in"] if "RIN" in fields else [])],
        retracts=_PMID_IN_TEXT.findall(" ".join(every("ROF"))),
    )
