"""Publishers' tables. Unlike in a user's table, a malformed row is reported and the rest is read."""

import csv
import html
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ricekg.errors import RicekgError
from ricekg.files.tables import HEADER_WITHIN_ROWS, loosely
from ricekg.sources.records import Skipped

type Row = dict[str, str]

_SEPARATORS = "\t,;|"
_INLINE_TAG = re.compile(r"</?(?:i|b|u|em|strong|su[bp]|scp?|span)\b[^<>]{0,80}>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_LONGEST_CELL = 2**24


def rows_of(
    text: str, name: str, columns: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Row | Skipped]:
    """Rows by column name, with single spaces in cells. An optional column that is absent is empty."""
    csv.field_size_limit(_LONGEST_CELL)
    lines = io.StringIO(text, newline="")
    header_line, separator, header = _find_header(lines, name, columns)
    places = {
        column: header.index(key) for column in (*columns, *optional) if (key := loosely(column)) in header
    }
    absent = dict.fromkeys(optional, "")
    reader = csv.reader(lines, delimiter=separator)
    short_row = None
    try:
        for cells in reader:
            if not "".join(cells).strip():
                continue
            short_row = None
            if len(cells) >= len(header) and not any(cells[len(header) :]):
                yield absent | {column: _plain(cells[place]) for column, place in places.items()}
                continue
            line = header_line + reader.line_num
            short_row = line if len(cells) < len(header) else None
            yield Skipped(f"{name}, line {line}: {cells[0][:40]}", "row has the wrong number of cells")
    except csv.Error as error:
        raise RicekgError(
            f"{name} cannot be read at line {header_line + reader.line_num}: {error}."
        ) from error
    if short_row:
        raise truncated(name, f"its last row (line {short_row}) stops short")
    if not text.endswith(("\n", "\r")):
        yield Skipped(name, "file has no final line end, so its last cell may be cut short")


def _plain(cell: str) -> str:
    """Publishers leave the markup of their web pages in titles and descriptions."""
    if "<" in cell or "&" in cell:
        cell = _ENTITY.sub(
            lambda entity: html.unescape(entity[0]), _INLINE_TAG.sub("", cell.replace("<br>", " "))
        )
    return " ".join(cell.split())


def truncated(name: str, sign: str) -> RicekgError:
    return RicekgError(f"{name} is truncated: {sign}. Download or copy it again.")


def split_names(cell: str, separator: str = ",") -> list[str]:
    """Names of a list cell. A separator inside brackets, or with no space after it between digits, joins."""
    if not cell:
        return []
    pattern = rf"(?:\([^()]*\)|(?<=\d),(?=\d)|[^{separator}])+"
    names = (name.strip(' "') for name in re.findall(pattern, cell))
    return [name for name in dict.fromkeys(names) if name not in ("", "_", "-", "None", "NA")]


def _find_header(lines: Iterator[str], name: str, columns: Sequence[str]) -> tuple[int, str, list[str]]:
    missing = list(columns)
    for number, line in enumerate(islice(lines, HEADER_WITHIN_ROWS), 1):
        for separator in _SEPARATORS:
            header = [loosely(cell.strip('" \r\n\ufeff')) for cell in line.rstrip("\r\n").split(separator)]
            missing = min(missing, [column for column in columns if loosely(column) not in header], key=len)
            if not missing:
                while not header[-1]:
                    header.pop()
                return number, separator, header
    raise RicekgError(
        f"{name} has no column {', '.join(map(repr, missing))}. Add the file as it was published."
    )
