"""The gene spider, and the process that it runs in. It reports in JSON lines on standard output."""

import json
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import CloseSpider
from scrapy.http import Response, TextResponse
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from ricekg.crawler.archive import GENE, GENE_LIST, Archive, Page, open_archive, timestamp
from ricekg.crawler.gene_list import parse_gene_list
from ricekg.crawler.gene_page import parse_gene_page
from ricekg.crawler.job import Job, Outcome
from ricekg.crawler.manners import crawl_settings
from ricekg.crawler.markup import LayoutError
from ricekg.crawler.site import GENE_LIST_PATH

# Past these, the fault is the site's and not a page's, and more requests would only burden it.
_UNREACHABLE_IN_A_ROW = 5
_UNPARSED_IN_A_ROW = 25


class GeneSpider(Spider):
    name = "genes"

    def __init__(self, job: Job, archive: Archive, outcome: Outcome) -> None:
        super().__init__()
        self.job, self.outcome, self._archive = job, outcome, archive
        self._fresh = archive.fresh_paths(GENE, job.fresh_since)
        self._listed: set[str] = set()
        self._last_list_page = 1
        self._unreachable = self._unparsed = 0
        self.lost_list_page: str | None = None

    async def start(self) -> AsyncIterator[Request]:
        yield self._list_request(1)

    def read_list(self, response: Response, path: str) -> Iterator[Request]:
        genes = self._keep(GENE_LIST, path, response, lambda text: parse_gene_list(text, response.url))
        if genes is None:
            self.lost_list_page = response.url
            return
        for gene in (gene for gene in genes.paths if gene not in self._listed):
            self._listed.add(gene)
            if gene in self._fresh:
                self.outcome.fresh += 1
            else:
                yield self._request(gene, self.read_gene, priority=1)
        self.outcome.listed, self.outcome.claimed = len(self._listed), genes.total or self.outcome.claimed
        yield from map(self._list_request, range(self._last_list_page + 1, genes.last_page + 1))
        self._last_list_page = max(self._last_list_page, genes.last_page)
        self._report()

    def read_gene(self, response: Response, path: str) -> None:
        if self._keep(GENE, path, response, parse_gene_page):
            self.outcome.fetched += 1
        self._report()

    def note_failure(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        if not self.outcome.stopped:
            is_answer = isinstance(failure.value, HttpError)
            reason = f"HTTP {failure.value.response.status}" if is_answer else failure.getErrorMessage()  # type: ignore[union-attr]
            self.outcome.problems.append((request.url, reason))
            if request.callback == self.read_list:
                self.lost_list_page = request.url
            self._unreachable += "tries" in request.meta
            if self._unreachable >= _UNREACHABLE_IN_A_ROW:
                self.stop(
                    f"{self._unreachable} pages in a row could not be fetched ({reason}). Try again later."
                )
        self._report()

    def stop(self, reason: str) -> None:
        self.outcome.stopped = self.outcome.stopped or reason

    def tell(self, **event: object) -> None:
        print(json.dumps(event), flush=True)

    def _list_request(self, number: int) -> Request:
        query = f"cloned=true&p={number}" if self.job.cloned_only else f"p={number}"
        return self._request(f"{GENE_LIST_PATH}?{query}", self.read_list, priority=-number)

    def _request(self, path: str, callback: Callable[..., Any], priority: int) -> Request:
        url = self.job.base_url.rstrip("/") + path
        # Unfiltered, so that pages which all redirect to one notice are each reported.
        return Request(
            url,
            callback,
            errback=self.note_failure,
            cb_kwargs={"path": path},
            priority=priority,
            dont_filter=True,
        )

    def _keep[Parsed](
        self, kind: str, path: str, response: Response, parse: Callable[[str], Parsed]
    ) -> Parsed | None:
        """Archive a page whether or not it parses."""
        encoding = response.encoding if isinstance(response, TextResponse) else "utf-8"
        page = Page(kind, path, response.url, timestamp(), True, encoding, None, response.body)
        parsed = None
        try:
            parsed = parse(page.text)
        except LayoutError as error:
            page = page._replace(problem=str(error))
            self.outcome.problems.append((response.url, f"kept, but does not parse: {error}"))
        self._archive.store(page)
        self._unreachable = 0
        if kind == GENE:
            self._unparsed = self._unparsed + 1 if page.problem else 0
        # Pages that failed before are all that a later crawl asks for, so they must not block new ones.
        if self._unparsed >= _UNPARSED_IN_A_ROW and not self.outcome.fresh:
            self.stop(
                f"{self._unparsed} pages in a row did not parse. The layout has changed; please report it."
            )
        return parsed

    def _report(self) -> None:
        done = self.outcome.fetched + self.outcome.fresh + len(self.outcome.problems)
        self.tell(done=done, total=max(self.outcome.claimed or 0, self.outcome.listed, done))
        if self.outcome.stopped:
            raise CloseSpider("stopped")


def _crawl(job: Job) -> None:
    outcome = Outcome()

    def on_error(failure: Failure) -> None:
        outcome.stopped = outcome.stopped or failure.getErrorMessage()

    process = AsyncCrawlerProcess(crawl_settings(job.delay))
    crawler = process.create_crawler(GeneSpider)
    crawler.signals.connect(on_error, signals.spider_error)
    with open_archive(Path(job.archive)) as archive:
        process.crawl(crawler, job, archive, outcome)
        process.start(install_signal_handlers=False)
    spider = crawler.spider
    assert isinstance(spider, GeneSpider)
    if spider.lost_list_page and outcome.listed:
        spider.stop(
            f"a page of the gene list could not be read ({spider.lost_list_page}), so genes are missing."
        )
    spider.tell(**asdict(outcome))


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _crawl(Job(**json.loads(sys.argv[1])))
