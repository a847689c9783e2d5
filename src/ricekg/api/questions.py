"""Asking the graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ricekg.api.base import WorkspaceBase, frame, texts
from ricekg.errors import RicekgError
from ricekg.kg import schema
from ricekg.kg.snapshots import Snapshot, current_snapshot, kept_snapshots
from ricekg.progress import say

if TYPE_CHECKING:
    import polars as pl

    from ricekg.kg.embedded import EmbeddedStore
    from ricekg.kg.neo4j_store import Neo4jStore


class Questions(WorkspaceBase):
    def query(
        self, cypher: str, params: Mapping[str, Any] | None = None, *, timeout: float = 60
    ) -> pl.DataFrame:
        """Read-only Cypher. Nodes, relationships and paths come as dictionaries."""
        answer = self._cypher_store().query(cypher, params or {}, timeout)
        if answer.is_cut:
            say(f"The answer was cut after {len(answer.rows):,} rows. Page through it with SKIP and LIMIT.")
        import polars as pl

        columns = zip(*answer.rows, strict=True) if answer.rows else ([] for _ in answer.columns)
        return pl.DataFrame(
            [_column(name, list(values)) for name, values in zip(answer.columns, columns, strict=True)]
        )

    def _cypher_store(self) -> EmbeddedStore | Neo4jStore:
        if self.store == "neo4j":
            from ricekg.kg.neo4j_server import Server
            from ricekg.kg.neo4j_store import Neo4jStore

            return Neo4jStore(Server.from_environment(), current_snapshot(self._folder))
        snapshot = self._snapshot()
        return _store(snapshot, snapshot.manifest["content"])

    def find(self, *names: str | Iterable[str], kind: str | None = None) -> pl.DataFrame:
        """Every entity of each name, best first. A name that fits nothing keeps a row with no `id`."""
        from ricekg.analysis.lookup import find

        return find(self._graph(), texts(names), kind)

    def search(self, text: str, *, kind: str | None = None, limit: int = 50) -> pl.DataFrame:
        """Entities whose names or descriptions hold all the words."""
        from ricekg.analysis.search import search

        return search(self._graph(), texts([text])[0], kind, limit)

    def show(self, name: str, *, kind: str | None = None) -> pl.DataFrame:
        """One row for each entity of that name, with nested `descriptions`, `conflicts` and `links`."""
        from ricekg.analysis.entity import show

        return show(self._graph(), texts([name])[0], kind)

    def evidence(self, name: str, *, kind: str | None = None) -> pl.DataFrame:
        """The links of `show`, flat: one row for each piece of evidence."""
        from ricekg.analysis.entity import evidence

        return evidence(self._graph(), texts([name])[0], kind)

    def neighbourhood(self, name: str, *, limit: int = 60) -> pl.DataFrame:
        """The best-supported links of the likeliest entity of that name, spread over their types."""
        from ricekg.analysis.entity import neighbourhood

        return neighbourhood(self._graph(), texts([name])[0], limit)

    def changes(self, since: int | None = None) -> pl.DataFrame:
        """What the build in use added, removed and altered against build `since` or the one before."""
        from ricekg.analysis.changes import changes
        from ricekg.analysis.graph import Graph

        new = self._graph()
        earlier = {snapshot.number: snapshot for snapshot in kept_snapshots(self._folder)[:-1]}
        if since is not None and since not in earlier:
            raise RicekgError(
                f"Build {since} is not kept. Earlier builds: {', '.join(map(str, earlier)) or 'none'}."
            )
        return changes(Graph(earlier[since or max(earlier)]) if earlier else None, new)

    def skipped(self) -> pl.DataFrame:
        """Each record that the build left out, with the reason."""
        return self._snapshot().scan("skipped").collect()

    def conflicts(self) -> pl.DataFrame:
        """Where sources disagree, and what the build did about it."""
        return self._snapshot().scan("conflicts").collect()

    @staticmethod
    def schema() -> pl.DataFrame:
        """Labels, relationship types and properties, for writing Cypher."""

        def ends(kinds: tuple[str, ...]) -> str:
            return (
                "any term" if kinds == schema.TERM_KINDS else "any" if len(kinds) > 3 else " or ".join(kinds)
            )

        rows = [
            *(("label", name, "", meaning) for name, meaning in schema.KINDS.items()),
            *(
                ("relationship", name, f"{ends(rule.subjects)} to {ends(rule.objects)}", rule.meaning)
                for name, rule in schema.RELATIONSHIPS.items()
            ),
            *(("node property", name, *rule) for name, rule in schema.NODE_PROPERTIES.items()),
            *(("relationship property", name, *rule) for name, rule in schema.EDGE_PROPERTIES.items()),
        ]
        return frame(rows, what=str, name=str, type=str, meaning=str)


@lru_cache(maxsize=2)
def _store(snapshot: Snapshot, content: str) -> EmbeddedStore:
    """`content` tells apart the snapshots of a workspace that was deleted and made again."""
    from ricekg.kg.embedded import EmbeddedStore

    return EmbeddedStore(snapshot)


def _column(name: str, values: list[Any]) -> pl.Series:
    """Cypher columns can mix types. Those that do stay Python objects, so that no value is altered."""
    import polars as pl

    types = {type(value) for value in values} - {type(None)}
    if types == {list}:
        items = {type(item) for value in values for item in value or ()} - {type(None)}
        if len(items) <= 1 and items <= {str, int, float, bool}:
            return pl.Series(name, values, pl.List(items.pop() if items else str))
    elif len(types) <= 1 and dict not in types:
        return pl.Series(name, values)
    return pl.Series(name, values, pl.Object)
