"""Plain questions."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ricekg.cli.options import Format, Output, emit, is_for_reading, workspace_of
from ricekg.files.text import read_text
from ricekg.progress import say

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()
_ROWS_ON_SCREEN = 30
_COLUMNS_ON_SCREEN = 8
# In the order in which they give way on a narrow screen.
_DETAIL = (
    *("input", "status", "suggestions", "assembly", "strand", "term_ids", "address", "root_id", "child_id"),
    *(
        "parent_id",
        "gene_id",
        "from_id",
        "authors",
        "sources",
        "path",
        "known",
        "region",
        "end",
        "msu",
        "terms",
    ),
    *("start", "name_zh", "placement", "score", "description"),
)


@app.command()
def ask(
    context: typer.Context,
    question: Annotated[list[str], typer.Argument(help="In Chinese or English; - is standard input.")],
    format: Format = None,
    output: Output = None,
) -> None:
    """Answer a plain question, such as 哪些基因影响千粒重 or "where is SD1"."""
    answer = workspace_of(context).ask(read_text(Path("-")) if question == ["-"] else " ".join(question))
    for line in (f"Read as: {answer.reading}", *answer.notes, f"Command: {answer.command}"):
        say(line)
    if not is_for_reading(format, output):
        say(answer.summary)
        emit(answer.rows, format, output)
        return
    print(answer.summary, flush=True)
    if len(answer.rows):
        emit(_in_brief(answer.rows.head(_ROWS_ON_SCREEN), answer.command), format, output)
    if len(answer.rows) > _ROWS_ON_SCREEN:
        say(f"The first {_ROWS_ON_SCREEN} of {len(answer.rows):,} rows. --output or --format gives all.")


def _in_brief(rows: pl.DataFrame, command: str) -> pl.DataFrame:
    """What fits a screen: the first columns and those asked about, with one piece of evidence a row."""
    filled = [column.name for column in rows if any(cell not in (None, []) for cell in column.to_list())]
    spare = [name for name in _DETAIL if name in filled][: max(0, len(filled) - _COLUMNS_ON_SCREEN)]
    kept = [name for name in filled if name not in spare]
    asked = [name for name in kept if name == "evidence" or re.sub("_m(?:in|ax)$", "", name) in command]
    rows = rows.select(list(dict.fromkeys(kept[:_COLUMNS_ON_SCREEN] + asked)))
    if "evidence" in rows.columns and rows["evidence"].dtype.is_nested():
        rows = rows.with_columns(rows["evidence"].list.first())
    return rows
