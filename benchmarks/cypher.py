"""The embedded store against ArcadeDB, on the hand-written cases and on seeded queries from a grammar.

python benchmarks/cypher.py WORKSPACE [--seed N] [--count N]

Each query goes to one store and then the other, so both meet the same load. ArcadeDB is not always right:
settle a query that is printed as different from the Parquet tables.
"""

import argparse
import json
import os
import secrets
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from statistics import median

from cypher_grammar import Grammar, comparable
from neo4j import GraphDatabase
from neo4j.exceptions import Neo4jError

from ricekg import RicekgError, Workspace
from ricekg.core.notes import collecting
from ricekg.kg.stores.neo4j.query_text import without_own_nodes
from ricekg.kg.stores.neo4j.server import Server

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from bolt_server import bolt_server

CASES = [
    json.loads(line)["cypher"]
    for line in Path(__file__).with_name("cypher_cases.jsonl").open(encoding="utf-8")
]
SECONDS = 30
FAULTS = {"query_timed_out": "hung", "query_out_of_memory": "hung", "engine_stopped": "crashed"}


class ArcadeDB(ExitStack):
    """The server in a folder. It ignores time-outs, so it is started again if a query takes too long."""

    def __init__(self, folder: str, password: str) -> None:
        super().__init__()
        self._folder, self._password = folder, password
        self._start()

    def _start(self) -> None:
        os.environ.update(self.enter_context(bolt_server(self._folder, self._password)))
        server = Server.from_environment()
        self._session, self._thread = server.session(server.open(GraphDatabase.driver)), ThreadPoolExecutor(1)

    def rows(self, cypher: str, seconds: float) -> list[list]:
        try:
            return self._thread.submit(lambda: self._session.run(cypher).values()).result(seconds)
        except TimeoutError:
            self.close()
            self._start()
            raise


def compare(workspace: Workspace, reference: ArcadeDB, queries: Iterable[str], patience: float) -> None:
    store, outcomes, seconds = workspace._cypher_store(), Counter(), []
    for done, cypher in enumerate(queries, 1):
        started, plain = time.perf_counter(), without_own_nodes(cypher)
        try:
            with collecting():
                ours = store.query(cypher, {}, SECONDS).rows
            between = time.perf_counter()
            theirs = reference.rows(plain, patience)
            seconds.append((between - started, time.perf_counter() - between))
            is_same = comparable(cypher, ours) == comparable(cypher, theirs)
            outcome = "different" if not is_same else "same" if ours else "same, with no rows"
            detail = f"{len(ours)} rows, {ours[:3]}, against {len(theirs)}, {theirs[:3]}"
        except RicekgError as error:
            outcome, detail = FAULTS.get(error.message.id, "refused"), str(error)
        except (Neo4jError, TimeoutError) as error:
            outcome, detail = "not answered by ArcadeDB", f"{len(ours)} rows, {ours[:3]}, against {error!r}"
        outcomes[outcome] += 1
        if not outcome.startswith("same"):
            print(f"{outcome}: {cypher}\n    {detail[:400]}", flush=True)
        if done % 250 == 0:
            summarise(outcomes, seconds)
    summarise(outcomes, seconds)


def summarise(outcomes: Counter, seconds: list[tuple[float, float]]) -> None:
    ours, theirs = (median(column) * 1000 for column in zip(*seconds, strict=True))
    print(f"{dict(outcomes)}; median {ours:.1f} ms against {theirs:.1f} ms, ratio {theirs / ours:.1f}")


def measure(workspace: Workspace, reference: ArcadeDB, seed: int, count: int) -> None:
    print(f"\n{len(CASES)} cases")
    compare(workspace, reference, CASES, SECONDS)
    print(f"\n{count} queries of seed {seed}")
    compare(workspace, reference, islice(Grammar(workspace._snapshot(), seed).queries(), count), 8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace")
    parser.add_argument("--seed", type=int, default=2028)
    parser.add_argument("--count", type=int, default=2000)
    given = parser.parse_args()
    workspace = Workspace(given.workspace, store="embedded")
    with tempfile.TemporaryDirectory() as folder, ArcadeDB(folder, secrets.token_hex(12)) as reference:
        workspace.neo4j_push()
        measure(workspace, reference, given.seed, given.count)


if __name__ == "__main__":
    main()
