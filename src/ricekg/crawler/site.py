"""Addresses on ricedata.cn."""

import re

BASE_URL = "https://www.ricedata.cn"
GENE_LIST_PATH = "/gene/accessions_switch.aspx"
_GENE_PAGE = re.compile(r"/gene/list/(\w+)\.htm(?:[?#]|$)", re.IGNORECASE)


def gene_path(url: str) -> str | None:
    """The standard path of a gene page, or None if `url` is not one."""
    match = _GENE_PAGE.search(url)
    return f"/gene/list/{match[1]}.htm" if match else None
