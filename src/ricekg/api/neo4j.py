"""Sharing the graph through Neo4j."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from ricekg.api.base import WorkspaceBase, frame
from ricekg.api.stores import SOURCES_FILE

if TYPE_CHECKING:
    import polars as pl


class Neo4j(WorkspaceBase):
    def neo4j_push(self) -> pl.DataFrame:
        """Make the database named by the `NEO4J_*` variables hold the build in use. Counts what was sent."""
        from ricekg.kg.neo4j_mirror import mirror_of
        from ricekg.kg.neo4j_push import push
        from ricekg.kg.neo4j_server import Server
        from ricekg.sources.inventory import list_inputs

        snapshot, server = self._snapshot(), Server.from_environment()
        # Where a file lay on this computer is no business of the team's.
        sources = [item._replace(origin="")._asdict() for item in list_inputs(self._folder)]
        extras = {SOURCES_FILE: json.dumps(sources).encode()}
        if (corrections := self._folder.corrections).exists():
            extras[corrections.name] = corrections.read_bytes()
        try:
            nodes, edges = push(snapshot, extras, server)
        finally:
            mirror_of(server).forget()
        rows = [("nodes", *nodes), ("relationships", *edges)]
        return frame(rows, what=str, added=int, changed=int, removed=int, total=int)
