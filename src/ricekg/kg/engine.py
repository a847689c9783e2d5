"""The process that holds the Cypher engine: `load SNAPSHOT STORE` or `serve STORE`."""

import faulthandler
import json
import os
import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import grafeo

if TYPE_CHECKING:
    import polars as pl

MOST_ROWS = 1_000_000
_BATCH = 10_000


def load(snapshot: Path, store: str) -> None:
    import polars as pl

    database = grafeo.GrafeoDB()
    nodes = pl.read_parquet(snapshot / "nodes.parquet", glob=False).sort("kind", "id")
    for (kind,), group in nodes.group_by("kind", maintain_order=True):
        for batch in group.iter_slices(_BATCH):
            database.import_df(_filled(batch), mode="nodes", label=["Entity", kind])
    # The engine numbers nodes from 0 in the order of loading.
    numbers = nodes.select("id").with_row_index("number").cast({"number": pl.Int64})
    del nodes
    edges = pl.scan_parquet(snapshot / "edges.parquet", glob=False)
    for start in range(0, edges.select(pl.len()).collect().item(), 2 * _BATCH):
        batch = edges.slice(start, 2 * _BATCH).collect()
        for column, end in (("subject", "source"), ("object", "target")):
            batch = batch.join(numbers, left_on=column, right_on="id", maintain_order="left")
            batch = batch.rename({"number": end}).drop(column)
        for (name,), group in batch.group_by("type", maintain_order=True):
            database.import_df(_filled(group.drop("type")), mode="edges", edge_type=name)
    database.create_property_index("id")
    database.save(store)


def _filled(batch: "pl.DataFrame") -> "pl.DataFrame":
    """Without the columns that this kind has no values for, which cost the engine time all the same."""
    return batch.drop(column.name for column in batch if column.null_count() == len(batch))


def serve(store: str) -> None:
    """One JSON request per line in, one JSON reply per line out, until the input closes."""
    try:
        database = grafeo.GrafeoDB.open_read_only(store)
    except grafeo.GrafeoError:
        print("damaged", flush=True)
        return
    print("ready", flush=True)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        # Ends a runaway query even if the program that asked was killed and cannot.
        faulthandler.dump_traceback_later(request["timeout"] + 2, exit=True)
        print(
            json.dumps(_answer(database, request["cypher"], request["parameters"]), default=str), flush=True
        )
        faulthandler.cancel_dump_traceback_later()


def _answer(database: grafeo.GrafeoDB, cypher: str, parameters: dict[str, Any]) -> dict[str, Any]:
    try:
        result = database.execute_cypher(cypher, parameters)
    except (grafeo.GrafeoError, ValueError, TypeError, OverflowError) as error:
        return {"error": str(error)}
    columns = result.columns
    rows = [[_public(row[column], database) for column in columns] for row in islice(result, MOST_ROWS)]
    return {"columns": columns, "rows": rows, "is_cut": len(result) > MOST_ROWS}


def _public(value: Any, database: grafeo.GrafeoDB) -> Any:
    """Nodes and relationships with our ids in place of the engine's numbers."""
    if isinstance(value, list):
        return [_public(item, database) for item in value]
    if not isinstance(value, dict):
        return value
    public = {}
    if "_source" in value and "_type" in value:
        subject, other = (database.get_node(value[end]).properties()["id"] for end in ("_source", "_target"))
        public = {"subject": subject, "type": value["_type"], "object": other}
    hidden = ("_id", "_labels", "_source", "_target", "_type") if "_id" in value else ()
    return public | {key: _public(item, database) for key, item in value.items() if key not in hidden}


if __name__ == "__main__":
    if sys.argv[1] == "load":
        load(Path(sys.argv[2]), sys.argv[3])
    else:
        serve(sys.argv[2])
    # Freeing a large graph piece by piece takes seconds; the system does it at once.
    os._exit(0)
