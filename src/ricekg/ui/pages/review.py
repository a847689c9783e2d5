"""Doubtful terms and links, one at a time."""

from collections.abc import Sequence

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.kg.corrections import LINK_TYPES, TERM_TYPES
from ricekg.ui.evidence import claim, highlighted, statement
from ricekg.ui.language import t, word
from ricekg.ui.markup import (
    Row,
    heading,
    joined,
    kind_badge,
    link,
    link_out,
    mistakes_shown,
    notice,
    put,
    tag,
    title,
)
from ricekg.ui.session import ask, ask_aloud, editable, workspace
from ricekg.ui.tables import table, term_name
from ricekg.ui.widgets import is_editable, tabs


def page() -> None:
    title(
        t("Review", "审核"),
        t(
            "Your verdicts win over the model in every later build.",
            "您的审核结果优先于模型，并在之后的每次构建中生效。",
        ),
    )
    verdicts = workspace().corrections()
    key = tuple(verdicts.rows())
    tabs(
        "review-tabs",
        {
            t("Terms", "术语"): lambda: _terms(ask_aloud(_waiting_terms, key)[0]),
            t("Links", "关系"): lambda: _links(ask_aloud(_waiting_links, key)[0]),
            t("Decided", "已审核"): lambda: _decided(verdicts),
        },
    )


def _waiting_terms(workspace: Workspace, _verdicts: object) -> pl.DataFrame:
    return workspace.review_terms()


def _waiting_links(workspace: Workspace, _verdicts: object) -> pl.DataFrame:
    return workspace.review_links()


def _terms(rows: pl.DataFrame) -> None:
    if row := _next(rows, "terms"):
        term, sentence = row["term"], row["sentence"] or ""
        start = sentence.find(term)
        spans = [{"start": start, "end": start + len(term), "kind": row["type"]}] * (start >= 0)
        odds = t(
            f"probability {row['probability']:.2f}, seen {row['count']} ×",
            f"概率 {row['probability']:.2f}，出现 {row['count']} 次",
        )
        with st.container(border=True):
            put(
                tag("h2", term, " ", kind_badge(row["type"])),
                tag("p.prose", highlighted(sentence, spans)),
                tag("p.quiet", joined((odds, link_out(row["address"], word("source"))))),
            )
            _verdicts("terms", [term], TERM_TYPES)
        heading(t("Waiting", "待审核"))
        table(
            rows,
            "review-terms",
            ["term", "type", "probability", "count", "sentence"],
            {"type": lambda row: kind_badge(row["type"])},
            page_size=8,
        )


def _links(rows: pl.DataFrame) -> None:
    def in_words(row: Row) -> object:
        ids = {"subject_id": row["subject"], "object_id": row["object"]}
        return claim({**row, **ids, "subject_kind": "Gene", "object_name_zh": term_name(row["object_name"])})

    if row := _next(rows, "links"):
        about = [row["subject"], row["type"], row["object"]]
        with st.container(border=True):
            said = ask(Workspace.statements, *about).head(5).iter_rows(named=True)
            put(tag("h2", in_words(row)), *map(statement, said))
            _verdicts("links", about, LINK_TYPES)
        heading(t("Waiting", "待审核"))
        table(rows, "review-links", ["link", "count", "sentence"], {"link": in_words}, page_size=8)


def _next(rows: pl.DataFrame, queue: str) -> Row | None:
    if rows.is_empty():
        notice(
            t(
                "Nothing is waiting. New doubts appear after a build with new text.",
                "没有待审核的内容。加入新文本并重新构建后会出现新的条目。",
            ),
            tone="done",
        )
        return None
    return rows.row(st.session_state.get(f"skipped-{queue}", 0) % len(rows), named=True)


def _verdicts(queue: str, about: list[str], types: Sequence[str]) -> None:
    if not is_editable():
        return
    # Keys name the item, so a click that comes late cannot fall on the next one.
    key = f"{queue}-{hash(tuple(about))}"
    verdict: tuple[str, str | None] | None = None
    with st.container(horizontal=True):
        if st.button(t("Accept", "接受"), key=f"accept-{key}", type="primary", shortcut="A"):
            verdict = "accept", None
        if st.button(t("Reject", "拒绝"), key=f"reject-{key}", shortcut="X"):
            verdict = "reject", None
        if chosen := st.menu_button(
            t("Change type", "更改类型"), types, format_func=word, key=f"retype-{key}"
        ):
            verdict = "retype", chosen
        with (
            st.popover(t("Merge into", "合并到"), key=f"merge-{key}"),
            st.form(f"target-{key}", border=False),
        ):
            target = st.text_input(t("Name or id of the right entity", "正确实体的名称或编号"))
            if st.form_submit_button(t("Merge", "合并")):
                verdict = "merge", target
        if st.button(t("Skip", "跳过"), key=f"skip-{key}", type="tertiary", shortcut="S"):
            st.session_state[f"skipped-{queue}"] = st.session_state.get(f"skipped-{queue}", 0) + 1
            st.rerun()
    if verdict:
        with mistakes_shown():
            editable().correct(verdict[0], about, verdict[1])
            st.rerun()


def _decided(verdicts: pl.DataFrame) -> None:
    def about(row: Row) -> list[str]:
        return [row["term"]] if row["term"] else [row["subject"], row["relationship"], row["object"]]

    cells = {
        "about": lambda row: " ".join(about(row)),
        "action": lambda row: word(row["action"]),
        "type": lambda row: word(row["type"]),
    }
    empty = t("No verdict yet. Start with “Terms” or “Links”.", "还没有审核记录，请从“术语”或“关系”开始。")
    table(verdicts.reverse(), "verdicts", ["about", "action", "type", "target"], cells, empty=empty)
    if len(verdicts) and is_editable():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            choices = [tuple(about(row)) for row in verdicts.reverse().iter_rows(named=True)]
            chosen = st.selectbox(t("Take back", "撤销审核"), choices, format_func=" ".join, width=420)
            if st.button(t("Undo", "撤销")):
                editable().undo(chosen)
                st.rerun()
        notice(
            t("Verdicts reach the graph with the next build: ", "审核结果将在下次构建时写入图谱："),
            link("sources", t("Sources", "数据来源")),
        )
