"""Read-only Cypher, with examples and the schema."""

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.analysis.explore.drawable import in_answer
from ricekg.files.output import Format, to_bytes
from ricekg.ui.components import draw
from ricekg.ui.inspector import inspect
from ricekg.ui.language import phrase, t
from ricekg.ui.markup import aside, chips, link, notice, put, title, told
from ricekg.ui.remedies import control
from ricekg.ui.session import ask, ask_aloud, may_edit
from ricekg.ui.tables import table
from ricekg.ui.widgets import parameter, set_parameters, tabs, working

_SECONDS = (30, 120, 600)
_MOST_DRAWN = 300
_MOST_PRINTED = 200
_EXAMPLES = {
    ("Genes for plant height", "株高基因"): (
        "MATCH (t:Phenotype {id: 'TO:0000207'})<-[r:AFFECTS]-(g:Gene)\n"
        "RETURN g.name AS gene, g.id AS id, r.tier AS tier, size(r.evidence) AS statements\n"
        "ORDER BY statements DESC, id LIMIT 50"
    ),
    ("What D1 affects, drawn", "D1 影响的性状（图）"): (
        "MATCH (g:Gene {id: 'Os05g0333200'})-[r:AFFECTS]->(t)\nRETURN g, r, t"
    ),
    ("Genes that regulate genes", "基因间的调控"): (
        "MATCH p = (:Gene)-[:REGULATES]->(:Gene)\nRETURN p LIMIT 30"
    ),
    ("Traits with the most genes", "基因最多的性状"): (
        "MATCH (g:Gene)-[:AFFECTS]->(t:Phenotype)\n"
        "RETURN t.name AS trait, t.name_zh AS chinese, count(g) AS genes\nORDER BY genes DESC LIMIT 20"
    ),
    ("Donors of blast resistance", "稻瘟病抗性基因的供体"): (
        "MATCH (t:Phenotype {id: 'TO:0000074'})<-[:AFFECTS]-(g:Gene)-[r:HAS_DONOR]->(v:Variety)\n"
        "RETURN g, r, v"
    ),
}


def page() -> None:
    title("Cypher", t("Ask the graph anything. Queries only read.", "用 Cypher 自由查询图谱，查询为只读。"))
    parts = {t("Query", "查询"): _query, t("Schema", "图模式"): _schema}
    tabs(f"tabs-{hash(parameter('cypher'))}", parts, ("query", "schema"))


def _query() -> None:
    cypher = parameter("cypher")
    put(chips(link("cypher", t(*names), style="chip", cypher=text) for names, text in _EXAMPLES.items()))
    limits = _SECONDS if may_edit() else _SECONDS[:1]
    with st.form(f"cypher-{hash(cypher)}", border=False):
        typed = st.text_area(
            "Cypher",
            cypher,
            height=130,
            placeholder="MATCH (g:Gene) RETURN g.id, g.name LIMIT 5",
            label_visibility="collapsed",
        )
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            is_run = st.form_submit_button(t("Run", "运行"), type="primary", icon=":material/play_arrow:")
            seconds = st.selectbox(
                control("timeout"),
                limits,
                limits.index(kept) if (kept := st.session_state.get("seconds")) in limits else 0,
                format_func=lambda number: control("timeout") + t(f": {number} s", f"：{number} 秒"),
                label_visibility="collapsed",
                width=180,
            )
        if is_run:
            st.session_state.seconds = seconds
            set_parameters(cypher=typed)
            st.rerun()
    if not cypher:
        notice(t("Pick an example, or write a query and run it.", "请选择一个示例，或输入查询后运行。"))
        return
    with working():
        rows, remarks = ask_aloud(Workspace.query, cypher, timeout=seconds)
    for remark in remarks:
        notice(told(remark), tone="warning")
    _answer(rows, str(hash(cypher)))


def _answer(rows: pl.DataFrame, key: str) -> None:
    if rows.is_empty():
        notice(
            t(
                "Nothing matches. Check labels and properties under “Schema”.",
                "没有结果。请在“图模式”中核对标签和属性。",
            )
        )
        return
    ids, edges = in_answer(rows.head(_MOST_DRAWN))
    views = {"graph": t("Graph", "图"), "table": t("Table", "表格"), "text": t("Text", "文本")}
    default = "graph" if ids or len(edges) else "table"
    view = st.segmented_control(
        t("Show as", "显示方式"),
        views,
        default=default,
        required=True,
        format_func=views.__getitem__,
        key=f"view-{key}",
        label_visibility="collapsed",
    )
    if view == "table":
        table(rows, "query", cells={}, header=str)
    elif view == "text":
        st.code(to_bytes(rows.head(_MOST_PRINTED), Format.table).decode()[:200_000], language=None)
        if len(rows) > _MOST_PRINTED:
            _say_cut(_MOST_PRINTED)
    elif default == "table":
        notice(
            t(
                "To draw the answer, return nodes, relationships or paths: RETURN g, r, t",
                "要绘图，请返回节点、关系或路径，例如 RETURN g, r, t",
            )
        )
    else:
        drawing, panel = st.columns([5, 2])
        with drawing:
            picked = draw(edges.head(_MOST_DRAWN), "answer", loose=ids[:_MOST_DRAWN])
        with panel, st.container(border=True):
            inspect(picked)
        if max(len(rows), len(edges), len(ids)) > _MOST_DRAWN:
            _say_cut(_MOST_DRAWN)


def _say_cut(most: int) -> None:
    aside(
        t(
            f"Only the first {most} are shown. The table has them all.",
            f"仅显示前 {most} 条，完整结果见表格。",
        )
    )


def _schema() -> None:
    links = ask(Workspace.kind_links)
    between = (
        links.filter(pl.col("subject") != pl.col("object"))
        .sort("count", descending=True, maintain_order=True)
        .group_by("subject", "object", maintain_order=True)
        .agg(pl.first("type"), label=pl.first("type"), tier=pl.lit(None, pl.String))
    )
    kinds = pl.concat([links["subject"], links["object"]]).unique().sort()
    nodes = pl.DataFrame({"id": kinds, "name": kinds, "name_zh": kinds, "kind": kinds})
    draw(between, "schema", centres=["Gene"], nodes=nodes, layout="wheel", height=520)
    aside(
        t(
            "Each line shows the commonest relationship between two labels. The tables list them all.",
            "每条连线标出两类节点之间最常见的关系，完整列表见下表。",
        )
    )
    cells = {"what": lambda row: phrase(row["what"]), "meaning": lambda row: phrase(row["meaning"])}
    table(Workspace.schema(), "schema", cells=cells, page_size=20)
    table(links, "schema-counts", cells={}, page_size=10)
