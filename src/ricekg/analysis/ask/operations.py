"""Plain questions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, NamedTuple

from ricekg.core import topics
from ricekg.core.operations import Help, Rows, operation
from ricekg.kg.workspace_base import WorkspaceBase, texts

if TYPE_CHECKING:
    from ricekg.analysis.ask.question import Call

_METHODS = {"path": "path_between", "donor-descendants": "donor_descendants"}


class Answer(NamedTuple):
    """`rows` are what `command` gives. `summary` is the count, or the yes or no, that they amount to."""

    rows: Rows
    summary: str
    reading: str
    command: str
    cypher: str | None
    notes: list[str]


class Asking(WorkspaceBase, topic=topics.ASKING):
    @operation()
    def ask(
        self, question: Annotated[str, Help("In Chinese or English.", is_prose=True, may_be_piped=True)]
    ) -> Answer:
        """Answer a plain question, such as 哪些基因影响千粒重 or "where is SD1".

        A word that cannot be used is a `RicekgError`.
        """
        from ricekg.analysis.ask.planning import read

        plan, notes, namesakes = read(self._graph(), texts([question])[0])
        rows = self._rows(plan.call)
        summary = plan.summarise(rows)
        # Sources split some genes between namesakes, so an empty answer may be true of only one.
        for gene, other in namesakes if rows.is_empty() else ():
            if len(found := self._rows(other.call)):
                summary += (
                    f"\nBut the name also fits {gene}, for which the answer is: {other.summarise(found)}"
                )
                break
        cypher = plan.call.arguments[0] if plan.call.command == "query" else None
        return Answer(rows, summary, plan.reading, plan.call.line(), cypher, notes)

    def _rows(self, call: "Call") -> Rows:
        method: Callable[..., Rows] = getattr(self, _METHODS.get(call.command, call.command))
        return method(*call.arguments, **call.options)
