"""The sample site's pages. Gene pages follow the real layouts; the gene list is a reconstruction."""

import re
from collections.abc import Iterable
from html import escape
from itertools import batched
from typing import NamedTuple

from ricekg.core.packaged import packaged
from ricekg.sample.genes import SampleGene, sample_genes
from ricekg.sample.server import GENE_LIST

ROWS_PER_PAGE = 25
NOTICE = "示例页面：由 ricekg 编写，仅供演示，并非国家水稻数据中心的网页。Sample page, not from ricedata.cn."

_ROBOTS = b"# Sample site of ricekg\nUser-agent: *\nDisallow:\n"
_SITE = packaged(__file__, "site.toml")
_COLUMNS = _SITE["list_columns"]


class ListRow(NamedTuple):
    number: int
    name: str
    symbols: list[str]
    rap: str = ""
    msu: str = ""


def sample_pages() -> dict[str, bytes]:
    """The whole sample site, keyed as `serve` expects."""
    genes = sample_genes()
    rows = (ListRow(gene.number, gene.name_zh, gene.symbols, gene.rap, gene.msu) for gene in genes)
    gene_pages = {f"/gene/list/{gene.number}.htm": _gene_page(gene) for gene in genes}
    return {"/robots.txt": _ROBOTS} | gene_list_pages(rows) | gene_pages


def gene_list_pages(rows: Iterable[ListRow]) -> dict[str, bytes]:
    """The pages of the list. With no rows there is still one, which says that nothing was found."""
    batches = list(batched(rows, ROWS_PER_PAGE)) or [()]
    total = sum(map(len, batches))
    return {
        f"{GENE_LIST}?p={page}": _list_page(batch, page, len(batches), total)
        for page, batch in enumerate(batches, 1)
    }


def document(title: str, charset: str, body: str) -> str:
    return str(_SITE["document"]).format(title=escape(title), charset=charset, notice=NOTICE, body=body)


def _list_page(rows: Iterable[ListRow], page: int, last: int, total: int) -> bytes:
    counter = f"共{total}条记录, {page}/{last}页" if total else "共0条记录"
    targets = {"首页": 1, "上一页": page - 1, "下一页": page + 1, "末页": last}
    paging = " ".join(
        f"<a href='accessions_switch.aspx?p={target}&amp;cloned=true'>{label}</a>"
        for label, target in targets.items()
        if 1 <= target <= last and target != page
    )
    table = (
        f"<TABLE id='TBResult' align='center'><tr><td colspan={len(_COLUMNS)}>{counter}</td></tr>\n"
        f"<tr>{''.join(f'<td><b>{column}</b></td>' for column in _COLUMNS)}</tr>\n"
        f"{''.join(map(_list_row, rows))}<tr><td colspan={len(_COLUMNS)}>{paging}</td></tr></TABLE>"
    )
    return document("基因列表", "utf-8", table).encode()


def _list_row(row: ListRow) -> str:
    style = "style='border-bottom:1px solid silver'"
    loci = (f"<a>{escape(locus)}</a>" for locus in (row.rap, row.msu, "", "", "", ""))
    cells = (escape(row.name), f"<em>{escape('; '.join(row.symbols))}</em>", *loci)
    return (
        f"<tr bgcolor='#FFFFFF'><td height=22 {style}><a href='list/{row.number}.htm'>{row.number}</a></td>"
        f"{''.join(f'<td {style}>{cell}</td>' for cell in cells)}</tr>\n"
    )


def _gene_page(gene: SampleGene) -> bytes:
    # Only the older layout has a row for donors.
    older = bool(gene.donors)
    body = (
        _block("常规信息", _general(gene, older))
        + _block("ONTOLOGY及相关基因", _ontology(gene, older))
        + _block("参考文献", _reference(gene))
    )
    html = document(f"{gene.name_zh}{'#'.join(gene.symbols)};{gene.name_en}", "gb2312", body)
    # As in the archived pages, the meta tag says gb2312 whichever encoding is used.
    return html.encode("utf-8-sig" if older and gene.number % 2 else "gbk", "xmlcharrefreplace")


def _block(heading: str, rows: str) -> str:
    return str(_SITE["block"]).format(heading=heading, rows=rows)


def _general(gene: SampleGene, older: bool) -> str:
    gap = "&nbsp;&nbsp;" if older else "<br>"
    fields = {
        "基因(座)名称": f"{escape(gene.name_zh)}{gap}<font><i>{escape(gene.name_en)}</i></font>",
        "基因符号": f"<em>{escape('; '.join(gene.symbols))}</em>",
        "所在染色体": f"{gene.chromosome}&nbsp;（已克隆）",
    }
    if older:
        fields["供体材料"] = escape(", ".join(gene.donors))
    style = "padding:5px" if older else "padding: 5px; font-size: 14px"
    return "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in fields.items()) + (
        f"<tr><td colspan=2 style='{style}'>{_description(gene, older)}"
        f"<h5>【相关登录号】</h5>{_accessions(gene, older)}{_SITE['share_widget']}</td></tr>"
    )


def _description(gene: SampleGene, older: bool) -> str:
    """A gene's description. The newer layout shows every usual heading, even over an empty section."""
    sections = gene.sections if older else dict.fromkeys(_SITE["usual_sections"], "") | gene.sections
    own_symbol = re.compile(rf"\b{re.escape(escape(gene.symbols[0]))}\b", re.ASCII)
    return "\n".join(
        f"<h5>【{title}】</h5><p>{own_symbol.sub(r'<em>\g<0></em>', escape(text)) or '&nbsp;'}</p>"
        for title, text in sections.items()
    )


def _accessions(gene: SampleGene, older: bool) -> str:
    if older:
        loci = {"RAP-DB": gene.rap, "MSU": gene.msu}
        return "".join(f"<p>{label}：<a>{locus}</a></p>" for label, locus in loci.items() if locus)
    msu = f"←→ {gene.msu}（<a href=../gene_info.aspx?id={gene.msu}>本地</a>）" if gene.msu else ""
    return f"<table><tr><td>参考基因组位点：</td><td>{gene.rap}（<a>RAP-DB</a>）{msu}</td></tr></table>"


def _ontology(gene: SampleGene, older: bool) -> str:
    query = "ge" if older else "db=gene&amp;ta"
    rows: dict[str, list[str]] = {}
    for term, (name, category) in gene.terms.items():
        link = f"<a href='../../ontology/ontology.aspx?{query}={term}'>{term}</a>"
        label = _SITE["older_labels"].get(category, category) if older else category
        rows.setdefault(label, []).append(f"{escape(name)}({link})")
    end = "" if older else "</td></tr>"
    return "".join(f"<tr><th>{label}</th><td>{', '.join(items)}{end}" for label, items in rows.items())


def _reference(gene: SampleGene) -> str:
    paper = {part: escape(str(text)) for part, text in gene.paper._asdict().items()}
    # Each gene has one paper, which borrows the gene's page number.
    return str(_SITE["reference"]).format(number=gene.number, **paper)
