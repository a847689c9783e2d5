"""Parser for ricedata.cn's lists of approved varieties. Their columns are unknown, so only links are read."""

import re
from typing import NamedTuple

from ricekg.core.messages import phrase
from ricekg.crawler.gene_list import check_page_count
from ricekg.crawler.markup import LayoutError, links_on_site, parse_html
from ricekg.crawler.site import variety_path


class VarietyList(NamedTuple):
    """A page of a region's list. `last_page` is the highest that it links to, if any."""

    paths: list[str]
    last_page: int | None


def parse_variety_list(html: str, url: str, region: str, may_be_empty: bool = False) -> VarietyList:
    root = parse_html(html)
    paths = [path for link in links_on_site(root, url) if (path := variety_path(link))]
    if not paths and not may_be_empty:
        raise LayoutError(phrase("the variety list has no links to variety pages"))
    page_link = re.compile(rf"\b{region}_(\d{{1,9}})\.htm", re.IGNORECASE)
    targets = " ".join(root.xpath("//a/@href | //option/@value"))
    last_page = max(map(int, page_link.findall(targets)), default=None)
    check_page_count(last_page or 0)
    return VarietyList(list(dict.fromkeys(paths)), last_page)
