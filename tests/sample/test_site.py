import codecs
from urllib.parse import parse_qs, urlsplit

import pytest
from lxml import html
from scrapy.http import HtmlResponse

from ricekg.crawler.gene_page import Citation, parse_gene_page
from ricekg.sample.genes import sample_genes
from ricekg.sample.server import GENE_LIST
from ricekg.sample.site import NOTICE, ListRow, gene_list_pages, sample_pages

PAGES = sample_pages()
GENES = sample_genes()


def decoded(page):
    return HtmlResponse("http://127.0.0.1/", body=page).text


def data_rows(page):
    return html.fromstring(decoded(page)).xpath("//table[@id='TBResult']/tr")[2:-1]


@pytest.mark.parametrize("gene", GENES, ids=lambda gene: gene.symbols[0])
def test_a_gene_page_parses_back_to_its_facts(gene):
    page = parse_gene_page(decoded(PAGES[f"/gene/list/{gene.number}.htm"]))
    assert (page.names_zh, page.names_en, page.symbols) == ([gene.name_zh], [gene.name_en], gene.symbols)
    assert (page.chromosome, page.cloned, page.donors) == (gene.chromosome, True, gene.donors)
    assert (page.rap, page.msu) == (gene.rap.split(), gene.msu.split())
    assert page.sections == list(gene.sections.items())
    assert {term.id: term.name_zh for term in page.terms} == {
        term: name for term, (name, _) in gene.terms.items()
    }
    paper = gene.paper
    assert page.papers == [Citation(gene.number, paper.authors, paper.title, paper.journal, paper.year)]


def test_both_layouts_and_encodings_occur():
    kinds = {
        ("参考基因组位点" in decoded(page), page.startswith(codecs.BOM_UTF8))
        for path, page in PAGES.items()
        if path.startswith("/gene/list/")
    }
    assert kinds == {(False, False), (False, True), (True, False)}


def test_every_page_says_it_is_a_sample_and_loads_nothing():
    for path in PAGES.keys() - {"/robots.txt"}:
        root = html.fromstring(decoded(PAGES[path]))
        assert root.xpath("string(//body/p[1])") == NOTICE
        assert not root.xpath("//@src | //link | //@href[contains(., '//')]")


def test_the_list_links_to_every_gene_page():
    lists = [page for path, page in PAGES.items() if path.startswith(GENE_LIST)]
    links = [f"/gene/{row.xpath('string(td[1]/a/@href)')}" for page in lists for row in data_rows(page)]
    assert links == [path for path in PAGES if path.startswith("/gene/list/")]
    assert links[0] == "/gene/list/900001.htm"


def test_a_list_page_has_25_rows_a_counter_and_paging_links():
    pages = list(gene_list_pages(ListRow(number, "基因", ["A"]) for number in range(51)).values())
    assert [len(data_rows(page)) for page in pages] == [25, 25, 1]
    assert "共51条记录, 2/3页" in decoded(pages[1])
    links = [html.fromstring(decoded(page)).xpath("//@href[contains(., 'p=')]") for page in pages]
    targets = [{int(parse_qs(urlsplit(link).query)["p"][0]) for link in page} for page in links]
    assert targets == [{2, 3}, {1, 3}, {1, 2}]


def test_a_row_keeps_its_text_as_text():
    (page,) = gene_list_pages([ListRow(7, "<b>矮秆", ["D1", "A&B"], "Os05g0333200")]).values()
    cells = [cell.text_content() for cell in data_rows(page)[0]]
    assert cells == ["7", "<b>矮秆", "D1; A&B", "Os05g0333200", "", "", "", "", ""]


def test_an_empty_list_says_so():
    page = gene_list_pages([])[f"{GENE_LIST}?p=1"]
    assert "共0条记录" in decoded(page)
    assert data_rows(page) == []
