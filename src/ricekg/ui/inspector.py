"""A drawing with a panel beside it, which tells of the node or edge that was clicked."""

from collections.abc import Callable

import streamlit as st

from ricekg import Workspace
from ricekg.ui.evidence import claim, statement
from ricekg.ui.language import t
from ricekg.ui.markup import aside, chips, entity, joined, kind_badge, link, put, tag
from ricekg.ui.session import ask
from ricekg.ui.tables import downloads, position

_MOST_STATEMENTS = 40


def inspect(
    picked: str | None, hint: str | None = None, actions: Callable[[str], None] | None = None
) -> None:
    if not picked:
        hint = hint or t(
            "Click a line for its evidence, or a dot for a summary. Double-click a dot to go to its page.",
            "单击连线查看证据，单击节点查看摘要，双击节点打开其页面。",
        )
        aside(hint)
    elif "\t" in picked:
        _edge(*picked.split("\t"))
    else:
        _node(picked, has_actions=actions is not None)
        if actions:
            actions(picked)


def _node(id: str, has_actions: bool) -> None:
    card = ask(Workspace.card, id).row(0, named=True)
    detail = card["detail"] or ""
    put(
        tag("h3", entity(card), " ", kind_badge(card["kind"])),
        tag("p.quiet", joined((id, position(card), card["name_zh"]))),
        tag("p", detail[:300], "…" * (len(detail) > 300)),
        chips(
            [
                link("entity", t("Open its page", "打开页面"), style="chip", id=id),
                None
                if has_actions
                else link("graph", t("Explore from here", "由此探索"), style="chip", id=id),
            ]
        ),
    )


def _edge(subject: str, type: str, object: str) -> None:
    rows = ask(Workspace.statements, subject, type, object)
    ends = ask(Workspace.entities, subject, object).rows_by_key(
        "id", named=True, include_key=True, unique=True
    )
    named = {
        f"{end}_{key}": value
        for end, id in (("subject", subject), ("object", object))
        for key, value in ends[id].items()
    }
    shown = map(statement, rows.head(_MOST_STATEMENTS).iter_rows(named=True))
    put(tag("h3", claim({**named, "type": type})), tag("div.scroll", *shown))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(t(f"Statements: {len(rows):,}", f"共 {len(rows):,} 条证据"))
        downloads(rows.drop("mentions"), "link-evidence")
