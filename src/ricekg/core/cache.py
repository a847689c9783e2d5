"""Tables that can be made again, kept under a digest of what they were made from."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import polars as pl

from ricekg.core.atomic import scratch_folder
from ricekg.core.fingerprint import digest
from ricekg.core.folder import Folder

type Tables = dict[str, pl.DataFrame]

_INDEX = "tables"


def cached(folder: Folder, place: Path, make: Callable[[], Tables]) -> Tables:
    """What `place` holds if it is intact, or else what `make` gives, which is then kept there."""
    with suppress(OSError, ValueError):
        seal, *names = (place / _INDEX).read_text(encoding="utf-8").split()
        files = [(place / name).read_bytes() for name in names]
        if digest(*names, *files) == seal:
            return dict(zip(names, map(pl.read_parquet, files), strict=True))
    tables = make()
    shutil.rmtree(place, ignore_errors=True)
    place.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder.cache) as whole:
        for name, table in tables.items():
            table.write_parquet(whole / name, compression="lz4", statistics=False)
        seal = digest(*tables, *((whole / name).read_bytes() for name in tables))
        (whole / _INDEX).write_text(" ".join([seal, *tables]), encoding="utf-8")
        with suppress(OSError):  # another process cached the same first
            whole.rename(place)
    return tables


def drop_all_but(place: Path) -> None:
    for outdated in place.parent.glob("*"):
        if outdated != place:
            shutil.rmtree(outdated, ignore_errors=True)
