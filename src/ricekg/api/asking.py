"""Plain questions."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ricekg.api.base import WorkspaceBase, texts

if TYPE_CHECKING:
    import polars as pl

_METHODS = {"path": "path_between", "donor-descendants": "donor_descendants"}


class Answer(NamedTuple):
    """`rows` are what `command` gives. `summary` is the count, or the yes or no, that they amount to."""

    rows: pl.DataFrame
    summary: str
    reading: str
    command: str
    cypher: str | None
    notes: list[str]


class Asking(WorkspaceBase):
    def ask(self, question: str) -> Answer:
        """Answer a question in Chinese or English. A word that cannot be used is a `RicekgError`."""
        from ricekg.analysis.asking.reading import read

        plan, notes = read(self._graph(), texts([question])[0])
        command, arguments, options = plan.call
        rows = getattr(self, _METHODS.get(command, command))(*arguments, **options)
        cypher = arguments[0] if command == "query" else None
        return Answer(rows, plan.summarise(rows), plan.reading, plan.call.line(), cypher, notes)
