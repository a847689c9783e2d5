"""Users' tables and lists, as they really save them: any separator, Excel, titles above the header."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import polars as pl

from ricekg.errors import RicekgError
from ricekg.files.documents import OLE_MAGIC, ZIP_MAGIC, check_unpacked_size, source_name
from ricekg.files.text import decode, read_bytes
from ricekg.progress import say

type Headers = Mapping[str, Sequence[str]]

HEADER_WITHIN_ROWS = 50
_SEPARATORS = "\t,;|，；"
_BLANKS = " \t\r\n\u3000\u200b\u202f"
_SEPARATOR_HINT = re.compile(r'\A"?sep=."?(?=[\r\n])')
_IGNORED_IN_HEADERS = re.compile(r"[\s_.#*:\-]")
_TOTAL = re.compile(r"((grand )?total|合计|总计)[:：]?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+\d.,eE%]*")


class _Row(NamedTuple):
    number: int
    cells: list[str]


class _Sheet(NamedTuple):
    """One way to see a file as rows: a worksheet, or its text cut at one separator."""

    content: str | list[list[object]]
    separator: str = ""

    def rows(self, strict: bool) -> Iterator[_Row]:
        """Stripped cells, without empty rows."""
        for number, cells in self._raw_rows(strict):
            if any(cells := [cell.replace("\xa0", " ").strip(_BLANKS) for cell in cells]):
                yield _Row(number, cells)

    def head(self) -> list[list[str]]:
        return [row.cells for row in islice(self.rows(strict=False), HEADER_WITHIN_ROWS)]

    def _raw_rows(self, strict: bool) -> Iterator[tuple[int, Iterable[str]]]:
        if not isinstance(self.content, str):
            yield from ((number, map(_cell_text, row)) for number, row in enumerate(self.content, 1))
            return
        lines: Iterable[str] = io.StringIO(self.content, newline="")
        if self.separator == " ":
            lines = (line.strip() + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)
        number = 1
        try:
            for cells in reader:
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            if strict:
                raise _BadRow(
                    f"line {number} cannot be read ({error}). Check its quotation marks."
                ) from error


class _BadRow(Exception):
    """Raised while reading rows; the public functions add the file's name."""


class _Header(NamedTuple):
    sheet: _Sheet
    position: int
    cells: list[str]
    matches: dict[str, int]


def read_table(path: Path, columns: Headers, optional: Headers = MappingProxyType({})) -> pl.DataFrame:
    """Every cell as stripped text, "" where empty.

    `columns` and `optional` map our names to the headers accepted for them, best first. Matched
    columns get our names, the others keep theirs, and an optional column that is absent stays absent.
    """
    name = source_name(path)
    sheets = _sheets(path)
    header = _find_header(sheets, columns, optional)
    if columns.keys() - header.matches and isinstance(sheets[0].content, str):
        by_spaces = _Sheet(sheets[0].content, " ")
        if (
            by_spaces.head()
            and columns.keys() <= (found := _find_header([by_spaces], columns, optional)).matches.keys()
        ):
            header = found
    if missing := [key for key in columns if key not in header.matches]:
        wanted = "; ".join(f"{key} (headed {' or '.join(columns[key] or [key])})" for key in missing)
        raise RicekgError(
            f"{name} has no column for {wanted}. Found: {_listed(header.cells)}. Add or rename a header."
        )
    return _frame(header, name)


def read_list(path: Path, headers: Sequence[str]) -> list[str]:
    """The items under one of `headers`, or of a file that has no header. Order and repeats are kept."""
    name = source_name(path)
    sheets = _sheets(path)
    key = headers[0] if headers else ""
    header = _find_header(sheets, {key: headers} if headers else {}, {})
    if header.matches:
        items = _frame(header, name)[key].to_list()
    else:
        # Outside a CSV file, a comma is part of an item: chr1:1,000-9,000.
        sheet = header.sheet if ".csv" in map(str.lower, path.suffixes) else sheets[0]
        items = _first_column(sheet, name, headers)
    return [item for item in items if item and not item.startswith("#")]


def _sheets(path: Path) -> list[_Sheet]:
    name, data = source_name(path), read_bytes(path)
    if data.startswith((ZIP_MAGIC, OLE_MAGIC)):
        sheets = _worksheets(data, name)
    else:
        text = _SEPARATOR_HINT.sub("", decode(data, name).replace("\ufeff", "").rstrip("\x1a"))
        if "\0" in text or text.startswith("%PDF-"):
            raise RicekgError(f"{name} is not a table. Save it as CSV or as an Excel workbook.")
        sheets = [_Sheet(text, separator) for separator in _SEPARATORS if separator in text + "\t"]
    if not (sheets := [sheet for sheet in sheets if sheet.head()]):
        raise RicekgError(f"{name} is empty. Check that it is the right file, and was saved.")
    return sheets


