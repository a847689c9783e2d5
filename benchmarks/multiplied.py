"""The real inputs up to ten times over, as files in their publishers' formats.

The first copy is the real data. Each other copy has loci, ontology terms, domains, papers and pages of its
own: ids take numbers that the real data leaves free, and symbols, names and titles get a suffix (SD1x2).
Its genes link to the real traits and functions, so that those hubs grow as they would with more data.
"""

import csv
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from pathlib import Path

from real_inputs import DATA, INPUTS

from ricekg.crawler.gene_page import parse_gene_page
from ricekg.files.text import decode, read_bytes

MOST_COPIES = 10  # An MSU locus has five digits.
_GENE_ID = re.compile(r"(Os\d\d[gt]|IPR|fgenesh\.(?:gene|mRNA)\.)(\d+)")
_TERM_ID = re.compile(r"\b((?:TO|GO|PO|PECO|PSO):)(\d{7})")
_END_OF_NAME = re.compile(r"(?<=[^\W_])(?=[^\w,|]*(?:[,|]|$))")
_TAG_OR_WORD = re.compile(r"<[^<>]*>|&\w+;|[A-Za-z][A-Za-z0-9-]*")
_COLUMNS: dict[str, Callable[[str, int], str]] = {
    r"(?i)symbol|gene name|protein name": lambda cell, copy: _END_OF_NAME.sub(f"x{copy}", cell),
    r"^(Title|Name)$": lambda cell, copy: re.sub(r"(?<=\w)(?=\W*$)", f"x{copy}", cell),
    r"InterPro": lambda cell, copy: cell.replace(" (IPR", f" x{copy} (IPR"),
    r"(?i)PMID|PubMedId|Gene Id|Reference_id": lambda cell, copy: re.sub(
        r"\d+", lambda number: str(int(number[0]) + copy * 10**8), cell
    ),
}


def multiply(copies: int, folder: Path) -> None:
    """Writes the folders of `INPUTS` under `folder`."""
    for kind, place in INPUTS.items():
        for file in _files(kind):
            target = folder / file.relative_to(DATA).with_name(file.name.removesuffix(".gz"))
            target.parent.mkdir(parents=True, exist_ok=True)
            if kind == "ricedata":
                _write_pages(file, target, copies)
            elif kind == "encyclopedia":
                _write_entries(file, target, copies)
            else:
                copy_of = _ontology if kind == "ontology" else _table
                with target.open("w", encoding="utf-8", newline="") as output:
                    output.write(_text(file))
                    output.writelines(copy_of(_text(file), copy) for copy in range(1, copies))
        assert (folder / place).exists(), f"{DATA / place} holds no files"


def _files(kind: str) -> list[Path]:
    return sorted(file for file in (DATA / INPUTS[kind]).rglob("*") if file.is_file())


@cache
def _text(file: Path) -> str:
    data = read_bytes(file)
    if file.parent.name == "funricegenes":
        return data.decode("utf-8-sig", "replace").rstrip("\r\n") + "\n"
    encodings = ("utf-8", "cp932") if file.name == "references.txt" else ("utf-8", "gb18030")
    return decode(data, file.name, encodings).rstrip("\r\n") + "\n"


@cache
def _free_numbers() -> dict[tuple[str, int], Iterator[int]]:
    taken: dict[tuple[str, int], set[int]] = defaultdict(set)
    for text in (_text(file) for kind in INPUTS for file in _files(kind)):
        for prefix, digits in _GENE_ID.findall(text) + _TERM_ID.findall(text):
            taken[prefix, len(digits)].add(int(digits))
    return {family: filter(lambda n, used=used: n not in used, count(1)) for family, used in taken.items()}


@cache
def _fresh_id(prefix: str, digits: str, copy: int) -> str:
    if prefix.startswith("fgenesh"):
        return f"{prefix}{int(digits) + copy * 1000}"
    return f"{prefix}{next(_free_numbers()[prefix, len(digits)]):0{len(digits)}}"


def _renumbered(ids: re.Pattern[str], text: str, copy: int) -> str:
    return ids.sub(lambda found: _fresh_id(found[1], found[2], copy), text)


def _table(text: str, copy: int) -> str:
    lines = _renumbered(_GENE_ID, text, copy).replace("\r\n", "\n").split("\n")[:-1]
    if _GENE_ID.search(lines[0]):  # coordinates and the map have no header
        return "\n".join([*lines, ""])
    header = lines[0].split("\t")
    changes = [
        (at, change)
        for at, name in enumerate(header)
        for words, change in _COLUMNS.items()
        if re.search(words, name)
    ]
    rows = [cells for line in lines[1:] if len(cells := line.split("\t")) == len(header)]
    for cells in rows:
        for at, change in changes:
            cells[at] = change(cells[at], copy)
    return "".join("\t".join(cells) + "\n" for cells in rows)


def _ontology(text: str, copy: int) -> str:
    terms = "".join(frame for frame in re.split(r"(?m)^(?=\[)", text) if frame.startswith("[Term]"))
    named = re.sub(r'(?m)^(name: [^\r\n{!]*\w|synonym: "[^"\\\r\n]*)', rf"\1 x{copy}", terms)
    return "\n" + _renumbered(_TERM_ID, named, copy)


@cache
def _page_symbols() -> set[str]:
    return {symbol for file in _files("ricedata") for symbol in parse_gene_page(_text(file)).symbols}


def _write_pages(file: Path, target: Path, copies: int) -> None:
    for copy in range(copies):
        page = target.with_stem(str(int(file.stem) + copy * 100_000))
        page.write_text(_page(_text(file), copy) if copy else _text(file), encoding="utf-8")
        os.utime(page, (file.stat().st_mtime,) * 2)  # the date says which version of a page is newest


def _page(html: str, copy: int) -> str:
    html = _TAG_OR_WORD.sub(lambda word: word[0] + f"x{copy}" * (word[0] in _page_symbols()), html)
    html = re.sub(r"(?=<br>(?:&nbsp;)*<i>)", f"x{copy}", html)  # a title ends before its journal
    return _renumbered(_GENE_ID, html, copy)


def _write_entries(file: Path, target: Path, copies: int) -> None:
    entries = list(csv.DictReader(_text(file).splitlines(keepends=True)))
    with target.open("w", encoding="utf-8", newline="") as output:
        writer = csv.DictWriter(output, list(entries[0]), extrasaction="ignore")
        writer.writeheader()
        for suffix in ["", *(f"x{copy}" for copy in range(1, copies))]:
            writer.writerows(entry | {"title": entry["title"] + suffix} for entry in entries)
