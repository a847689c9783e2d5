import html
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websites import gene_page, term_link

from ricekg.crawler.gene_list import parse_gene_list
from ricekg.crawler.gene_page import Citation, parse_gene_page
from ricekg.crawler.markup import LayoutError
from ricekg.crawler.site import same_site
from ricekg.files.text import read_text

LIST_URL = "https://www.ricedata.cn/gene/accessions_switch.aspx?p=1"
PAGE = gene_page(
    symbols="SD1; OsHKT1;5; RGA4,RGA5; D1/RGA1; ",
    loci="os01g0883800←→Loc_Os01g66100.1←→LOC4325003",
    text="<p>引言。</p><H5>【突变体表型】</H5><p><em>sd1</em>植株<font>矮</font>化。</p>"
    "<h5>【空】</h5><p> </p>",
    terms=f"{term_link('株高', 'TO:0000207')}, {term_link('内切-β-1,4-葡聚糖酶(E)活性', 'GO:WRK3700')}",
    papers="<tr><td><b>1.</b><a href='../../reference/list/7.htm'>Li A; Wu B</a><br>A <i>dwarf</i> gene<br>"
    "<i>Rice</i>, 2002, 5(1): 1-9</td></tr>",
    extra_rows="<tr><th>供体材料</th><td>低脚乌尖, IR8</td></tr>",
)


def test_every_field_is_read():
    page = parse_gene_page(PAGE)
    assert (page.names_zh, page.names_en) == (["试验基因"], ["trial gene"])
    assert page.symbols == ["SD1", "OsHKT1;5", "RGA4", "RGA5", "D1/RGA1"]
    assert (page.chromosome, page.cloned, page.rap, page.msu) == (
        1,
        True,
        ["Os01g0883800"],
        ["LOC_Os01g66100"],
    )
    assert page.sections == [("", "引言。"), ("突变体表型", "sd1植株矮化。")]
    assert page.donors == ["低脚乌尖", "IR8"]
    assert [term[:2] for term in page.terms] == [
        ("TO:0000207", "株高"),
        ("GO:WRK3700", "内切-β-1,4-葡聚糖酶(E)活性"),
    ]
    assert page.papers == [Citation(7, "Li A; Wu B", "A dwarf gene", "Rice", 2002)]


@pytest.mark.parametrize(
    "label", ["常规信息", "基因符号", "相关登录号", "ONTOLOGY及相关基因", "参考文献", "<br>"]
)
def test_a_changed_layout_is_an_error_and_not_a_thinner_page(label):
    with pytest.raises(LayoutError):
        parse_gene_page(PAGE.replace(label, "改"))


@given(st.text(st.sampled_from("株高矮化sd1<>&\"'%，。"), min_size=1))
def test_a_description_comes_back_as_written(text):
    assert parse_gene_page(gene_page(text=f"<p>{html.escape(text)}</p>")).sections == [("", text)]


@given(st.integers(0, len(PAGE)), st.integers(0, 80), st.text(max_size=10))
def test_a_damaged_page_parses_without_page_furniture_or_raises_a_layout_error(start, length, noise):
    with suppress(LayoutError):
        page = parse_gene_page(PAGE[:start] + noise + PAGE[start + length :])
        assert not any(junk in section.text for section in page.sections for junk in ("share()", "版权所有"))


def test_the_list_gives_links_and_its_length():
    listing = parse_gene_list(
        "<a href='list/99.htm'>news</a><TABLE id=TBResult><tr><td>共2357条记录, 1/95页<tr><td>"
        "<a href='list/1.htm'>1</a><a href='http://ricedata.cn/gene/list/2.htm'>2</a><a href='http://['>x</a>"
        "<a href='https://example.org/gene/list/3.htm'>3</a><a href='?cloned=true&p=2'>next</a></TABLE>",
        LIST_URL,
    )
    assert listing == (["/gene/list/1.htm", "/gene/list/2.htm"], 95, 2357)
    assert parse_gene_list("<a href='list/1.htm'>1</a><a href='?p=2'>next</a>", LIST_URL).last_page == 2
    with pytest.raises(LayoutError, match="over the limit"):
        parse_gene_list("<a href='list/1.htm'>1</a><a href='?p=99999999'>last</a>", LIST_URL)


@pytest.mark.parametrize(
    "url",
    [
        "https://www.ricedata.cn.example.org/",
        "https://ricedata.cn:8080/",
        "https://a.ricedata.cn/",
        "ftp://ricedata.cn/",
    ],
)
def test_lookalike_sites_are_other_sites(url):
    assert not same_site(url, LIST_URL)


def test_all_real_pages_parse_cleanly(real_data):
    pages = [
        parse_gene_page(read_text(file)) for file in (real_data / "ricedata" / "gene_pages").rglob("*.htm")
    ]
    assert len(pages) == 1044
    assert (sum(len(page.terms) for page in pages), sum(len(page.papers) for page in pages)) == (3166, 1839)
    text = "".join(section.text for page in pages for section in page.sections)
    assert len(text) > 360_000
    assert not [
        junk
        for junk in ("分享到", "function", "jiathis", "CNRRI", "相关登录号", "\ufffd")
        if junk in text.replace("of-function", "")
    ]
    assert not [symbol for page in pages for symbol in page.symbols if symbol.isdecimal()]