def _worksheets(data: bytes, name: str) -> list[_Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    check_unpacked_size(data, name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return [
            _Sheet(
                [
                    list(row)
                    for row in book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                        skip_empty_area=False
                    )
                ]
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise RicekgError(
            f"{name} is damaged, has a password, or is no workbook ({error}). Save it again as .xlsx or CSV."
        ) from error


def _cell_text(value: object) -> str:
    # Excel stores every number as a float, and shows 15 digits.
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _find_header(sheets: Sequence[_Sheet], columns: Headers, optional: Headers) -> _Header:
    """The row that names most columns. Among equals, the first that is shaped like the rows below it."""
    candidates = []
    for sheet in sheets:
        head = sheet.head()
        fullest = max(len(cells) - cells.count("") for cells in head)
        usual_length = Counter(map(len, reversed(head))).most_common(1)[0][0]
        for position, cells in enumerate(head):
            matches = _matches(cells, {**columns, **optional})
            is_full = len(cells) - cells.count("") > max(1, fullest / 2)
            rank = (len(matches.keys() & columns), len(matches), is_full, len(cells) == usual_length)
            candidates.append(((rank, -position), _Header(sheet, position, cells, matches)))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _matches(cells: Sequence[str], wanted: Headers) -> dict[str, int]:
    """Our name to its column. An exact header goes before one that differs in case or punctuation."""
    loose = [loosely(cell) for cell in cells]
    matches: dict[str, int] = {}
    for key, accepted in wanted.items():
        found = (
            index
            for header in (*accepted, key)
            for spelling, spellings in ((header, cells), (loosely(header), loose))
            if spelling and spelling in spellings
            for index, cell in enumerate(spellings)
            if cell == spelling and index not in matches.values()
        )
        if (index := next(found, None)) is not None:
            matches[key] = index
    return matches


def loosely(header: str) -> str:
    return _IGNORED_IN_HEADERS.sub("", unicodedata.normalize("NFKC", header).casefold())


def _all_rows(sheet: _Sheet, name: str) -> list[_Row]:
    try:
        return list(sheet.rows(strict=True))
    except _BadRow as error:
        raise RicekgError(f"{name}: {error}") from error


def _frame(header: _Header, name: str) -> pl.DataFrame:
    width = len(header.cells)
    body = []
    for number, cells in _all_rows(header.sheet, name)[header.position + 1 :]:
        if any(cells[width:]):
            raise RicekgError(
                f"{name}: line {number} has {len(cells)} cells, but the header has {width}. "
                "Give each column a header, and put quotation marks around cells that hold the separator."
            )
        if cells != header.cells:  # files pasted together repeat their header
            body.append(cells[:width] + [""] * (width - len(cells)))
    if body and width > 1 and _TOTAL.fullmatch(body[-1][0]):
        say(f"{name}: skipped the last row, {body.pop()[0]!r}.")
    if header.position:
        say(f"{name}: skipped {header.position} row(s) above the header.")

    ours = {index: key for key, index in header.matches.items()}
    table: dict[str, list[str]] = {}
    for index, title in enumerate(header.cells):
        values = [cells[index] for cells in body]
        if index in ours:
            table[ours[index]] = values
        elif title or any(values):
            label = title or f"column_{index + 1}"
            while label in table or label in header.matches:
                label += f"_{index + 1}"
            table[label] = values
    return pl.DataFrame(table, schema=dict.fromkeys(table, pl.String))


def _first_column(sheet: _Sheet, name: str, headers: Sequence[str]) -> list[str]:
    """The first column that holds more than numbers."""
    rows = [row.cells for row in _all_rows(sheet, name) if not row.cells[0].startswith("#")]
    filled = {index for cells in rows for index, cell in enumerate(cells) if cell}
    worded = {index for cells in rows for index, cell in enumerate(cells) if not _NUMBER.fullmatch(cell)}
    chosen = min(worded or filled, default=0)
    if len(filled) > 1:
        say(f"{name}: no column is headed {' or '.join(headers)}, so only column {chosen + 1} is read.")
    return [cells[chosen] for cells in rows if chosen < len(cells)]


def _listed(cells: Sequence[str]) -> str:
    names = [repr(cell[:40]) for cell in cells if cell]
    return ", ".join(names[:30]) + (f" and {len(names) - 30} more" if len(names) > 30 else "")
