"""What a variety's page adds: its approvals side by side, and its pedigree."""

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.layers.varieties.traits import DISEASES, GRADE, TRAITS
from ricekg.ui.components import draw
from ricekg.ui.inspector import inspect
from ricekg.ui.language import t, word
from ricekg.ui.markup import Row, aside, entity, link, link_out, notice, put, show_remarks, tag
from ricekg.ui.session import ask, ask_aloud
from ricekg.ui.tables import as_text, downloads, table

_MOST_DRAWN = 150


def stated(row: Row, field: str, prefix: str = "") -> str:
    """A trait's value or range, a reaction, or any other field of an approval."""
    if field in TRAITS:
        ends = (row[f"{prefix}{field}_min"], row[f"{prefix}{field}_max"])
        return "–".join(dict.fromkeys(f"{end:g}" for end in ends if end is not None))
    value = row[prefix + field]
    return word(value) if value and field in (*DISEASES, "subspecies") else as_text(value)


def approvals(id: str) -> None:
    rows = ask(Workspace.varieties, id).drop_nulls("approval_id")
    if rows.is_empty():
        notice(t("No approval of it is recorded. See its pedigree.", "没有该品种的审定记录，请查看“系谱”。"))
        return
    each = rows.to_dicts()
    names = (
        link("entity", row["approval_no"] or t("No number", "无编号"), id=row["approval_id"]) for row in each
    )
    lines = [
        tag("tr", tag("th", word(field)), *(tag("td", value) for value in values))
        for field in ("year", "region", *TRAITS, GRADE, *DISEASES, "area")
        if any(values := [stated(row, field) for row in each])
    ]
    pages = [
        tag("td", link_out(row["address"], t("open", "打开")))
        for row in each
        if "//" in (row["address"] or "")
    ]
    lines += [tag("tr", tag("th", word("source")), *pages)] * (len(pages) == len(each))
    head = tag("tr", tag("th", word("approval_no")), *(tag("th", name) for name in names))
    put(tag("div.table", tag("table.sideways", head, *lines, id="table-approvals")))
    with st.container(horizontal=True):
        downloads(rows, "approvals")


def pedigree(id: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        ways = {"up": t("Ancestors", "祖先"), "down": t("Descendants", "后代")}
        way = st.segmented_control(
            t("Direction", "方向"), ways, default="up", required=True, format_func=ways.__getitem__, key="way"
        )
        generations = st.slider(t("Generations", "世代数"), 1, 12, 4, key="generations", width=260)
    rows, remarks = ask_aloud(Workspace.pedigree, id, down=way == "down", generations=generations)
    if rows.is_empty():
        notice(t("None is recorded. Try the other direction.", "没有记录，请试试另一个方向。"))
    else:
        edges = (
            rows.sort("generation", maintain_order=True)
            .head(_MOST_DRAWN)
            .select(
                subject="child_id",
                type=pl.lit("HAS_PARENT"),
                object="parent_id",
                tier=pl.lit(None, pl.String),
                label=pl.col("role").replace_strict(
                    {"female": "♀", "male": "♂", "both": "♀♂"}, default=t("from", "源自")
                ),
            )
        )
        height = min(max(260, 80 + 36 * len(edges)), 620)
        inspect(
            draw(
                edges,
                "pedigree",
                centres=[id],
                layout="ancestors" if way == "up" else "descendants",
                height=height,
            )
        )
        if len(rows) > _MOST_DRAWN:
            aside(
                t(
                    f"The nearest {_MOST_DRAWN} links are drawn.",
                    f"图中仅显示最近的 {_MOST_DRAWN} 条关系。",
                )
            )
        cells = {
            "child": lambda row: entity({"id": row["child_id"], "name": row["child"], "kind": "Variety"}),
            "parent": lambda row: entity({"id": row["parent_id"], "name": row["parent"], "kind": "Variety"}),
            "role": lambda row: word(row["role"]),
        }
        table(rows, "pedigree", ["generation", "child", "parent", "role", "share"], cells, page_size=10)
    show_remarks(remarks)
