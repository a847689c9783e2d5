import os
import signal
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from ricekg.core.atomic import replacing, scratch_folder, write_text

# Runs the command line, and signals it just before its nth renaming of a file, when a change takes effect.
STOPPED = """
import itertools, os, sys
from ricekg.cli.main import main

number, nth = int(sys.argv.pop(1)), int(sys.argv.pop(1))
renames = itertools.count(1)
def stop(event, _):
    if event == "os.rename" and next(renames) == nth:
        os.kill(os.getpid(), number)
sys.addaudithook(stop)
main()
"""
FULL = Path("/dev/full")

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def stopped(workspace, number, nth, *arguments):
    command = [
        sys.executable,
        "-B",
        "-c",
        STOPPED,
        str(number.value),
        str(nth),
        "--workspace",
        workspace.path,
    ]
    return subprocess.run([*command, *arguments], capture_output=True, text=True)


def temporary_files(workspace):
    return list(workspace.path.rglob(".ricekg-*"))


@pytest.mark.parametrize("nth", [1, 2])
def test_the_next_add_finishes_a_killed_one_and_clears_up(workspace, input_files, nth):
    before = workspace.sources()
    assert (
        stopped(workspace, signal.SIGKILL, nth, "add", "rapdb", input_files / "rapdb/locus.gff").returncode
        == -9
    )
    assert workspace.sources().equals(before) and temporary_files(workspace)
    workspace.add("rapdb", input_files / "rapdb/locus.gff")
    assert len(workspace.sources()) == len(before) + 1 and not temporary_files(workspace)


def test_ctrl_c_ends_quietly_and_changes_nothing(workspace):
    before = workspace.corrections()
    done = stopped(workspace, signal.SIGINT, 1, "review", "reject", "己庚")
    assert done.returncode == 130 and "Traceback" not in done.stderr
    assert workspace.corrections().equals(before) and not temporary_files(workspace)


@pytest.mark.skipif(not FULL.exists(), reason="needs a device that is always full")
def test_a_full_disk_is_a_plain_error_and_keeps_the_old_file(tmp_path):
    write_text(file := tmp_path / "table", "old")
    with pytest.raises(OSError, match="No space"), replacing(file), FULL.open("wb", 0) as full:
        pl.DataFrame({"a": range(100_000)}).write_parquet(full)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_running_writer_keeps_its_temporary_files(tmp_path):
    with scratch_folder(tmp_path) as scratch, replacing(tmp_path / "a.txt") as draft:
        draft.write_text("a")
        write_text(tmp_path / "b.txt", "b")
        assert scratch.exists()
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["a", "b"]


def test_another_machines_temporary_files_are_kept_for_a_day(tmp_path):
    recent, old = (tmp_path / f".ricekg-00000000-999999999-0000000{n}.a.txt" for n in (1, 2))
    recent.touch()
    old.touch()
    os.utime(old, (0, 0))
    write_text(tmp_path / "a.txt", "a")
    assert recent.exists() and not old.exists()
