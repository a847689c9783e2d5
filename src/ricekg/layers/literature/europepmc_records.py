"""Europe PMC's search results, in the JSON of its `core` result type."""

import json
from collections.abc import Iterator
from typing import Any

from ricekg.core.citations import without_emails
from ricekg.core.messages import Message, RicekgError
from ricekg.files.bibliography.reference import reference
from ricekg.files.text import read_text
from ricekg.kg.inputs.records import Passage, Record, Skipped
from ricekg.kg.inputs.source import RawFile
from ricekg.layers.literature.documents import paper_of, withdrawn_by

type Result = dict[str, Any]

_TEXTS = ("id", "source", "pmid", "doi", "title", "authorString", "pubYear", "abstractText")
_ABOUT_RETRACTION = ("retraction in", "retraction of")


def results_in(page: Any) -> list[Result]:
    """A page's results, with only the fields that are read. Raises ValueError for anything but a page."""
    try:
        return [_essentials(result) for result in page["resultList"]["result"]]
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(error) from error


def _essentials(result: Result) -> Result:
    """Affiliations hold e-mail addresses, and counts of citations would make every result look new."""
    journal = (result.get("journalInfo") or {}).get("journal") or {}
    notices = (result.get("commentCorrectionList") or {}).get("commentCorrection") or []
    types = (result.get("pubTypeList") or {}).get("pubType") or []
    return {name: without_emails(str(result.get(name) or "")) for name in _TEXTS} | {
        "journalInfo": {"journal": {"title": str(journal.get("title") or "")}},
        "pubTypeList": {"pubType": [types] if isinstance(types, str) else list(map(str, types))},
        "commentCorrectionList": {
            "commentCorrection": [
                {name: str(notice.get(name) or "") for name in ("type", "source", "id")}
                for notice in notices
                if str(notice.get("type")).lower() in _ABOUT_RETRACTION
            ]
        },
    }


def read(file: RawFile) -> Iterator[Record]:
    try:
        results = results_in(json.loads(read_text(file.path)))
    except (ValueError, RecursionError) as error:
        raise RicekgError(
            "not_europepmc",
            "{file} is truncated, or is not a page of Europe PMC's results in JSON. Get it again.",
            file=file.name,
        ) from error
    for result in results:
        notices = result["commentCorrectionList"]["commentCorrection"]
        retracted = (
            one for one in notices if (one["type"].lower(), one["source"]) == ("retraction of", "MED")
        )
        paper = reference(
            result["title"],
            [result["abstractText"]],
            authors=[result["authorString"].rstrip(".")],
            journal=result["journalInfo"]["journal"]["title"],
            date=result["pubYear"],
            pmid=result["pmid"] or (result["id"] if result["source"] == "MED" else ""),
            doi=result["doi"],
            types=[*result["pubTypeList"]["pubType"], *(notice["type"] for notice in notices)],
            retracts=(notice["id"] for notice in retracted),
        )
        place = f"{result['source']}/{result['id']}"
        if not (result["id"] and paper.document.text):
            yield Skipped(
                f"{file.name}: {place}", Message("result_without_text", "result has no id or no text")
            )
            continue
        key = f"europepmc:{place}"
        yield paper_of(key, paper)
        yield from withdrawn_by(paper)
        yield Passage(paper.document.text, f"https://europepmc.org/article/{place}", paper=key)
