"""A first push of a workspace, against one MERGE per node and relationship on the same server.

The server is ArcadeDB on loopback, started here. MERGE is timed on a sample of the rows, with the
indexes in place, and scaled to the whole graph. Times are by the clock, as the server does much of the work.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from neo4j import GraphDatabase, Session

from ricekg import Workspace
from ricekg.kg.neo4j_server import Server

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from bolt_server import bolt_server


def seconds_by_merge(session: Session, workspace: Workspace, sampled: int) -> float:
    nodes, edges = (workspace._snapshot().scan(table).collect() for table in ("nodes", "edges"))
    links = edges.sample(min(sampled, len(edges)), seed=0)
    ends = nodes.filter(nodes["id"].is_in([*links["subject"], *links["object"]]))

    def filled(row: dict) -> dict:
        return {key: value for key, value in row.items() if value is not None}

    started = time.perf_counter()
    for row in ends.iter_rows(named=True):
        row["id"] += " copy"
        merge = f"MERGE (n:Entity:{row['kind']} {{id: $id}}) SET n += $row"
        session.run(merge, id=row["id"], row=filled(row)).consume()
    between = time.perf_counter()
    for row in links.iter_rows(named=True):
        subject, name, other = row.pop("subject"), row.pop("type"), row.pop("object")
        merge = (
            f"MATCH (a:Entity {{id: $a}}) MATCH (b:Entity {{id: $b}}) MERGE (a)-[r:{name}]->(b) SET r += $row"
        )
        session.run(merge, a=f"{subject} copy", b=f"{other} copy", row=filled(row)).consume()
    return (between - started) * len(nodes) / len(ends) + (time.perf_counter() - between) * len(edges) / len(
        links
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("--sample", type=int, default=2000, help="relationships to MERGE, with their nodes")
    arguments = parser.parse_args()
    workspace = Workspace(arguments.workspace)
    with tempfile.TemporaryDirectory() as folder, bolt_server(folder) as settings:
        os.environ.update(settings)
        took = []
        for name in ("first push", "push of no change"):
            started = time.perf_counter()
            totals = workspace.neo4j_push()["total"]
            took.append(time.perf_counter() - started)
            print(
                f"{name}: {took[-1]:.1f} s for {totals[0]:,} nodes, {totals[1]:,} relationships", flush=True
            )
        server = Server.from_environment()
        with server.open(GraphDatabase.driver) as driver, driver.session(database=server.database) as session:
            plain = seconds_by_merge(session, workspace, arguments.sample)
    print(f"row-by-row MERGE, scaled: {plain:.0f} s; ratio {plain / took[0]:.1f}")


if __name__ == "__main__":
    main()
