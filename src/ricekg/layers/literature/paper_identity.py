"""One identity per paper: the same PMID, the same DOI, or the same title."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ricekg.core.citations import RETRACTED_TITLE
from ricekg.core.messages import Message
from ricekg.core.names import minted_id
from ricekg.kg.assembly.identity import Conflict, Identity, text_table
from ricekg.kg.inputs.records import Paper, Records

# Sources disagree on markup, Greek letters and punctuation, so a title is compared without them.
_IGNORED = re.compile(r"<[^<>]{1,12}>|&\w+;|alpha|beta|gamma|[^a-z0-9\u3400-\u9fff]+")
# What changes between a paper's first appearance and print: markup, articles and plurals.
_EDITED = re.compile(r"<[^<>]{1,12}>|&\w+;|\b(?:an?|the)\b|s\b")
_SHORTEST_DATED_TITLE = 15
_SHORTEST_TELLING_TITLE = 25
_SHORTEST_UNIQUE_TITLE = 45
_NOTICE = re.compile(r"retraction[\w ]{0,12}:", re.IGNORECASE)
_FIELDS = ("title", "authors", "journal", "year", "pmid", "doi")


@dataclass(eq=False)
class _Merged:
    id: str
    versions: list[Paper] = field(default_factory=list)

    def first(self, name: str) -> Any:
        """What the fullest version says. A database goes before a user's document."""
        versions = sorted(self.versions, key=lambda paper: paper.is_document)
        return next((value for paper in versions if (value := getattr(paper, name))), None)

    @property
    def is_retracted(self) -> bool:
        return any(paper.is_retracted or RETRACTED_TITLE.match(paper.title or "") for paper in self.versions)


def resolve_papers(records: Records) -> Identity:
    # Fullest first, so that a bare title finds the paper that it belongs to.
    is_own = pl.col("is_document") & pl.col("pmid").is_null() & pl.col("doi").is_null()
    lacks = (pl.col(name).is_null() for name in ("pmid", "doi", "title", "year"))
    ordered = records[Paper].drop("source").unique().sort(is_own, *lacks, *Paper._fields)
    by_id: dict[str, _Merged] = {}
    by_title: dict[str, list[_Merged]] = defaultdict(list)
    conflicts = []
    titles_of_notices = set()
    for paper in map(Paper._make, ordered.iter_rows()):
        title = _title_key(paper.title or "")
        spellings = dict.fromkeys([title, _title_key(_EDITED.sub("", (paper.title or "").casefold()))])
        numbers = {"PMID": paper.pmid, "DOI": paper.doi and paper.doi.lower()}
        ids = [f"{prefix}:{number}" for prefix, number in numbers.items() if number]
        if not ids and (paper.is_document or not title):
            ids = [paper.key]
        merged = next((by_id[known] for known in (*ids, paper.key) if known in by_id), None)
        if not merged:
            alike = (by_title.get(spelling, ()) for spelling in spellings)
            fits = ([other for other in others if _may_be(paper, other, title)] for others in alike)
            fitting = next(filter(None, fits), [])
            if len(fitting) > 1:
                detail = Message(
                    "papers_of_one_title",
                    "{key} fits {papers} by title; joined to the first",
                    key=paper.key,
                    papers=[other.id for other in fitting],
                )
                conflicts.append(Conflict(fitting[0].id, "paper", detail))
            merged = fitting[0] if fitting else None
        if not merged:
            is_first = title not in by_title and len(title) >= _SHORTEST_TELLING_TITLE
            merged = _Merged(
                ids[0] if ids else minted_id("paper", title if is_first else f"{title} {paper.key}")
            )
        merged.versions.append(paper)
        by_id.update(dict.fromkeys([merged.id, paper.key, *ids], merged))
        # Notes of one name are not one document. With a year, a document is a paper.
        if title and (paper.year or paper.key not in ids or not paper.is_document):
            for spelling in spellings:
                if merged not in by_title[spelling]:
                    by_title[spelling].append(merged)
        if _NOTICE.match(paper.title or "") and len(title) >= _SHORTEST_TELLING_TITLE:
            titles_of_notices.add(title)

    retracted = {merged.id for title in titles_of_notices for merged in by_title[title]}
    papers = {merged.id: merged for merged in by_id.values()}.values()
    nodes = pl.DataFrame(
        {"id": [merged.id for merged in papers]}
        | {name: [merged.first(name) for merged in papers] for name in _FIELDS}
        | {"review": [merged.first("is_review") for merged in papers]}
        | {"retracted": [merged.is_retracted or merged.id in retracted or None for merged in papers]},
        schema=dict.fromkeys(("id", *_FIELDS), pl.String)
        | {"year": pl.Int64, "review": pl.Boolean, "retracted": pl.Boolean},
    ).with_columns(kind=pl.lit("Paper"))
    keys = text_table({(paper.key, merged.id) for merged in papers for paper in merged.versions}, "key", "id")
    return Identity(keys, nodes, conflicts)


def _title_key(title: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", RETRACTED_TITLE.sub("", title, 1)).casefold())


def _may_be(paper: Paper, other: _Merged, title: str) -> bool:
    if (paper.pmid and other.first("pmid")) or (paper.doi and other.first("doi")):
        return False
    first, year = other.versions[0], other.first("year")
    is_same_source = paper.key.partition(":")[0] == first.key.partition(":")[0] and not paper.is_document
    weight = sum(1 if character.isascii() else 4 for character in title)
    if weight >= _SHORTEST_UNIQUE_TITLE and not is_same_source:
        return True  # funRiceGenes dates many papers by when it listed them
    # Online and in print can be a year apart.
    if paper.year and year and abs(paper.year - year) > 1:
        return False
    if weight >= _SHORTEST_TELLING_TITLE and not is_same_source:
        return True
    # A title that is short, or that one source lists twice, may be "Personal communication": ask the authors.
    if is_same_source or (paper.authors and first.authors):
        return _title_key(paper.authors or "")[:4] == _title_key(first.authors or "")[:4]
    return bool(year) and paper.year == year and weight >= _SHORTEST_DATED_TITLE
