"""Comparing the stores, and altering a build."""

import json

import polars as pl

from ricekg import Workspace
from ricekg.core.fingerprint import digest
from ricekg.kg.snapshots import _seal

SD1, D1 = "Os01g0883800", "Os05g0333200"
EVERYTHING = ["MATCH (n) RETURN n", "MATCH ()-[r]->() RETURN r"]


def unordered(rows):
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def contents(workspace, store):
    asked = Workspace(workspace.path, store=store)
    return [unordered(asked.query(cypher).rows()) for cypher in EVERYTHING]


def assert_holds(workspace):
    assert contents(workspace, "neo4j") == contents(workspace, "embedded")


def rebuild(workspace, nodes=lambda rows: rows, edges=lambda rows: rows, **manifest):
    """Alters the snapshot as a later build might."""
    snapshot = workspace._snapshot()
    for table, change in (("nodes", nodes), ("edges", edges)):
        change(pl.read_parquet(snapshot.file(table))).write_parquet(snapshot.file(table))
        snapshot.manifest["files"][table] = snapshot.file(table).stat().st_size
    manifest["content"] = digest(*(snapshot.file(table).read_bytes() for table in snapshot.manifest["files"]))
    kept = {key: value for key, value in snapshot.manifest.items() if key not in ("checksums", "seal")}
    (snapshot.path / "manifest.json").write_text(json.dumps(kept | manifest))
    for store in snapshot.path.glob("*.grafeo"):
        store.unlink()
    _seal(snapshot.path)


def drop_d1(workspace):
    rebuild(
        workspace,
        lambda rows: rows.filter(pl.col("id") != D1),
        lambda rows: rows.filter(pl.col("subject") != D1, pl.col("object") != D1),
    )


def setting(column, value, **where):
    return lambda rows: rows.with_columns(
        pl.when(**where).then(pl.lit(value)).otherwise(column).alias(column)
    )
