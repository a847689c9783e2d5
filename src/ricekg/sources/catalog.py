"""The files that a workspace holds as inputs. Each is kept whole, as it came."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

from ricekg.errors import RicekgError
from ricekg.files.atomic import write_text
from ricekg.folder import Folder


@dataclass(frozen=True)
class Input:
    """`origin` is the address or path that it came from."""

    source: str
    part: str
    name: str
    digest: str
    version: str
    records: int
    origin: str
    added: str

    def path(self, folder: Folder) -> Path:
        return folder.inputs / self.source / self.digest / self.name


def read_catalog(folder: Folder) -> list[Input]:
    """In an order that does not depend on the order of adding."""
    path = folder.inputs / "catalog.json"
    try:
        inputs = [Input(**entry) for entry in json.loads(path.read_bytes())] if path.exists() else []
    except (ValueError, TypeError) as error:
        raise RicekgError(
            f"{path} is damaged ({error}). Restore it, or delete it and add the files again."
        ) from error
    return sorted(inputs, key=lambda item: (item.source, item.part, item.name, item.digest))


def write_catalog(folder: Folder, inputs: list[Input]) -> None:
    """Call with the workspace locked. Files that leave the catalog move to `removed`."""
    before = read_catalog(folder)
    entries = [asdict(item) for item in inputs]
    write_text(folder.inputs / "catalog.json", json.dumps(entries, ensure_ascii=False, indent=1))
    for path in {item.path(folder) for item in before} - {item.path(folder) for item in inputs}:
        if path.exists():
            destination = folder.removed / path.relative_to(folder.inputs)
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, destination)
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
