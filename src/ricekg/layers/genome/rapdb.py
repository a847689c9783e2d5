"""RAP-DB: annotation, coordinates and the map to MSU loci."""

import re
from collections.abc import Iterator

from ricekg.core.loci import find_loci, is_rap, parse_locus
from ricekg.files.sheets import open_table
from ricekg.files.text import decode
from ricekg.kg.inputs.records import (
    CrossReference,
    Description,
    Link,
    Mapping,
    Name,
    Paper,
    Position,
    Record,
    Skipped,
    Term,
    gene_at,
)
from ricekg.kg.inputs.source import RawFile
from ricekg.kg.inputs.source_tables import Row, rows_of, split_names, truncated

# Column, field, whether its first name is the usual one, and whether it repeats Oryzabase.
_NAME_COLUMNS = (
    ("RAP-DB Gene Symbol Synonym(s)", "symbol", True, False),
    ("RAP-DB Gene Name Synonym(s)", "name", False, False),
    ("CGSNL Gene Symbol", "symbol", True, True),
    ("CGSNL Gene Name", "name", True, True),
    ("Oryzabase Gene Symbol Synonym(s)", "symbol", False, True),
    ("Oryzabase Gene Name Synonym(s)", "name", False, True),
)
_OPTIONAL = (
    *(column[0] for column in _NAME_COLUMNS),
    "GO",
    "InterPro",
    "Literature PMID",
    "Oryzabase Trait Gene ID",
)
_TERM_ID = re.compile(r" ?\((GO:\d{7}|IPR\d{6})\),? ?")
_GFF_ID = re.compile(r"(?:^|;) *ID=(?:gene:)?([^;]+)")
_GFF_GENES = ("gene", "ncRNA_gene", "pseudogene", "transposable_element_gene")


def read_annotation(file: RawFile) -> Iterator[Record]:
    declared: set[str] = set()
    for row in rows_of(file, ("Locus_ID", "Description"), _OPTIONAL):
        if isinstance(row, Skipped):
            yield row
        elif locus := parse_locus(row["Locus_ID"]):
            yield from _transcript(locus, row, declared)
        else:
            yield Skipped(f"{file.name}: {row['Locus_ID']}", "not a locus id")


def _transcript(locus: str, row: Row, declared: set[str]) -> Iterator[Record]:
    address = f"https://rapdb.dna.naro.go.jp/locus/?name={locus}"
    yield gene_at(locus)
    if row["Description"]:
        yield Description(locus, row["Description"], address)
    for column, field, has_primary, copied in _NAME_COLUMNS:
        names = split_names(row[column])
        # A long list is in alphabetical order, so its first name is nothing special.
        leads = has_primary and (len(names) < 3 or names != sorted(names))
        yield from (Name(locus, name, field, leads and name is names[0], copied) for name in names)
    for column, kind in (("GO", "Function"), ("InterPro", "Domain")):
        pieces = _TERM_ID.split(row[column])
        for label, term in zip(pieces[::2], pieces[1::2], strict=False):
            term_id = term if kind == "Function" else f"InterPro:{term}"
            if term_id not in declared:
                declared.add(term_id)
                yield Term(term_id, kind)
                yield Name(term_id, label.split(": ", 1)[-1] if kind == "Function" else label, "name")
                yield Name(term_id, term, "id")
            yield Link(locus, None, term_id, address)
    for pmid in re.findall(r"\b\d{6,9}\b", row["Literature PMID"]):
        yield Paper(f"PMID:{pmid}", pmid=pmid)
        yield Link(locus, None, f"PMID:{pmid}", address)
    for number in re.findall(r"\d+", row["Oryzabase Trait Gene ID"]):
        yield CrossReference(f"oryzabase:{number}", locus)


def read_map(file: RawFile) -> Iterator[Record]:
    table = open_table(file.path)
    lines = table.lines()
    for line in lines:
        cells = re.findall(r'[^\s,;|"]+', line)
        is_whole = len(cells) > 1 and all(cell.lower() == "none" or parse_locus(cell) for cell in cells)
        if not is_whole and line is lines[-1]:
            raise truncated(file.name, f"it ends in {line[-30:]!r}")
        if not is_whole:
            yield Skipped(f"{file.name}: {line[:60]}", "not a RAP locus with its MSU loci")
            continue
        loci = find_loci(line)
        rap: list[str | None] = [*filter(is_rap, loci)]
        msu: list[str | None] = [locus for locus in loci if not is_rap(locus)]
        yield from (Mapping(one, other) for one in rap or [None] for other in msu or [None])


def read_coordinates(file: RawFile) -> Iterator[Record]:
    table = open_table(file.path, lambda data, name: decode(data, name).partition("##FASTA")[0])
    lines = table.lines()
    for line in lines:
        cells = line.split("\t")
        if line.startswith("#") or (len(cells) >= 9 and cells[2] not in _GFF_GENES):
            continue
        named = _GFF_ID.search(cells[8].strip('"')) if len(cells) >= 9 else None
        locus = parse_locus(named[1].strip()) if named else None
        number = re.fullmatch(r"(?:chr)?0?(1[0-2]|[1-9])", cells[0].strip(), re.IGNORECASE)
        if locus and number and _is_span(cells[3], cells[4]):
            strand = cells[6] if cells[6] in ("+", "-") else None
            yield gene_at(locus)
            yield Position(locus, int(number[1]), int(cells[3]), int(cells[4]), strand)
        elif line is lines[-1] and not locus:
            raise truncated(file.name, f"it ends in {line[-30:]!r}")
        else:
            yield Skipped(f"{file.name}: {line[:80]}", "not a locus with a place on chromosomes 1 to 12")


def _is_span(start: str, end: str) -> bool:
    return start.isdecimal() and end.isdecimal() and 0 < int(start) <= int(end) < 2**31
