"""Rows for people and programs: a terminal table, CSV, TSV, JSON or Excel."""

import csv
import io
import json
import math
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace

import polars as pl
from rich.cells import cell_len

from ricekg.errors import RicekgError
from ricekg.files.atomic import replacing

type Cell = str | float | None

EXCEL_ROWS = 1_048_575  # below the header
EXCEL_COLUMNS = 16_384
EXCEL_CELL_CHARACTERS = 32_767
EXCEL_DIGITS = 15

_GAP = "  "
_NARROWEST_WRAP = 16
_FORMULA = re.compile(r"\s*[=+\-@]")
_SIGN_OR_NUMBER = re.compile(r"[+-](?:\d*\.?\d+(?:[eE][+-]?\d+)?%?)?")
_PLAIN_NUMBER = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE](-[0-9]{1,3}|\+?[0-9]{1,2}))?$"
_GAPS = ("", "NA")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# A line may break at a space or beside a Chinese character, and so never inside an id.
_UNBREAKABLE = re.compile(r"[^ \u2e80-\uffef]+ *|. *")


class Format(StrEnum):
    table = "table"
    csv = "csv"
    tsv = "tsv"
    json = "json"
    xlsx = "xlsx"


def write_rows(frame: pl.DataFrame, format: Format | None, output: Path | None) -> None:
    """Write to a file, or to standard output for None or `-`. With no format, the suffix decides."""
    if output is None or str(output) == "-":
        _print(frame, format or Format.table)
        return
    if output.suffix.lower() == ".xls" and not format:
        raise RicekgError(f"Excel's old .xls format cannot be written. Name the file {output.stem}.xlsx.")
    data = to_bytes(frame, format or Format.__members__.get(output.suffix[1:].lower(), Format.table))
    try:
        if output.exists() and not output.is_file():
            output.write_bytes(data)  # a pipe or a device must not be replaced
        else:
            with replacing(output.resolve()) as temporary:
                temporary.write_bytes(data)
    except OSError as error:
        raise RicekgError(
            f"Cannot write {output}: {error.strerror}. "
            "Name a file in a folder that exists, and close it in other programs."
        ) from error


def to_bytes(frame: pl.DataFrame, format: Format) -> bytes:
    """The content of a file in that format."""
    if format == Format.xlsx:
        return _workbook(frame)
    # Without the byte-order mark, Excel reads CSV in the system's code page and garbles Chinese.
    return _text(frame, format).encode("utf-8-sig" if format == Format.csv else "utf-8", "backslashreplace")


def _print(frame: pl.DataFrame, format: Format) -> None:
    on_terminal = sys.stdout.isatty()
    if format != Format.xlsx:
        width = shutil.get_terminal_size().columns if on_terminal else None
        encoding = sys.stdout.encoding if on_terminal else "utf-8"
        data = _text(frame, format, width).encode(encoding, "backslashreplace")
    elif on_terminal:
        raise RicekgError("An Excel workbook cannot be shown in a terminal. Add --output FILE.xlsx.")
    else:
        data = _workbook(frame)
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _text(frame: pl.DataFrame, format: Format, width: int | None = None) -> str:
    if format == Format.json:
        names = frame.columns
        rows = zip(*([_plain(value) for value in _values(column)] for column in frame), strict=True)
        return _json([dict(zip(names, row, strict=True)) for row in rows]) + "\n"
    if format == Format.table:
        return "".join(line.rstrip() + "\n" for line in _table_lines(frame, width))
    lines: list[str] = []
    writer = csv.writer(SimpleNamespace(write=lines.append), delimiter="," if format == Format.csv else "\t")
    writer.writerows(zip(*(map(_without_formula, _cells(column)) for column in frame), strict=True))
    # Told to end lines with \n, the writer would leave a \r inside a cell unquoted.
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)


def _values(column: pl.Series) -> list[object]:
    if column.dtype == pl.Float32:  # or 0.1 would become 0.10000000149
        column = column.cast(pl.String).cast(pl.Float64)
    return column.to_list()


