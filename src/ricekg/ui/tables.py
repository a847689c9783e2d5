"""Every table: paged, searchable, sortable, with links, and downloadable whole as Excel or CSV."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.files.output import EXCEL_CELL_CHARACTERS, EXCEL_COLUMNS, EXCEL_ROWS, Format, to_bytes
from ricekg.ui.language import phrase, relationship, t, word
from ricekg.ui.markup import Row, entity, joined, kind_badge, link_out, notice, put, tag, tier_badge
from ricekg.ui.session import ask

type Cells = Mapping[str, Callable[[Row], object]]

_LONGEST_CELL = 400
_MOST_COLUMNS = 60
_NAMING = re.compile(r"id|msu|symbol|description|(\w+_)?name(_zh)?")

# How the columns that many tables share are shown.
USUAL: Cells = {
    "name": lambda row: entity(row) if "id" in row else row["name"],
    "symbol": lambda row: entity({**row, "name": row["symbol"], "kind": "Gene"}, style="short"),
    "position": lambda row: tag("span.number", position(row)),
    "type": lambda row: row["type"] and relationship(row["type"], row.get("direction")),
    "kind": lambda row: row["kind"] and kind_badge(row["kind"]),
    "tier": lambda row: row["tier"] and tier_badge(row["tier"]),
    "source": lambda row: word(row["source"]),
    "sources": lambda row: joined(map(word, row["sources"] or ()), ", "),
    "terms": lambda row: _terms(row["terms"]),
    "traits": lambda row: _terms(row["traits"]),
    "reason": lambda row: phrase(row["reason"]),
    "note": lambda row: phrase(row["note"]),
    "address": lambda row: row["address"] and link_out(row["address"], t("open", "打开")),
}


@st.fragment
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
    """`columns` are shown, through `cells` where it has them. Downloads hold every column, under `name`."""
    if rows.is_empty():
        notice(empty or t("There are no rows.", "没有记录。"))
        return
    columns = list(columns or rows.columns)[:_MOST_COLUMNS]
    body = st.container()
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        rows = _found(rows, name, columns) if len(rows) > page_size else rows
        rows = _sorted(rows, name, columns, header) if len(rows) > 5 else rows
        shown = page_of(rows, name, page_size)
    is_number = {column: rows.schema.get(column, pl.String()).is_numeric() for column in columns}
    head = tag("tr", *(tag("th.number" if is_number[column] else "th", header(column)) for column in columns))
    lines = (
        tag(
            "tr",
            *(
                tag(
                    "td.number" if is_number[column] else "td",
                    cells[column](row) if column in cells else as_text(row[column]),
                )
                for column in columns
            ),
        )
        for row in shown.iter_rows(named=True)
    )
    with body:
        put(tag("div.table", tag("table", tag("thead", head), tag("tbody", *lines), id=f"table-{name}")))


def page_of(rows: pl.DataFrame, name: str, page_size: int) -> pl.DataFrame:
    """Draws the pager, the count and the downloads. Call it in a horizontal container."""
    pages = math.ceil(len(rows) / page_size)
    page = 1
    if pages > 1:
        # Left to itself, a short pager shrinks and hides pages.
        width: int | Literal["content"] = 110 + 50 * pages if pages <= 5 else "content"
        page = st.pagination(pages, key=f"{name}-page-{len(rows)}", max_visible_pages=5, width=width)
    st.caption(t(f"{len(rows):,} row{'s' * (len(rows) != 1)}", f"共 {len(rows):,} 条"))
    downloads(rows, name)
    return rows.slice((page - 1) * page_size, page_size)


def downloads(rows: pl.DataFrame, name: str) -> None:
    for label, format in (("Excel", Format.xlsx), ("CSV", Format.csv)):
        is_refused = format == Format.xlsx and not _fits_excel(rows)
        st.download_button(
            label,
            partial(to_bytes, rows, format),
            f"{name}.{format}",
            key=f"{name}-{format}",
            on_click="ignore",
            disabled=is_refused,
            help=t("Too large for Excel. Take the CSV.", "超出 Excel 的容量，请下载 CSV。")
            if is_refused
            else None,
            type="tertiary",
            icon=":material/download:",
        )


def _fits_excel(rows: pl.DataFrame) -> bool:
    """Known beforehand, as a download that fails cannot say why."""
    is_long = any((text.str.len_chars() > EXCEL_CELL_CHARACTERS).any() for text in _texts(rows))
    return rows.height <= EXCEL_ROWS and rows.width <= EXCEL_COLUMNS and not is_long


def _texts(rows: pl.DataFrame) -> Iterator[pl.Series]:
    for column in rows:
        if column.dtype in (pl.String, pl.List(pl.String)):
            yield column if column.dtype == pl.String else column.list.join("; ")


def term_name(name: str) -> str:
    """For answers that give a term by its English name alone."""
    if t(True, False):
        return name
    return next(iter(ask(Workspace.chinese_names).filter(name=name)["name_zh"]), name)


def _terms(names: list[str] | None) -> str:
    return t("; ", "；").join(map(term_name, (names or [])[:3])) + " …" * (len(names or ()) > 3)


def position(row: Row) -> str:
    """To the kilobase. Downloads keep the exact ends."""
    at = f":{row['start'] / 1e6:.3f} Mb" if row["start"] else ""
    return f"chr{row['chromosome']}{at}" if row["chromosome"] else ""


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return t("yes", "是") if value else t("no", "否")
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 100 else f"{value:,.1f}"
    if isinstance(value, int) and not 1900 <= value <= 2100:  # A year takes no comma.
        return f"{value:,}"
    text = "; ".join(map(as_text, value)) if isinstance(value, list) else str(value)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _found(rows: pl.DataFrame, name: str, columns: list[str]) -> pl.DataFrame:
    """The rows that hold the visitor's words, in a shown column or in a name."""
    label = t("Find in table", "在表中查找")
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
        t("Sort by", "排序"),
        [(column, is_descending) for column in plain for is_descending in (False, True)],
        index=None,
        format_func=lambda choice: f"{header(choice[0])} {'↓' if choice[1] else '↑'}",
        key=f"{name}-order",
        placeholder=t("Sort by", "排序"),
        label_visibility="collapsed",
        width=150,
    )
    if not order:
        return rows
    return rows.sort(keys[order[0]], descending=order[1], nulls_last=True, maintain_order=True)
