"""From a workspace's inputs to records. What a file yields is cached by its content."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from pathlib import Path

from ricekg.core.cache import cached, drop_all_but
from ricekg.core.fingerprint import code_digest, digest
from ricekg.core.folder import Folder
from ricekg.core.messages import RicekgError
from ricekg.core.progress import Report
from ricekg.crawler.archive import GENE, VARIETY, open_archive
from ricekg.kg.inputs.catalog import read_catalog
from ricekg.kg.inputs.records import Record, Records
from ricekg.kg.inputs.registry import SOURCES
from ricekg.kg.inputs.source import Part, RawFile, Source, load_function
from ricekg.layers.ontologies.term_records import lexicon_records


def load_records(folder: Folder, report: Report) -> Records:
    """Everything the workspace holds, with the shipped lexicon. Call with the workspace locked."""
    drop_all_but(_cache(folder))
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
            key = digest(
                name, repr([(one.part, one.name, one.digest) for one in inputs if one.source == name])
            )
            parts.append(_cached(folder, key, name, partial(load_function(source.joiner), records)))
    return Records.merge(parts)


def cached_records(folder: Folder, source: Source, part: Part, file: RawFile, content: str) -> Records:
    key = digest(source.name, part.name, file.name, content)
    return _cached(folder, key, source.name, lambda: load_function(part.reader)(file))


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
            _cached(
                folder,
                digest(source, kind, archive.digest(kind)),
                source,
                partial(read, archive.pages(kind), source),
            )
            for kind, read in ((GENE, ricedata.read_pages), (VARIETY, varieties.read_pages))
        )


def _cache(folder: Folder) -> Path:
    return folder.cache / "records" / code_digest()


def _cached(folder: Folder, key: str, source: str, read: Callable[[], Iterable[Record]]) -> Records:
    return Records(cached(folder, _cache(folder) / key, lambda: Records.collect(source, read()).tables))
