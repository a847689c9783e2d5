"""A first push of a workspace, against one MERGE per node and relationship on the same server.

The server is ArcadeDB on loopback, started here. The push is timed whole, on a cold server. MERGE follows,
on the warm server with its indexes, in rounds of random rows that are each scaled to the whole graph.
Times are by the clock, as the server does much of the work, so use an idle machine.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
from neo4j import GraphDatabase, Session

from ricekg import Workspace
from ricekg.kg.stores.neo4j.server import Server

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from bolt_server import bolt_server

ROUNDS = 5
LINK = "MATCH (a:Entity {id: $a}) MATCH (b:Entity {id: $b}) MERGE (a)-[r:%s]->(b) SET r += $row"
# Servers differ in which of these finds the index, so the faster counts.
NODES = ("MERGE (n:Entity:%s {id: $id}) SET n += $row", "MERGE (n:Entity {id: $id}) SET n:%s, n += $row")


def filled(row: dict) -> dict:
    return {key: value for key, value in row.items() if value is not None}


def seconds_each(session: Session, statements: list[tuple[str, dict]]) -> float:
    started = time.perf_counter()
    for cypher, parameters in statements:
        session.run(cypher, parameters).consume()
    return (time.perf_counter() - started) / len(statements)


def seconds_by_merge(
    session: Session, nodes: pl.DataFrame, edges: pl.DataFrame, size: int, seed: int
) -> float:
    """Rows go in under new ids. The relationships' ends are made beforehand, and are not timed."""
    by_form = []
    for form, cypher in enumerate(NODES):
        chosen = nodes.sample(min(size, len(nodes)), seed=seed).with_columns(pl.col("id") + f" {seed} {form}")
        merges = [(cypher % row["kind"], {"id": row["id"], "row": filled(row)}) for row in chosen.to_dicts()]
        by_form.append(seconds_each(session, merges))
    links = edges.sample(min(size, len(edges)), seed=seed).with_columns(
        pl.col("subject", "object") + f" {seed}"
    )
    ends = list({*links["subject"], *links["object"]})
    session.run("UNWIND $ends AS id CREATE (:Entity:Gene {id: id})", ends=ends).consume()
    merges = [
        (LINK % row.pop("type"), {"a": row.pop("subject"), "b": row.pop("object"), "row": filled(row)})
        for row in links.to_dicts()
    ]
    return min(by_form) * len(nodes) + seconds_each(session, merges) * len(edges)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("--sample", type=int, default=300, help="nodes, and relationships, in each round")
    arguments = parser.parse_args()
    workspace = Workspace(arguments.workspace, store="embedded")
    nodes, edges = (workspace._snapshot().scan(table).collect() for table in ("nodes", "edges"))
    print(f"{len(nodes):,} nodes, {len(edges):,} relationships")
    with tempfile.TemporaryDirectory() as folder, bolt_server(folder) as settings:
        os.environ.update(settings)
        took = []
        for name in ("first push", "push of no change"):
            started = time.perf_counter()
            workspace.neo4j_push()
            took.append(time.perf_counter() - started)
            print(f"{name}: {took[-1]:.1f} s", flush=True)
        server = Server.from_environment()
        with server.open(GraphDatabase.driver) as driver, server.session(driver) as session:
            # The first round only warms the server up.
            _, *rounds = (
                seconds_by_merge(session, nodes, edges, arguments.sample, seed) for seed in range(ROUNDS + 1)
            )
    print(f"row-by-row MERGE, scaled: {', '.join(f'{seconds:.0f}' for seconds in rounds)} s")
    typical, least = statistics.median(rounds) / took[0], min(rounds) / took[0]
    print(f"ratio: {typical:.1f} by the median round, {least:.1f} by the fastest")


if __name__ == "__main__":
    main()
