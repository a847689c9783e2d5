"""Correcting terms and extracted links."""

from collections.abc import Sequence
from typing import Annotated

from ricekg.core import topics
from ricekg.core.frames import frame
from ricekg.core.messages import RicekgError
from ricekg.core.notes import note
from ricekg.core.operations import Access, Help, Rows, Texts, operation
from ricekg.kg.corrections import Correction, read_corrections, write_corrections
from ricekg.kg.workspace_base import WorkspaceBase, texts

_CORRECTION = " ".join(Correction._fields)


class Review(WorkspaceBase, topic=topics.TEXT):
    @operation("term type probability count in_graph sentence address", access=Access.READS_OWN_WORK)
    def review_terms(self) -> Rows:
        """List doubtful terms, most useful first."""
        from ricekg.analysis.review.verdicts import doubtful_terms

        return doubtful_terms(self._graph(), read_corrections(self._folder))

    @operation(
        "subject type object hedged count sentence address sign score in_graph", access=Access.READS_OWN_WORK
    )
    def review_links(self) -> Rows:
        """List extracted links that nobody has confirmed, weakest first.

        Doubtful ones stay out of the graph until you accept them.
        """
        from ricekg.analysis.review.verdicts import unconfirmed_links

        return unconfirmed_links(self._graph(), read_corrections(self._folder))

    @operation(_CORRECTION, access=Access.CHANGES)
    def correct(
        self,
        action: Annotated[str, Help("accept, retype, merge or reject.")],
        about: Annotated[Texts, Help("A term, or a link as SUBJECT TYPE OBJECT.")],
        to: Annotated[str | None, Help("The right type, or the entity to merge into.")] = None,
    ) -> Rows:
        """Accept, retype, merge or reject a term or a link. The next build applies it."""
        from ricekg.analysis.review.verdicts import link_verdict, term_verdict

        words = _term_or_link(about)
        graph = self._graph()
        if len(words) == 1:
            verdict = term_verdict(graph, action, words[0], to)
        else:
            verdict = link_verdict(graph, action, words, to)
        if problem := verdict.problem():
            raise RicekgError("not_saved", "The correction was not saved: {problem}.", problem=problem)
        with self._folder.lock("review"):
            others = [item for item in read_corrections(self._folder) if item.about != verdict.about]
            write_corrections(self._folder, [*others, verdict])
        note("correction_saved", "Saved. Run {op:build} to apply it.")
        return _table([verdict])

    @operation(_CORRECTION, access=Access.READS_OWN_WORK)
    def corrections(self) -> Rows:
        """List your corrections."""
        self._folder.require()
        return _table(read_corrections(self._folder))

    @operation(_CORRECTION, access=Access.CHANGES)
    def undo(
        self, about: Annotated[Texts | None, Help("A term or a link. Default: the latest.")] = None
    ) -> Rows:
        """Take a correction back."""
        from ricekg.analysis.review.verdicts import is_about

        self._folder.require()
        with self._folder.lock("review"):
            held = read_corrections(self._folder)
            undone = held[-1:]
            if about:
                undone = [item for item in held if is_about(self._graph(), item, _term_or_link(about))]
            if not undone:
                raise RicekgError(
                    "nothing_to_undo", "There is no such correction to undo. {op:corrections} shows them all."
                )
            write_corrections(self._folder, [item for item in held if item not in undone])
        note("correction_undone", "Undone. Run {op:build} to apply it.")
        return _table(undone)


def _term_or_link(about: Texts) -> list[str]:
    words = [word.strip() for word in texts([about])]
    if len(words) not in (1, 3):
        raise RicekgError(
            "term_or_link", "Give one term (in quotes if it has spaces), or a link as SUBJECT TYPE OBJECT."
        )
    return words


def _table(corrections: Sequence[Correction]) -> Rows:
    return frame(corrections, **dict.fromkeys(Correction._fields, str))
