"""Gene and variety pages that were saved from a browser or an earlier crawl."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from ricekg.core.fingerprint import digest
from ricekg.crawler.archive import GENE, VARIETY, Page, timestamp
from ricekg.crawler.gene_page import parse_gene_page
from ricekg.crawler.markup import LayoutError
from ricekg.crawler.site import BASE_URL, gene_path, variety_path
from ricekg.crawler.variety_page import parse_variety_page
from ricekg.files.text import decode, read_bytes

SUFFIXES = (".htm", ".html")
_PLACES = {GENE: (gene_path, "/gene/list"), VARIETY: (variety_path, "/variety/varis")}
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+) -->")


def saved_page(file: Path) -> Page:
    text = decode(read_bytes(file), str(file))
    kind, problem = GENE, _problem(parse_gene_page, text)
    if problem and not _problem(parse_variety_page, text):
        kind, problem = VARIETY, None
    path_in, folder = _PLACES[kind]
    origin = _SAVED_FROM.search(text[:2000])
    stem = file.name.partition(".")[0]
    path = path_in(origin[1]) if origin else None
    path = path or (f"{folder}/{stem}.htm" if stem.isdecimal() else None)
    saved = datetime.fromtimestamp(file.stat().st_mtime, UTC)
    url = BASE_URL + path if path else file.name
    path = path or f"/saved/{digest(text)[:12]}.htm"
    return Page(kind, path, url, timestamp(saved), False, "utf-8", problem, text.encode())


def _problem(parse: Callable[[str], object], text: str) -> str | None:
    try:
        parse(text)
    except LayoutError as error:
        return error.message.packed()
    return None
