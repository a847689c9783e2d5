"""What the parts of `Workspace` share."""

from __future__ import annotations

import os
from collections.abc import Iterable
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ricekg.api.stores import ROUTES, routed
from ricekg.errors import RicekgError
from ricekg.folder import Folder
from ricekg.kg.snapshots import Snapshot, current_snapshot

if TYPE_CHECKING:
    import polars as pl

    from ricekg.analysis.graph import Graph

type PathLike = str | os.PathLike[str]

DEFAULT_WORKSPACE = "ricekg-data"
STORES = ("embedded", "neo4j")


class WorkspaceBase:
    def __init__(self, path: PathLike | None = None, *, store: str | None = None) -> None:
        """`path` defaults to `RICEKG_WORKSPACE`, then to `./ricekg-data`. Nothing is made yet.

        `store` holds the graph: `embedded` or `neo4j`. It defaults to `RICEKG_STORE`, then to `embedded`.
        """
        self.store = (store or os.environ.get("RICEKG_STORE") or STORES[0]).lower()
        if self.store not in STORES:
            raise RicekgError(f"The store is {' or '.join(STORES)}, not {self.store!r}.")
        self.path = (
            Path(path or os.environ.get("RICEKG_WORKSPACE") or DEFAULT_WORKSPACE).expanduser().absolute()
        )
        self._folder = Folder(self.path)
        self._is_mirrored = self.store == "neo4j"

    def __init_subclass__(cls) -> None:
        for name in ROUTES.keys() & vars(cls).keys():
            setattr(cls, name, routed(vars(cls)[name]))

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    @property
    def exists(self) -> bool:
        return self._folder.exists

    @property
    def is_sample(self) -> bool:
        return self._graph_folder().is_sample

    @property
    def build_number(self) -> int | None:
        """The number of the build in use, or None before the first."""
        snapshot = current_snapshot(self._graph_folder())
        return snapshot.number if snapshot else None

    def _snapshot(self) -> Snapshot:
        """Looked up on each call, so a new build is seen at once."""
        folder = self._graph_folder()
        folder.require()
        if snapshot := current_snapshot(folder):
            return snapshot
        raise RicekgError(f"{self.path} has no graph yet. Run `ricekg build`.")

    def _graph_folder(self) -> Folder:
        if not self._is_mirrored:
            return self._folder
        from ricekg.kg.neo4j_mirror import mirror_of
        from ricekg.kg.neo4j_server import Server

        return mirror_of(Server.from_environment()).folder()

    def _own(self) -> Self:
        """The same workspace, reading its own build."""
        own = copy(self)
        own._is_mirrored = False
        return own

    def _mirror(self) -> Self:
        return type(self)(self._graph_folder().root, store="embedded")

    def _graph(self) -> Graph:
        from ricekg.analysis.graph import Graph

        return Graph(self._snapshot())


def flatten(items: Iterable[Any]) -> list[Any]:
    """Lets a method take `f("a", "b")`, `f(["a", "b"])` or a data frame's column alike."""
    nested = ([item] if isinstance(item, str) or not isinstance(item, Iterable) else item for item in items)
    return [item for group in nested for item in group]


def texts(items: Iterable[Any]) -> list[str]:
    return ["" if item is None else str(item).encode(errors="replace").decode() for item in flatten(items)]


def frame(rows: Iterable[Iterable[Any]], **schema: Any) -> pl.DataFrame:
    import polars as pl

    return pl.DataFrame([tuple(row) for row in rows], schema=schema, orient="row")
