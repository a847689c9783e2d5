"""Oryzabase: curated genes with their ontology links, and the papers that name them."""

import re
from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from ricekg.core.citations import find_year, parse_pmid
from ricekg.core.loci import find_loci, is_rap
from ricekg.core.messages import Message
from ricekg.files.text import COMMON_ENCODINGS, decode
from ricekg.kg.inputs.records import (
    Citation,
    Description,
    Gene,
    Link,
    Name,
    Paper,
    Record,
    Records,
    Skipped,
    Term,
)
from ricekg.kg.inputs.source import RawFile
from ricekg.kg.inputs.source_tables import Row, rows_of, split_names
from ricekg.layers.ontologies.term_records import kind_of

_SITE = "https://shigen.nig.ac.jp/rice/oryzabase"
_NAME_COLUMNS = (
    ("CGSNL Gene Symbol", "symbol", True),
    ("Gene symbol synonym(s)", "symbol", False),
    ("CGSNL Gene Name", "name", True),
    ("Gene name synonym(s)", "name", False),
    ("Protein Name", "synonym", False),
)
_TERM_COLUMNS = ("Trait Ontology", "Gene Ontology", "Plant Ontology")
_GENE_COLUMNS = ("Trait Gene Id", "CGSNL Gene Symbol", "RAP ID", "Trait Ontology")
_OPTIONAL = (
    *(column[0] for column in _NAME_COLUMNS),
    *_TERM_COLUMNS,
    "MSU ID",
    "Chromosome No.",
    "Explanation",
)
_REFERENCE_COLUMNS = ("PubMedId", "Author", "Journal", "Year", "Gene Name Synonym")
# Term names hold commas, so a cell is cut at its ids.
_TERM_ID = re.compile(r"((?:TO|GO|PO):\d{7})")
# Curators write the terms that their form does not offer into the explanation, each as a sentence.
_TERM_IN_PROSE = re.compile(
    r"\b(TO|GO|PO): ?(\d{7})\b[ :;,-]*(.*?)(?=\.\s|\.?$|;|\.?(?:TO|GO|PO|GRO):)", re.M
)
_NO_SYMBOL = ("_", "-")
_SEVERAL_GENES = Message("cited_symbol_ambiguous", "a paper's gene symbol fits several genes")
_UNLISTED = Message("cited_symbol_unlisted", "a paper's gene symbol is not in the gene list")
_ENCODINGS = (*COMMON_ENCODINGS, "cp932")  # the references are published in Shift JIS


def read_genes(file: RawFile) -> Iterator[Record]:
    declared: set[tuple[str, str]] = set()
    for row in rows_of(file, _GENE_COLUMNS, _OPTIONAL, _text):
        if isinstance(row, Skipped):
            yield row
        elif row["Trait Gene Id"].isdecimal():
            yield from _gene(row, declared)
        else:
            yield Skipped(
                f"{file.name}: {row['Trait Gene Id'][:40]}",
                Message("gene_without_number", "gene has no number"),
            )


def _gene(row: Row, declared: set[tuple[str, str]]) -> Iterator[Record]:
    key, address = f"oryzabase:{row['Trait Gene Id']}", f"{_SITE}/gene/detail/{row['Trait Gene Id']}"
    loci = find_loci(f"{row['RAP ID']} {row['MSU ID']}")
    chromosome = re.fullmatch(r"1[0-2]|[1-9]", row["Chromosome No."])
    rap, msu = [*filter(is_rap, loci)], [locus for locus in loci if not is_rap(locus)]
    yield Gene(key, rap, msu, int(chromosome[0]) if chromosome else None)
    yield Name(key, key, "id")
    for column in ("RAP ID", "MSU ID"):
        if row[column].strip("_-") and not find_loci(row[column]):
            yield Name(key, row[column], "synonym")
            yield Skipped(
                f"{key}: {row[column]}",
                Message("not_a_nuclear_locus", "not a nuclear locus id; kept as a name"),
            )
    for column, field, primary in _NAME_COLUMNS:
        names = split_names(row[column], "\t" if primary else ",")
        # An asterisk marks a provisional symbol, and nobody types it.
        yield from (Name(key, name.rstrip("*"), field, primary) for name in names)
    if row["Explanation"]:
        yield Description(key, row["Explanation"], address)
    for term_id, name in _terms(row):
        if (term_id, name) not in declared:
            declared.add((term_id, name))
            yield Term(term_id, kind_of(term_id) or "Keyword")
            yield Name(term_id, name, "name")
        yield Link(key, None, term_id, address)


