"""Listing and dropping a workspace's inputs."""

from collections.abc import Sequence
from typing import NamedTuple

from ricekg.core.fingerprint import digest
from ricekg.core.folder import Folder
from ricekg.core.messages import RicekgError, _
from ricekg.crawler.archive import LIST_OF, open_archive
from ricekg.kg.inputs.catalog import Input, read_catalog, write_catalog
from ricekg.kg.inputs.registry import SOURCES, source_named

TYPING = "typing"


class Listed(NamedTuple):
    source: str
    part: str
    file: str
    version: str
    records: int
    added: str
    licence: str
    citation: str
    origin: str


def list_inputs(folder: Folder) -> list[Listed]:
    inputs = [*_pages(folder), *map(_listed, read_catalog(folder))]
    if folder.typer.exists():
        version = f"content {digest(folder.typer.read_bytes())[:8]}"
        inputs.append(
            Listed(TYPING, "model", folder.typer.name, version, 1, "", _("Yours"), _("Your own model"), "")
        )
    return inputs


def remove_inputs(folder: Folder, name: str, files: Sequence[str]) -> list[Listed]:
    """Drop a source, or those of its files that `files` name by part, file name or origin."""
    kind = TYPING if name == TYPING else source_named(name).name
    with folder.lock():
        held = [item for item in list_inputs(folder) if item.source == kind]
        if not held:
            raise RicekgError(
                "source_not_held",
                "The workspace holds nothing from {kind}. {op:sources} lists what it holds.",
                kind=kind,
            )
        for file in files:
            if not any(file in (item.part, item.file, item.origin) for item in held):
                raise RicekgError(
                    "file_not_held",
                    "{kind} has no file or part called {file!r}. It has: {choices}.",
                    kind=kind,
                    file=file,
                    choices=[item.file for item in held[:10]],
                )
        dropped = [item for item in held if not files or {item.part, item.file, item.origin} & set(files)]
        folder.removed.mkdir(exist_ok=True)
        if kind == TYPING:
            folder.typer.replace(folder.removed / folder.typer.name)
        elif SOURCES[kind].parts:
            write_catalog(
                folder, [item for item in read_catalog(folder) if _listed(item) not in set(dropped)]
            )
        else:
            with open_archive(folder.pages) as archive:
                for pages in (item.part.removesuffix(" pages") for item in dropped):
                    archive.move_out((pages, LIST_OF[pages]), folder.removed / folder.pages.name)
    return dropped


def _listed(item: Input) -> Listed:
    source = SOURCES[item.source]
    facts = (item.version, item.records, item.added, source.licence, source.citation, item.origin)
    return Listed(item.source, item.part, item.name, *facts)


def _pages(folder: Folder) -> list[Listed]:
    if not folder.pages.exists():
        return []
    with open_archive(folder.pages) as archive:
        summaries = {kind: archive.summary(kind) for kind in LIST_OF}
    site = SOURCES["ricedata"]
    name, licence, citation = (
        ("sample", "MIT", _("ricekg's model-written sample"))
        if folder.is_sample
        else (site.name, site.licence, site.citation)
    )
    return [
        Listed(name, f"{kind} pages", folder.pages.name, last[:10], count, last[:19], licence, citation, "")
        for kind, (count, last) in summaries.items()
        if last
    ]
