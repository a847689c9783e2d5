"""Plain questions."""

from typing import Annotated, NamedTuple

from ricekg.core import topics
from ricekg.core.messages import _
from ricekg.core.notes import collecting, note
from ricekg.core.operations import OPERATIONS, Encoding, Help, Result, Rows, operation
from ricekg.core.remedies import Call
from ricekg.kg.workspace_base import WorkspaceBase, texts

# Notes of other operations that the reading or the summary already gives.
_ALREADY_SAID = {"trait_read", "trait_read_narrower", "trait_read_more", "trait_genes"}
_ALREADY_SAID |= {"no_descendants", "no_parents"}


class Answer(NamedTuple):
    """`rows` are what `call` gives, or `command` in a terminal.

    `summary` is the count, or the yes or no, that they amount to.
    """

    rows: Rows
    summary: str
    reading: str
    command: str
    cypher: str | None
    notes: list[str]
    call: Call


class Asking(WorkspaceBase, topic=topics.ASKING):
    @operation()
    def ask(
        self,
        question: Annotated[str, Help("In Chinese or English.", is_prose=True, may_be_piped=True)],
        *,
        encoding: Encoding = None,
    ) -> Answer:
        """Answer a plain question, such as 哪些基因影响千粒重 or "where is SD1".

        A word that cannot be used is a `RicekgError`.
        """
        from ricekg.analysis.ask.planning import read
        from ricekg.cli.spelling import command_line

        plan, notes, namesakes = read(self._graph(), texts([question])[0])
        rows, caveats = self._result(plan.call)
        notes += [caveat for caveat in caveats if caveat.id not in _ALREADY_SAID]
        summary = plan.summarise(rows)
        # Sources split some genes between namesakes, so an empty answer may be true of only one.
        for gene, other in namesakes if rows.is_empty() else ():
            if len(found := self._result(other.call).rows):
                summary += "\n" + _(
                    "But the name also fits {gene}, for which the answer is: {answer}",
                    gene=gene,
                    answer=other.summarise(found),
                )
                break
        for message in notes:
            note(message)
        command, cypher = command_line(plan.call), plan.call.arguments.get("cypher")
        return Answer(rows, summary, plan.reading, command, cypher, list(map(str, notes)), plan.call)

    def _result(self, call: Call) -> Result[Rows]:
        with collecting() as notes:
            return Result(OPERATIONS[call.operation].call(self, call.arguments), notes)
