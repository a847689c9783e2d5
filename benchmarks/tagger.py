"""Our tagger against the thulac package: speed, memory, start-up and agreement.

    RICEKG_REAL_DATA=... python benchmarks/tagger.py [CHARACTERS]

Each runs in a process of its own, on the same paragraphs of gene pages and papers.
"""

import json
import os
import random
import subprocess
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

ROUNDS = 5


def paragraphs(data: Path, characters: int) -> list[str]:
    from ricekg.crawler.gene_page import parse_gene_page
    from ricekg.files.text import read_text

    texts = [read_text(path) for path in sorted((data / "text/chinaxiv").glob("*.md"))[::5]]
    for path in sorted((data / "ricedata/gene_pages").glob("*/*")):
        texts += [section.text for section in parse_gene_page(read_text(path)).sections]
    lines = sorted({line for text in texts for line in text.splitlines() if line.strip()})
    random.Random(0).shuffle(lines)
    chosen = []
    while characters > 0 and lines:
        chosen.append(lines.pop())
        characters -= len(chosen[-1])
    return chosen


def serve(contender: str) -> None:
    """Answer each line of JSON texts with the CPU time taken, the peak memory and the words."""
    import resource

    if contender == "thulac":
        import thulac

        with redirect_stdout(sys.stderr):
            cut = thulac.thulac().cut
    else:
        from ricekg.nlp.tagger import tag as cut
    cut("水稻")
    print(json.dumps(time.process_time()), flush=True)
    for line in sys.stdin:
        texts = json.loads(line)
        started = time.process_time()
        results = [cut(text) for text in texts]
        seconds = time.process_time() - started
        words = [[token[:2] for token in tokens if token[0].strip()] for tokens in results]
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps([seconds, megabytes, words]), flush=True)


def main(characters: int) -> None:
    texts = paragraphs(Path(os.environ["RICEKG_REAL_DATA"]), characters)
    characters = sum(map(len, texts))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers, start_up, memory = {}, {}, {}
    for name in ("thulac", "ricekg"):
        workers[name] = subprocess.Popen([sys.executable, __file__, "--serve", name], **pipes)
        start_up[name] = json.loads(workers[name].stdout.readline())
    seconds = dict.fromkeys(workers, 0.0)
    words = {name: [] for name in workers}
    # They take turns, so that both meet the same load. Neither sees a text twice.
    for turn in range(ROUNDS):
        for name, worker in workers.items():
            print(json.dumps(texts[turn::ROUNDS]), file=worker.stdin, flush=True)
            taken, memory[name], found = json.loads(worker.stdout.readline())
            seconds[name] += taken
            words[name] += found
    for name, worker in workers.items():
        worker.communicate()
        print(
            f"{name}: {characters / seconds[name]:,.0f} characters/s, "
            f"peak {memory[name]:,.0f} MB, start-up {start_up[name]:.1f} s"
        )
    same = sum(ours == theirs for ours, theirs in zip(words["ricekg"], words["thulac"], strict=True))
    print(f"speed: {seconds['thulac'] / seconds['ricekg']:.0f} times the package's")
    print(f"memory: {memory['ricekg'] / memory['thulac']:.2f} of the package's")
    print(f"same words and tags in {same:,} of {len(texts):,} paragraphs ({characters:,} characters)")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(sys.argv[2])
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 200_000)
