"""funRiceGenes: cloned genes, gene families, and keywords that occur with a gene in a paper."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from ricekg.core.loci import find_loci, is_rap
from ricekg.core.messages import Message
from ricekg.core.names import minted_id
from ricekg.files.sheets import ToText
from ricekg.files.text import decode
from ricekg.kg.inputs.records import Gene, Link, Name, Paper, Record, Skipped
from ricekg.kg.inputs.source import RawFile
from ricekg.kg.inputs.source_tables import Row, rows_of, split_names
from ricekg.kg.layer import EXTRACTED
from ricekg.layers.ontologies.term_records import term_named

_SITE = "https://funricegenes.github.io"
_LONE_QUOTE = re.compile(r'(^|\t)"([^"\t\r\n]*)(?=[\t\r\n])', re.MULTILINE)
_GENE_COLUMNS = ("Symbol", "RAPdb", "MSU")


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
    keyword_term = cache(term_named)

    def occurrence(key: str, row: Row) -> Iterator[Record]:
        term, declaration = keyword_term(row["Keyword"], "Keyword")
        paper = minted_id("funricegenes-paper", row["Title"])
        yield from declaration
        yield Paper(paper, row["Title"])
        yield Link(key, None, paper, address)
        yield Link(key, None, term, address, EXTRACTED, paper, f"Keyword in the paper: {row['Keyword']}")

    # The published file is UTF-8 with a few stray GBK letters in titles, so no one encoding reads it.
    return _read(
        file, ("Keyword", "Title"), occurrence, partial(decode, encodings=["utf-8"], errors="replace")
    )


def _read(
    file: RawFile,
    columns: Sequence[str],
    links: Callable[[str, Row], Iterator[Record]],
    to_text: ToText = decode,
) -> Iterator[Record]:
    def mended(data: bytes, name: str) -> str:
        """Quote each title that opens a quotation, which would swallow the rows after it."""
        return _LONE_QUOTE.sub(r'\1"""\2"', to_text(data, name))

    seen: set[tuple[str, ...]] = set()
    keys: dict[tuple[str, ...], str] = {}
    for row in rows_of(file, (*_GENE_COLUMNS, *columns), to_text=mended):
        if isinstance(row, Skipped):
            yield row
            continue
        cells = tuple(row.values())
        if cells in seen:
            yield Skipped(
                f"{file.name}: {' '.join(cells)[:80]}",
                Message("repeated_source_row", "repeats an earlier row"),
            )
        elif not all(row[column] for column in ("Symbol", *columns)):
            yield Skipped(
                f"{file.name}: {' '.join(cells)[:80]}",
                Message("source_row_incomplete", "row has an empty cell"),
            )
        else:
            seen.add(cells)
            if cells[:3] not in keys:
                loci = find_loci(f"{row['RAPdb']} {row['MSU']}")
                key = keys[cells[:3]] = minted_id("funricegenes", " ".join([row["Symbol"], *loci]))
                # A family table lists uncloned genes too, under numbers that researchers seldom use.
                is_cloned = "Name" not in columns
                msu = [locus for locus in loci if not is_rap(locus)]
                yield Gene(key, [*filter(is_rap, loci)], msu, cloned=is_cloned or None)
                for place, symbol in enumerate(split_names(row["Symbol"], "|")):
                    yield Name(key, symbol, "symbol", primary=is_cloned and place == 0)
            yield from links(keys[cells[:3]], row)
