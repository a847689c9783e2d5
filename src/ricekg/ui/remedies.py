"""The API's remedies name commands and options. A visitor has pages and controls instead."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ricekg.ui.language import t


class Place(NamedTuple):
    label: tuple[str, str]
    page: str
    tab: str = ""


_ADD = Place(("Sources › Add data", "数据来源 › 添加数据"), "sources", "add")
_SEARCH = Place(("Search", "搜索"), "")
_INPUTS = Place(("Sources › Versions and licences", "数据来源 › 版本与许可"), "sources", "inputs")
_REPORT = Place(("Sources › Last build", "数据来源 › 构建报告"), "sources", "report")
PLACES = {
    **dict.fromkeys(("add", "fetch", "crawl", "update"), _ADD),
    **dict.fromkeys(("search", "find", "show"), _SEARCH),
    **dict.fromkeys(("sources", "remove"), _INPUTS),
    **dict.fromkeys(("conflicts", "skipped"), _REPORT),
    "build --force": Place(("Sources › Build anyway", "数据来源 › 仍然构建"), "sources"),
    "build": Place(("Sources › Build now", "数据来源 › 立即构建"), "sources"),
    "review": Place(("Review", "审核"), "review"),
    "schema": Place(("Cypher › Schema", "Cypher › 图模式"), "cypher", "schema"),
    "genes": Place(("Gene list › Annotation", "基因列表 › 注释"), "genes", "annotation"),
    "annotate": Place(("Annotators", "表格注释"), "annotators"),
    "predictions": Place(
        ("Annotators › Stored predictions", "表格注释 › 已保存的预测"), "annotators", "stored"
    ),
}
# The pages label their controls from here, so a message names what the visitor sees.
CONTROLS = {
    "id": ("Names each row", "名称列"),
    "label": ("To predict", "标签列"),
    "labels": ("Table of labels", "标签表"),
    "references": ("Table of references", "参照表"),
    "features": ("To learn from", "特征列"),
    "exclude": ("To leave out", "排除的列"),
    "group": ("Held out together", "分组列"),
    "positive": ("Label to look for", "目标标签值"),
    "model": ("Model", "模型"),
    "clusters": ("Groups", "分组数"),
    "folds": ("Folds", "折数"),
    "trees": ("Trees", "树的数量"),
    "seed": ("Seed", "随机种子"),
    "column": ("Column of genes", "基因所在的列"),
    "fdr": ("FDR at most", "FDR 阈值"),
    "file": ("Table of regions", "区间表格"),
    "gwas": ("GWAS results", "GWAS 结果"),
    "trait": ("Trait", "性状"),
    "max-p": ("P at most", "P 值阈值"),
    "window": ("Flank on each side", "两侧延伸"),
    "top": ("Best per region", "每个区间取前几名"),
    "where": ("Limit", "数值范围"),
    "unplaced": ("List loci with no position", "列出无位置的位点"),
    "timeout": ("Time limit", "时限"),
    "delay": ("Seconds between pages", "抓取间隔（秒）"),
    "rap-release": ("RAP-DB release", "RAP-DB 版本"),
}
_REMEDY = re.compile(
    rf"(?:\b(?P<verb>[Rr]un) )?`ricekg (?P<command>{'|'.join(PLACES)})\b[^`]{{0,300}}`"
    rf"|(?<![\w'\"-])--(?P<option>{'|'.join(CONTROLS)})(?![\w-])(?: FILE)?",
    re.ASCII,
)


def control(option: str) -> str:
    return t(*CONTROLS[option])


def in_browser_terms(message: str) -> Iterator[str | Place]:
    """The message in pieces, with a `Place` for each command."""
    reached, last = 0, None
    for match in _REMEDY.finditer(message):
        before, reached = message[reached : match.start()], match.end()
        if match["option"]:
            yield f"{before}“{control(match['option'])}”"
            continue
        place = PLACES[match["command"]]
        # "`ricekg fetch` or `ricekg add`" is one page.
        if place != last or before not in (" or ", " and "):
            yield before + {"Run": "Use ", "run": "use ", None: ""}[match["verb"]]
            yield place
        last = place
    yield message[reached:]
