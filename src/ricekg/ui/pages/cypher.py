"""Read-only Cypher, with examples and the schema."""

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.analysis.explore.drawable import in_answer
from ricekg.core.messages import _, phrase
from ricekg.files.output import Format, to_bytes
from ricekg.ui.components import draw
from ricekg.ui.inspector import draw_with_panel
from ricekg.ui.markup import aside, chips, lacks, link, notice, put, title
from ricekg.ui.session import ask, ask_privately, may_edit, workspace
from ricekg.ui.spelling import control
from ricekg.ui.tables import in_words, table
from ricekg.ui.widgets import choice, parameter, set_parameters, tabs, working

_SECONDS = (30, 120, 600)
_MOST_DRAWN = 300
_MOST_PRINTED = 200
_EXAMPLES = {
    phrase("Genes for plant height"): (
        "MATCH (t:Phenotype {id: 'TO:0000207'})<-[r:AFFECTS]-(g:Gene)\n"
        "RETURN g.name AS gene, g.id AS id, r.tier AS tier, size(r.evidence) AS statements\n"
        "ORDER BY statements DESC, id LIMIT 50"
    ),
    phrase("What D1 affects, drawn"): (
        "MATCH (g:Gene {id: 'Os05g0333200'})-[r:AFFECTS]->(t)\nRETURN g, r, t"
    ),
    phrase("Genes that regulate genes"): "MATCH p = (:Gene)-[:REGULATES]->(:Gene)\nRETURN p LIMIT 30",
    phrase("Traits with the most genes"): (
        "MATCH (g:Gene)-[:AFFECTS]->(t:Phenotype)\n"
        "RETURN t.name AS trait, t.name_zh AS chinese, count(g) AS genes\nORDER BY genes DESC LIMIT 20"
    ),
    phrase("Donors of blast resistance"): (
        "MATCH (t:Phenotype {id: 'TO:0000074'})<-[:AFFECTS]-(g:Gene)-[r:HAS_DONOR]->(v:Variety)\n"
        "RETURN g, r, v"
    ),
}


def page() -> None:
    title("cypher", _("Ask the graph anything. Queries only read."))
    parts = {_("Query"): _query, _("Schema"): _schema}
    tabs(f"tabs-{hash(parameter('cypher'))}", parts, ("query", "schema"))


def _query() -> None:
    cypher = parameter("cypher")
    put(chips(link("cypher", name, style="chip", cypher=text) for name, text in _EXAMPLES.items()))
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
            is_run = st.form_submit_button(_("Run"), type="primary", icon=":material/play_arrow:")
            seconds = st.selectbox(
                control("timeout"),
                limits,
                limits.index(kept) if (kept := st.session_state.get("seconds")) in limits else 0,
                format_func=lambda number: _("Time limit: {n} s", n=number),
                label_visibility="collapsed",
                width=180,
            )
        if is_run:
            st.session_state.seconds = seconds
            set_parameters(cypher=typed)
            st.rerun()
    if not cypher:
        notice(_("Pick an example, or write a query and run it."))
        return
    with working():
        rows, notes = ask_privately(Workspace.query, cypher, timeout=seconds)
    for note in notes:
        notice(note, tone="warning")
    _answer(rows, str(hash(cypher)))


def _answer(rows: pl.DataFrame, key: str) -> None:
    if lacks(rows, _("Nothing matches. Check labels and properties under “Schema”.")):
        return
    ids, edges = in_answer(rows.head(_MOST_DRAWN))
    views = {"graph": _("Graph"), "table": _("Table"), "text": _("Text")}
    default = "graph" if ids or len(edges) else "table"
    view = choice(_("Show as"), views, default, f"view-{key}")
    if view == "table":
        table(rows, "query", cells={}, header=str)
    elif view == "text":
        st.code(to_bytes(rows.head(_MOST_PRINTED), Format.table).decode()[:200_000], language=None)
        if len(rows) > _MOST_PRINTED:
            _say_cut(_MOST_PRINTED)
    elif default == "table":
        notice(_("To draw the answer, return nodes, relationships or paths: RETURN g, r, t"))
    else:
        draw_with_panel(edges.head(_MOST_DRAWN), "answer", loose=ids[:_MOST_DRAWN])
        if max(len(rows), len(edges), len(ids)) > _MOST_DRAWN:
            _say_cut(_MOST_DRAWN)


def _say_cut(most: int) -> None:
    aside(_("Only the first {most} are shown. The table has them all.", most=most))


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
    aside(_("Each line shows the commonest relationship between two labels. The tables list them all."))
    table(workspace().schema(), "schema", cells=in_words("what"), page_size=20)
    table(links, "schema-counts", cells={}, page_size=10)