def _plain(value: object) -> object:
    """Any value in the types that JSON has."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):  # numpy's numbers and arrays
        return _plain(value.tolist())
    return str(value)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _cells(column: pl.Series) -> list[Cell]:
    """The header, then one flat cell for each value."""
    if column.dtype == pl.String or column.dtype.is_integer():
        return [column.name, *column.to_list()]
    return [column.name, *map(_cell, _values(column))]


def _cell(value: object) -> Cell:
    if isinstance(value, float) and math.isinf(value):
        return str(value)
    value = _plain(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return "; ".join("" if item is None else str(item) for item in value)
    return _json(value)


def _without_formula(cell: Cell) -> Cell:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _SIGN_OR_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def _workbook(frame: pl.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    if frame.height > EXCEL_ROWS or frame.width > EXCEL_COLUMNS:
        raise RicekgError(
            f"Excel holds {EXCEL_ROWS:,} rows of {EXCEL_COLUMNS:,} columns, and the result has "
            f"{frame.height:,} of {frame.width:,}. Use csv, tsv or json."
        )
    columns = [[_excel_cell(cell, column.name) for cell in _with_numbers(column)] for column in frame]
    content = io.BytesIO()
    with Workbook(content, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        for index, cells in enumerate(columns):
            sheet.set_column(index, index, min(60, 2 + max(cell_len(str(cell)) for cell in cells[:200])))
        for number, row in enumerate(zip(*columns, strict=True)):
            for index, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(number, index, cell)
                elif cell.startswith("<r>") and cell.endswith("</r>"):  # XlsxWriter takes this for its XML
                    sheet.write_rich_string(number, index, cell[0], cell[1], cell[2:])
                elif cell:
                    sheet.write_string(number, index, cell)
    return content.getvalue()


def _with_numbers(column: pl.Series) -> list[Cell]:
    """A user's own measurements come back as text. Whole numbers alone may be names, such as 9311."""
    cells = _cells(column)
    if column.dtype != pl.String:
        return cells
    filled = column.filter(~column.is_in(_GAPS))
    if not (filled.str.contains(_PLAIN_NUMBER).all() and filled.str.contains("[-.]").any()):
        return cells
    return [cells[0], *(cell if cell is None or cell in _GAPS else float(cell) for cell in cells[1:])]


def _excel_cell(cell: Cell, column: str) -> Cell:
    if isinstance(cell, int) and abs(cell) >= 10**EXCEL_DIGITS:
        return str(cell)
    if isinstance(cell, str) and (size := len(cell.encode("utf-16-le")) // 2) > EXCEL_CELL_CHARACTERS:
        raise RicekgError(
            f"A cell in column {column} has {size:,} characters, and Excel holds "
            f"{EXCEL_CELL_CHARACTERS:,}. Use csv, tsv or json."
        )
    return cell


def _table_lines(frame: pl.DataFrame, width: int | None) -> Iterator[str]:
    """Aligned columns. Given a width, long cells wrap. rich's tables are too slow for large results."""
    columns = [[_shown(cell) for cell in _cells(column)] for column in frame]
    widths = [max(map(_width, cells)) for cells in columns]
    if width is not None:
        room = width - len(_GAP) * (len(widths) - 1)
        widths = _narrowed(columns, widths, room)
        if sum(widths) > room and frame.height:
            yield from _record_lines(columns)
            return
    to_right = [dtype.is_numeric() for dtype in frame.dtypes]
    for number, row in enumerate(zip(*columns, strict=True)):
        for parts in zip_longest(*map(_wrapped, row, widths), fillvalue=""):
            yield _GAP.join(map(_padded, parts, widths, to_right))
        if number == 0:
            yield _GAP.join("-" * size for size in widths)


def _record_lines(columns: Sequence[Sequence[str]]) -> Iterator[str]:
    """One field to a line, for more columns than the terminal can hold side by side."""
    names, *rows = zip(*columns, strict=True)
    width = max(map(_width, names))
    for row in rows:
        for name, cell in zip(names, row, strict=True):
            yield _padded(name, width, False) + _GAP + cell
        yield ""


def _shown(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float):
        return f"{cell:.4g}" if abs(cell) < 100 else f"{cell:.2f}".rstrip("0").rstrip(".")
    return printable(str(cell))


def printable(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else ascii(found[0])[1:-1], text)


def _narrowed(columns: Sequence[Sequence[str]], widths: list[int], room: int) -> list[int]:
    """Take from the widest columns until all fit, or none can give more."""
    if sum(widths) <= room:
        return widths
    floors = [_narrowest(cells, width) for cells, width in zip(columns, widths, strict=True)]
    for limit in range(max(room, 0), -1, -1):
        narrowed = [max(floor, min(width, limit)) for floor, width in zip(floors, widths, strict=True)]
        if sum(narrowed) <= room:
            break
    return narrowed


def _narrowest(cells: Sequence[str], width: int) -> int:
    if width <= _NARROWEST_WRAP:
        return width
    pieces = {piece for cell in set(cells) for piece in _UNBREAKABLE.findall(cell)}
    return max(_NARROWEST_WRAP, *(_width(piece.rstrip()) for piece in pieces))


def _wrapped(cell: str, width: int) -> list[str]:
    if _width(cell) <= width:
        return [cell]
    lines, used = [""], 0
    for piece in _UNBREAKABLE.findall(cell):
        if used and used + _width(piece.rstrip()) > width:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += _width(piece)
    return [line.rstrip() for line in lines]


def _padded(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if to_right else text + padding


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)
