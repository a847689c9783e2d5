"""How long every reading command and API call takes, beside a bare `import polars`.

    python benchmarks/questions.py WORKSPACE... [--only WORD...] [--runs N] [--snps N]

Give the sample (`ricekg demo`) and a full graph. Cold is a new process of the command line. Warm is a
repeated call in one process. Each figure is the least of several runs; CPU time counts all threads, but not
the process that keeps the Cypher store open for warm queries. Questions on varieties need 汕优63's pedigree.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl

from ricekg import RicekgError, Workspace

NAMES = 10_000
REGION = "chr7:6.0-6.9Mb"
CYPHER = "MATCH (g:Gene)-[:AFFECTS]->(t {id: 'TO:0000207'}) RETURN g.id"
TEXT = "SD1 编码赤霉素合成酶，控制株高。"

type Call = Callable[[], object]


class Question(NamedTuple):
    """`command` is empty for a call that only Python and the browser have."""

    label: str
    command: list[object]
    call: Call | None


def cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(call: Call, runs: int) -> tuple[float, float]:
    """CPU and elapsed milliseconds."""
    spans = []
    for _ in range(runs):
        cpu, wall = cpu_time(), time.perf_counter()
        with redirect_stderr(StringIO()):
            call()
        spans.append((1000 * (cpu_time() - cpu), 1000 * (time.perf_counter() - wall)))
    return min(cpu for cpu, _ in spans), min(wall for _, wall in spans)


def python(*arguments: object) -> Call:
    return partial(subprocess.run, [sys.executable, *map(str, arguments)], check=True, capture_output=True)


def mixed_names(rice: Workspace) -> list[str]:
    """RAP loci, MSU loci and symbols alike, and one name in a hundred that fits nothing."""
    genes = rice._graph().table("nodes").filter(kind="Gene").collect()
    chance = random.Random(0)
    kinds = (genes["id"], genes["msu"].explode(), genes["symbol"])
    names = [f"nogene{number}" for number in range(NAMES // 100)]
    names += [name for kind in kinds for name in chance.choices(kind.drop_nulls().to_list(), k=NAMES // 3)]
    return chance.sample(names[:NAMES], NAMES)


def write_gwas(file: Path, snps: int) -> None:
    """GEMMA's layout, with 20 peaks."""
    chance = np.random.default_rng(0)
    p_values = chance.random(snps)
    p_values[:: snps // 20] *= 1e-9
    places = {"chr": np.sort(chance.integers(1, 13, snps)), "ps": chance.integers(1, 23_000_000, snps)}
    pl.DataFrame(places).with_columns(
        rs=pl.format("S{}_{}", "chr", "ps"), af=0.25, beta=chance.normal(size=snps), se=0.1, p_wald=p_values
    ).write_csv(file, separator="\t")


def questions(rice: Workspace, folder: Path) -> Iterator[Question]:
    names = mixed_names(rice)
    many, some, text, gwas = (folder / f"{name}.txt" for name in ("many", "some", "text", "gwas"))
    for file, lines in ((many, names), (some, names[:500]), (text, [TEXT])):
        file.write_text("\n".join(lines), encoding="utf-8")

    def ask(
        command: str, *arguments: object, method: str = "", label: str = "", **options: object
    ) -> Question:
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        call = partial(getattr(rice, method or command.replace("-", "_")), *arguments, **options)
        return Question(label or command, [command, *arguments, *flags, "--format", "csv"], call)

    yield Question("--help", ["--help"], None)
    yield from map(ask, ("status", "sources", "changes", "skipped", "conflicts", "schema"))
    yield from (ask(command, "sd1") for command in ("find", "show", "genes"))
    yield ask("search", "gibberellin")
    yield ask("query", CYPHER)
    yield ask("genes", file=many, label=f"genes, {NAMES:,} names")
    yield ask("trait", "drought")
    yield ask("path", "sd1", "Hd1", method="path_between")
    yield ask("candidates", REGION)
    yield ask("candidates", REGION, trait="drought", label="candidates, ranked")
    yield ask("candidates", gwas=gwas, trait="drought", label="candidates --gwas")
    yield ask("enrich", file=some, label="enrich, 500 names")
    yield ask("ask", "哪些基因影响株高")
    yield ask("ask", "SD1的文献", label="ask, by Cypher")
    yield ask("varieties", where="株高<110")
    yield ask("pedigree", "汕优63")
    yield ask("kinship", "汕优63", "明恢63")
    yield ask("founders")
    yield ask("crosses", "明恢63")
    yield ask("donor-descendants", "sd1")
    yield ask("extract", text)
    yield ask("classify", "叶片卷曲")
    for method in (
        "evidence",
        "neighbourhood",
        "card",
        "links",
        "papers",
        "sentences",
        "neighbours",
        "complete",
    ):
        yield ask(method, "sd" if method == "complete" else "Os01g0883800")._replace(command=[])


def report(rice: Workspace, question: Question, runs: int, baseline: float) -> None:
    cold = warm = ""
    try:
        if question.call:
            warm = "{:9.0f} {:8.0f}".format(*measure(question.call, runs + 2))
    except RicekgError as error:
        print(f"{question.label:24} not timed: {error}")
        return
    if question.command:
        cpu, wall = measure(python("-m", "ricekg", "--workspace", rice.path, *question.command), runs)
        cold = f"{cpu:9.0f} {wall:8.0f} {cpu / baseline:8.1f}"
    print(f"{question.label:24} {cold:27} {warm}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspaces", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], help="Time what begins with one of these.")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--snps", type=int, default=1_000_000)
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each cold start would compile the source again
    baseline, wall = measure(python("-c", "import polars"), options.runs + 2)
    print(f"import polars: {baseline:.0f} ms of CPU, {wall:.0f} ms elapsed")
    with TemporaryDirectory() as folder:
        write_gwas(Path(folder, "gwas.txt"), options.snps)
        for rice in map(Workspace, options.workspaces):
            print(f"\n{rice.path}\n{'ms':24}  cold CPU  elapsed x import  warm CPU  elapsed")
            for question in questions(rice, Path(folder)):
                if question.label.startswith(tuple(options.only)):
                    report(rice, question, options.runs, baseline)


if __name__ == "__main__":
    main()
