"""Walking the graph one step at a time, as the browser does."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from ricekg.api.base import WorkspaceBase, texts

if TYPE_CHECKING:
    import polars as pl


class Explore(WorkspaceBase):
    @property
    def build_id(self) -> str | None:
        """Changes whenever another graph is put in use, so answers can be kept under it."""
        if self.build_number is None:
            return None
        snapshot = self._snapshot()
        return f"{snapshot.number}-{snapshot.manifest['content']}"

    def complete(self, text: str, *, limit: int = 8) -> pl.DataFrame:
        """Entities with a name that a half-typed `text` could become."""
        from ricekg.analysis.explore import completions

        return completions(self._graph(), texts([text])[0], limit)

    def entities(self, *ids: str | Iterable[str]) -> pl.DataFrame:
        """The properties of the entities with exactly these ids. Unknown ids are left out."""
        from ricekg.kg.schema import NODE_PROPERTIES

        return self._graph().nodes(texts(ids), [name for name in NODE_PROPERTIES if name != "detail"])

    def neighbours(
        self,
        name: str,
        *,
        kinds: Collection[str] = (),
        tiers: Collection[str] = (),
        sources: Collection[str] = (),
        limit: int = 25,
    ) -> pl.DataFrame:
        """The best links of `neighbourhood` that fit the filters, with the number `left` out."""
        from ricekg.analysis.explore import neighbours

        return neighbours(self._graph(), texts([name])[0], kinds, tiers, sources, limit)

    def statements(self, subject: str, type: str, object: str) -> pl.DataFrame:
        """The evidence of one relationship, given by ids, with the `mentions` in each sentence."""
        from ricekg.analysis.statements import statements, with_mentions

        graph = self._graph()
        return with_mentions(graph, statements(graph, subject, type, object), ("subject", "object"))
