"""How long everyday questions take on a full graph.

    python benchmarks/questions.py WORKSPACE

Cold is a new process of the command line. Warm is a repeated call in one process.
Each figure is the least of several runs. CPU time counts all threads.
"""

import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from ricekg import Workspace

NAMES = 10_000
REGION = "chr7:6.0-6.9Mb"


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(label: str, call: Callable[[], object], runs: int) -> float:
    spans = []
    for _ in range(runs):
        cpu, wall = cpu_time(), time.perf_counter()
        with redirect_stderr(StringIO()):
            call()
        spans.append((cpu_time() - cpu, time.perf_counter() - wall))
    cpu, wall = map(min, zip(*spans, strict=True))
    print(f"{label:60} {1000 * cpu:6.0f} ms CPU {1000 * wall:6.0f} ms elapsed")
    return cpu


def mixed_names(workspace: Workspace) -> list[str]:
    """RAP loci, MSU loci and symbols alike, and one name in a hundred that fits nothing."""
    genes = workspace._graph().table("nodes").filter(kind="Gene").collect()
    chance = random.Random(0)
    kinds = (genes["id"], genes["msu"].explode(), genes["symbol"])
    names = [f"nogene{number}" for number in range(NAMES // 100)]
    names += [name for kind in kinds for name in chance.sample(kind.drop_nulls().to_list(), NAMES // 3)]
    return chance.sample(names[:NAMES], NAMES)


def main() -> None:
    workspace = Workspace(sys.argv[1])

    def cold(*arguments: str, label: str = "") -> float:
        command = [sys.executable, "-m", "ricekg", "--workspace", str(workspace.path), *arguments]
        call = partial(subprocess.run, [*command, "--format", "csv"], check=True, capture_output=True)
        return measure(f"cold {label or ' '.join(arguments)}", call, runs=3)

    names = mixed_names(workspace)
    with TemporaryDirectory() as folder:
        (file := Path(folder, "genes.txt")).write_text("\n".join(names), encoding="utf-8")
        one, many = cold("genes", "sd1"), cold("genes", "--file", str(file), label=f"genes, {NAMES:,} names")
    print(f"{NAMES:,} names take {many / one:.1f} times as long as one.")
    cold("find", "sd1")
    cold("trait", "drought")
    cold("path", "sd1", "Hd1")
    cold("candidates", REGION)
    cold("candidates", REGION, "--trait", "drought")
    cold("enrich", "sd1", "d1", "d2", "d11", "GID1")
    warm = {
        "card": partial(workspace.show, "sd1"),
        "neighbourhood": partial(workspace.neighbourhood, "sd1"),
        "one gene": partial(workspace.genes, "sd1"),
        f"{NAMES:,} names": partial(workspace.genes, names),
        "region": partial(workspace.candidates, REGION),
        "region, ranked": partial(workspace.candidates, REGION, trait="drought"),
        "trait": partial(workspace.trait, "drought"),
        "path": partial(workspace.path_between, "sd1", "Hd1"),
        "enrichment of 500 genes": partial(workspace.enrich, names[:500]),
    }
    for label, call in warm.items():
        measure(f"warm {label}", call, runs=5)


if __name__ == "__main__":
    main()
