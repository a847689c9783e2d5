"""The frame around every page: navigation, language, login, and what a failure looks like."""

from pathlib import Path

import streamlit as st

from ricekg import RicekgError
from ricekg.ui import session
from ricekg.ui.components import follow_links
from ricekg.ui.language import LANGUAGES, choose_language, t
from ricekg.ui.markup import mistakes_shown, notice, show_mistake
from ricekg.ui.pages import cypher, entity, explorer, search

_STATIC = Path(__file__).with_name("static")


def main() -> None:
    choose_language()
    st.set_page_config(page_icon=str(_STATIC / "icon.svg"), layout="wide", initial_sidebar_state=230)
    st.logo(str(_STATIC / "logo.svg"), size="large")
    st.html(_STATIC / "style.css")
    page = st.navigation(_pages(), expanded=True)
    with st.sidebar:
        _sidebar()
    with mistakes_shown():
        page.run()


def show_failure(error: Exception) -> bool:
    """Streamlit logs the traceback where the server runs. The page gets only what to do next."""
    if isinstance(error, RicekgError):
        show_mistake(error)
    else:
        text = t(
            "Something went wrong in ricekg. Reload the page. If it happens again, report it with "
            "the messages in the window where ricekg runs.",
            "ricekg 出现了内部错误。请刷新页面；如再次出现，请连同运行 ricekg 的窗口中的信息一起反馈。",
        )
        notice(text, tone="error")
    return True


def _pages() -> dict[str, list[st.Page]]:
    return {
        t("Explore", "浏览"): [
            st.Page(search.page, title=t("Search", "搜索"), icon=":material/search:", default=True),
            st.Page(entity.page, title="ricekg", url_path="entity", visibility="hidden"),
            st.Page(explorer.page, title=t("Graph", "图谱"), icon=":material/hub:", url_path="graph"),
            st.Page(cypher.page, title="Cypher", icon=":material/terminal:", url_path="cypher"),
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
        text = t(
            "This is a sample written by a model. Do not cite it.", "当前为模型撰写的示例数据，请勿引用。"
        )
        notice(text, tone="warning")
    follow_links()
