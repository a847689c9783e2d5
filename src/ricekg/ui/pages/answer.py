"""The answer to a plain question, with how the question was read."""

import re
from collections.abc import Callable

import polars as pl

from ricekg.api.asking import Answer
from ricekg.ui.language import phrase, t, translated, word
from ricekg.ui.markup import Row, in_own_words, joined, link, link_out, notice, put, show_remarks, tag
from ricekg.ui.pages import region
from ricekg.ui.tables import USUAL, as_text, table

_MOST_COLUMNS = 7
# These stay in the downloads.
_DETAIL = r"input|status|suggestions|assembly|strand|msu|address|path|score|placement|.*_ids?"


def show(answer: Answer, remarks: list[str]) -> None:
    notice(tag("b", translated(answer.summary, _chinese_names(answer.rows))), tone="done")
    cypher = answer.cypher and link("cypher", t("Edit as Cypher", "用 Cypher 修改"), cypher=answer.cypher)
    put(tag("p.quiet", joined((t("Read as: ", "理解为：") + phrase(answer.reading), cypher))))
    rows = answer.rows
    if {"rank", "placement"} <= set(rows.columns):
        region.results(rows)
    elif len(rows):
        table(rows, "answer", _columns(rows, answer.command), _cells(rows))
    show_remarks([*answer.notes, *remarks])


def _chinese_names(rows: pl.DataFrame) -> dict[str, str]:
    if not {"name", "name_zh"} <= set(rows.columns):
        return {}
    return dict(rows.select("name", "name_zh").drop_nulls().iter_rows())


def _columns(rows: pl.DataFrame, command: str) -> list[str]:
    """The first that hold anything, then those that the question names, and the evidence."""
    filled = [column.name for column in rows.select(pl.exclude(f"^({_DETAIL})$")) if column.count()]
    if {"chromosome", "start"} <= set(filled):
        filled = [
            "position" if name == "chromosome" else name for name in filled if name not in ("start", "end")
        ]
    if "name" in filled and t(False, True):  # The name is then shown in Chinese already.
        filled = [name for name in filled if name != "name_zh"]
    asked = [
        name
        for name in filled
        if name == "evidence" or name.removesuffix("_min").removesuffix("_max") in command
    ]
    return list(dict.fromkeys(filled[:_MOST_COLUMNS] + asked))


def _cells(rows: pl.DataFrame) -> dict[str, Callable[[Row], object]]:
    cells = {
        **USUAL,
        "evidence": _evidence,
        "id": lambda row: row["id"] and link("entity", row["id"], id=row["id"]),
    }
    return cells if "id" in rows.columns else {key: cell for key, cell in cells.items() if key != "symbol"}


def _evidence(row: Row) -> object:
    """The first statement, which comes as `source | address | paper | sentence`, less what it lacks."""
    first, *rest = (row["evidence"] or [""]) if isinstance(row["evidence"], list) else [row["evidence"] or ""]
    source, *parts = first.split(" | ")
    address = parts.pop(0) if parts and parts[0].startswith(("http://", "https://")) else None
    shown = (
        link("entity", part, id=part) if re.fullmatch(r"PMID:\d+", part) else as_text(in_own_words(part))
        for part in parts
    )
    # It may open with the link that it supports, which other columns show.
    origin = link_out(address, word(source.rpartition(": ")[2]))
    return tag("span.quiet.breakable", joined((origin, *shown)), f" (+{len(rest)})" if rest else None)
