"""The Sources page's tab for adding files, downloading and crawling, and how such work is going."""

import os
import re
from collections.abc import Callable
from functools import partial

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.crawler.site import BASE_URL
from ricekg.kg.inputs.registry import RAP_RELEASE, SOURCES
from ricekg.ui import tasks
from ricekg.ui.language import phrase, t, word
from ricekg.ui.markup import aside, heading, notice, show_failure, show_remarks, tag, told
from ricekg.ui.remarks import without_upload_folder
from ricekg.ui.remedies import control
from ricekg.ui.session import editable, may_edit, workspace
from ricekg.ui.tables import USUAL, table
from ricekg.ui.widgets import Upload, is_editable, saved, upload_of

_STEP = re.compile(r"(.*?)(?: \.\.\.|: ([\d,]+)(?: of ([\d,]+))?)", re.DOTALL)
_AS_PUBLISHED = ("Its files as they were published, packed or not.", "该来源发布的原始文件，压缩与否均可。")
_HOLDS = {
    "documents": ("Papers and notes as PDF, Word, HTML or text.", "论文或笔记：PDF、Word、HTML 或文本文件。"),
    "ricedata": ("Saved pages of genes or varieties.", "已保存的基因或品种网页。"),
    "varieties": (
        "An Excel or CSV table with a row for each line, and columns such as "
        "variety, parents, plant height (cm) and blast.",
        "Excel 或 CSV 表格，每行一个品系，列名如：品种名称、亲本来源、株高(cm)、稻瘟病。",
    ),
}


def show() -> None:
    if workspace().is_sample:
        notice(
            t(
                "The sample never mixes with real data. Open a workspace of your own to add some.",
                "示例数据不与真实数据混用。请打开您自己的工作区来添加数据。",
            )
        )
    elif is_editable():
        _from_internet()
        _from_files()


def _from_internet() -> None:
    heading(
        t("From the internet", "从网络获取"),
        t(
            "Start with the open databases. A crawl takes hours; it goes on if you leave this page, "
            "and resumes if it is stopped.",
            "建议先下载开放数据库。抓取需数小时，离开本页不会中断，中断后也可继续。",
        ),
    )
    with st.form("internet", border=False):
        buttons = st.container(horizontal=True)
        with (
            st.expander(t("Addresses and pace", "地址与速度"), type="compact"),
            st.container(horizontal=True),
        ):
            mirror = st.text_input(
                t("Mirror of the databases", "数据库镜像"),
                os.environ.get("RICEKG_MIRROR", ""),
                placeholder=t("None", "无"),
            )
            release = st.text_input(control("rap-release"), placeholder=RAP_RELEASE)
            site = st.text_input(t("Site to crawl", "抓取的网站"), BASE_URL).strip()
            delay = st.number_input(control("delay"), 0.0, 3600.0, 1.0, 0.5, "%g")
        jobs: dict[tuple[str, str], Callable[[Workspace], pl.DataFrame]] = {
            ("Download the open databases", "下载开放数据库"): lambda target: target.fetch(
                rap_release=release.strip() or None, mirror=mirror.strip() or None
            ),
            ("Crawl ricedata.cn's genes", "抓取国家水稻数据中心的基因"): lambda target: target.crawl_genes(
                site, delay
            ),
            ("Crawl ricedata.cn's varieties", "抓取国家水稻数据中心的品种"): lambda target: (
                target.crawl_varieties(site, delay)
            ),
        }
        asked = [label for label in jobs if buttons.form_submit_button(t(*label), disabled=tasks.is_busy())]
    if asked:
        tasks.start(asked[0], partial(jobs[asked[0]], editable()))
        st.rerun()


def _from_files() -> None:
    heading(t("From files", "从文件添加"))
    kinds = list(SOURCES)
    kind = st.selectbox(
        t("They are from", "文件来源"),
        kinds,
        kinds.index("documents"),
        format_func=word,
        width=300,
        key="kind",
    )
    aside(t(*_HOLDS.get(kind, _AS_PUBLISHED)))
    with st.form("add", clear_on_submit=True, border=False):
        files = st.file_uploader(t("Files", "文件"), accept_multiple_files=True)
        is_asked = st.form_submit_button(t("Add", "添加"), disabled=tasks.is_busy())
    if is_asked and not files:
        notice(t("Choose at least one file first.", "请先选择至少一个文件。"), tone="warning")
    elif is_asked:
        tasks.start(("Add files", "添加文件"), partial(_add, editable(), kind, [*map(upload_of, files)]))
        st.rerun()


def _add(target: Workspace, kind: str, uploads: list[Upload | None]) -> pl.DataFrame:
    with saved(*uploads) as paths:
        rows = target.add(kind, filter(None, paths))
    return rows.with_columns(pl.col("file", "outcome").map_elements(without_upload_folder, pl.String))


def show_task() -> None:
    """What is being done, or how the last work ended."""
    if not (task := tasks.latest()) or not may_edit():
        return
    if task.is_alive():
        _running(task)
        return
    with st.container(border=True):
        if task.error:
            show_failure(task.error)
        elif task.was_stopped:
            advice = t(
                "Stopped. Nothing is lost; start it again to go on.",
                "已停止。数据没有丢失，重新开始即可继续。",
            )
            notice(tag("b", t(*task.label)), t(": ", "："), advice, tone="warning")
        else:
            _outcome(task)
        show_remarks(task.remarks)


@st.fragment(run_every=1)
def _running(task: tasks.Task) -> None:
    if not task.is_alive():
        st.rerun()
    label, done, total = match.groups() if (match := _STEP.fullmatch(task.step)) else ("", None, None)
    count = " / ".join(filter(None, (done, total)))
    step = t("Stopping", "正在停止") if task.is_stopping else phrase(label) or t("Starting", "正在开始")
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(tag("b", t(*task.label)), t(": ", "："), step, " ", count, tone="busy")
        st.button(t("Stop", "停止"), on_click=task.stop, disabled=task.is_stopping)


def _outcome(task: tasks.Task) -> None:
    rows = task.rows
    failed = rows["records"].null_count() if rows is not None and "records" in rows.columns else 0
    text = (
        t(f"{failed} failed; see why below.", f"{failed} 项失败，原因见下。")
        if failed
        else t("Done.", "已完成。")
    )
    if rows is not None and failed < len(rows):
        text += t(" Build to put the data in the graph.", "构建后即写入图谱。")
    notice(tag("b", t(*task.label)), t(": ", "："), text, tone="warning" if failed else "done")
    if rows is not None:
        cells = {
            **USUAL,
            "part": lambda row: phrase(row["part"]),
            "file": lambda row: tag(
                "span.breakable", phrase(row["file"]) if row["source"] == "ricedata" else row["file"]
            ),
            "outcome": lambda row: told(phrase(row["outcome"])),
        }
        table(rows, "added", cells=cells, page_size=6)
