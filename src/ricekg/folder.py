"""The workspace on disk: where things are, its format, and its locks."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ricekg.errors import RicekgError
from ricekg.files.atomic import write_text
from ricekg.progress import say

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
    def typer(self) -> Path:
        return self.inputs / "typer.model"

    @property
    def annotations(self) -> Path:
        return self.inputs / "annotations"

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def exists(self) -> bool:
        return bool(self._settings())

    @property
    def is_sample(self) -> bool:
        return bool(self._settings().get("sample"))

    def require(self) -> None:
        if not self.exists:
            raise RicekgError(
                f"There is no workspace at {self.root}. Make one with `ricekg update` or `ricekg add`, "
                "name yours with --workspace, or try `ricekg demo`."
            )

    def prepare(self, *, sample: bool = False) -> None:
        """Make the workspace if need be, and keep the sample and real data apart."""
        try:
            self.inputs.mkdir(parents=True, exist_ok=True)
            if not self.exists:
                write_text(self.root / "workspace.json", json.dumps({"format": FORMAT, "sample": sample}))
        except OSError as error:
            raise RicekgError(
                f"Cannot make a workspace at {self.root}: {error.strerror}. Choose another with --workspace."
            ) from error
        if self.is_sample != sample:
            holds = "the sample" if self.is_sample else "real data"
            raise RicekgError(
                f"{self.root} holds {holds}, and the sample never mixes with real data. "
                "Choose another folder with --workspace."
            )

    @contextmanager
    def lock(self, work: str = "change") -> Iterator[None]:
        """One process at a time does `work`. The system frees the lock if that process dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / f".{work}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            say(f"Waiting for another ricekg to finish its {work} in {self.root} ...")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _settings(self) -> dict[str, int]:
        path = self.root / "workspace.json"
        if not path.is_file():
            return {}
        try:
            settings: dict[str, int] = json.loads(path.read_bytes())
            is_newer = settings["format"] > FORMAT
        except (ValueError, KeyError, TypeError) as error:
            raise RicekgError(f"{path} is damaged. Restore it from a backup.") from error
        if is_newer:
            raise RicekgError(f"{self.root} was made by a newer ricekg. Upgrade ricekg to open it.")
        return settings
