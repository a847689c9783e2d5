"""What the graph is made from, what its last build did, and adding more."""

from collections.abc import Callable

import polars as pl
import streamlit as st

from ricekg import RicekgError, Workspace
from ricekg.ui import tasks
from ricekg.ui.language import phrase, t, word
from ricekg.ui.markup import (
    facts,
    figures,
    link,
    notice,
    put,
    tag,
    title,
    told,
)
from ricekg.ui.pages import adding
from ricekg.ui.session import ask, editable, may_edit, workspace
from ricekg.ui.tables import USUAL, downloads, table
from ricekg.ui.widgets import tabs, working


def page() -> None:
    title(
        t("Sources", "数据来源"),
        t(
            "What the graph is made from, and what its last build did.",
            "图谱所用的数据，以及最近一次构建的情况。",
        ),
    )
    has_graph = _state()
    adding.show_task()
    parts: dict[str, Callable[[], None]] = {t("Add data", "添加数据"): adding.show}
    names: tuple[str, ...] = ("add",)
    if has_graph:
        parts = {t("Last build", "构建报告"): _report, t("What changed", "变化"): _changes} | parts
        names = ("report", "changes", *names)
    if workspace().exists:
        parts, names = {t("Versions and licences", "版本与许可"): _inputs} | parts, ("inputs", *names)
    tabs("source-tabs", parts, names)


def _state() -> bool:
    """Says whether the graph is up to date. Returns whether there is one to read."""
    is_current, text = (
        None,
        t("There is no graph yet. Add data, then build.", "还没有图谱。请先添加数据，再构建。"),
    )
    refusal = ""
    try:
        if workspace().build_number:
            facts = dict(workspace().status().filter(group="workspace").select("item", "value").iter_rows())
            is_current, number = facts["graph"] == "up to date", facts["build"]
            when = facts["built"].replace("T", " ", 1)
            text = t(f"Build {number}, made {when}. ", f"第 {number} 次构建，时间 {when}。") + (
                t("It is up to date.", "图谱已是最新。")
                if is_current
                else t(
                    "The inputs, verdicts or ricekg have changed since.", "此后数据、审核结果或程序已有变动。"
                )
            )
    except RicekgError as error:
        text = told(refusal := str(error))
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(text, tone="done" if is_current else "warning")
        if may_edit() and workspace().exists:
            st.button(
                t("Build now", "立即构建"),
                type="secondary" if is_current else "primary",
                disabled=tasks.is_busy(),
                on_click=_build,
                args=[False],
            )
            # Only where a message advises it, as it may go on without a lost input.
            if "build --force" in f"{refusal} {(task := tasks.latest()) and task.error}":
                st.button(t("Build anyway", "仍然构建"), on_click=_build, args=[True])
    return is_current is not None


def _build(is_forced: bool) -> None:
    target = editable()

    def build() -> None:
        target.build(force=is_forced)

    tasks.start(("Building the graph", "构建图谱"), build)


def _inputs() -> None:
    # Where a file came from on the server is no visitor's business.
    rows = workspace().sources().drop("origin")
    cards = (
        tag(
            "div.card",
            tag("h3", word(row["source"])),
            tag("p", phrase(row["citation"])),
            tag("p.quiet", word("licence"), t(": ", "："), phrase(row["licence"])),
        )
        for row in rows.unique("source", keep="first", maintain_order=True).iter_rows(named=True)
    )
    put(tag("div.cards", *cards))
    empty = t("There are no inputs. See “Add data”.", "还没有数据，请前往“添加数据”。")
    cells = {
        **USUAL,
        "part": lambda row: phrase(row["part"]),
        "version": lambda row: phrase(row["version"]),
        "added": lambda row: (row["added"] or "")[:10],
    }
    table(
        rows,
        "sources",
        ["source", "part", "file", "version", "records", "added"],
        cells,
        empty=empty,
        page_size=20,
        header=lambda column: word("date" if column == "added" else column),
    )
    if may_edit() and len(rows) and not workspace().is_sample:
        _removal(rows)


def _removal(rows: pl.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            t("Remove an input", "移除数据"),
            rows.select("source", "file").unique(maintain_order=True).rows(),
            None,
            format_func=lambda one: f"{word(one[0])}: {one[1]}",
            placeholder=t(
                "It moves to the workspace's folder “removed”", "文件将移至工作区的 removed 文件夹"
            ),
            width=460,
        )
        if st.button(t("Remove", "移除"), disabled=not chosen or tasks.is_busy()) and chosen:
            editable().remove(*chosen)
            st.rerun()


def _report() -> None:
    counts = workspace().status().filter(pl.col("group") != "workspace").drop("value")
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
                facts(((phrase(word(item)), f"{count:,}") for _, item, count in rows.iter_rows()), "counts"),
            )
            for rows in counts.partition_by("group")
        )
        put(tag("div.cards.wide", *cards))
        with st.container(horizontal=True):
            downloads(counts, "build-report")
    elif view == "skipped":
        _skipped()
    else:
        cells = {
            "id": lambda row: tag("span.number", link("entity", row["id"], id=row["id"])),
            "about": lambda row: phrase(row["about"]),
            "detail": lambda row: phrase(row["detail"]),
        }
        table(
            ask(Workspace.conflicts),
            "conflicts",
            cells=cells,
            empty=t("The sources agree.", "各来源之间没有冲突。"),
        )


def _skipped() -> None:
    rows = ask(Workspace.skipped)
    sources = rows["source"].unique().sort().to_list()
    if source := st.pills(word("source"), sources, format_func=word, label_visibility="collapsed"):
        rows = rows.filter(source=source)
    table(rows, "skipped", empty=t("The build skipped nothing.", "没有跳过任何记录。"))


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
