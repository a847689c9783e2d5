"""Parser for ricedata.cn's gene list. Its columns have changed over the years, so only links are read."""

import re
from typing import NamedTuple

from ricekg.core.messages import phrase
from ricekg.crawler.markup import LayoutError, links_on_site, parse_html, text_of
from ricekg.crawler.site import gene_path

MOST_PAGES = 10_000
_COUNTER = re.compile(r"共\s*(\d{1,9})\s*条记录(?:\D{0,4}\d+\s*/\s*(\d{1,9})\s*页)?")
_PAGE_LINK = re.compile(r"(?:^|accessions_switch\.aspx)\?(?:[^#]*&)?p=(\d{1,9})", re.IGNORECASE)


class GeneList(NamedTuple):
    """A page of the list, with the highest page that it knows of and the site's own count of genes."""

    paths: list[str]
    last_page: int
    total: int | None


def parse_gene_list(html: str, url: str) -> GeneList:
    root = parse_html(html)
    results = root.get_element_by_id("TBResult", root)
    paths = [path for link in links_on_site(results, url) if (path := gene_path(link))]
    if not paths:
        raise LayoutError(phrase("the gene list has no links to gene pages"))
    counter = _COUNTER.search(text_of(root))
    pages = [int(match[1]) for link in root.xpath("//a/@href") if (match := _PAGE_LINK.search(link))]
    last_page = max([*pages, int(counter[2] or 1) if counter else 1])
    check_page_count(last_page)
    return GeneList(list(dict.fromkeys(paths)), last_page, int(counter[1]) if counter else None)


def check_page_count(count: int) -> None:
    if count > MOST_PAGES:
        raise LayoutError(
            phrase("the list claims {n:,} pages, over the limit of {most:,}", n=count, most=MOST_PAGES)
        )
