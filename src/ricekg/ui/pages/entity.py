"""One entity in full."""

import streamlit as st

from ricekg import Workspace
from ricekg.ui.language import t
from ricekg.ui.markup import facts, joined, kind_badge, put, tag
from ricekg.ui.pages.explorer import drawn_with_inspector
from ricekg.ui.session import ask


def page() -> None:
    card = ask(Workspace.show, st.query_params.get("id", "")).row(0, named=True)
    put(
        kind_badge(card["kind"]),
        tag("h1", card["name"], tag("small", card["name_zh"])),
        facts([(t("ID", "编号"), card["id"]), (t("Other names", "别名"), joined(card["aliases"], ", "))]),
        tag("p.prose.scroll", card["detail"]),
    )
    drawn_with_inspector(ask(Workspace.neighbours, card["id"]), "around", centres=[card["id"]])
