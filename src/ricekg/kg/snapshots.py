"""Snapshots on disk, and the one pointer that says which is in use. Imports nothing heavy."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ricekg.errors import RicekgError
from ricekg.files.atomic import flush_to_disk, write_text
from ricekg.folder import Folder

if TYPE_CHECKING:
    import polars as pl

FORMAT = 1
KEPT = 3
_UNFINISHED = "unfinished"


@dataclass(frozen=True)
class Snapshot:
    path: Path

    @property
    def number(self) -> int:
        return int(self.path.name)

    @cached_property
    def manifest(self) -> dict[str, Any]:
        try:
            manifest: dict[str, Any] = json.loads((self.path / "manifest.json").read_bytes())
        except (OSError, ValueError) as error:
            raise self.damaged(error) from error
        if manifest["format"] > FORMAT:
            raise RicekgError(
                f"{self.path} was built by a newer ricekg. Upgrade, or run `ricekg build --force`."
            )
        return manifest

    def file(self, table: str) -> Path:
        return self.path / f"{table}.parquet"

    def scan(self, table: str) -> "pl.LazyFrame":
        import polars as pl

        if table not in self.manifest["files"]:
            raise RicekgError(f"The graph in {self.path} has no {table} table. Run `ricekg build`.")
        if _size(self.file(table)) != self.manifest["files"][table]:
            raise self.damaged(f"{self.file(table).name} is missing or cut short")
        return pl.scan_parquet(self.file(table), glob=False)

    @property
    def is_whole(self) -> bool:
        try:
            return all(_size(self.file(table)) == size for table, size in self.manifest["files"].items())
        except RicekgError:
            return False

    def damaged(self, cause: object) -> RicekgError:
        return RicekgError(
            f"The graph in {self.path} is damaged ({cause}). Run `ricekg build` to make it again."
        )


def current_snapshot(folder: Folder) -> Snapshot | None:
    pointer = folder.snapshots / "CURRENT"
    name = pointer.read_text(encoding="ascii", errors="replace").strip() if pointer.exists() else ""
    return Snapshot(folder.snapshots / name) if name.isdecimal() else None


def kept_snapshots(folder: Folder) -> list[Snapshot]:
    """Oldest first, ending with the one in use."""
    current = current_snapshot(folder)
    found = [Snapshot(path) for path in folder.snapshots.glob("*") if path.name.isdecimal()]
    return sorted(
        (one for one in found if current and one.number <= current.number), key=lambda one: one.number
    )


@contextmanager
def new_snapshot(folder: Folder) -> Iterator[Snapshot]:
    """Yield an empty snapshot, and put it in use if the block succeeds. Call with the workspace locked."""
    draft = folder.snapshots / _UNFINISHED
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield Snapshot(draft)
        for file in draft.iterdir():
            flush_to_disk(file)
        numbers = [int(path.name) for path in folder.snapshots.iterdir() if path.name.isdecimal()]
        name = f"{max(numbers, default=0) + 1:06d}"
        draft.rename(folder.snapshots / name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    write_text(folder.snapshots / "CURRENT", name)
    for old in kept_snapshots(folder)[:-KEPT]:
        shutil.rmtree(old.path, ignore_errors=True)


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.exists() else None
