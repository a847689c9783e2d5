"""Routes between entities."""

from typing import Annotated

from ricekg.core import topics
from ricekg.core.notes import note
from ricekg.core.operations import Help, Rows, operation
from ricekg.kg.workspace_base import WorkspaceBase, texts


class Routes(WorkspaceBase, topic=topics.ASKING):
    @operation("route step from_id type direction id name name_zh kind tier sources evidence")
    def path_between(
        self,
        a: Annotated[str, Help("A name or id, such as SD1.")],
        b: Annotated[str, Help("Another, such as 株高.")],
        *,
        limit: Annotated[int, Help("Most routes to give.", least=1)] = 5,
    ) -> Rows:
        """Show how two entities connect, avoiding reviews and broad terms.

        There is a row for each `step` of each `route`, from step 0.
        """
        from ricekg.analysis.routes.cheapest import MOST_STEPS, routes

        start, end = texts([a, b])
        rows = routes(self._graph(), start, end, limit)
        if rows.is_empty():
            note(
                "no_route",
                "No route of up to {steps} links joins them, other than through reviews or broad terms.",
                steps=MOST_STEPS,
            )
        return rows
