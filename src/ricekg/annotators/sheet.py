"""A user's table as text, with one row per sample, whichever way it was laid out."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import polars as pl

from ricekg.annotators.cells import bare
from ricekg.annotators.mushroom import mushroom_header
from ricekg.annotators.settings import Table
from ricekg.core.messages import Message, RicekgError, joined, phrase
from ricekg.core.notes import note
from ricekg.core.remedies import Parameter
from ricekg.files.tables import loosely, read_table
from ricekg.files.text import source_name

_BRACKETED_END = re.compile(r"[(\[（][^(\[（]*[)\]）]$")
_DECIMAL = re.compile(r"-?\d+[.,]\d+")


@dataclass(frozen=True)
class Sheet:
    name: str
    cells: pl.DataFrame
    entities: Sequence[str] = ()  # each row's id in the graph, if the rows come from there

    @classmethod
    def read(cls, table: "Table | Sheet") -> "Sheet":
        if isinstance(table, Sheet):
            return table
        if not isinstance(table, str | os.PathLike):
            return cls("The table", _as_text(pl.DataFrame(table)))
        path = Path(table).expanduser()
        name, cells = source_name(path), read_table(path, {})
        header = written_header(cells)
        codes = [cell for cell in header if re.fullmatch(r"[a-zA-Z?]?", cell)]
        is_coded = len(codes) > 20 and 5 < len(set(codes)) < len(codes)
        rows = pl.DataFrame([header], cells.columns, orient="row").vstack(cells) if is_coded else cells
        if is_coded and (names := mushroom_header(rows)):
            cells = rows.rename(dict(zip(rows.columns, names, strict=True)))
        elif is_coded or 2 * len(list(filter(_DECIMAL.fullmatch, header))) >= len(header):
            raise RicekgError(
                "values_for_header",
                "{name} has values such as {cell!r} where its header should be. "
                "Give every column a name in the first row, the column of ids too.",
                name=name,
                cell=header[-1],
            )
        if cells.is_empty():
            raise RicekgError(
                "header_alone", "{name} has a header but no rows. Check that it is the right file.", name=name
            )
        return cls(name, cells)

    @cached_property
    def headers(self) -> list[str]:
        return self.cells.columns

    @cached_property
    def has_decimal_commas(self) -> bool:
        """Whether this table's commas mark decimals. 1,234 alone is a thousand and more."""
        cells = pl.concat(self.cells.get_columns())
        numbers = cells.str.extract(r"^[-+−(]?([\d. ]*,[\d.,]+)[^\d,]*$").drop_nulls()
        is_decimal = numbers.str.contains(r"^[\d. ]*,\d+$") & ~numbers.str.contains(r"^[1-9]\d{0,2},\d{3}$")
        # One list such as 1,2 in a remark does not outweigh a table written with points.
        if is_decimal.sum() > cells.str.contains(r"^[-+−]?\d+\.(\d{1,2}|\d{4,})$").sum():
            return True
        if len(unclear := numbers.filter(numbers.str.contains(r"^[1-9]\d{0,2},\d{3}$"))):
            note(
                "thousands_comma",
                "{name}: the comma in {cell} is taken to mark thousands, not decimals.",
                name=self.name,
                cell=unclear[0],
            )
        return False

    def find(self, *wanted: str) -> str | None:
        """The first of `wanted` that heads a column, whatever its letter case, punctuation or unit."""
        spellings = (spelling for name in wanted for spelling in (name, loosely(name), loosely(bare(name))))
        return next((self._by_spelling[key] for key in spellings if key and key in self._by_spelling), None)

    def require(self, name: str, role: Parameter | Message) -> str:
        if found := self.find(name):
            return found
        raise RicekgError(
            "no_such_feature",
            "{name} has no column {wanted!r} for {role}. Its columns: {columns}.",
            name=self.name,
            wanted=name,
            role=role,
            columns=some(self.headers),
        )

    def note_unused(self, columns: Sequence[str], why: Message) -> None:
        note("columns_unused", "{name}: not used ({why}): {all}.", name=self.name, why=why, all=some(columns))

    def transposed(self, first_column: str, header_column: str) -> Self:
        """Turn the table: `first_column` gives the header, and the old header becomes `header_column`."""
        names = self.cells[first_column]
        repeat = pl.int_range(pl.len()).over(first_column)
        distinct = names.to_frame().select(
            pl.when(repeat > 0).then(pl.format("{} ({})", pl.nth(0), repeat + 1)).otherwise(pl.nth(0))
        )
        header = written_header(self.cells)
        del header[self.headers.index(first_column)]
        turned = self.cells.drop(first_column).transpose(column_names=distinct.to_series())
        if header_column not in turned:
            turned.insert_column(0, pl.Series(header_column, header))
        return type(self)(self.name, turned)

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        backwards = self.headers[::-1]
        return {
            spell(name): name
            for spell in (lambda name: loosely(_BRACKETED_END.sub("", name)), loosely, str)
            for name in backwards
        }


def written_header(cells: pl.DataFrame) -> list[str]:
    """The header before the reader numbered its empty and repeated cells."""
    header, seen = [], set[str]()
    for place, name in enumerate(cells.columns, 1):
        stem = name.removesuffix(f"_{place}")
        header.append("" if name == f"column_{place}" else stem if stem in seen else name)
        seen.add(name)
    return header


def some(names: Sequence[str], most: int = 20) -> Message:
    shown = joined(repr(name[:40]) for name in map(str, names[:most]))
    return phrase("{names} and {n:,} more", names=shown, n=len(names) - most) if len(names) > most else shown


def _as_text(frame: pl.DataFrame) -> pl.DataFrame:
    if frame.is_empty():
        raise RicekgError("empty_frame", "The table has no rows.")
    flat = frame.select(~pl.selectors.nested())
    return flat.select(pl.all().cast(pl.String).str.strip_chars().fill_null(""))
