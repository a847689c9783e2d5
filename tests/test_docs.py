"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("cypher", [block for page in PAGES for block in blocks(page, "cypher")])
def test_cypher_examples_run(sample_workspace, cypher):
    answer = sample_workspace.query(cypher)
    assert len(answer) or "PREDICT" in cypher


def test_the_python_example_runs(sample_workspace, monkeypatch):
    monkeypatch.setenv("RICEKG_WORKSPACE", str(sample_workspace.path))
    names = {}
    exec(blocks(ROOT / "docs" / "asking.md", "python")[0], names)
    assert len(names["genes"]) == 3 and len(names["evidence"]) and len(names["papers"])


def test_the_readmes_questions_are_answered_on_the_sample(sample_workspace, cli):
    (block,) = (block for block in blocks(ROOT / "README.md", "sh") if "ricekg find" in block)
    for line in block.splitlines():
        done = cli(sample_workspace, *shlex.split(line, comments=True)[1:])
        assert done.returncode == 0 and len(done.stdout.splitlines()) > 2, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_hold(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
