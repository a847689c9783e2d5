"""funRiceGenes: cloned genes, gene families, papers' abstracts, and keywords with their sentences."""

import codecs
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import polars as pl

from ricekg.core.citations import find_year, without_emails
from ricekg.core.loci import find_loci, is_rap
from ricekg.core.messages import Message
from ricekg.core.names import minted_id, name_key
from ricekg.files.text import decode
from ricekg.kg.inputs.records import (
    FiledAbstract,
    Gene,
    Link,
    Name,
    Paper,
    Passage,
    Record,
    Records,
    SideTable,
    Skipped,
)
from ricekg.kg.inputs.source import RawFile
from ricekg.kg.inputs.source_tables import Row, rows_of, split_names, with_plain_quotes
from ricekg.kg.layer import EXTRACTED
from ricekg.layers.genome.keyword_sense import bears_out
from ricekg.layers.ontologies.term_records import concept_named, term_named

_SITE = "https://funricegenes.github.io"
_PAPERS = f"{_SITE}/reference.table.txt"
_GENE_COLUMNS = ("Symbol", "RAPdb", "MSU")
_MISSING = ("None", "NA")
# Bytes that are not UTF-8, as `surrogateescape` leaves them: a symbol in GBK, or else a Western letter.
_STRAY = re.compile("([\udca1-\udca9][\udca1-\udcfe]|\udca8[A-~])|[\udc80-\udcff]")
_REPEATED = Message("repeated_source_row", "repeats an earlier row")
_INCOMPLETE = Message("source_row_incomplete", "row has an empty cell")
_NO_CONCEPT = Message("keyword_no_concept", "keyword names no term, so it only helps to rank candidates")
_NO_SENTENCE = Message("keyword_no_sentence", "keyword has no sentence, so it only helps to rank candidates")
_OTHER_SENSE = Message(
    "keyword_other_sense", "the sentence does not bear the keyword out, so it only helps to rank candidates"
)
_UNKNOWN_GENE = Message("filed_gene_unknown", "a paper's gene fits none or several of the listed genes")


def read_genes(file: RawFile) -> Iterator[Record]:
    return _read(file, (), lambda key, row: iter(()))


def read_families(file: RawFile) -> Iterator[Record]:
    def membership(key: str, row: Row) -> Iterator[Record]:
        family, declaration = term_named(row["Name"].replace("_", " "), "GeneFamily")
        yield from declaration
        yield Link(key, None, family, f"{_SITE}/famInfo.table.txt")

    return _read(file, ("Name",), membership)


def read_keywords(file: RawFile) -> Iterator[Record]:
    address = f"{_SITE}/geneKeyword.table.txt"
    concept_of, paper_titled, symbols_in = cache(concept_named), cache(_paper_key), cache(split_names)
    uses: dict[tuple[str, str, str, str], str | None] = {}

    def occurrence(key: str, row: Row) -> Iterator[Record]:
        keyword, paper = row["Keyword"], paper_titled(row["Title"])
        sentence = "" if row["Evidence"] in _MISSING else without_emails(row["Evidence"])
        term = concept_of(keyword)
        uses[key, row["RAPdb"], row["MSU"], keyword] = term.id if term else None
        yield Paper(paper, row["Title"])
        yield Link(key, None, paper, address)
        if term and bears_out(sentence, keyword, term, symbols_in(row["Symbol"], "|")):
            yield Link(key, "ASSOCIATED_WITH", term.id, address, EXTRACTED, paper, sentence)
        else:
            reason = _NO_CONCEPT if not term else _OTHER_SENSE if sentence else _NO_SENTENCE
            yield Skipped(f"{file.name}: {row['Symbol']} {keyword}", reason)

    yield from _read(file, ("Keyword", "Title"), occurrence, ("Evidence",))
    rows = {
        (gene, keyword.lower(), term)
        for (key, rap, msu, keyword), term in uses.items()
        for gene in find_loci(rap) or find_loci(msu) or [key]
    }
    columns = dict.fromkeys(("gene", "keyword", "term"), pl.String)
    yield SideTable("keywords", pl.DataFrame(list(rows), columns, orient="row").sort(pl.all()))


def read_papers(file: RawFile) -> Iterator[Record]:
    """The table's `Affiliation` holds e-mail addresses, and is never read."""
    for row in rows_of(file, ("Title", "Abstract", "Gene"), ("Year", "Journal"), _text):
        if isinstance(row, Skipped):
            yield row
            continue
        title, abstract, journal = (
            "" if row[column] in _MISSING else without_emails(row[column])
            for column in ("Title", "Abstract", "Journal")
        )
        if not title:
            yield Skipped(f"{file.name}: {abstract[:80]}", _INCOMPLETE)
            continue
        paper = _paper_key(row["Title"])
        yield Paper(paper, title, journal=journal or None, year=find_year(row["Year"]))
        yield FiledAbstract(paper, f"{title}\n{abstract}".strip(), split_names(row["Gene"]))