def _terms(row: Row) -> Iterator[tuple[str, str]]:
    """The id and the name of each term in a gene's ontology columns and in its explanation."""
    for column in _TERM_COLUMNS:
        pieces = _TERM_ID.split(row[column])
        for term_id, label in zip(pieces[1::2], pieces[2::2], strict=True):
            yield term_id, label.strip(" ,-_")
    for ontology, number, label in _TERM_IN_PROSE.findall(row["Explanation"]):
        yield f"{ontology}:{number}", label.strip(" ,")


def read_references(file: RawFile) -> Iterator[Record]:
    for row in rows_of(file, ("Reference_id", "Title", "CGSNL Gene Symbol"), _REFERENCE_COLUMNS, _text):
        if isinstance(row, Skipped):
            yield row
            continue
        key = f"oryzabase:reference-{row['Reference_id']}"
        title, authors, journal = (row[column] or None for column in ("Title", "Author", "Journal"))
        yield Paper(key, title, authors, journal, find_year(row["Year"]), parse_pmid(row["PubMedId"]))
        if symbols := [symbol.strip() for symbol in row["CGSNL Gene Symbol"].split(",") if symbol.strip()]:
            synonyms = _synonym_pieces(row["Gene Name Synonym"])
            yield Citation(key, symbols, synonyms, f"{_SITE}/reference/detail/{row['Reference_id']}")


def link_papers(records: Records) -> Iterator[Record]:
    """Link each reference to its genes. Where genes share or lack a symbol, synonyms tell them apart."""
    names = records[Name].filter(pl.col("field") == "symbol")
    symbol_of = dict(names.filter("primary").select("key", "name").iter_rows())
    synonyms_of: dict[str, set[str]] = defaultdict(set)
    for key, name in names.filter(~pl.col("primary")).select("key", "name").iter_rows():
        synonyms_of[key].update(_synonym_pieces(name))
    by_symbol, by_synonym = defaultdict(list), defaultdict(list)
    for key, symbol in symbol_of.items():
        by_symbol[symbol].append(key)
    for key in synonyms_of.keys() - symbol_of.keys():
        by_synonym[min(synonyms_of[key], default="")].append(key)

    for paper, symbols, synonyms, address, _ in records[Citation].iter_rows():
        listed = set(synonyms)
        for symbol in dict.fromkeys(symbols):
            is_unnamed = symbol in _NO_SYMBOL
            if is_unnamed:
                candidates = [key for synonym in listed for key in by_synonym.get(synonym, ())]
            else:
                candidates = by_symbol.get(symbol.rstrip("*"), [])
            genes = candidates
            if is_unnamed or len(candidates) > 1:
                genes = _told_apart({key: synonyms_of[key] for key in candidates}, listed)
                # With fewer fits than places, a gene without synonyms fills the gap if only one can.
                bare = [key for key in candidates if not synonyms_of[key]]
                genes += bare if len(genes) + len(bare) <= symbols.count(symbol) else []
            yield from (Link(key, None, paper, address) for key in genes)
            if len(genes) < (symbols.count(symbol) if len(candidates) != 1 or is_unnamed else 1):
                reason = _SEVERAL_GENES if candidates or is_unnamed else _UNLISTED
                yield Skipped(f"{paper}: {symbol}", reason)


def _told_apart(candidates: dict[str, set[str]], listed: set[str]) -> list[str]:
    """Genes whose synonyms are all listed, unless another gene's synonyms account for them."""
    fitting = {key: synonyms for key, synonyms in candidates.items() if synonyms and synonyms <= listed}
    owners = defaultdict(list)
    for key, synonyms in fitting.items():
        for synonym in synonyms:
            owners[synonym].append(key)
    return sorted({keys[0] for keys in owners.values() if len(keys) == 1})


def _synonym_pieces(cell: str) -> list[str]:
    pieces = (piece.strip(' *"') for piece in cell.split(","))
    return [piece for piece in pieces if piece]


def _text(data: bytes, name: str) -> str:
    """The text with quotation marks doubled, which Oryzabase escapes with a backslash."""
    # Shift JIS opens its Greek letters with a byte that Western text has no use for: α would pass for ƒ¿.
    encodings = [one for one in _ENCODINGS if one != "cp1252" or b"\x83" not in data]
    return decode(data, name, encodings).replace('\\"', '""')
