"""The cells of an association study's results, a block at a time, as panels have millions of SNPs."""

import codecs
import gzip
import io
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from ricekg.analysis.candidates.region_files import EMMAX_LINE, HEADERS
from ricekg.core.messages import RicekgError
from ricekg.files.sheets import is_workbook, text_table
from ricekg.files.tables import find_header, read_table
from ricekg.files.text import GZIP_MAGIC, check_size, decode, opened, source_name, unpacking

MOST_BYTES = 4 * 2**30

_P = {"p": ("P.value", "P", "pval", "p_wald", "p_lrt", "p_score", "P值")}
_OTHERS = {
    "snp": ("SNP", "rs", "marker", "ID", "标记"),
    "chromosome": HEADERS["chromosome"],
    "position": [header for header in HEADERS["position"] if header != "peak"],
    "trait": ("traits", *HEADERS["trait"]),
    "test": ("TEST",),
}
_FIRST_BLOCK, _BLOCK = 2**16, 2**23
_MOST_LINES_IN_A_CELL = 100
_AROUND_CELLS = '" \t\xa0\u3000\u200b\u202f'


def read_cells(path: Path) -> Iterator[pl.DataFrame]:
    """Text under `p`, and under those of `snp`, `chromosome`, `position`, `trait` and `test` that exist.

    The reader of all tables takes the first block, and finds the layout by which polars reads the others.
    """
    name = source_name(path)
    with opened(path) as stream, unpacking(name):
        assert isinstance(stream, io.BufferedReader)
        if is_workbook(stream.peek()):
            yield read_table(path, _P, _OTHERS)
        else:
            yield from _cells(_blocks(stream, name), path)


def _blocks(stream: io.BufferedReader, name: str) -> Iterator[str]:
    """Whole rows of text."""
    raw = gzip.GzipFile(fileobj=stream) if stream.peek().startswith(GZIP_MAGIC) else stream
    is_wide = raw.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Latin-1 keeps every byte, for `decode` to tell the true encoding by.
    text = io.TextIOWrapper(raw, "utf-16" if is_wide else "latin-1")
    size, total = _FIRST_BLOCK, 0
    while block := text.read(size) + text.readline(size):
        quotes = block.count('"')
        for _ in range(_MOST_LINES_IN_A_CELL):
            if quotes % 2:
                line = text.readline(_FIRST_BLOCK)
                block, quotes = block + line, quotes + line.count('"')
        check_size(total := total + len(block), MOST_BYTES, name)
        yield block if is_wide or block.isascii() else decode(block.encode("latin-1"), name)
        size = _BLOCK


def _cells(blocks: Iterator[str], path: Path) -> Iterator[pl.DataFrame]:
    name, head = source_name(path), next(blocks, "").replace("\ufeff", "")
    file = text_table(path, head)
    first_line = head.strip().partition("\n")[0].strip()
    if EMMAX_LINE.fullmatch(first_line):
        width = len(first_line.split())
        for block in chain([head], blocks):
            yield _rows(block.replace("\t", " "), " ", width, {"snp": 0, "p": width - 1}, name)
        return
    yield read_table(file, _P, _OTHERS)
    header = find_header(file.sheets, _P, _OTHERS)
    if "p" not in header.matches:
        header = find_header(file.by_spaces(), _P, _OTHERS)
    for block in blocks:
        yield _rows(block, header.sheet.separator, len(header.cells), header.matches, name)


def _rows(block: str, separator: str, width: int, places: Mapping[str, int], name: str) -> pl.DataFrame:
    if not separator.isascii():
        block, separator = block.replace(separator, "\t"), "\t"
    # One column more than the header's shows rows that are too long.
    data = f"{separator.join(map(str, range(width + 1)))}\n{block}".encode()
    unreadable = RicekgError(
        "ragged_gwas", "{name} has rows that do not fit its header. Check separators and quotes.", name=name
    )
    try:
        rows = pl.read_csv(
            _unpadded(data) if separator == " " else data,
            separator=separator,
            columns=[*map(str, places.values()), str(width)],
            infer_schema=False,
            truncate_ragged_lines=True,
        )
    except pl.exceptions.PolarsError as error:
        raise unreadable from error
    if rows[str(width)].str.contains(r"\S").any():
        raise unreadable
    cells = rows.select(
        pl.col(str(place)).str.strip_chars(_AROUND_CELLS).alias(key) for key, place in places.items()
    )
    return cells.fill_null("").filter(pl.any_horizontal(pl.all() != ""))


def _unpadded(data: bytes) -> bytes:
    """PLINK lines its columns up. A regular expression would take most of the time of reading."""
    codes = np.frombuffer(data, np.uint8)
    is_padding = (codes == ord(" ")) & (np.roll(codes, 1) <= ord(" "))
    return bytes(codes[~is_padding])
