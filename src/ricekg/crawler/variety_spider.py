"""Follows the regional lists of approved varieties to the variety pages."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from typing import Any

from scrapy import Request
from scrapy.http import Response

from ricekg.crawler.archive import VARIETY, VARIETY_LIST
from ricekg.crawler.gene_list import MOST_PAGES
from ricekg.crawler.site import variety_list_path
from ricekg.crawler.spider import SiteSpider
from ricekg.crawler.variety_list import VarietyList, parse_variety_list
from ricekg.crawler.variety_page import parse_variety_page


class VarietySpider(SiteSpider):
    """Follows paging links. Where there are none, it counts pages up while they bring more."""

    name = VARIETY
    parse_page = staticmethod(parse_variety_page)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._last_asked = dict.fromkeys(self.job.regions, 1)
        self._seen: dict[str, set[str]] = defaultdict(set)

    async def start(self) -> AsyncIterator[Request]:
        for region in self.job.regions:
            yield self._list_request(region, 1, is_linked=False)

    def read_list(
        self, response: Response, path: str, region: str, number: int, is_linked: bool
    ) -> Iterator[Request]:
        def parse(text: str) -> VarietyList:
            return parse_variety_list(text, response.url, region, may_be_empty=number > 1 and not is_linked)

        if response.status == 404:
            if number == 1:
                self.outcome.absent.append(response.url)
        elif listing := self._keep(VARIETY_LIST, path, response, parse):
            yield from self._page_requests(listing.paths)
            brings_more = not self._seen[region].issuperset(listing.paths) and number < MOST_PAGES
            self._seen[region].update(listing.paths)
            last = listing.last_page or (number + 1 if brings_more else number)
            for following in range(self._last_asked[region] + 1, last + 1):
                yield self._list_request(region, following, is_linked=listing.last_page is not None)
                self._last_asked[region] = following
        elif is_linked:
            self.lost_list_page = response.url
        self._report()

    def _list_request(self, region: str, number: int, is_linked: bool) -> Request:
        known = {"region": region, "number": number, "is_linked": is_linked}
        request = self._request(variety_list_path(region, number), self.read_list, -number, **known)
        request.meta["handle_httpstatus_list"] = [] if is_linked else [404]
        return request
