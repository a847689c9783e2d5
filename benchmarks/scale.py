"""How time and memory grow with the graph: the real inputs, multiplied as `multiplied.py` describes.

Run: RICEKG_REAL_DATA=DIR python benchmarks/scale.py FOLDER [--scales 1 3 10] [--steps build ... push]

build  `add` of every input, then `build`, leaving the embedded store unloaded
load   the first query ever, which makes the embedded store
open   a query by id from a cold start
query  one process that asks each of QUERIES five times
push   a first `neo4j push` to ArcadeDB on loopback; the row `server` is ArcadeDB's share

FOLDER keeps the workspaces, so later steps can be run again without `build`.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
import psutil
from measuring import Cost, run, run_python
from multiplied import MOST_COPIES, multiply
from real_inputs import INPUTS

from ricekg import Workspace

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from bolt_server import bolt_server

STEPS = ("build", "load", "open", "query", "push")
QUERIES = (
    "MATCH (g:Gene {id: 'Os01g0883800'}) RETURN g.name",
    "MATCH (t:Phenotype {id: 'TO:0000207'})<-[:AFFECTS]-(g:Gene) RETURN g.id, g.name",
    "MATCH (:Phenotype {id: 'TO:0000207'})<-[:AFFECTS]-(:Gene)-[:HAS_DOMAIN]->(d:Domain) "
    "RETURN d.name, count(*) AS genes ORDER BY genes DESC LIMIT 10",
    "MATCH (g:Gene) RETURN g.chromosome, count(*)",
)
_ASK = "import sys, ricekg; w = ricekg.Workspace(sys.argv[1]); [w.query(q) for q in sys.argv[2:] * 5]"


def measure(step: str, workspace: Path, scale: int, heap: int) -> Iterator[tuple[str, Cost]]:
    if step == "build":
        shutil.rmtree(workspace, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=workspace.parent) as inputs:
            multiply(scale, Path(inputs))
            added = [run(workspace, "add", kind, Path(inputs, place)) for kind, place in INPUTS.items()]
        seconds, cpu_seconds, gigabytes = zip(*added, strict=True)
        yield "add", Cost(sum(seconds), sum(cpu_seconds), max(gigabytes))
        yield step, run(workspace, "--store", "neo4j", "build")
    elif step == "query":
        yield step, run_python("-c", _ASK, workspace, *QUERIES)
    elif step == "push":
        yield from _push(workspace, heap)
    else:
        for store in workspace.glob("snapshots/*/*.grafeo") if step == "load" else ():
            store.unlink()
        yield step, run(workspace, "query", QUERIES[0])


def _push(workspace: Path, heap: int) -> Iterator[tuple[str, Cost]]:
    os.environ["ARCADEDB_JVM_ARGS"] = f"-Xmx{heap}g"
    with tempfile.TemporaryDirectory(dir=workspace.parent) as folder, bolt_server(folder) as settings:
        os.environ.update(settings)
        (server,) = psutil.Process().children()
        yield "push", (cost := run(workspace, "neo4j", "push"))
        yield "server", Cost(cost.seconds, sum(server.cpu_times()[:2]), server.memory_info().rss / 1e9)


def sizes(workspace: Path) -> dict[str, int]:
    snapshot = Workspace(workspace)._snapshot()
    pages = snapshot.scan("descriptions").filter(source="ricedata")
    totals = {
        "nodes": snapshot.scan("nodes").select(pl.len()),
        "relationships": snapshot.scan("edges").select(pl.len()),
        "extracted": snapshot.scan("evidence").filter(tier="extracted", source="ricedata").select(pl.len()),
        "characters": pages.select(pl.col("text").str.len_chars().sum()),
    }
    return {name: total.collect().item() for name, total in totals.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--scales", nargs="+", type=int, default=[1, 3, 10], choices=range(1, MOST_COPIES + 1)
    )
    parser.add_argument("--steps", nargs="+", default=STEPS, choices=STEPS)
    parser.add_argument("--heap", type=int, default=8, help="ArcadeDB's heap in GB")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    os.environ["RICEKG_STORE"] = "embedded"
    first_cost: dict[str, Cost] = {}
    first_size: dict[str, int] = {}
    print(f"In brackets: the ratio to scale {arguments.scales[0]}.")
    for scale in arguments.scales:
        workspace = arguments.folder.absolute() / f"times-{scale}"
        print(f"\n{f'Scale {scale}':14}{'seconds':>17}{'CPU seconds':>17}{'peak GB':>17}", flush=True)
        for step in arguments.steps:
            for name, cost in measure(step, workspace, scale, arguments.heap):
                pairs = zip(cost, first_cost.setdefault(name, cost), strict=True)
                print(f"{name:14}", *(f"{now:9.2f} ({now / first:4.1f})" for now, first in pairs), flush=True)
        for name, size in sizes(workspace).items():
            print(f"{name:14} {size:9,} ({size / first_size.setdefault(name, size):4.1f})", flush=True)


if __name__ == "__main__":
    main()
