"""The sample's variety lists and pages. Labels follow the real site; the markup is a reconstruction."""

from collections import defaultdict
from html import escape
from itertools import batched
from typing import Any

from ricekg.core.packaged import packaged
from ricekg.crawler.site import variety_list_path
from ricekg.layers.varieties.provinces import REGIONS
from ricekg.sample.genes import FIRST_PAGE
from ricekg.sample.site import ROWS_PER_PAGE, document

_HEADER = {"parentage": "亲本来源", "breeder": "选育单位", "type": "品种类型"}
_PARAGRAPHS = {"description": "特征特性", "yield": "产量表现"}


def variety_pages() -> dict[str, bytes]:
    """The variety pages, keyed as `serve` expects. Lines never approved go on the national list."""
    facts = packaged(__file__, "varieties.toml")
    pages, listed = {}, defaultdict(list)
    for number, variety in enumerate(facts["variety"], FIRST_PAGE):
        pages[f"/variety/varis/{number}.htm"] = _variety_page(variety)
        regions = {approval["region"] for approval in variety.get("approvals", ())} or {REGIONS[0].name}
        for region in regions:
            listed[region].append((number, variety))
    for region in REGIONS:
        batches = list(batched(listed[region.name], ROWS_PER_PAGE))
        for page, batch in enumerate(batches, 1):
            pages[variety_list_path(region.code, page)] = _list_page(batch, region.code, len(batches))
    return pages


def regions_listed() -> list[str]:
    pages = variety_pages()
    return [region.code for region in REGIONS if variety_list_path(region.code, 1) in pages]


def _list_page(varieties: tuple[tuple[int, dict[str, Any]], ...], code: str, last: int) -> bytes:
    rows = "".join(
        f"<tr><td>{place}</td><td><a href='../varis/{number}.htm'>{escape(variety['name'])}</a></td></tr>"
        for place, (number, variety) in enumerate(varieties, 1)
    )
    paging = " ".join(f"<a href='{code}_{page}.htm'>{page}</a>" for page in range(1, last + 1))
    table = f"<table cellpadding=2><tr><td>序号</td><td>品种名称</td></tr>{rows}</table>"
    return document("审定品种", "gb2312", table + paging).encode("gbk")


def _variety_page(variety: dict[str, Any]) -> bytes:
    body = _labelled(variety, _HEADER | _PARAGRAPHS)
    for approval in variety.get("approvals", ()):
        heading = f"{approval['year']}年{approval['region']}审定，编号：{approval.get('number', '')}"
        body += f"<h5>{heading}</h5>{_labelled(approval, _PARAGRAPHS)}"
    aliases = f"（{'；'.join(variety['aliases'])}）" if "aliases" in variety else ""
    return document(variety["name"] + aliases, "gb2312", body + "<p>版权所有：示例</p>").encode("gbk")


def _labelled(facts: dict[str, Any], labels: dict[str, str]) -> str:
    return "".join(
        f"<p><b>{label}：</b>{escape(facts[key])}</p>" for key, label in labels.items() if key in facts
    )
