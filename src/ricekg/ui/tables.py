"""Every table: paged, searchable, sortable, with links, and downloadable whole as Excel or CSV."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.core import messages
from ricekg.core.messages import _
from ricekg.files.output import EXCEL_CELL_CHARACTERS, EXCEL_COLUMNS, EXCEL_ROWS, Format, to_bytes
from ricekg.ui.language import fragment
from ricekg.ui.markup import Row, entity, joined, kind_badge, lacks, link_out, put, shortened, tag, tier_badge
from ricekg.ui.session import ask
from ricekg.ui.vocabulary import is_chinese, relationship, word
from ricekg.ui.widgets import save_button, toolbar

type Cells = Mapping[str, Callable[[Row], object]]

_LONGEST_CELL = 400
_MOST_COLUMNS = 60
_NAMING = re.compile(r"id|msu|symbol|description|(\w+_)?name(_zh)?")


def in_words(*columns: str) -> Cells:
    """Show the codes in these columns by their labels."""
    return {column: partial(lambda row, column: word(row[column]), column=column) for column in columns}


# How the columns that many tables share are shown.
USUAL: Cells = {
    "name": lambda row: entity(row) if "id" in row else row["name"],
    "symbol": lambda row: entity({**row, "name": row["symbol"], "kind": "Gene"}, style="short"),
    "position": lambda row: tag("span.number", position(row)),
    "type": lambda row: row["type"] and relationship(row["type"], row.get("direction")),
    "kind": lambda row: row["kind"] and kind_badge(row["kind"]),
    "tier": lambda row: row["tier"] and tier_badge(row["tier"]),
    **in_words("source"),
    "sources": lambda row: joined(map(word, row["sources"] or ()), ", "),
    "terms": lambda row: _terms(row["terms"]),
    "traits": lambda row: _terms(row["traits"]),
    "address": lambda row: row["address"] and link_out(row["address"], _("open")),
}


@fragment
def table(
    rows: pl.DataFrame,
    name: str,
    columns: Sequence[str] | None = None,
    cells: Cells = USUAL,
    *,
    empty: str | None = None,
    page_size: int = 15,
    header: Callable[[str], str] = word,
) -> None:
    """Show `columns`, through `cells` where it has them. Downloads hold every column, under `name`."""
    if lacks(rows, empty or _("There are no rows.")):
        return
    columns = list(columns or rows.columns)[:_MOST_COLUMNS]
    body = st.container()
    with toolbar(gap="small"):
        rows = _found(rows, name, columns) if len(rows) > page_size else rows
        rows = _sorted(rows, name, columns, header) if len(rows) > 5 else rows
        shown = page_of(rows, name, page_size)
    styles = {
        column: "number" if rows.schema.get(column, pl.String()).is_numeric() else "" for column in columns
    }

    def cell(row: Row, column: str) -> object:
        return tag(f"td.{styles[column]}", cells[column](row) if column in cells else as_text(row[column]))

    head = tag("tr", *(tag(f"th.{styles[column]}", header(column)) for column in columns))
    lines = (tag("tr", *(cell(row, column) for column in columns)) for row in shown.iter_rows(named=True))
    with body:
        put(tag("div.table", tag("table", tag("thead", head), tag("tbody", *lines), id=f"table-{name}")))


def page_of(rows: pl.DataFrame, name: str, page_size: int) -> pl.DataFrame:
    """Draw the pager, the count and the downloads in a toolbar, and give the rows of the open page."""
    pages = math.ceil(len(rows) / page_size)
    page = 1
    if pages > 1:
        # Left to itself, a short pager shrinks and hides pages.
        width: int | Literal["content"] = 110 + 50 * pages if pages <= 5 else "content"
        page = st.pagination(pages, key=f"{name}-page-{len(rows)}", max_visible_pages=5, width=width)
    st.caption(_("1 row") if len(rows) == 1 else _("{n:,} rows", n=len(rows)))
    downloads(rows, name)
    return rows.slice((page - 1) * page_size, page_size)


def downloads(rows: pl.DataFrame, name: str) -> None:
    for label, format in (("Excel", Format.xlsx), ("CSV", Format.csv)):
        is_refused = format == Format.xlsx and not _fits_excel(rows)
        why = _("Too large for Excel. Take the CSV.") if is_refused else None
        content, file = partial(to_bytes, rows, format), f"{name}.{format}"
        save_button(
            label, content, file, key=f"{name}-{format}", disabled=is_refused, help=why, type="tertiary"
        )


def _fits_excel(rows: pl.DataFrame) -> bool:
    """Check Excel's limits beforehand, as a download that fails cannot say why."""
    is_long = any((text.str.len_chars() > EXCEL_CELL_CHARACTERS).any() for text in _texts(rows))
    return rows.height <= EXCEL_ROWS and rows.width <= EXCEL_COLUMNS and not is_long


