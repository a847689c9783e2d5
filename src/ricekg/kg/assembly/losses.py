"""Noticing that something the last graph was made from has vanished, before a poorer graph replaces it."""

from pathlib import Path

from ricekg.core.folder import Folder
from ricekg.core.messages import RicekgError
from ricekg.crawler.archive import LIST_OF, open_archive
from ricekg.kg.snapshots import Snapshot


def irreplaceable(folder: Folder) -> list[str]:
    """What a workspace holds outside its catalog, as paths inside it."""
    files = (folder.corrections, folder.typer, *sorted(folder.annotations.glob("*/run.json")))
    held = [file for file in files if file.exists()] + ([folder.pages] if pages_digest(folder) else [])
    return [file.relative_to(folder.root).as_posix() for file in held]


def check_nothing_lost(folder: Folder, last: Snapshot) -> None:
    for name in sorted(set(last.manifest.get("held", ())) - set(irreplaceable(folder))):
        file = folder.root / name
        if file == folder.corrections and (spare := folder.spares / file.name).exists():
            raise RicekgError(
                "corrections_gone",
                "{file} is gone, and the graph in use was built with it. Copy {spare} back, "
                "or run {op:build force} to go on without it.",
                file=file,
                spare=spare,
            )
        if not _was_removed(folder, file):
            raise RicekgError(
                "input_gone",
                "{file} is gone or empty, and the graph in use was built with it. Restore it, "
                "or run {op:build force} to go on without it.",
                file=file,
            )


def pages_digest(folder: Folder) -> str:
    """Of the crawled pages; empty if there are none."""
    if not folder.pages.exists():
        return ""
    with open_archive(folder.pages) as archive:
        return " ".join(archive.digest(kind) for kind in LIST_OF if archive.summary(kind)[0])


def _was_removed(folder: Folder, file: Path) -> bool:
    if file.parent.parent == folder.annotations:
        return any(folder.removed.glob(f"{folder.annotations.name}/{file.parent.name}.*"))
    return (folder.removed / file.name).exists()
