"""Annotators' results in a workspace. Every later release must be able to read these files.

A run is a folder. Its `run.json` names the other files, whose names hold a digest of their content.
Replacing `run.json` is therefore the one step that replaces a run.
"""

import io
import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import count
from pathlib import Path

import polars as pl

from ricekg.core.atomic import clear_abandoned, replacing, write_text
from ricekg.core.fingerprint import digest, sealed, unsealed
from ricekg.core.folder import Folder
from ricekg.core.messages import SEMICOLONS, Message, RicekgError, joined, worded
from ricekg.core.remedies import Call

FORMAT = 2  # format 1 has plain English where this has packed messages
PREDICTIONS, FEATURES, MODEL = "predictions.parquet", "features.parquet", "model.zip"
FEATURE_SCHEMA = {"feature": pl.String, "outcome": pl.String, "measure": pl.String, "value": pl.Float64}
STABILITY, DEVIATION = "stability", "deviation"
_NAME = re.compile(r"\w(?:[\w.-]{0,58}\w)?")


@dataclass(frozen=True)
class Run:
    name: str
    method: str
    model: str
    table: str
    label: str
    positive: str  # if set, every probability is that of this label
    rows: int
    metric: str
    score: float | None
    data_hash: str
    date: str
    kind: str | None = None  # the only kind of entity that rows may match
    files: Mapping[str, str] = field(default_factory=dict)

    def read_bytes(self, folder: Folder, part: str) -> bytes:
        path = folder.annotations / self.name / Path(self.files[part]).name
        content = path.read_bytes() if path.is_file() else b""
        if _stored_name(part, content) != path.name:
            raise _damaged(path)
        return content

    def read(self, folder: Folder, part: str) -> pl.DataFrame:
        return pl.read_parquet(self.read_bytes(folder, part))

    def predictions(self, folder: Folder) -> pl.DataFrame:
        """Its rows, with `reason` and `note` in the current language."""
        rows = self.read(folder, PREDICTIONS)
        return rows.with_columns(worded(rows["reason"]), worded(rows["note"]))


def packed_list(parts: Iterable[str | Message]) -> str:
    """A cell of `reason` or `note`, as it is stored. With no parts it is empty."""
    return joined(listed, SEMICOLONS).packed() if (listed := list(parts)) else ""


def checked_name(name: str) -> str:
    """A valid run's name, in lower case: some file systems take two cases for one folder."""
    if not _NAME.fullmatch(name):
        raise RicekgError(
            "bad_run_name",
            "{name!r} cannot name a run. "
            "Use up to 60 letters, digits, '-', '_' and '.', and begin and end with a letter or digit.",
            name=name,
        )
    return name.lower()


def default_name(method: str, table: str) -> str:
    stem = re.sub(r"(\.\w{1,4})?(\.gz)?$", "", Path(table).name, count=1)
    return re.sub(r"\W+", "-", f"{method}-{stem}")[:60].strip("-").lower()


def run_names(folder: Folder) -> list[str]:
    return sorted(path.parent.name for path in folder.annotations.glob("*/run.json"))


def read_runs(folder: Folder) -> list[Run]:
    return [_read(folder.annotations / name / "run.json") for name in run_names(folder)]


def read_run(folder: Folder, name: str) -> Run:
    return _read(_folder_of(folder, name) / "run.json")


def write_run(
    folder: Folder, run: Run, parts: Mapping[str, bytes], *, replaces: bool = True
) -> tuple[Run, Path | None]:
    """Store a run, and give it with where any that it `replaces` went. Otherwise it takes a free name."""
    run = replace(run, files={part: _stored_name(part, content) for part, content in parts.items()})
    with folder.lock():
        if not replaces:
            run = next(one for one in _numbered(run) if _is_free_for(folder, one))
        home, files = folder.annotations / run.name, run.files
        clear_abandoned(home)
        is_taken = replaces and (home / "run.json").exists()
        former = shutil.copytree(home, _place_in_removed(folder, run.name)) if is_taken else None
        home.mkdir(parents=True, exist_ok=True)
        for part, content in parts.items():
            with replacing(home / files[part]) as temporary:
                temporary.write_bytes(content)
        stored = sealed({"format": FORMAT, **asdict(run)})
        write_text(home / "run.json", json.dumps(stored, ensure_ascii=False, indent=1))
        for path in home.iterdir():
            if path.is_file() and path.name not in ("run.json", *files.values()):
                path.unlink()
    return run, former


def remove_runs(folder: Folder, names: list[str]) -> dict[str, Path]:
    """Move runs, damaged ones too, to `removed`, and return where each went."""
    with folder.lock():
        homes = {_folder_of(folder, name) for name in names}
        return {home.name: home.rename(_place_in_removed(folder, home.name)) for home in sorted(homes)}


def parquet_bytes(table: pl.DataFrame) -> bytes:
    table.write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def too_new(path: Path | str) -> RicekgError:
    return RicekgError(
        "run_too_new", "{path} was made by a newer ricekg. Upgrade ricekg to open it.", path=path
    )


def _read(path: Path) -> Run:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise too_new(path.parent)
        entry = unsealed(stored)
        run = Run(**{item.name: entry[item.name] for item in fields(Run)})
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(path) from error
    # A folder that is brought back from `removed` keeps working under its new name.
    return replace(run, name=path.parent.name)


def _numbered(run: Run) -> Iterator[Run]:
    yield run
    yield from (replace(run, name=f"{run.name[:55]}-{number}") for number in count(2))


def _is_free_for(folder: Folder, run: Run) -> bool:
    """Whether no run has its name, or only the very same one, as when a command is repeated."""
    path = folder.annotations / run.name / "run.json"
    try:
        return not path.exists() or replace(_read(path), date=run.date) == run
    except RicekgError:
        return False


def _folder_of(folder: Folder, name: str) -> Path:
    names = run_names(folder)
    if found := next((known for known in (name, name.lower()) if known in names), None):
        return folder.annotations / found
    if not names:
        raise RicekgError("no_runs", "There is no run called {name!r}. {op:annotate} makes one.", name=name)
    raise RicekgError(
        "unknown_run", "There is no run called {name!r}. There are: {known}.", name=name, known=names
    )


def _place_in_removed(folder: Folder, name: str) -> Path:
    (shelf := folder.removed / "annotations").mkdir(parents=True, exist_ok=True)
    number = 1
    while (shelf / f"{name}.{number}").exists():
        number += 1
    return shelf / f"{name}.{number}"


def _stored_name(part: str, content: bytes) -> str:
    return part.replace(".", f"-{digest(content)}.")


def _damaged(path: Path) -> RicekgError:
    return RicekgError(
        "run_damaged",
        "{path} is damaged or missing. Restore it from a backup, annotate again, or use {remove}.",
        path=path,
        remove=Call("remove_runs", {"runs": path.parent.name}),
    )