def file_abstracts(records: Records) -> Iterator[Record]:
    """Give each abstract its genes, which the table of papers names by their symbols alone."""
    genes = _ListedGenes(records)
    for paper, text, filed_under, _ in records[FiledAbstract].iter_rows():
        keys: list[str] = []
        for symbols in filed_under:
            if key := genes.fitting(symbols, paper):
                keys.append(key)
                yield Link(key, None, paper, _PAPERS)
            else:
                yield Skipped(f"{text[:60]}: {symbols}", _UNKNOWN_GENE)
        yield Passage(text, _PAPERS, paper=paper, genes=keys)


class _ListedGenes:
    def __init__(self, records: Records) -> None:
        self._bearers: dict[str, set[str]] = defaultdict(set)
        self._symbols: dict[str, set[str]] = defaultdict(set)
        for key, symbol in records[Name].filter(field="symbol").select("key", "name").iter_rows():
            self._bearers[name_key(symbol)].add(key)
            self._symbols[key].add(symbol)
        genes = records[Gene].select("key", pl.concat_list("rap", "msu"), "cloned").rows()
        self._loci = {key: set(loci) for key, loci, _ in genes}
        self._cloned = {key for key, _, is_cloned in genes if is_cloned}
        self._linked = set(records[Link].select("subject", "object").iter_rows())

    def fitting(self, cell: str, paper: str) -> str | None:
        """The key of the one gene that best fits symbols such as `NAL2|OsWOX3A`."""
        symbols = set(split_names(cell, "|"))
        fits = {
            key: (
                self._symbols[key] == symbols,
                len(self._symbols[key] & symbols),
                (key, paper) in self._linked,
                key in self._cloned,
            )
            for symbol in symbols
            for key in self._bearers.get(name_key(symbol), ())
        }
        best = sorted(key for key, fit in fits.items() if fit == max(fits.values()))
        # The tables may list one gene with different loci filled in.
        placed = [key for key in best if self._loci[key]] or best
        is_one_gene = all(key == placed[0] or self._loci[key] & self._loci[placed[0]] for key in placed)
        return placed[0] if placed and is_one_gene else None


def _paper_key(title: str) -> str:
    return minted_id("funricegenes-paper", title)


def _text(data: bytes, name: str) -> str:
    """The published tables are UTF-8 with stray letters in other encodings, so no one encoding reads them."""

    def letter(stray: re.Match[str]) -> str:
        return (
            stray[0].encode(errors="surrogateescape").decode("gb18030" if stray[1] else "cp1252", "replace")
        )

    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return with_plain_quotes(decode(data, name))
    return with_plain_quotes(_STRAY.sub(letter, data.decode("utf-8-sig", "surrogateescape")))


def _read(
    file: RawFile,
    columns: Sequence[str],
    links: Callable[[str, Row], Iterator[Record]],
    optional: Sequence[str] = (),
) -> Iterator[Record]:
    seen: set[tuple[str, ...]] = set()
    keys: dict[tuple[str, ...], str] = {}
    for row in rows_of(file, (*_GENE_COLUMNS, *columns), optional, _text):
        if isinstance(row, Skipped):
            yield row
            continue
        cells, gene = tuple(row.values()), tuple(row[column] for column in _GENE_COLUMNS)
        if cells in seen or not all(row[column] for column in ("Symbol", *columns)):
            yield Skipped(f"{file.name}: {' '.join(cells)[:80]}", _REPEATED if cells in seen else _INCOMPLETE)
            continue
        seen.add(cells)
        if gene not in keys:
            loci = find_loci(f"{row['RAPdb']} {row['MSU']}")
            key = keys[gene] = minted_id("funricegenes", " ".join([row["Symbol"], *loci]))
            # A family table lists uncloned genes too, under numbers that researchers seldom use.
            is_cloned = "Name" not in columns
            msu = [locus for locus in loci if not is_rap(locus)]
            yield Gene(key, [*filter(is_rap, loci)], msu, cloned=is_cloned or None)
            for place, symbol in enumerate(split_names(row["Symbol"], "|")):
                yield Name(key, symbol, "symbol", primary=is_cloned and place == 0)
        yield from links(keys[gene], row)
