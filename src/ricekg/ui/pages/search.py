"""The first page: one box for any name, region or question."""

import streamlit as st

from ricekg import RicekgError, Workspace
from ricekg.ui.language import t
from ricekg.ui.markup import (
    Row,
    chips,
    entity,
    heading,
    joined,
    kind_badge,
    link,
    mistakes_shown,
    notice,
    put,
    tag,
    told,
)
from ricekg.ui.pages import answer, candidates, home
from ricekg.ui.session import ask, ask_aloud, workspace
from ricekg.ui.tables import USUAL, position, table
from ricekg.ui.widgets import working

_MOST_CARDS = 6


def page() -> None:
    lead = t(
        "Genes, traits and varieties, in Chinese and English. Every link shows its evidence.",
        "基因、性状与品种，中英文皆可检索。每一条关系都附有证据。",
    )
    put(tag("div.hero", tag("h1", t("The rice knowledge graph", "水稻知识图谱")), tag("p.lead", lead)))
    text = st.text_input(
        t("Search", "搜索"),
        key="q",
        type="search",
        live="400ms",
        bind="query-params",
        max_chars=500,
        placeholder=t(
            "A gene, locus, trait, variety, region or question", "基因、位点、性状、品种、区间或问题"
        ),
        label_visibility="collapsed",
    ).strip()
    if text:
        _results(text)
    else:
        home.show()


def _results(text: str) -> None:
    if workspace().is_region(text):
        put(
            chips(
                [
                    link(
                        "region",
                        t("Rank these genes for a trait", "按性状对这些基因排序"),
                        style="chip.main",
                        region=text,
                    )
                ]
            )
        )
        with working():
            candidates.show(ask(Workspace.candidates, text))
        return
    found = ask(Workspace.find, text)
    named = found.drop_nulls("id")
    suggested = [
        *(link("", name, style="chip", q=name) for name in found["suggestions"][0]),
        *(
            entity(row, style="chip")
            for row in ask(Workspace.complete, text)
            .join(named, on="id", how="anti", maintain_order="left")
            .iter_rows(named=True)
        ),
    ]
    if suggested:
        put(chips([tag("span.quiet", t("Suggestions", "搜索建议")), *suggested]))
    if len(named) > _MOST_CARDS:
        table(named, "names", ["name", "id", "kind", "name_zh", "matched"])
    elif len(named):
        put(tag("div.cards", *(_card(id) for id in named["id"])))
    if "*" in text or not any(map(str.isalnum, text)) or (len(text) == 1 and text.isascii()):
        if named.is_empty():
            notice(
                t(
                    "No name fits. Try a symbol, or a pattern such as TPS*.",
                    "没有匹配的名称。可输入基因符号，或 TPS* 这样的通配式。",
                )
            )
        return
    if named.is_empty() and _is_answered(text):
        return
    with mistakes_shown(), working(t("Searching ...", "正在搜索……")):
        hits = ask(Workspace.search, text, limit=200).join(named, on="id", how="anti", maintain_order="left")
        if len(hits) or named.is_empty():
            heading(t("In names and descriptions", "名称与描述中的匹配"))
            empty = t(
                "Nothing holds all of these words. Try fewer words, a locus id, or the other language.",
                "没有同时包含这些词的条目。可减少词语、改用位点编号，或换用英文。",
            )
            cells = {**USUAL, "name": _hit}
            table(hits, "search", ["name", "id", "kind"], cells, empty=empty, page_size=10)


def _is_answered(text: str) -> bool:
    """Words that make no question are simply searched for. A question mark asks for the reason too."""
    try:
        with working():
            reply, remarks = ask_aloud(Workspace.ask, text)
    except RicekgError as error:
        if text.endswith(("?", "？")):
            notice(told(str(error)), tone="warning")
        return False
    answer.show(reply, remarks)
    return True


def _hit(row: Row) -> object:
    """A paper matches in its title, which is shown already."""
    snippet = row["kind"] != "Paper" and row["snippet"]
    return entity(row) + (tag("div.quiet", "… ", snippet.strip(" |"), " …") if snippet else "")


def _card(id: str) -> object:
    card = ask(Workspace.card, id).row(0, named=True)
    detail = (card["detail"] or "").partition("\n")[0]
    return link(
        "entity",
        tag(
            "h3",
            joined(dict.fromkeys((card["name"][:90], card["name_zh"])), " "),
            " ",
            kind_badge(card["kind"]),
        ),
        tag("p.quiet", joined((id, position(card)))),
        tag("p", detail[:130], "…" * (len(detail) > 130)),
        style="card",
        id=id,
    )
