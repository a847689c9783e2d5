"""Getting data into a workspace, and building its graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import astuple
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_type_hints

from ricekg.api.base import PathLike, WorkspaceBase, flatten, frame, texts
from ricekg.crawler.site import BASE_URL
from ricekg.errors import RicekgError
from ricekg.progress import say

if TYPE_CHECKING:
    import polars as pl

    from ricekg.sources.intake import Added

FRESH_DAYS = 30.0


class Inputs(WorkspaceBase):
    def add(self, kind: str, *paths: PathLike | Iterable[PathLike]) -> pl.DataFrame:
        """Take in local files or folders. The workspace keeps its own copy."""
        from ricekg.sources.intake import add_files
        from ricekg.sources.registry import source_named

        source, files = source_named(kind), [Path(path).expanduser() for path in flatten(paths)]
        if missing := [str(file) for file in files if str(file) != "-" and not file.exists()]:
            raise RicekgError(f"There is no file or folder {', '.join(missing)}. Check the path.")
        self._folder.prepare()
        return _outcomes(add_files(self._folder, source, files))

    def fetch(
        self,
        *sources: str,
        rap_release: str | None = None,
        mirror: str | None = None,
        urls: Mapping[str, str] | None = None,
    ) -> pl.DataFrame:
        """Download the open databases. A file that fails has an `outcome` that starts with `failed`."""
        from ricekg.sources.download import fetch

        self._folder.prepare()
        return _outcomes(fetch(self._folder, flatten(sources), rap_release, mirror, urls or {}))

    def crawl_genes(
        self,
        base_url: str = BASE_URL,
        delay: float = 1.0,
        *,
        max_age: float = FRESH_DAYS,
        cloned_only: bool = True,
    ) -> pl.DataFrame:
        """Fetch the gene pages that are new, or older than `max_age` days. Returns one row of counts."""
        self._folder.prepare()
        return self._crawl(base_url, delay, max_age, cloned_only=cloned_only)

    def crawl_varieties(
        self,
        base_url: str = BASE_URL,
        delay: float = 1.0,
        *,
        max_age: float = FRESH_DAYS,
        regions: str | Iterable[str] = (),
    ) -> pl.DataFrame:
        """As `crawl_genes`, for the approved varieties of `regions`, or of all regions."""
        from ricekg.varieties.regions import region_named

        codes = [region_named(region).code for region in flatten([regions])]
        self._folder.prepare()
        return self._crawl_varieties(base_url, delay, max_age, codes)

    def _crawl_varieties(self, base_url: str, delay: float, max_age: float, codes: list[str]) -> pl.DataFrame:
        from ricekg.crawler.archive import VARIETY
        from ricekg.varieties.regions import REGIONS

        regions = list(dict.fromkeys(codes or [region.code for region in REGIONS]))
        return self._crawl(base_url, delay, max_age, kind=VARIETY, regions=regions)

    def _crawl(self, base_url: str, delay: float, max_age: float, **wanted: Any) -> pl.DataFrame:
        from ricekg.crawler.archive import timestamp
        from ricekg.crawler.job import Job, run_crawl

        if not 0 <= max_age <= 36_500:
            raise RicekgError(f"The age of a page must be between 0 and 36,500 days, not {max_age}.")
        fresh_since = timestamp(datetime.now(UTC) - timedelta(days=max_age))
        with self._folder.lock("crawl"):
            done = run_crawl(Job(str(self._folder.pages), base_url, delay, fresh_since, **wanted))
        counts = (done.listed, done.fetched, done.fresh, len(done.problems))
        return frame([counts], listed=int, fetched=int, fresh=int, problems=int)

    def sources(self) -> pl.DataFrame:
        """Each input with its version, licence and citation."""
        from ricekg.sources.inventory import Listed, list_inputs

        self._folder.require()
        return frame(list_inputs(self._folder), **get_type_hints(Listed))

    def remove(self, kind: str, *files: str) -> pl.DataFrame:
        """Drop a source, or some of its files. They move to the workspace's `removed` folder."""
        from ricekg.sources.inventory import Listed, remove_inputs

        self._folder.require()
        return frame(remove_inputs(self._folder, kind, flatten(files)), **get_type_hints(Listed))

    def build(
        self,
        *,
        force: bool = False,
        method: Literal["default", "noun-rule"] = "default",
        scheduler: str | None = None,
    ) -> pl.DataFrame:
        """Make a new graph if any input has changed, and return `status`.

        `scheduler` is the address of a Dask cluster that reads the text.
        """
        from ricekg.build.pipeline import build

        snapshot, is_new = build(
            self._folder, method, force, scheduler=scheduler, load_store=self.store == "embedded"
        )
        say(
            f"Build {snapshot.number} is in use."
            if is_new
            else f"Nothing has changed since build {snapshot.number}."
        )
        return self.status()

    def update(
        self,
        base_url: str = BASE_URL,
        delay: float = 1.0,
        *,
        rap_release: str | None = None,
        mirror: str | None = None,
        scheduler: str | None = None,
    ) -> pl.DataFrame:
        """Fetch, build, crawl and build again. A step that fails is reported once the others are done."""
        if scheduler:
            from ricekg.nlp.cluster import check_cluster

            check_cluster(scheduler)
        fetched = self.fetch(rap_release=rap_release, mirror=mirror)
        failed = fetched.filter(fetched["records"].is_null())
        failures = [f"{len(failed)} of {len(fetched)} downloads failed."] if len(failed) else []
        if len(self.sources()):
            self.build(scheduler=scheduler)
            say("The graph can be used now, from another terminal, while the crawl goes on.")
        try:
            self.crawl_genes(base_url, delay)
        except RicekgError as error:
            failures.append(str(error))
        if len(self.sources()):
            self.build(scheduler=scheduler)
            failures += ["The graph was built from the rest."] if failures else []
        if failures:
            raise RicekgError(" ".join(failures))
        return self.status()

    def status(self) -> pl.DataFrame:
        """Facts about the graph in use, then its counts by kind and source, and what it skipped."""
        from ricekg.build.pipeline import inputs_digest
        from ricekg.corrections import read_corrections

        self._folder.require()
        facts = {"path": texts([self.path])[0], "data": "the sample" if self.is_sample else "real"}
        counts = []
        if self.build_number is None:
            facts["graph"] = "none yet; run `ricekg build`"
        else:
            snapshot = self._snapshot()
            manifest = snapshot.manifest
            is_current = manifest["inputs"] == inputs_digest(self._folder, read_corrections(self._folder))
            facts |= {
                "graph": "up to date" if is_current else "inputs or ricekg have changed; run `ricekg build`",
                "build": str(snapshot.number),
                "built": f"{manifest['built']} UTC",
                "content": manifest["content"],
            }
            counts = [(*count, None) for count in manifest["counts"]]
        rows = [("workspace", item, None, value) for item, value in facts.items()]
        return frame(rows + counts, group=str, item=str, count=int, value=str)


def _outcomes(added: Iterable[Added]) -> pl.DataFrame:
    return frame(map(astuple, added), source=str, part=str, file=str, records=int, outcome=str)
