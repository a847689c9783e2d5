"""What one build added, removed and altered against an earlier one."""

import polars as pl

from ricekg.kg.graph import Graph

_COLUMNS = ("change", "what", "kind", "id", "name", "object", "fields")


def changes(old: Graph | None, new: Graph) -> pl.DataFrame:
    """A row per node or relationship. For a relationship, `kind` is its type and `id` its subject."""
    tables = {name: new.table(name).collect() for name in ("nodes", "edges")}
    before = {name: old.table(name).collect() if old else table.clear() for name, table in tables.items()}
    names = pl.concat(table["nodes"].select("id", "name", "kind") for table in (tables, before))
    names = names.unique("id", keep="first")
    nodes = _compare(before["nodes"], tables["nodes"], ["id"]).join(names, on="id")
    edges = _compare(before["edges"], tables["edges"], ["subject", "type", "object"])
    edges = edges.rename({"subject": "id", "type": "kind"}).join(names.drop("kind"), on="id")
    labelled = [nodes.with_columns(what=pl.lit("node")), edges.with_columns(what=pl.lit("relationship"))]
    return pl.concat(labelled, how="diagonal").select(_COLUMNS).sort("what", "change", "kind", "id", "object")


def _compare(old: pl.DataFrame, new: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    fields = [column for column in new.columns if column not in key and column in old.columns]
    # Most rows are as they were, and joining them all would take most of the time.
    was, now = (table.select(*key, *fields).hash_rows() for table in (old, new))
    old, new = old.filter(~was.is_in(now.implode())), new.filter(~now.is_in(was.implode()))
    differing = pl.concat_list(
        pl.when(pl.col(field).ne_missing(pl.col(f"{field}_right"))).then(pl.lit(field)) for field in fields
    )
    altered = old.join(new, on=key).select(*key, change=pl.lit("altered"), fields=differing.list.drop_nulls())
    return pl.concat(
        [
            new.join(old, on=key, how="anti").select(*key, change=pl.lit("added")),
            old.join(new, on=key, how="anti").select(*key, change=pl.lit("removed")),
            altered.filter(pl.col("fields").list.len() > 0),
        ],
        how="diagonal",
    ).with_columns(pl.col("fields").fill_null([]))
