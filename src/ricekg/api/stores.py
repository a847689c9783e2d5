"""What the methods that use a workspace's own files do when the store is Neo4j.

All other methods read only `_snapshot()`, which is then a mirror of the graph that Neo4j holds.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

from ricekg.errors import RicekgError

if TYPE_CHECKING:
    import polars as pl

    from ricekg.api.base import WorkspaceBase

type Method = Callable[..., Any]

SOURCES_FILE = "sources.json"


def routed(method: Method) -> Method:
    route = ROUTES[method.__name__]

    @wraps(method)
    def call(self: WorkspaceBase, /, *args: Any, **kwargs: Any) -> Any:
        return route(self, method, *args, **kwargs) if self._is_mirrored else method(self, *args, **kwargs)

    return call


def _on_own(workspace: WorkspaceBase, method: Method, /, *args: Any, **kwargs: Any) -> Any:
    return method(workspace._own(), *args, **kwargs)


def _on_mirror(workspace: WorkspaceBase, method: Method, /, *args: Any, **kwargs: Any) -> Any:
    return method(workspace._mirror(), *args, **kwargs)


def _on_own_if_any(workspace: WorkspaceBase, method: Method, /, *args: Any, **kwargs: Any) -> Any:
    return (_on_own if workspace.exists else _on_mirror)(workspace, method, *args, **kwargs)


def _status(workspace: WorkspaceBase, status: Method) -> pl.DataFrame:
    import polars as pl

    def facts_in(rows: pl.DataFrame) -> dict[str, str]:
        return dict(rows.filter(group="workspace").select("item", "value").iter_rows())

    rows: pl.DataFrame = status(workspace._mirror())
    facts = facts_in(rows) | {"path": "Neo4j", "graph": "up to date"}
    if workspace._own().build_number:
        own = facts_in(status(workspace._own()))
        is_same = own["content"] == facts["content"]
        facts["graph"] = own["graph"] if is_same else "not this workspace's build; see `ricekg neo4j push`"
    value = pl.when(group="workspace").then(pl.col("item").replace(facts))
    return rows.with_columns(value=value.otherwise("value"))


def _sources(workspace: WorkspaceBase, sources: Method) -> pl.DataFrame:
    import polars as pl

    mirror = workspace._mirror()
    listed = json.loads((mirror._snapshot().path / SOURCES_FILE).read_bytes())
    return pl.from_dicts(listed, sources(mirror).schema)


def _changes(*_: Any, **__: Any) -> None:
    raise RicekgError(
        "Neo4j holds only one build, so there is none to compare it with. "
        "Ask the workspace that built it, with --store embedded."
    )


_CHANGING = (
    *("add", "fetch", "crawl_genes", "crawl_varieties", "remove", "build", "update", "neo4j_push"),
    *("train_typing", "correct", "undo", "annotate", "remove_runs"),
)
_OWN_WORK = ("review_terms", "review_links", "corrections", "runs", "predictions", "run_features")
ROUTES: dict[str, Method] = {
    **dict.fromkeys(_CHANGING, _on_own),
    **dict.fromkeys(_OWN_WORK, _on_own_if_any),
    **dict.fromkeys(("extract", "classify"), _on_mirror),
    "status": _status,
    "sources": _sources,
    "changes": _changes,
}
