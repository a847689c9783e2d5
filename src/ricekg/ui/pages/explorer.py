"""The graph explorer. What is open is in the address, once for each batch of links that it shows."""

from collections import Counter

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.analysis.explore.drawable import in_routes
from ricekg.ui.components import draw
from ricekg.ui.inspector import inspect
from ricekg.ui.language import name_of, relationship, t, word
from ricekg.ui.markup import Row, aside, chips, entity, joined, link, notice, put, tag, title
from ricekg.ui.session import ask
from ricekg.ui.tables import USUAL, downloads, table
from ricekg.ui.widgets import parameter, parameters, set_parameters, working

_BATCH = 20
_MOST_BATCHES = 25


def page() -> None:
    title(
        t("Graph", "图谱"),
        t(
            "Walk out from any entity, or find how two are connected.",
            "从任一实体出发浏览关系，或查找两个实体之间的路径。",
        ),
    )
    opened, goal = parameters("id")[:_MOST_BATCHES], parameter("to")
    _question(opened[0] if opened else "", goal)
    if not opened:
        examples = (("sd1", ""), ("Ghd7", ""), ("株高", ""), ("D1", "GID1"))
        shown = (
            link("graph", joined(pair, " → "), style="chip", id=pair[0], to=pair[1]) for pair in examples
        )
        put(chips([tag("span.quiet", t("Type a name above, or try", "请在上方输入名称，或试试")), *shown]))
        return
    start = ask(Workspace.card, opened[0])["id"][0]
    _namesakes(opened[0], start, goal)
    if goal:
        _routes(start, goal)
    else:
        _walk([ask(Workspace.card, name)["id"][0] for name in opened])


def _question(start: str, goal: str) -> None:
    with (
        st.form(f"question-{start}-{goal}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        start = st.text_input(t("Start from", "起点"), start, placeholder="sd1, 株高, Os07g0261200")
        goal = st.text_input(t("Find paths to (optional)", "路径终点（可不填）"), goal)
        if st.form_submit_button(t("Draw", "绘制"), type="primary"):
            set_parameters(id=start, to=goal)
            st.rerun()


def _namesakes(name: str, taken: str, goal: str) -> None:
    others = ask(Workspace.find, name).filter(pl.col("id") != taken).head(8)
    if len(others) and name != taken:
        choices = (
            link("graph", f"{name_of(*names)} ({id})", style="chip", id=id, to=goal)
            for id, *names in others.select("id", "name", "name_zh", "kind").iter_rows()
        )
        put(
            chips(
                [
                    tag(
                        "span.quiet",
                        t(f"Showing {taken}. Also of this name:", f"当前为 {taken}。同名的还有："),
                    ),
                    *choices,
                ]
            )
        )


def _walk(opened: list[str]) -> None:
    filters = _filters()
    edges = pl.concat(
        ask(Workspace.neighbours, id, limit=_BATCH * batches, **filters)
        for id, batches in Counter(opened).items()
    )
    left = dict(edges.select("around", "left").iter_rows())

    def expand(id: str) -> None:
        if len(opened) < _MOST_BATCHES:
            set_parameters(id=[*parameters("id"), id])
        else:
            st.toast(t("The drawing is full. Collapse something first.", "图已达上限，请先收起一些节点。"))

    def collapse(id: str) -> None:
        set_parameters(id=[other for other in opened if other != id] or id)

    def actions(id: str) -> None:
        with st.container(horizontal=True):
            if id not in opened or left.get(id):
                label = t("Show more", "显示更多") if id in opened else t("Expand", "展开")
                st.button(label, type="primary", on_click=expand, args=(id,))
            if id in opened and len(opened) > 1:
                st.button(t("Collapse", "收起"), on_click=collapse, args=(id,))
        if count := left.get(id):
            aside(
                t(
                    f"The best links are drawn, and {count:,} are left.",
                    f"已显示证据最充分的关系，另有 {count:,} 条未显示。",
                )
            )

    drawing, panel = st.columns([5, 2])
    with drawing:
        picked = draw(
            edges,
            "explorer",
            centres=opened,
            left=left,
            on_open=lambda id: (collapse if id in opened else expand)(id),
        )
    with panel, st.container(border=True):
        inspect(picked or opened[0], actions=actions)
    aside(
        t(
            "Click a line for its evidence. Double-click a dot to expand or collapse it. "
            "+n counts its links that are not drawn.",
            "单击连线查看证据，双击节点展开或收起。+n 表示该节点尚未显示的关系数。",
        )
    )
    empty = t("No link fits. Clear the filters above.", "没有符合条件的关系，请清除上方的筛选。")
    _edge_table(edges.drop("around", "left").unique(maintain_order=True), empty)


def _filters() -> dict[str, tuple[str, ...]]:
    counts = ask(Workspace.status)
    groups = {
        "kinds": ("nodes", t("All kinds", "全部类别")),
        "tiers": ("relationships by tier", t("All tiers", "全部证据等级")),
        "sources": ("relationships by source", t("All sources", "全部来源")),
    }
    with st.container(horizontal=True):
        return {
            key: tuple(
                st.multiselect(
                    label,
                    counts.filter(group=group)["item"].to_list(),
                    format_func=word,
                    key=key,
                    placeholder=label,
                    label_visibility="collapsed",
                )
            )
            for key, (group, label) in groups.items()
        }


def _edge_table(edges: pl.DataFrame, empty: str) -> None:
    ends = ask(Workspace.entities, tuple(dict.fromkeys([*edges["subject"], *edges["object"]])))
    known = {row["id"]: row for row in ends.iter_rows(named=True)}
    cells = {
        **USUAL,
        "subject": lambda row: entity(known[row["subject"]]),
        "object": lambda row: entity(known[row["object"]]),
    }
    table(edges, "relationships", cells=cells, empty=empty, page_size=10)


def _routes(start: str, goal: str) -> None:
    with working():
        routes = ask(Workspace.path_between, start, goal)
    if routes.is_empty():
        notice(t("No path joins them. Try a broader term.", "两者之间没有路径，请换用更宽泛的术语。"))
        return
    drawing, panel = st.columns([5, 2])
    with drawing:
        picked = draw(
            in_routes(routes), "routes", centres=[start, routes["id"][-1]], layout="steps", height=460
        )
    with panel, st.container(border=True):
        inspect(picked)
    chains = (
        tag("div.statement", joined(map(_step, route.iter_rows(named=True)), " "))
        for route in routes.partition_by("route")
    )
    put(*chains)
    with st.container(horizontal=True):
        downloads(routes, "paths")


def _step(row: Row) -> object:
    how = row["type"] and tag("span.quiet", f"— {relationship(row['type'], row['direction'])} → ")
    return joined((how, entity(row)), "")
