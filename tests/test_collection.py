"""pytest passes over some folders and names in silence, and a test that never runs cannot fail."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
_TEST = re.compile(r"^\s*(?:async )?def test_", re.MULTILINE)


def uncollected(root):
    listing = subprocess.run(
        [sys.executable, "-m", "pytest", "--collect-only", "-q", "-p", "no:cacheprovider"],
        cwd=root,
        capture_output=True,
        encoding="utf-8",
    )
    collected = {line.partition("::")[0] for line in listing.stdout.splitlines() if "::" in line}
    files = (file for file in (root / "tests").rglob("*.py") if _TEST.search(file.read_text("utf-8")))
    return sorted({file.relative_to(root).as_posix() for file in files} - collected)


def test_every_file_that_holds_a_test_is_collected():
    assert uncollected(ROOT) == []


def test_a_skipped_folder_and_a_misnamed_file_are_noticed(tmp_path):
    for name in ("test_seen.py", "build/test_skipped.py", "checks.py"):
        (file := tmp_path / "tests" / name).parent.mkdir(exist_ok=True)
        file.write_text("def test_it(): pass\n")
    assert uncollected(tmp_path) == ["tests/build/test_skipped.py", "tests/checks.py"]
