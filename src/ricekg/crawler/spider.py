"""What the spiders share: lists lead to pages, answers are archived, and fresh pages are not asked for."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from scrapy import Request, Spider
from scrapy.exceptions import CloseSpider
from scrapy.http import Response, TextResponse
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from ricekg.core.messages import Message, phrase, unpacked
from ricekg.crawler.archive import Archive, Page, timestamp
from ricekg.crawler.job import Job, Outcome
from ricekg.crawler.markup import LayoutError

# Past these, the fault is the site's and not a page's, and more requests would only burden it.
_UNREACHABLE_IN_A_ROW = 5
_UNPARSED_IN_A_ROW = 25


class SiteSpider(Spider):
    """Collects the pages of the kind `name`, which `parse_page` parses."""

    parse_page: Callable[[str], object]

    def __init__(self, job: Job, archive: Archive, outcome: Outcome) -> None:
        super().__init__()
        self.job, self.outcome, self._archive = job, outcome, archive
        self._fresh = archive.fresh_paths(self.name, job.fresh_since)
        self._listed: set[str] = set()
        self._unreachable = self._unparsed = 0
        self.lost_list_page: str | None = None

    def read_page(self, response: Response, path: str) -> None:
        if self._keep(self.name, path, response, self.parse_page):
            self.outcome.fetched += 1
        self._report()

    def note_failure(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        if not self.outcome.stopped:
            is_answer = isinstance(failure.value, HttpError)
            reason = f"HTTP {failure.value.response.status}" if is_answer else failure.getErrorMessage()  # type: ignore[union-attr]
            self.outcome.problems.append((request.url, reason))
            if request.callback != self.read_page:
                self.lost_list_page = request.url
            if "tries" in request.meta:
                self._unreachable += 1
            if self._unreachable >= _UNREACHABLE_IN_A_ROW:
                self.stop(
                    phrase(
                        "{n} pages in a row could not be fetched ({cause}). Try again later.",
                        n=self._unreachable,
                        cause=unpacked(reason),
                    )
                )
        self._report()

    def stop(self, reason: Message) -> None:
        self.outcome.stopped = self.outcome.stopped or reason.packed()

    def tell(self, **event: object) -> None:
        print(json.dumps(event), flush=True)

    def _page_requests(self, paths: Iterable[str]) -> Iterator[Request]:
        for path in (path for path in paths if path not in self._listed):
            self._listed.add(path)
            self.outcome.listed += 1
            if path in self._fresh:
                self.outcome.fresh += 1
            else:
                yield self._request(path, self.read_page, priority=1)

    def _request(self, path: str, callback: Callable[..., Any], priority: int, **known: object) -> Request:
        url = self.job.base_url.rstrip("/") + path
        # Unfiltered, so that pages which all redirect to one notice are each reported.
        passed = {"path": path, **known}
        return Request(
            url, callback, errback=self.note_failure, cb_kwargs=passed, priority=priority, dont_filter=True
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
            page = page._replace(problem=error.message.packed())
            reason = phrase("kept, but does not parse: {error}", error=error)
            self.outcome.problems.append((response.url, reason.packed()))
        self._archive.store(page)
        self._unreachable = 0
        if kind == self.name:
            self._unparsed = self._unparsed + 1 if page.problem else 0
        # Pages that failed before are all that a later crawl asks for, so they must not block new ones.
        if self._unparsed >= _UNPARSED_IN_A_ROW and not self.outcome.fresh:
            self.stop(
                phrase(
                    "{n} pages in a row did not parse. The layout has changed; please report it.",
                    n=self._unparsed,
                )
            )
        return parsed

    def _report(self) -> None:
        done = self.outcome.fetched + self.outcome.fresh + len(self.outcome.problems)
        self.tell(done=done, total=max(self.outcome.claimed or 0, self.outcome.listed, done))
        if self.outcome.stopped:
            raise CloseSpider("stopped")