def _texts(rows: pl.DataFrame) -> Iterator[pl.Series]:
    for column in rows:
        if column.dtype in (pl.String, pl.List(pl.String)):
            yield column if column.dtype == pl.String else column.list.join("; ")


def term_name(name: str) -> str:
    """Name a term that an answer gives by its English name alone."""
    if not is_chinese():
        return name
    return next(iter(ask(Workspace.chinese_names).filter(name=name)["name_zh"]), name)


def _terms(names: list[str] | None) -> str:
    shown = str(messages.joined(map(term_name, (names or [])[:3]), messages.SEMICOLONS))
    return f"{shown} …" if names and len(names) > 3 else shown


def position(row: Row) -> str:
    """Give a gene's place to the kilobase. Downloads keep the exact ends."""
    at = f":{row['start'] / 1e6:.3f} Mb" if row["start"] else ""
    return f"chr{row['chromosome']}{at}" if row["chromosome"] else ""


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 100 else f"{value:,.1f}"
    if isinstance(value, int) and not 1900 <= value <= 2100:  # A year takes no comma.
        return f"{value:,}"
    return shortened("; ".join(map(as_text, value)) if isinstance(value, list) else str(value), _LONGEST_CELL)


def _found(rows: pl.DataFrame, name: str, columns: list[str]) -> pl.DataFrame:
    """The rows that hold the visitor's words, in a shown column or in a name."""
    label = _("Find in table")
    words = st.text_input(
        label, key=f"{name}-find-{len(rows)}", placeholder=label, label_visibility="collapsed", width=150
    )
    texts = [
        text.str.to_lowercase().str.contains(words.strip().lower(), literal=True)
        for text in (_texts(rows) if words.strip() else ())
        if text.name in columns or _NAMING.fullmatch(text.name)
    ]
    return rows.filter(pl.any_horizontal(False, *texts)) if words.strip() else rows


def _sorted(rows: pl.DataFrame, name: str, columns: list[str], header: Callable[[str], str]) -> pl.DataFrame:
    types = rows.schema
    # A position sorts by chromosome and start, and a range by its lower end.
    keys = {
        column: ["chromosome", "start"]
        if column == "position"
        else [column if column in types else f"{column}_min"]
        for column in columns
    }
    plain = [
        column
        for column, by in keys.items()
        if by[0] in types and (types[by[0]] == pl.String or types[by[0]].is_numeric())
    ]
    order = st.selectbox(
        _("Sort by"),
        [(column, is_descending) for column in plain for is_descending in (False, True)],
        index=None,
        format_func=lambda choice: f"{header(choice[0])} {'↓' if choice[1] else '↑'}",
        key=f"{name}-order",
        placeholder=_("Sort by"),
        label_visibility="collapsed",
        width=150,
    )
    if not order:
        return rows
    return rows.sort(keys[order[0]], descending=order[1], nulls_last=True, maintain_order=True)
