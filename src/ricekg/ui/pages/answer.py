"""The answer to a plain question, with how the question was read."""

import re
from collections.abc import Callable

import polars as pl

from ricekg import Workspace
from ricekg.analysis.ask.operations import Answer
from ricekg.ui.evidence import cited
from ricekg.ui.language import name_of, phrase, t, translated
from ricekg.ui.markup import Row, aside, joined, link, notice, show_remarks, tag
from ricekg.ui.pages import candidates
from ricekg.ui.session import ask
from ricekg.ui.tables import USUAL, table

_MOST_COLUMNS = 7
_NAMED_ID = re.compile(r", ([\w-]+:[\w:.-]+)")
# These stay in the downloads.
_DETAIL = r"input|status|suggestions|assembly|strand|msu|address|path|score|placement|.*_ids?"


def show(answer: Answer, remarks: list[str]) -> None:
    notice(tag("b", translated(answer.summary, _chinese_names(answer.rows))), tone="done")
    cypher = answer.cypher and link("cypher", t("Edit as Cypher", "用 Cypher 修改"), cypher=answer.cypher)
    aside(joined((t("Read as: ", "理解为：") + phrase(_with_own_names(answer.reading)), cypher)))
    rows = answer.rows
    if {"rank", "placement"} <= set(rows.columns):
        candidates.show(rows)
    elif len(rows):
        table(rows, "answer", _columns(rows, answer.command), _cells(rows))
    show_remarks(map(_with_own_names, [*answer.notes, *remarks]))


def _with_own_names(text: str) -> str:
    """The API names an entity in English, as `name (Kind, id)` or `[name, id]`."""
    for id, name, name_zh, kind in ask(Workspace.entities, tuple(_NAMED_ID.findall(text))).iter_rows():
        for tail in (f" ({kind}, {id})", f", {id}"):
            text = text.replace(name + tail, name_of(name, name_zh, kind) + tail)
    return text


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
    if t(True, "name" in filled):  # In Chinese, `name` shows it already.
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
    first, *rest = (row["evidence"] or [""]) if isinstance(row["evidence"], list) else [row["evidence"] or ""]
    return tag("span.quiet.breakable", cited(first), f" (+{len(rest)})" if rest else None)
