"""Gene pages that were saved from a browser or an earlier crawl."""

import re
from datetime import UTC, datetime
from pathlib import Path

from ricekg.crawler.archive import GENE, Page, timestamp
from ricekg.crawler.gene_page import parse_gene_page
from ricekg.crawler.markup import LayoutError
from ricekg.crawler.site import BASE_URL, gene_path
from ricekg.files.text import decode, read_bytes
from ricekg.fingerprint import digest

SUFFIXES = (".htm", ".html")
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+) -->")


def saved_page(file: Path) -> Page:
    text = decode(read_bytes(file), str(file))
    origin = _SAVED_FROM.search(text[:2000])
    stem = file.name.partition(".")[0]
    path = gene_path(origin[1]) if origin else None
    path = path or (f"/gene/list/{stem}.htm" if stem.isdecimal() else None)
    try:
        parse_gene_page(text)
        problem = None
    except LayoutError as error:
        problem = str(error)
    saved = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    url = BASE_URL + path if path else file.name
    return Page(
        GENE,
        path or f"/saved/{digest(text)[:12]}.htm",
        url,
        timestamp(saved),
        False,
        "utf-8",
        problem,
        text.encode(),
    )
