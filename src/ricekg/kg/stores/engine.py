"""The process that answers Cypher from the store that it is given."""

import faulthandler
import json
import os
import sys
from itertools import islice
from typing import Any

import grafeo

MOST_ROWS = 1_000_000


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
    serve(sys.argv[1])
    # Freeing a large graph piece by piece takes seconds; the system does it at once.
    os._exit(0)
