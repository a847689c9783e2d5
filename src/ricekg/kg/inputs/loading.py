"""From a workspace's inputs to records. What a file yields is cached by its content."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

from ricekg.core.cache import Cache
from ricekg.core.fingerprint import digest
from ricekg.core.folder import Folder
from ricekg.core.messages import RicekgError
from ricekg.core.progress import Report
from ricekg.crawler.archive import GENE, VARIETY, open_archive
from ricekg.kg.inputs.catalog import read_catalog, removal
from ricekg.kg.inputs.records import Record, Records
from ricekg.kg.inputs.registry import SOURCES
from ricekg.kg.inputs.source import Part, RawFile, Source, load_function
from ricekg.layers.ontologies.term_records import lexicon_records


def load_records(folder: Folder, report: Report) -> Records:
    """Everything the workspace holds, with the shipped lexicon. Call with the workspace locked."""
    inputs = read_catalog(folder)
    parts = [Records.collect("lexicon", lexicon_records()), _page_records(folder)]
    done = 0
    for name, items in groupby(inputs, key=lambda item: item.source):
        source, files = SOURCES[name], []
        for item in items:
            file = RawFile(item.name, item.path(folder))
            if not file.path.exists():
                raise RicekgError(
                    "input_missing",
                    "{path} is missing. Add it again, or run {remove}.",
                    path=file.path,
                    remove=removal(item.source, item.name),
                )
            if digest(file.path.read_bytes()) != item.digest:
                raise RicekgError(
                    "input_damaged",
                    "{path} is damaged or was edited. Add the original again, or run {remove}.",
                    path=file.path,
                    remove=removal(item.source, item.name),
                )
            files.append(cached_records(folder, source, source.part(item.part), file, item.digest))
            report(done := done + 1, len(inputs))
        parts.append(records := Records.merge(files))
        if source.joiner:
            held = repr([(one.part, one.name, one.digest) for one in inputs if one.source == name])
            parts.append(_read(folder, name, load_function(source.joiner), records, version=held))
    return Records.merge(parts)


def cached_records(folder: Folder, source: Source, part: Part, file: RawFile, content: str) -> Records:
    key = digest(source.name, part.name, file.name, content)
    return _read(folder, source.name, load_function(part.reader), file, key=key)


def _page_records(folder: Folder) -> Records:
    if not folder.pages.exists():
        return Records({})
    from ricekg.layers.genome import gene_pages as ricedata
    from ricekg.layers.varieties import variety_records as varieties

    source = "sample" if folder.is_sample else "ricedata"
    with open_archive(folder.pages) as archive:
        archive.check()
        deque(archive.pages(GENE), maxlen=0)  # damage must show even while the cache could answer
        return Records.merge(
            _read(folder, source, read, archive.pages(kind), source, version=archive.digest(kind))
            for kind, read in ((GENE, ricedata.read_pages), (VARIETY, varieties.read_pages))
        )


def _read(
    folder: Folder,
    source: str,
    reader: Callable[..., Iterable[Record]],
    *given: Any,
    version: str = "",
    key: str = "",
) -> Records:
    """What `reader` yields for `given`. A new `version` displaces old entries, and a new `key` does not."""
    cache = Cache.of(reader, folder.cache / "records" / source, version)
    return Records(cache.tables(lambda: Records.collect(source, reader(*given)).tables, key))
