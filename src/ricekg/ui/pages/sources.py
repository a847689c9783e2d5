"""What the graph is made from, what its last build did, and adding more."""

from collections.abc import Callable
from functools import partial

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.sources.registry import SOURCES
from ricekg.ui.language import t, word
from ricekg.ui.markup import (
    facts,
    figures,
    heading,
    link,
    mistakes_shown,
    notice,
    put,
    show_remarks,
    tag,
    title,
)
from ricekg.ui.remarks import listening
from ricekg.ui.session import ask, editable, may_edit, workspace
from ricekg.ui.tables import USUAL, downloads, table
from ricekg.ui.widgets import is_editable, saved, tabs, upload_of, working


def page() -> None:
    title(
        t("Sources", "数据来源"),
        t(
            "What the graph is made from, and what its last build did.",
            "图谱所用的数据，以及最近一次构建的情况。",
        ),
    )
    status = workspace().status()
    _state(dict(status.filter(group="workspace").select("item", "value").iter_rows()))
    parts: dict[str, Callable[[], None]] = {t("Versions and licences", "版本与许可"): _inputs}
    if workspace().build_number:
        parts |= {t("Last build", "构建报告"): lambda: _report(status), t("What changed", "变化"): _changes}
    tabs("source-tabs", parts | {t("Add data", "添加数据"): _add})


def _state(facts: dict[str, str]) -> None:
    is_current = facts["graph"] == "up to date"
    if "build" not in facts:
        text = t("There is no graph yet. Add data, then build.", "还没有图谱。请先添加数据，再构建。")
    else:
        number, when = facts["build"], facts["built"].replace("T", " ", 1)
        text = t(f"Build {number}, made {when}. ", f"第 {number} 次构建，时间 {when}。") + (
            t("It is up to date.", "图谱已是最新。")
            if is_current
            else t("The inputs, verdicts or ricekg have changed since.", "此后数据、审核结果或程序已有变动。")
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(text, tone="done" if is_current else "warning")
        is_asked = may_edit() and not is_current and st.button(t("Build now", "立即构建"), type="primary")
    if is_asked:
        with (
            mistakes_shown(),
            working(
                t("Building ... A full graph takes a minute or two.", "正在构建……完整图谱约需一两分钟。")
            ),
        ):
            editable().build()
            st.rerun()


def _inputs() -> None:
    # Where a file came from on the server is no visitor's business.
    rows = workspace().sources().drop("origin")
    cards = (
        tag(
            "div.card",
            tag("h3", word(row["source"])),
            tag("p", row["citation"]),
            tag("p.quiet", word("licence"), ": ", row["licence"]),
        )
        for row in rows.unique("source", keep="first", maintain_order=True).iter_rows(named=True)
    )
    put(tag("div.cards", *cards))
    empty = t("There are no inputs. See “Add data”.", "还没有数据，请前往“添加数据”。")
    cells = {**USUAL, "added": lambda row: (row["added"] or "")[:10]}
    table(
        rows,
        "sources",
        ["source", "part", "file", "version", "records", "added"],
        cells,
        empty=empty,
        page_size=20,
    )


def _report(status: pl.DataFrame) -> None:
    counts = status.filter(pl.col("group") != "workspace").drop("value")
    totals = ("nodes", "relationships", "skipped", "conflicts", "waiting for review")
    put(figures((word(group), int(counts.filter(group=group)["count"].sum())) for group in totals))
    views = {"counts": t("Counts", "统计"), "skipped": word("skipped"), "conflicts": word("conflicts")}
    view = st.segmented_control(
        "report",
        views,
        default="counts",
        required=True,
        format_func=views.__getitem__,
        label_visibility="collapsed",
    )
    if view == "counts":
        cards = (
            tag(
                "div.card",
                tag("h3", word(rows["group"][0])),
                facts(((word(item), f"{count:,}") for _, item, count in rows.iter_rows()), "counts"),
            )
            for rows in counts.partition_by("group")
        )
        put(tag("div.cards.wide", *cards))
        with st.container(horizontal=True):
            downloads(counts, "build-report")
    elif view == "skipped":
        table(ask(Workspace.skipped), "skipped", empty=t("The build skipped nothing.", "没有跳过任何记录。"))
    else:
        cells = {"id": lambda row: link("entity", row["id"], id=row["id"])}
        table(
            ask(Workspace.conflicts),
            "conflicts",
            cells=cells,
            empty=t("The sources agree.", "各来源之间没有冲突。"),
        )


def _changes() -> None:
    if workspace().build_number == 1:
        notice(
            t(
                "This is the first build. After the next, its changes are listed here.",
                "这是首次构建。下次构建后，这里会列出变化。",
            )
        )
        return
    with working():
        rows = ask(Workspace.changes)
    put(
        figures((word(change), len(rows.filter(change=change))) for change in ("added", "removed", "altered"))
    )
    cells = {column: lambda row, column=column: word(row[column]) for column in ("change", "what", "kind")}
    table(rows, "changes", cells=cells, empty=t("The graph is the same as before.", "图谱与上次构建相同。"))


def _add() -> None:
    if workspace().is_sample:
        notice(
            t(
                "The sample never mixes with real data. Open a workspace of your own to add some.",
                "示例数据不与真实数据混用。请打开您自己的工作区来添加数据。",
            )
        )
        return
    if not is_editable():
        return
    heading(t("From files", "从文件添加"))
    with st.form("add", clear_on_submit=True, border=False):
        kinds = list(SOURCES)
        kind = st.selectbox(
            t("They are from", "文件来源"), kinds, kinds.index("documents"), format_func=word, width=300
        )
        files = st.file_uploader(t("Files", "文件"), accept_multiple_files=True)
        is_asked = st.form_submit_button(t("Add", "添加"), type="primary")
    if is_asked and files:
        with mistakes_shown(), saved(*map(upload_of, files)) as paths:
            _take_in(lambda: editable().add(kind, filter(None, paths)))
    heading(
        t("From the internet", "从网络获取"),
        t(
            "The crawl asks for one page a second, so it takes hours. It resumes if it is stopped.",
            "抓取速度为每秒一页，需数小时；中断后可继续。",
        ),
    )
    jobs: dict[str, Callable[[Workspace], pl.DataFrame]] = {
        t("Download the open databases", "下载开放数据库"): Workspace.fetch,
        t("Crawl ricedata.cn's genes", "抓取国家水稻数据中心的基因"): Workspace.crawl_genes,
        t("Crawl its varieties", "抓取其品种"): Workspace.crawl_varieties,
    }
    with st.container(horizontal=True):
        asked = [job for label, job in jobs.items() if st.button(label)]
    for job in asked:
        with mistakes_shown():
            _take_in(partial(job, editable()))
    if done := st.session_state.get("taken-in"):
        heading(t("Done. Build to put it in the graph.", "已完成。构建后即写入图谱。"))
        table(done[0], "added")
        show_remarks(done[1])


def _take_in(work: Callable[[], pl.DataFrame]) -> None:
    with working(), listening() as remarks:
        st.session_state["taken-in"] = work(), remarks
    st.rerun()
