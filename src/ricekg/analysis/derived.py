"""What is worked out once for a graph, and then kept."""

from collections.abc import Callable
from functools import lru_cache, wraps

from ricekg.analysis.graph import Graph
from ricekg.kg.snapshots import Snapshot


def once_per_graph[T](make: Callable[[Graph], T]) -> Callable[[Graph], T]:
    """The digest tells apart the snapshots of a workspace that was deleted and made again."""

    @lru_cache(maxsize=2)
    def made(snapshot: Snapshot, digest: str) -> T:
        return make(Graph(snapshot))

    @wraps(make)
    def get(graph: Graph) -> T:
        return made(graph.snapshot, graph.snapshot.manifest["content"])

    return get
