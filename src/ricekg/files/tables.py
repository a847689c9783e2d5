"""Users' tables and lists, as they really save them: any separator, Excel, titles above the header."""

import csv
import io
import re
import unicodedata
from bisect import bisect_left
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
type _Merge = tuple[tuple[int, int], tuple[int, int]]

HEADER_WITHIN_ROWS = 50
_SEPARATORS = "\t,;|，；"
_BLANKS = " \t\r\n\u3000\u200b\u202f"
_SEPARATOR_HINT = re.compile(r'\A"?sep=."?(?=[\r\n])')
_IGNORED_IN_HEADERS = re.compile(r"[\s_.#*:\-]")
_TOTAL = re.compile(r"((grand )?total|合计|总计)[:：]?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+\d.,eE%]*")


class Table(NamedTuple):
    """`sheets` and `numbers` say where each row of `cells` stands. `notes` say what was passed over."""

    cells: pl.DataFrame
    sheets: list[str]
    numbers: list[int]
    notes: list[str]

    @property
    def has_several_sheets(self) -> bool:
        return len(set(self.sheets)) > 1

    def warn(self, name: str) -> None:
        for note in self.notes:
            say(f"{name}: {note}")


class _Row(NamedTuple):
    number: int
    cells: list[str]


class _Sheet(NamedTuple):
    """One way to see a file as rows: a worksheet, or its text cut at one separator."""

    content: str | list[list[object]]
    separator: str = ""
    title: str = ""
    merges: Sequence[_Merge] = ()
    is_hidden: bool = False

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
    is_over_row_names: bool = False


def read_table(path: Path, columns: Headers, optional: Headers = MappingProxyType({})) -> pl.DataFrame:
    """Every cell as stripped text, "" where empty.

    `columns` and `optional` map our names to the headers accepted for them, best first. Matched
    columns get our names, the others keep theirs, and an optional column that is absent stays absent.
    """
    table = read_placed(path, columns, optional)
    table.warn(source_name(path))
    return table.cells


def read_placed(path: Path, columns: Headers, optional: Headers = MappingProxyType({})) -> Table:
    """As `read_table`, with each row's place in the file. Warnings are left to the caller."""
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
    return _table(header, sheets, name)


def read_list(path: Path, headers: Sequence[str]) -> list[str]:
    """The items under one of `headers`, or of a file that has no header. Order and repeats are kept."""
    name = source_name(path)
    sheets = _sheets(path)
    key = headers[0] if headers else ""
    header = _find_header(sheets, {key: headers} if headers else {}, {})
    if header.matches:
        table = _table(header, sheets, name)
        table.warn(name)
        items = table.cells[key].to_list()
    else:
        # Outside a CSV file, a comma is part of an item: chr1:1,000-9,000.
        sheet = header.sheet if ".csv" in map(str.lower, path.suffixes) else sheets[0]
        items = _first_column(sheet, name, headers)
        for note in _unread(sheets, [sheet]):
            say(f"{name}: {note}")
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
    sheets = sorted((sheet for sheet in sheets if sheet.head()), key=lambda sheet: sheet.is_hidden)
    if not sheets or sheets[0].is_hidden:
        raise RicekgError(f"{name} is empty. Check that it is the right file, and was saved.")
    return sheets


