"""A build of all the real sources through the command line: time by stage, memory, and two ratios.

Run: RICEKG_REAL_DATA=DIR python benchmarks/build.py
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from ricekg.crawler.gene_page import parse_gene_page
from ricekg.files.text import read_text

DATA = Path(os.environ["RICEKG_REAL_DATA"])
INPUTS = {
    "ricedata": "ricedata/gene_pages",
    "rapdb": "sources/rapdb",
    "oryzabase": "sources/oryzabase",
    "funricegenes": "sources/funricegenes",
    "ontology": "sources/ontologies",
    "encyclopedia": "sources/encyclopedia",
}


def run(workspace: Path, *arguments: object) -> tuple[float, float]:
    """Seconds, and the peak resident gigabytes of the command and its children together."""
    command = [sys.executable, "-m", "ricekg", "--workspace", workspace, *map(str, arguments)]
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(True)]))
            time.sleep(0.05)
    if process.returncode:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, peak / 1e9


def thulac_seconds() -> float:
    """The package on all the pages' descriptions, not counting its start-up."""
    import thulac

    pages = (parse_gene_page(read_text(file)) for file in (DATA / INPUTS["ricedata"]).rglob("*.htm"))
    texts = [section.text for page in pages for section in page.sections]
    tagger = thulac.thulac()
    started = time.process_time()
    for text in texts:
        tagger.cut(text)
    return time.process_time() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch, "workspace")
        adding = sum(run(workspace, "add", kind, DATA / path)[0] for kind, path in INPUTS.items())
        print(f"{'add, six commands':40}{adding:7.1f} s")
        shutil.rmtree(workspace / "cache")
        full, memory = run(workspace, "build")
        print(f"{'build, with nothing cached':40}{full:7.1f} s   peak {memory:.2f} GB")
        manifest = json.loads((workspace / "snapshots" / "000001" / "manifest.json").read_bytes())
        for stage, seconds in manifest["seconds"].items():
            print(f"  {stage:38}{seconds:7.1f} s")
        unchanged, _ = run(workspace, "build")
        print(f"{'build, nothing changed':40}{unchanged:7.1f} s   1/{full / unchanged:.0f} of a full one")
        (note := Path(scratch, "note.txt")).write_text("SD1影响株高。", encoding="utf-8")
        run(workspace, "add", "documents", note)
        print(f"{'build, one document added':40}{run(workspace, 'build')[0]:7.1f} s")
        for command in (
            ["find", "GS3"],
            ["show", "SD1"],
            ["search", "粒长"],
            ["query", "MATCH (g:Gene) RETURN count(g)"],
        ):
            print(f"{command[0] + ', from a cold start':40}{run(workspace, *command)[0]:7.1f} s", flush=True)
    baseline = thulac_seconds()
    print(f"{'thulac on the descriptions':40}{baseline:7.1f} s   a build is {full / baseline:.2f} of it")


if __name__ == "__main__":
    main()
