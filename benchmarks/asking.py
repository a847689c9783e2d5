"""How often `ask` is useful on questions as people type them, and how often its verdicts are right.

    python benchmarks/asking.py WORKSPACE GOLD_FOLDER [--show]

The model-labelled questions.tsv and claims.tsv are each split by a hash of the question. `--show` lists the
misses of the studied half, and never those of the other. The own_*.tsv files here are model-labelled too.
"""

import argparse
import csv
import hashlib
from collections import Counter
from pathlib import Path

from ricekg import RicekgError, Workspace
from ricekg.analysis.ask.operations import Answer

ROWS_READ = 10
STUDIED, HELD_OUT, OWN = "studied", "held out", "own"


def rows_of(gold: Path, name: str) -> list[tuple[str, str, str]]:
    """Each question's set, the question, and what is expected of it."""
    found = []
    for path in (gold / name, Path(__file__).with_name(f"own_{name}")):
        with path.open(encoding="utf-8") as file:
            for question, expected in list(csv.reader(file, delimiter="\t"))[1:]:
                half = HELD_OUT if hashlib.sha256(question.encode()).digest()[0] % 2 else STUDIED
                found.append((half if path.parent == gold else OWN, question, expected))
    return found


def answer_to(workspace: Workspace, question: str) -> Answer | None:
    try:
        return workspace.run("ask", question).rows
    except RicekgError:
        return None


def usefulness(workspace: Workspace, answer: Answer | None, expected: str) -> str:
    if not answer:
        return "refused"
    genes = workspace.find(expected.split(",")).unique("input", keep="first")["id"].drop_nulls()
    first = answer.rows.head(ROWS_READ)
    return "useful" if "id" in first.columns and set(first["id"]) & set(genes) else "missed"


def rightness(workspace: Workspace, answer: Answer | None, expected: str) -> str:
    if not answer or answer.verdict not in ("yes", "no"):
        return "unknown"
    return "right" if (answer.verdict == "yes") == (expected == "true") else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("gold", type=Path)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    workspace = Workspace(options.workspace)
    for name, judge in (("questions.tsv", usefulness), ("claims.tsv", rightness)):
        tallies: dict[str, Counter[str]] = {part: Counter() for part in (STUDIED, HELD_OUT, OWN)}
        for part, question, expected in rows_of(options.gold, name):
            answer = answer_to(workspace, question)
            tallies[part][outcome := judge(workspace, answer, expected)] += 1
            if options.show and part != HELD_OUT and outcome not in ("useful", "right"):
                print(f"  {outcome}: {question}", *(answer[1:3] if answer else ()), sep=" | ")
        for part, tally in tallies.items():
            print(f"{name}, {part} ({tally.total()}): {dict(sorted(tally.items()))}")


if __name__ == "__main__":
    main()
