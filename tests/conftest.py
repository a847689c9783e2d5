import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("RICEKG_REAL_DATA")
    if not folder:
        pytest.skip("needs the real data, which cannot be redistributed: set RICEKG_REAL_DATA")
    return Path(folder)
