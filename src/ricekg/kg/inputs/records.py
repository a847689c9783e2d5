"""What adapters yield. A `key` is the source's own handle on a thing; the build turns keys into node ids."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import NoneType, UnionType
from typing import Any, NamedTuple, get_args, get_type_hints

import polars as pl

from ricekg.core.loci import chromosome_of, is_rap
from ricekg.core.messages import Message, packed_cell
from ricekg.kg.layer import CURATED


class Gene(NamedTuple):
    key: str
    rap: list[str]
    msu: list[str]
    chromosome: int | None = None
    cloned: bool | None = None


def gene_at(locus: str) -> Gene:
    rap, msu = ([locus], []) if is_rap(locus) else ([], [locus])
    return Gene(locus, rap, msu, chromosome_of(locus))


class Mapping(NamedTuple):
    """A row of the official map. Either side can be missing."""

    rap: str | None
    msu: str | None


class CrossReference(NamedTuple):
    """The locus that this source gives to another source's gene."""

    key: str
    rap: str


class Position(NamedTuple):
    key: str
    chromosome: int
    start: int
    end: int
    strand: str | None


class Term(NamedTuple):
    """`defined` is true in the ontology that owns the term, and false where a source only uses it."""

    key: str
    kind: str
    defined: bool = False
    obsolete: bool = False
    namespace: str | None = None


class Redirect(NamedTuple):
    key: str
    successor: str


class Paper(NamedTuple):
    key: str
    title: str | None = None
    authors: str | None = None
    journal: str | None = None
    year: int | None = None
    pmid: str | None = None
    doi: str | None = None
    is_document: bool = False


class Citation(NamedTuple):
    """A paper that names its genes by symbol only."""

    paper: str
    symbols: list[str]
    synonyms: list[str]
    address: str


class Name(NamedTuple):
    """`field` is id, symbol, name, name_zh, synonym or related. A `copied` name repeats another source."""

    key: str
    name: str
    field: str
    primary: bool = False
    copied: bool = False


class Description(NamedTuple):
    key: str
    text: str
    address: str


class Article(NamedTuple):
    """An encyclopaedia entry. It describes whichever term bears its title."""

    title: str
    text: str
    address: str


class Link(NamedTuple):
    """With no `type`, the kind of the object decides it."""

    subject: str
    type: str | None
    object: str
    address: str
    tier: str = CURATED
    paper: str | None = None
    sentence: str | None = None


class Passage(NamedTuple):
    """Text to extract links from: about the gene `subject`, or from the document `paper`."""

    text: str
    address: str
    subject: str | None = None
    section: str = ""
    paper: str | None = None


class Variety(NamedTuple):
    """One page or row. `parents` (the parsed `parentage`) and `links` (names to pages' keys) are JSON."""

    key: str
    name: str
    aliases: list[str]
    type: str
    breeder: str
    parentage: str
    parents: str
    is_numbered: bool
    links: str
    address: str


class Approval(NamedTuple):
    """`content` is a digest that tells apart approvals that have no number."""

    key: str
    variety: str
    name: str
    number: str | None
    region: str | None
    year: int | None
    area: str | None
    text: str
    content: str
    address: str


class Observation(NamedTuple):
    """A range or a rating that an approval states. With neither, an image hides the value."""

    approval: str
    trait: str
    low: float | None
    high: float | None
    rating: str | None
    phrase: str


class Cell(NamedTuple):
    """A disease score, or a cell of a breeder's own column. `key` is an approval's, or else a variety's."""

    key: str
    column: str
    place: int
    text: str


class Skipped(NamedTuple):
    record: str
    reason: Message


type Record = (
    Gene
    | Mapping
    | CrossReference
    | Position
    | Term
    | Redirect
    | Paper
    | Citation
    | Name
    | Description
    | Article
    | Link
    | Passage
    | Variety
    | Approval
    | Observation
    | Cell
    | Skipped
)


class Records:
    """One table per type of record, each with a `source` column."""

    def __init__(self, tables: dict[str, pl.DataFrame]) -> None:
        self.tables = tables

    @classmethod
    def collect(cls, source: str, records: Iterable[Record]) -> "Records":
        by_type: dict[type, list[Record]] = defaultdict(list)
        with collector_paused():
            for record in records:
                by_type[type(record)].append(record)
            return cls({kind.__name__: _table(kind, rows, source) for kind, rows in by_type.items()})

    @classmethod
    def merge(cls, parts: Iterable["Records"]) -> "Records":
        by_name = defaultdict(list)
        for part in parts:
            for name, table in part.tables.items():
                by_name[name].append(table)
        return cls({name: pl.concat(tables, rechunk=True) for name, tables in by_name.items()})

    def __getitem__(self, record_type: type) -> pl.DataFrame:
        table = self.tables.get(record_type.__name__)
        return _table(record_type, [], "") if table is None else table

    def __len__(self) -> int:
        """The number of things read, not counting their names and links."""
        return max(len(self[kind]) for kind in (Gene, Mapping, Term, Paper, Article, Variety))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Records hold no cycles, and searching them for some takes a fifth of the time of reading."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _table(record_type: type, rows: list[Record], source: str) -> pl.DataFrame:
    schema = {field: _without_none(hint) for field, hint in get_type_hints(record_type).items()}
    columns = dict(zip(schema, zip(*rows, strict=True), strict=False))
    series = [_series(field, columns.get(field, ()), hint) for field, hint in schema.items()]
    return pl.DataFrame(series).with_columns(source=pl.lit(source))


def _series(field: str, values: tuple[Any, ...], hint: Any) -> pl.Series:
    if hint is Message:
        return pl.Series(field, [packed_cell(value) for value in values], pl.String)
    if hint != list[str]:
        return pl.Series(field, values, hint)
    # Polars makes a list column from joined text far faster than from Python lists.
    joined = pl.Series(field, ["\0".join(value) or None for value in values], pl.String)
    return joined.str.split("\0").fill_null([])


def _without_none(hint: Any) -> Any:
    if isinstance(hint, UnionType):
        return next(option for option in get_args(hint) if option is not NoneType)
    return hint
