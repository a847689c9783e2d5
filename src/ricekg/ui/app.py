"""The frame around every page: navigation, language, login, and what a failure looks like."""

from pathlib import Path
from types import ModuleType

import streamlit as st

from ricekg.ui import session
from ricekg.ui.components import follow_links
from ricekg.ui.language import LANGUAGES, choose_language, t
from ricekg.ui.markup import link, mistakes_shown, notice
from ricekg.ui.pages import (
    annotators,
    cypher,
    entity,
    explorer,
    genes,
    region,
    review,
    search,
    sources,
    text,
    variety_search,
)
from ricekg.ui.warming import warm

_STATIC = Path(__file__).with_name("static")


def main() -> None:
    choose_language()
    st.set_page_config(page_icon=str(_STATIC / "icon.svg"), layout="wide", initial_sidebar_state=230)
    st.logo(str(_STATIC / "logo.svg"), size="large")
    st.html(_STATIC / "style.css")
    follow_links()
    page = st.navigation(_pages(), expanded=True)
    with st.sidebar:
        _sidebar()
    with mistakes_shown():
        if session.workspace().build_number or page.url_path in ("sources", "annotators"):
            page.run()
        else:
            advice = t(
                "There is no graph yet. Add data and build it under ", "还没有图谱。请先添加数据并构建："
            )
            notice(advice, link("sources", t("Sources", "数据来源"), tab="add"), tone="warning")
    warm(session.workspace())


def _pages() -> dict[str, list[st.Page]]:
    def page(module: ModuleType, path: str, title: str, icon: str) -> st.Page:
        return st.Page(module.page, title=title, icon=f":material/{icon}:", url_path=path)

    return {
        t("Explore", "浏览"): [
            st.Page(search.page, title=t("Search", "搜索"), icon=":material/search:", default=True),
            st.Page(entity.page, title="ricekg", url_path="entity", visibility="hidden"),
            page(explorer, "graph", t("Graph", "图谱"), "hub"),
            page(variety_search, "varieties", t("Varieties", "品种"), "grass"),
            page(cypher, "cypher", "Cypher", "terminal"),
        ],
        t("Analyse", "分析"): [
            page(genes, "genes", t("Gene list", "基因列表"), "list_alt"),
            page(region, "region", t("Region", "区间候选基因"), "straighten"),
            page(text, "text", t("Text", "文本抽取"), "article"),
            page(annotators, "annotators", t("Annotators", "表格注释"), "model_training"),
        ],
        t("Maintain", "维护"): [
            page(review, "review", t("Review", "审核"), "fact_check"),
            page(sources, "sources", t("Sources", "数据来源"), "database"),
        ],
    }


def _sidebar() -> None:
    st.segmented_control(
        "Language / 语言",
        LANGUAGES,
        format_func=LANGUAGES.__getitem__,
        key="language",
        required=True,
        label_visibility="collapsed",
        width="stretch",
    )
    if session.workspace().is_sample:
        advice = t(
            "This is a sample written by a model. Do not cite it.", "当前为模型撰写的示例数据，请勿引用。"
        )
        notice(advice, tone="warning")
    if session.access().password:
        _login()


def _login() -> None:
    if session.may_edit():
        st.button(t("Log out", "退出登录"), on_click=session.log_out, width="stretch")
        return
    with st.form("login", clear_on_submit=True):
        guess = st.text_input(
            t("Password for editing", "编辑密码"), type="password", autocomplete="current-password"
        )
        if st.form_submit_button(t("Log in", "登录")):
            if session.log_in(guess):
                st.rerun()
            notice(t("Wrong password. Try again.", "密码错误，请重试。"), tone="error")
