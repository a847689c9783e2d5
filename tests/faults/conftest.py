import shutil
from pathlib import Path

import pytest

from ricekg import Workspace

STORED = Path(__file__).parents[1] / "kg" / "assembly" / "stored_by_0_2_0"


@pytest.fixture
def released(tmp_path):
    """A whole workspace as 0.2.0 stored it."""
    return Workspace(shutil.copytree(STORED, tmp_path / "released"))


@pytest.fixture(scope="session")
def rebuilt(shared_workspace):
    """The same with a second build, and a catalog and corrections as they are written today. Read-only."""

    def make(path):
        stored = Workspace(shutil.copytree(STORED, path.with_name("rebuilding"), dirs_exist_ok=True))
        stored.remove("rapdb", "coordinates")
        stored.correct("reject", "丁戊")
        stored.build()
        stored.path.rename(path)

    return shared_workspace("rebuilt", make)


@pytest.fixture
def workspace(rebuilt, tmp_path):
    return Workspace(shutil.copytree(rebuilt.path, tmp_path / "workspace"))
