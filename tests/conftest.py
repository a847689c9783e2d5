import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from inputs import fill, write_inputs
from real_inputs import WITH_ABSTRACTS

from ricekg import Workspace

os.environ["RICEKG_LANG"] = "en"  # whatever the developer's locale
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("RICEKG_REAL_DATA")
    if not folder:
        pytest.skip("needs the real data, which cannot be redistributed: set RICEKG_REAL_DATA")
    return Path(folder)


@pytest.fixture(scope="session")
def shared_workspace(tmp_path_factory):
    """Builds a workspace once for all test processes. RICEKG_TEST_WORKSPACES keeps them between runs."""
    base = tmp_path_factory.getbasetemp()
    root = Path(
        os.environ.get("RICEKG_TEST_WORKSPACES") or (base.parent if base.name.startswith("popen") else base)
    )
    root.mkdir(exist_ok=True)

    def get(name, make):
        with FileLock(root / f"{name}.lock"):
            if Workspace(root / name).build_number is None:
                make(root / name)
        return Workspace(root / name)

    return get


@pytest.fixture(scope="session")
def sample_workspace(shared_workspace):
    """Read-only."""
    return shared_workspace("sample", Workspace.sample)


@pytest.fixture
def sample_copy(sample_workspace, tmp_path):
    return Workspace(shutil.copytree(sample_workspace.path, tmp_path / "sample"))


@pytest.fixture(scope="session")
def real_workspace(shared_workspace, real_data):
    """Read-only."""

    def make(path):
        for kind, folder in WITH_ABSTRACTS:
            Workspace(path).add(kind, real_data / folder)
        Workspace(path).build()

    return shared_workspace("real", make)


@pytest.fixture(scope="session")
def cli():
    def run(workspace, *arguments, stdin=None):
        path = getattr(workspace, "path", workspace)
        command = [sys.executable, "-m", "ricekg", "--workspace", path, *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=600)
        assert "Traceback" not in done.stderr, done.stderr
        done.json = lambda: json.loads(done.stdout)
        return done

    return run


@pytest.fixture(scope="session")
def input_files(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs"))


@pytest.fixture(scope="session")
def small_workspace(shared_workspace, input_files):
    """A few genes from every source. Read-only."""
    return shared_workspace("small", lambda path: fill(Workspace(path), input_files).build())


@pytest.fixture
def small_copy(small_workspace, tmp_path):
    return Workspace(shutil.copytree(small_workspace.path, tmp_path / "small"))
