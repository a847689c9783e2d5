"""Publishers' tables. Unlike in a user's table, a malformed row is reported and the rest is read."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ricekg.core.messages import RicekgError
from ricekg.files.sheets import ToText, open_table
from ricekg.files.tables import find_header, unread_sheets
from ricekg.files.text import decode
from ricekg.kg.inputs.records import Skipped
from ricekg.kg.inputs.source import RawFile

type Row = dict[str, str]

_INLINE_TAG = re.compile(r"</?(?:i|b|u|em|strong|su[bp]|scp?|span)\b[^<>]{0,80}>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")


def rows_of(
    file: RawFile, columns: Sequence[str], optional: Sequence[str] = (), to_text: ToText = decode
) -> Iterator[Row | Skipped]:
    """Rows by column name, with single spaces in cells. An optional column that is absent is empty."""
    table = open_table(file.path, to_text)
    header = find_header(table.sheets, dict.fromkeys(columns, ()), dict.fromkeys(optional, ()))
    if missing := [column for column in columns if column not in header.matches]:
        raise RicekgError(
            f"{file.name} has no column {', '.join(map(repr, missing))}. Add the file as it was published."
        )
    width = max(place for place, title in enumerate(header.cells, 1) if title)
    absent = dict.fromkeys(optional, "")
    short_row = None
    for line, cells in islice(header.sheet.rows(strict=False), header.position + 1, None):
        short_row = line if len(cells) < width else None
        if short_row or any(cells[width:]):
            yield Skipped(f"{file.name}, line {line}: {cells[0][:40]}", "row has the wrong number of cells")
        elif cells != header.cells:
            yield absent | {column: _plain(cells[place]) for column, place in header.matches.items()}
    if short_row:
        raise truncated(file.name, f"its last row (line {short_row}) stops short")
    if table.text and not table.text.rstrip(" ").endswith(("\n", "\r")):
        yield Skipped(file.name, "file has no final line end, so its last cell may be cut short")
    for note in unread_sheets(table.sheets, [header.sheet]):
        yield Skipped(f"{file.name}: {note}", "sheet is not read")


def _plain(cell: str) -> str:
    """Publishers leave the markup of their web pages in titles and descriptions."""
    if "<" in cell or "&" in cell:
        cell = _ENTITY.sub(
            lambda entity: html.unescape(entity[0]), _INLINE_TAG.sub("", cell.replace("<br>", " "))
        )
    # pandas saves a column of ids that has gaps as 470.0.
    return cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else " ".join(cell.split())


def truncated(name: str, sign: str) -> RicekgError:
    return RicekgError(f"{name} is truncated: {sign}. Download or copy it again.")


def split_names(cell: str, separator: str = ",") -> list[str]:
    """Names of a list cell. A separator inside brackets, or with no space after it between digits, joins."""
    if not cell:
        return []
    pattern = rf"(?:\([^()]*\)|(?<=\d),(?=\d)|[^{separator}])+"
    names = (name.strip(' "') for name in re.findall(pattern, cell))
    return [name for name in dict.fromkeys(names) if name not in ("", "_", "-", "None", "NA")]
