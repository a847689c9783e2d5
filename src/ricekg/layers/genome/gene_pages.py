"""ricedata.cn's gene pages, from the page archive."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from urllib.parse import urlsplit

from ricekg.core.messages import Message
from ricekg.core.names import minted_id
from ricekg.crawler.archive import Page
from ricekg.crawler.gene_page import GenePage, parse_gene_page
from ricekg.crawler.markup import LayoutError
from ricekg.kg.inputs.records import Description, Gene, Link, Name, Paper, Passage, Record, Skipped, Term
from ricekg.layers.ontologies.term_records import kind_of, name_record, standard_id, term_named

_NOT_A_VARIETY = re.compile(r"突变体|mutant|^(?:NA|N/A|无|未知|[-?？])$", re.IGNORECASE)


def read_pages(pages: Iterable[Page], source: str) -> Iterator[Record]:
    for found in newest_that_parse(pages, source, parse_gene_page):
        if isinstance(found, Skipped):
            yield found
        else:
            path, address, page = found
            yield from _gene(f"{source}:{page_number(path)}", page, address)


def newest_that_parse[Parsed](
    pages: Iterable[Page], source: str, parse: Callable[[str], Parsed]
) -> Iterator[tuple[str, str, Parsed] | Skipped]:
    """Each page's path, address and content. `pages` come grouped by path, newest first."""
    for path, versions in groupby(pages, key=lambda page: page.path):
        for page in versions:
            # The sample's loopback port is gone by the time anyone reads the address.
            address = f"sample:{urlsplit(page.url).path}" if source == "sample" else page.url
            try:
                parsed = parse(page.text)
            except LayoutError as error:
                reason = Message("page_not_parsed", "page does not parse: {cause}", cause=error)
                yield Skipped(f"{address} ({page.fetched[:10]})", reason)
            else:
                yield path, address, parsed
                break


def page_number(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _gene(key: str, page: GenePage, address: str) -> Iterator[Record]:
    yield Gene(key, page.rap, page.msu, page.chromosome, page.cloned)
    yield Name(key, key, "id")
    for field, names in (("symbol", page.symbols), ("name_zh", page.names_zh), ("name", page.names_en)):
        yield from (Name(key, name, field, primary=place == 0) for place, name in enumerate(names))
    if page.sections:
        text = "\n".join(f"【{title}】{text}" if title else text for title, text in page.sections)
        yield Description(key, text, address)
    yield from (Passage(text, address, key, title) for title, text in page.sections)
    for term in page.terms:
        term_id = standard_id(term.id)
        yield Term(term_id, kind_of(term_id) or "Keyword")
        yield name_record(term_id, term.name_zh)._replace(primary=True)
        yield Link(key, None, term_id, address, sentence=f"{term.category}：{term.name_zh}({term.id})")
    for citation in page.papers:
        paper = minted_id("ricedata-paper", f"{citation.title} {citation.year}")
        yield Paper(paper, citation.title, citation.authors, citation.journal, citation.year)
        yield Link(key, None, paper, address)
    for donor in page.donors:
        if _NOT_A_VARIETY.search(donor):
            yield Skipped(f"{address}: {donor}", Message("donor_not_a_variety", "donor is not a variety"))
            continue
        variety, declaration = term_named(donor.strip("\"'“”‘’ "), "Variety")
        yield from declaration
        yield Link(key, "HAS_DONOR", variety, address, sentence=f"供体材料：{donor}")
