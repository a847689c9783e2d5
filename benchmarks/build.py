"""A build of all the real sources through the command line: time by stage, memory, and two ratios.

Run: RICEKG_REAL_DATA=DIR python benchmarks/build.py
"""

import json
import shutil
import tempfile
import time
from pathlib import Path

from measuring import run
from real_inputs import DATA, INPUTS, WITH_ABSTRACTS

from ricekg.crawler.gene_page import parse_gene_page
from ricekg.files.text import read_text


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
        adding = sum(run(workspace, "add", kind, DATA / path).seconds for kind, path in WITH_ABSTRACTS)
        print(f"{'add, six commands':40}{adding:7.1f} s")
        shutil.rmtree(workspace / "cache")
        full, _, memory = run(workspace, "build")
        print(f"{'build, with nothing cached':40}{full:7.1f} s   peak {memory:.2f} GB")
        manifest = json.loads((workspace / "snapshots" / "000001" / "manifest.json").read_bytes())
        for stage, seconds in manifest["seconds"].items():
            print(f"  {stage:38}{seconds:7.1f} s")
        unchanged = run(workspace, "build").seconds
        print(f"{'build, nothing changed':40}{unchanged:7.1f} s   1/{full / unchanged:.0f} of a full one")
        (note := Path(scratch, "note.txt")).write_text("SD1影响株高。", encoding="utf-8")
        run(workspace, "add", "documents", note)
        print(f"{'build, one document added':40}{run(workspace, 'build').seconds:7.1f} s")
        for command in (
            ["find", "GS3"],
            ["show", "SD1"],
            ["search", "粒长"],
            ["query", "MATCH (g:Gene) RETURN count(g)"],
        ):
            print(
                f"{command[0] + ', from a cold start':40}{run(workspace, *command).seconds:7.1f} s",
                flush=True,
            )
    baseline = thulac_seconds()
    print(f"{'thulac on the descriptions':40}{baseline:7.1f} s   a build is {full / baseline:.2f} of it")


if __name__ == "__main__":
    main()
