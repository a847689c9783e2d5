"""What is worked out once for a graph, and then kept in memory or in the workspace's cache."""

import io
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps

import polars as pl

from ricekg.core.atomic import replacing
from ricekg.core.folder import Folder
from ricekg.kg.graph import Graph
from ricekg.kg.snapshots import Snapshot

# Raise this when a table that is kept on disk changes its meaning.
_FORMAT = 1


def once_per_graph[T, *Options](make: Callable[[Graph, *Options], T]) -> Callable[[Graph, *Options], T]:
    """The digest tells apart the snapshots of a workspace that was deleted and made again."""

    @lru_cache(maxsize=2)
    def made(snapshot: Snapshot, digest: str, *options: *Options) -> T:
        return make(Graph(snapshot), *options)

    @wraps(make)
    def get(graph: Graph, *options: *Options) -> T:
        return made(graph.snapshot, graph.snapshot.manifest["content"], *options)

    return get


def kept_on_disk(make: Callable[[Graph], pl.DataFrame]) -> Callable[[Graph], pl.DataFrame]:
    """A missing or damaged file is made again, and a read-only workspace is only slower."""
    name = make.__name__.strip("_")

    @wraps(make)
    def get(graph: Graph) -> pl.DataFrame:
        folder = Folder(graph.snapshot.path.parents[1]).cache / "derived"
        file = folder / f"{name}-{_FORMAT}-{graph.snapshot.manifest['content']}.parquet.z"
        # Parquet has no checksum, and zlib's wrapping, with no compression, adds one.
        with suppress(OSError, zlib.error):
            return pl.read_parquet(zlib.decompress(file.read_bytes()))
        table = make(graph)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            for stale in folder.glob(f"{name}-*"):
                stale.unlink()
            table.write_parquet(buffer := io.BytesIO())
            with replacing(file) as draft:
                draft.write_bytes(zlib.compress(buffer.getvalue(), 0))
        return table

    return once_per_graph(get)
