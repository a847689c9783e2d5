"""Follows the gene list to the gene pages."""

from collections.abc import AsyncIterator, Iterator

from scrapy import Request
from scrapy.http import Response

from ricekg.crawler.archive import GENE, GENE_LIST
from ricekg.crawler.gene_list import parse_gene_list
from ricekg.crawler.gene_page import parse_gene_page
from ricekg.crawler.site import GENE_LIST_PATH
from ricekg.crawler.spider import SiteSpider


class GeneSpider(SiteSpider):
    name = GENE
    parse_page = staticmethod(parse_gene_page)
    _last_list_page = 1

    async def start(self) -> AsyncIterator[Request]:
        yield self._list_request(1)

    def read_list(self, response: Response, path: str) -> Iterator[Request]:
        genes = self._keep(GENE_LIST, path, response, lambda text: parse_gene_list(text, response.url))
        if genes is None:
            self.lost_list_page = response.url
            return
        yield from self._page_requests(genes.paths)
        self.outcome.claimed = genes.total or self.outcome.claimed
        yield from map(self._list_request, range(self._last_list_page + 1, genes.last_page + 1))
        self._last_list_page = max(self._last_list_page, genes.last_page)
        self._report()

    def _list_request(self, number: int) -> Request:
        query = f"cloned=true&p={number}" if self.job.cloned_only else f"p={number}"
        return self._request(f"{GENE_LIST_PATH}?{query}", self.read_list, priority=-number)
