"""Sharing the graph through Neo4j."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ricekg.api.base import WorkspaceBase, frame

if TYPE_CHECKING:
    import polars as pl


class Neo4j(WorkspaceBase):
    def neo4j_push(self) -> pl.DataFrame:
        """Make the database named by the `NEO4J_*` variables hold the build in use. Counts what was sent."""
        from ricekg.kg.neo4j_push import push
        from ricekg.kg.neo4j_server import Server

        nodes, edges = push(self._snapshot(), Server.from_environment())
        rows = [("nodes", *nodes.counts), ("relationships", *edges.counts)]
        return frame(rows, what=str, added=int, changed=int, removed=int, total=int)
