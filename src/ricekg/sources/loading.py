"""From a workspace's inputs to records. What a file yields is cached by its content."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from ricekg.crawler.archive import GENE, VARIETY, open_archive
from ricekg.errors import RicekgError
from ricekg.files.atomic import scratch_folder
from ricekg.fingerprint import code_digest, digest
from ricekg.folder import Folder
from ricekg.progress import Report
from ricekg.sources.catalog import read_catalog
from ricekg.sources.records import Record, Records
from ricekg.sources.registry import SOURCES
from ricekg.sources.source import Part, RawFile, Source, load_function
from ricekg.sources.terms import lexicon_records

_SEAL = "seal"


def load_records(folder: Folder, report: Report) -> Records:
    """Everything the workspace holds, with the shipped lexicon. Call with the workspace locked."""
    for outdated in _cache(folder).parent.glob("*"):
        if outdated != _cache(folder):
            shutil.rmtree(outdated, ignore_errors=True)
    inputs = read_catalog(folder)
    parts = [Records.collect("lexicon", lexicon_records()), _page_records(folder)]
    done = 0
    for name, items in groupby(inputs, key=lambda item: item.source):
        source, files = SOURCES[name], []
        for item in items:
            file = RawFile(item.name, item.path(folder))
            if not file.path.exists():
                raise RicekgError(
                    f"{file.path} is missing. Add it again, or run `ricekg remove {item.source} {item.name}`."
                )
            if digest(file.path.read_bytes()) != item.digest:
                raise RicekgError(
                    f"{file.path} is damaged or was edited. Add the original again, "
                    f"or run `ricekg remove {item.source} {item.name}`."
                )
            files.append(cached_records(folder, source, source.part(item.part), file, item.digest))
            report(done := done + 1, len(inputs))
        parts.append(records := Records.merge(files))
        if source.joiner:
            parts.append(Records.collect(name, load_function(source.joiner)(records)))
    return Records.merge(parts)


def cached_records(folder: Folder, source: Source, part: Part, file: RawFile, content: str) -> Records:
    key = digest(source.name, part.name, file.name, content)
    return _cached(folder, key, source.name, lambda: load_function(part.reader)(file))


def _page_records(folder: Folder) -> Records:
    if not folder.pages.exists():
        return Records({})
    from ricekg.sources import ricedata, varieties

    source = "sample" if folder.is_sample else "ricedata"
    with open_archive(folder.pages) as archive:
        archive.check()
        genes = Records.collect(source, ricedata.read_pages(archive.pages(GENE), source))
        key = digest(source, archive.digest(VARIETY))
        return Records.merge(
            [
                genes,
                _cached(folder, key, source, lambda: varieties.read_pages(archive.pages(VARIETY), source)),
            ]
        )


def _cache(folder: Folder) -> Path:
    return folder.cache / "records" / code_digest()


def _cached(folder: Folder, key: str, source: str, read: Callable[[], Iterable[Record]]) -> Records:
    place = _cache(folder) / key
    if _is_intact(place) and (saved := Records.load(place)) is not None:
        return saved
    records = Records.collect(source, read())
    shutil.rmtree(place, ignore_errors=True)
    place.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder.cache) as whole:
        records.save(whole)
        (whole / _SEAL).write_bytes(_seal(whole))
        with suppress(OSError):  # another process cached the same file first
            whole.rename(place)
    return records


def _is_intact(place: Path) -> bool:
    try:
        return (place / _SEAL).read_bytes() == _seal(place)
    except OSError:
        return False


def _seal(place: Path) -> bytes:
    return digest(*(file.read_bytes() for file in sorted(place.iterdir()) if file.name != _SEAL)).encode()
