"""The answer to a plain question, with how the question was read."""

from collections.abc import Callable

import polars as pl

from ricekg.api.asking import Answer
from ricekg.ui.language import phrase, t, translated
from ricekg.ui.markup import Row, joined, link, notice, put, show_remarks, tag
from ricekg.ui.pages.region import reason
from ricekg.ui.tables import USUAL, as_text, table

_MOST_COLUMNS = 7
# These stay in the downloads.
_DETAIL = r"input|status|suggestions|assembly|strand|msu|address|path|score|placement|.*_ids?"


def show(answer: Answer, remarks: list[str]) -> None:
    notice(tag("b", translated(answer.summary, _chinese_names(answer.rows))), tone="done")
    cypher = answer.cypher and link("cypher", t("Edit as Cypher", "用 Cypher 修改"), cypher=answer.cypher)
    put(tag("p.quiet", joined((t("Read as: ", "理解为：") + phrase(answer.reading), cypher))))
    if len(rows := answer.rows):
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
    asked = [
        name
        for name in filled
        if name == "evidence" or name.removesuffix("_min").removesuffix("_max") in command
    ]
    return list(dict.fromkeys(filled[:_MOST_COLUMNS] + asked))


def _cells(rows: pl.DataFrame) -> dict[str, Callable[[Row], object]]:
    def evidence(row: Row) -> object:
        first, *rest = (row["evidence"] or [""]) if isinstance(row["evidence"], list) else [row["evidence"]]
        return tag("span.quiet.breakable", as_text(first), f" (+{len(rest)})" if rest else None)

    cells = {
        **USUAL,
        "evidence": evidence,
        "reason": reason,
        "id": lambda row: row["id"] and link("entity", row["id"], id=row["id"]),
    }
    return cells if "id" in rows.columns else {key: cell for key, cell in cells.items() if key != "symbol"}
