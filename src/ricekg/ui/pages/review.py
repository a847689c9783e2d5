"""Doubtful terms and links, one at a time."""

from collections.abc import Sequence

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.core.messages import _, phrase
from ricekg.kg.corrections import LINK_TYPES, TERM_TYPES
from ricekg.ui.evidence import claim, highlighted, statement
from ricekg.ui.markup import Row, heading, kind_badge, link_out, mistakes_shown, notice, put, tag, title
from ricekg.ui.session import ask, ask_privately, editable, run, workspace
from ricekg.ui.tables import in_words, table, term_name
from ricekg.ui.vocabulary import word
from ricekg.ui.widgets import is_editable, tabs, toolbar


def page() -> None:
    title("review", _("Your verdicts win over the model in every later build."))
    verdicts = workspace().corrections()
    key = tuple(verdicts.rows())
    parts = {
        _("Terms"): lambda: _terms(ask_privately(Workspace.review_terms, depends_on=key).rows),
        _("Links"): lambda: _links(ask_privately(Workspace.review_links, depends_on=key).rows),
        _("Decided"): lambda: _decided(verdicts),
    }
    tabs("review-tabs", parts)


def _terms(rows: pl.DataFrame) -> None:
    if row := _next(rows, "terms"):
        term, sentence = row["term"], row["sentence"] or ""
        start = sentence.find(term)
        spans = [{"start": start, "end": start + len(term), "kind": row["type"]}] if start >= 0 else []
        odds = _("probability {p:.2f}, seen {n} ×", p=row["probability"], n=row["count"])
        with st.container(border=True):
            put(
                tag("h2", term, " ", kind_badge(row["type"])),
                tag("p.prose", highlighted(sentence, spans)),
                tag("p.quiet", odds, " · ", link_out(row["address"], word("source"))),
            )
            _verdicts("terms", [term], TERM_TYPES)
        heading(_("Waiting"))
        columns = ["term", "type", "probability", "count", "sentence"]
        table(rows, "review-terms", columns, {"type": lambda row: kind_badge(row["type"])}, page_size=8)


def _links(rows: pl.DataFrame) -> None:
    def claimed(row: Row) -> object:
        ids = {"subject_id": row["subject"], "object_id": row["object"]}
        return claim({**row, **ids, "subject_kind": "Gene", "object_name_zh": term_name(row["object_name"])})

    if row := _next(rows, "links"):
        about = [row["subject"], row["type"], row["object"]]
        with st.container(border=True):
            said = ask(Workspace.statements, *about).head(5).iter_rows(named=True)
            put(tag("h2", claimed(row)), *map(statement, said))
            _verdicts("links", about, LINK_TYPES)
        heading(_("Waiting"))
        table(rows, "review-links", ["link", "count", "sentence"], {"link": claimed}, page_size=8)


def _next(rows: pl.DataFrame, queue: str) -> Row | None:
    if rows.is_empty():
        notice(_("Nothing is waiting. New doubts appear after a build with new text."), tone="done")
        return None
    return rows.row(st.session_state.get(f"skipped-{queue}", 0) % len(rows), named=True)


def _verdicts(queue: str, about: list[str], types: Sequence[str]) -> None:
    if not is_editable():
        return
    # Keys name the item, so a click that comes late cannot fall on the next one.
    key = f"{queue}-{hash(tuple(about))}"
    verdict: tuple[str, str | None] | None = None
    with st.container(horizontal=True):
        if st.button(_("Accept"), key=f"accept-{key}", type="primary", shortcut="A"):
            verdict = "accept", None
        if st.button(_("Reject"), key=f"reject-{key}", shortcut="X"):
            verdict = "reject", None
        if chosen := st.menu_button(_("Change type"), types, format_func=word, key=f"retype-{key}"):
            verdict = "retype", chosen
        with st.popover(_("Merge into"), key=f"merge-{key}"), st.form(f"target-{key}", border=False):
            target = st.text_input(_("Name or id of the right entity"))
            if st.form_submit_button(_("Merge")):
                verdict = "merge", target
        if st.button(_("Skip"), key=f"skip-{key}", type="tertiary", shortcut="S"):
            st.session_state[f"skipped-{queue}"] = st.session_state.get(f"skipped-{queue}", 0) + 1
            st.rerun()
    if verdict:
        with mistakes_shown():
            run(editable().correct, verdict[0], about, verdict[1])
            st.rerun()


def _decided(verdicts: pl.DataFrame) -> None:
    def about(row: Row) -> list[str]:
        return [row["term"]] if row["term"] else [row["subject"], row["relationship"], row["object"]]

    cells = {"about": lambda row: " ".join(about(row)), **in_words("action", "type")}
    empty = _("No verdict yet. Start with “Terms” or “Links”.")
    table(verdicts.reverse(), "verdicts", ["about", "action", "type", "target"], cells, empty=empty)
    if len(verdicts) and is_editable():
        with toolbar("bottom"):
            choices = [tuple(about(row)) for row in verdicts.reverse().iter_rows(named=True)]
            chosen = st.selectbox(_("Take back"), choices, format_func=" ".join, width=420)
            if st.button(_("Undo")):
                run(editable().undo, chosen)
                st.rerun()
        notice(phrase("Verdicts reach the graph with the next build: {op:build}"))
