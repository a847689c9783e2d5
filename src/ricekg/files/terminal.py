"""Aligned columns for a terminal. rich's tables are too slow for large results."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len

type Cell = str | float | None

_GAP = "  "
_NARROWEST_WRAP = 16
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# A line may break at a space or beside a Chinese character, and so never inside an id.
_UNBREAKABLE = re.compile(r"[^ \u2e80-\uffef]+ *|. *")


def table_lines(
    cells: Sequence[Sequence[Cell]], to_right: Sequence[bool], width: int | None
) -> Iterator[str]:
    """`cells` holds each column, header first. Given a width, long cells wrap."""
    columns = [list(map(_shown, column)) for column in cells]
    widths = [max(map(_width, column)) for column in columns]
    if width is not None:
        room = width - len(_GAP) * (len(widths) - 1)
        widths = _narrowed(columns, widths, room)
        if sum(widths) > room and any(column[1:] for column in columns):
            yield from _record_lines(columns)
            return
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
