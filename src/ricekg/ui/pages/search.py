"""The home page, with one box for any name."""

import streamlit as st

from ricekg import Workspace
from ricekg.ui.language import t
from ricekg.ui.markup import heading, put, tag
from ricekg.ui.session import ask
from ricekg.ui.tables import table


def page() -> None:
    put(tag("div.hero", tag("h1", t("The rice knowledge graph", "水稻知识图谱"))))
    text = st.text_input(
        t("Search", "搜索"), key="q", type="search", live="300ms", bind="query-params", max_chars=500
    ).strip()
    if text:
        found = ask(Workspace.find, text).drop_nulls("id")
        if len(found):
            heading(t("With this name", "同名条目"))
            table(found, "names", ["name", "id", "kind", "name_zh", "matched"])
        heading(t("In names and descriptions", "名称与描述中的匹配"))
        table(ask(Workspace.search, text), "search", ["name", "id", "kind", "snippet"])