def _worksheets(data: bytes, name: str) -> list[_Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

    check_unpacked_size(data, name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = []
        for about in book.sheets_metadata:
            try:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
                merges = sheet.merged_cell_ranges
            except MergedCellsNotSupported:  # OpenDocument
                sheet, merges = book.get_sheet_by_name(about.name, load_merged_cells=False), []
            rows: list[list[object]] = [list(row) for row in sheet.to_python(skip_empty_area=False)]
            sheets.append(_Sheet(rows, "", about.name, merges, about.visible != SheetVisibleEnum.Visible))
        return sheets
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
    for sheet in (sheet for sheet in sheets if not sheet.is_hidden):
        head = sheet.head()
        fullest = max(len(cells) - cells.count("") for cells in head)
        usual_length = Counter(map(len, reversed(head))).most_common(1)[0][0]
        for position, cells in enumerate(head):
            matches = _matches(cells, {**columns, **optional})
            is_full = len(cells) - cells.count("") > max(1, fullest / 2)
            rank = (len(matches.keys() & columns), len(matches), is_full, len(cells) == usual_length)
            candidates.append(((rank, -position), _Header(sheet, position, cells, matches)))
    best = max(candidates, key=lambda candidate: candidate[0])[1]
    if isinstance(text := sheets[0].content, str):
        for separator in "\t,; ":
            header = _header_from_r(text, separator, {**columns, **optional})
            if header and len(header.matches) >= len(best.matches):
                return header
    return best


def _header_from_r(text: str, separator: str, wanted: Headers) -> _Header | None:
    """R's write.table gives the row names no header cell. A title or a forgotten header can look alike."""
    sheet = _Sheet(text, separator)
    head = sheet.head() if separator in text else []
    if len(head) < 2 or {len(cells) for cells in head[1:]} != {len(head[0]) + 1}:
        return None
    titles, rows, first_line = head[0], head[1:], text.lstrip().partition("\n")[0].strip()
    is_counted = all(cells[0].isdigit() for cells in rows)
    has_numbers = any(map(_is_number, rows[0][1:]))
    if first_line == separator.join(f'"{title}"' for title in titles):
        is_from_r = is_counted or has_numbers or len(titles) > 1
    else:
        is_plain = separator in "\t " and not any(mark in title for title in titles for mark in _SEPARATORS)
        is_named = has_numbers and len(titles) > 1 and not _matches(titles[:1], wanted)
        is_from_r = is_plain and (is_counted or is_named) and not any(map(_is_number, titles))
        is_from_r = is_from_r and not titles[0].startswith("#")
    if is_from_r and len({cells[0] for cells in rows}) == len(rows) and any(cells[-1] for cells in rows):
        return _Header(sheet, 0, ["", *titles], _matches(["", *titles], wanted), is_over_row_names=True)
    return None


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and any(map(str.isdigit, cell))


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


def _table(header: _Header, sheets: Sequence[_Sheet], name: str) -> Table:
    """The rows under `header`, and under the same header on other worksheets."""
    headers = [header]
    if header.sheet.title:
        alike = (header if sheet is header.sheet else _same_header(sheet, header) for sheet in sheets)
        headers = [one for one in alike if one]
    frames, titles, numbers, notes = [], [], [], []
    for one in headers:
        body, skipped = _body(one, name)
        frames.append(_frame(one, [row.cells for row in body]))
        titles += [one.sheet.title] * len(body)
        numbers += [row.number for row in body]
        notes += [f"sheet {one.sheet.title!r}: {note}" if headers[1:] else note for note in skipped]
    if headers[1:]:
        notes.append(f"read the sheets {_listed([one.sheet.title for one in headers])} as one table.")
    notes += _unread(sheets, [one.sheet for one in headers])
    return Table(pl.concat(frames, how="diagonal").fill_null(""), titles, numbers, notes)


def _same_header(sheet: _Sheet, header: _Header) -> _Header | None:
    """The row with the same titles in any order, spelled as in `header`."""
    wanted = sorted(loosely(cell) for cell in header.cells if cell)
    spelling = {loosely(cell): cell for cell in header.cells if cell}
    for position, row in enumerate([] if sheet.is_hidden else sheet.head()):
        if sorted(loosely(cell) for cell in row if cell) == wanted:
            cells = [cell if not cell or cell in header.cells else spelling[loosely(cell)] for cell in row]
            matches = {key: cells.index(header.cells[index]) for key, index in header.matches.items()}
            return _Header(sheet, position, cells, matches)
    return None


def _unread(sheets: Sequence[_Sheet], read: Sequence[_Sheet]) -> list[str]:
    titles = {sheet.title for sheet in read}
    return [
        f"the sheet {sheet.title!r} is not read, as it "
        + ("is hidden." if sheet.is_hidden else f"does not share a header with {read[0].title!r}.")
        for sheet in sheets
        if sheet.title not in titles
    ]


def _body(header: _Header, name: str) -> tuple[list[_Row], list[str]]:
    """The rows of data, and notes on the others."""
    width = len(header.cells)
    written, *rows = _all_rows(header.sheet, name)[header.position :]
    body, notes = [], []
    for number, cells in rows:
        if any(cells[width:]):
            raise RicekgError(
                f"{name}: line {number} has {len(cells)} cells, but the header has {width}. "
                "Give each column a header, and put quotation marks around cells that hold the separator."
            )
        if cells != written.cells:  # files pasted together repeat their header
            body.append(_Row(number, cells[:width] + [""] * (width - len(cells))))
    if body and width > 1 and _TOTAL.fullmatch(body[-1].cells[0]):
        notes.append(f"skipped the last row, {body.pop().cells[0]!r}.")
    if header.position:
        notes.append(f"skipped {header.position} row(s) above the header.")
    if header.is_over_row_names:
        notes.append("the header is one cell short, so the first column is read as R's row names.")
    _fill_merged(body, header)
    return body, notes


def _fill_merged(body: list[_Row], header: _Header) -> None:
    """Excel keeps a merged range's value in its first cell. A remark across a whole row stays there."""
    numbers = [row.number - 1 for row in body]
    for (top, left), (bottom, right) in header.sheet.merges:
        rows = body[bisect_left(numbers, top) : bisect_left(numbers, bottom + 1)]
        if not rows or rows[0].number - 1 != top or left >= len(header.cells):
            continue
        first = rows[0].cells
        is_remark = not any(first[:left] + first[right + 1 :])
        beside = [] if is_remark else range(left + 1, min(right + 1, len(first)))
        for index in (left, *(index for index in beside if header.cells[index])):
            for row in rows:
                row.cells[index] = first[left]


def _frame(header: _Header, body: list[list[str]]) -> pl.DataFrame:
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
