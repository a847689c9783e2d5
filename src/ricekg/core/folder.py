"""The workspace on disk: where things are, its format, and its locks."""

import atexit
import functools
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ricekg.core.atomic import write_text
from ricekg.core.messages import RicekgError, phrase
from ricekg.core.notes import note

FORMAT = 1


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def inputs(self) -> Path:
        return self.root / "inputs"

    @property
    def pages(self) -> Path:
        return self.inputs / "pages.sqlite"

    @property
    def removed(self) -> Path:
        return self.root / "removed"

    @property
    def corrections(self) -> Path:
        return self.root / "corrections.tsv"

    @property
    def catalog(self) -> Path:
        return self.inputs / "catalog.json"

    @property
    def spares(self) -> Path:
        """Second copies of the small files that are rewritten again and again."""
        return self.root / "spares"

    @property
    def typer(self) -> Path:
        return self.inputs / "typer.model"

    @property
    def annotations(self) -> Path:
        return self.inputs / "annotations"

    @property
    def cache(self) -> Path:
        return _named_in_utf_8(self.root) / "cache"

    @property
    def snapshots(self) -> Path:
        return _named_in_utf_8(self.root) / "snapshots"

    @property
    def exists(self) -> bool:
        return bool(self._settings())

    @property
    def is_sample(self) -> bool:
        return bool(self._settings().get("sample"))

    def require(self) -> None:
        if not self.exists:
            raise RicekgError(
                "no_workspace",
                "There is no workspace at {path}. Make one with {op:update} or {op:add}, "
                "or name yours with {param:workspace}.",
                path=self.root,
            )

    def prepare(self, *, sample: bool = False) -> None:
        """Make the workspace if need be, and keep the sample and real data apart."""
        try:
            self.inputs.mkdir(parents=True, exist_ok=True)
            if not self.exists:
                write_text(self.root / "workspace.json", json.dumps({"format": FORMAT, "sample": sample}))
        except OSError as error:
            raise RicekgError(
                "cannot_make_workspace",
                "Cannot make a workspace at {path}: {cause}. Choose another with {param:workspace}.",
                path=self.root,
                cause=error.strerror,
            ) from error
        if self.is_sample != sample:
            raise RicekgError(
                "sample_and_real_data",
                "{path} holds {what}, and the sample never mixes with real data. "
                "Choose another folder with {param:workspace}.",
                path=self.root,
                what=phrase("the sample") if self.is_sample else phrase("real data"),
            )

    def write_with_spare(self, path: Path, text: str) -> None:
        """Write `path`, then its spare. A disk that fills in between costs only the spare."""
        write_text(path, text)
        with suppress(OSError):
            self.spares.mkdir(exist_ok=True)
            write_text(self.spares / path.name, text)

    @contextmanager
    def lock(self, work: str = "change") -> Iterator[None]:
        """One process at a time does `work`. The system frees the lock if that process dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / f".{work}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            note("waiting_for_lock", "Waiting for another ricekg to finish in {path} ...", path=self.root)
            lock.acquire()
        except OSError as error:
            raise RicekgError(
                "cannot_change_workspace",
                "Cannot change the workspace {path}: {cause}. "
                "Check its permissions and free disk space, or work on a copy of it.",
                path=self.root,
                cause=error.strerror,
            ) from error
        try:
            yield
        finally:
            lock.release()

    def _settings(self) -> dict[str, int]:
        path = self.root / "workspace.json"
        if not any(map(Path.is_file, (path, self.catalog, self.pages))):
            return {}
        try:
            settings: dict[str, int] = json.loads(path.read_bytes())
            if settings["format"] > FORMAT:
                raise RicekgError(
                    "newer_workspace",
                    "{path} was made by a newer ricekg. Upgrade ricekg to open it.",
                    path=self.root,
                )
            return {"format": settings["format"], "sample": settings["sample"]}
        except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
            raise RicekgError(
                "settings_damaged",
                "{path} is damaged or missing. Restore it, or save this in it (true for the sample): {text}",
                path=path,
                text=json.dumps({"format": FORMAT, "sample": False}),
            ) from error


@functools.cache
def _named_in_utf_8(folder: Path) -> Path:
    """Polars and Grafeo open only paths that are UTF-8 on disk, so a GBK one is reached through a link."""
    if os.fsencode(folder) == str(folder).encode(errors="replace"):
        return folder
    link = Path(tempfile.mkdtemp(prefix="ricekg-"), "workspace")
    atexit.register(shutil.rmtree, link.parent, ignore_errors=True)
    link.symlink_to(folder.absolute())
    return link
