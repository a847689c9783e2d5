"""Parser for ricedata.cn's lists of approved varieties. Their columns are unknown, so only links are read."""

import re
from typing import NamedTuple

from ricekg.crawler.gene_list import MOST_PAGES
from ricekg.crawler.markup import LayoutError, links_on_site, parse_html
from ricekg.crawler.site import variety_path


class VarietyList(NamedTuple):
    """`last_page` is the highest page of this region that is linked to, or None if none is."""

    paths: list[str]
    last_page: int | None


def parse_variety_list(html: str, url: str, region: str, may_be_empty: bool = False) -> VarietyList:
    root = parse_html(html)
    paths = [path for link in links_on_site(root, url) if (path := variety_path(link))]
    if not paths and not may_be_empty:
        raise LayoutError("the variety list has no links to variety pages")
    page_link = re.compile(rf"\b{region}_(\d{{1,9}})\.htm", re.IGNORECASE)
    targets = " ".join(root.xpath("//a/@href | //option/@value"))
    last_page = max(map(int, page_link.findall(targets)), default=None)
    if last_page and last_page > MOST_PAGES:
        raise LayoutError(f"the variety list claims {last_page:,} pages, over the limit of {MOST_PAGES:,}")
    return VarietyList(list(dict.fromkeys(paths)), last_page)
