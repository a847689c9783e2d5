"""Addresses on ricedata.cn."""

import re
from urllib.parse import urlsplit

BASE_URL = "https://www.ricedata.cn"
GENE_LIST_PATH = "/gene/accessions_switch.aspx"
_GENE_PAGE = re.compile(r"/gene/list/(\w+)\.htm(?:[?#]|$)", re.IGNORECASE)
_VARIETY_PAGE = re.compile(r"\bvaris/(\d+)\.htm(?:[?#]|$)", re.IGNORECASE)


def gene_path(url: str) -> str | None:
    """The standard path of a gene page, or None if `url` is not one."""
    match = _GENE_PAGE.search(url)
    return f"/gene/list/{match[1]}.htm" if match else None


def variety_path(url: str) -> str | None:
    match = _VARIETY_PAGE.search(url)
    return f"/variety/varis/{match[1]}.htm" if match else None


def variety_list_path(region: str, page: int) -> str:
    return f"/variety/identified/{region}_{page}.htm"


def same_site(url: str, base_url: str) -> bool:
    """Whether `url` is on the site, which answers with or without `www.`, on http and https."""
    return _site(url) is not None and _site(url) == _site(base_url)


def _site(url: str) -> tuple[str, int | None] | None:
    try:
        parts = urlsplit(url)
        port = None if parts.port in (80, 443) else parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    return parts.hostname.removeprefix("www."), port
