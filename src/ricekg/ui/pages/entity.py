"""One entity in full, at /entity?id=..., where any of its names serves as the id."""

import re

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.kg.schema import TERM_KINDS
from ricekg.layers.genome.regions import CHROMOSOME_LENGTHS
from ricekg.ui.components import draw
from ricekg.ui.evidence import claim, statement
from ricekg.ui.inspector import inspect
from ricekg.ui.language import name_of, phrase, relationship, t, translated, word
from ricekg.ui.markup import (
    Row,
    chips,
    entity,
    facts,
    heading,
    joined,
    kind_badge,
    link,
    link_out,
    notice,
    put,
    tag,
    tier_badge,
)
from ricekg.ui.pages import term, variety
from ricekg.ui.session import ask, workspace
from ricekg.ui.tables import USUAL, page_of, table
from ricekg.ui.widgets import parameter, tabs

_AN_ID = re.compile(r"[A-Za-z]+:\S+$|LOC_Os")
_MOST_CHIPS = 10
_MOST_FOLDED = 300


def page() -> None:
    name = parameter("id")
    if ask(Workspace.find, name)["id"][0] is None:
        text = t("Nothing in this graph has that id. ", "图谱中没有这个编号。")
        notice(text, link("", t("Search for it", "去搜索"), q=name), tone="warning")
        return
    card = ask(Workspace.card, name).row(0, named=True)
    id = card["id"]
    st.set_page_config(page_title=f"{name_of(card['name'], card['name_zh'], card['kind'])[:60]} · ricekg")
    _header(card)
    parts = {t("Overview", "概览"): lambda: _overview(card)}
    if card["kind"] == "Variety":
        parts[t("Approvals", "审定记录")] = lambda: variety.approvals(id)
        parts[t("Pedigree", "系谱")] = lambda: variety.pedigree(id)
    elif card["kind"] in TERM_KINDS:
        parts = {word("genes"): lambda: term.genes(id), t("Hierarchy", "层级"): lambda: term.hierarchy(id)}
    parts[t("Evidence", "证据")] = lambda: _sentences(id)
    if card["kind"] != "Paper":
        parts[t("Papers", "文献")] = lambda: _papers(id)
    parts[t("Descriptions", "描述")] = lambda: _descriptions(card)
    parts[t("All links", "全部关系")] = lambda: _links(id)
    tabs(f"tabs-{id}", parts)


def _header(card: Row) -> None:
    name = name_of(card["name"], card["name_zh"], card["kind"])
    other = card["name_zh"] if name == card["name"] else card["name"]
    summary = next((one["text"] for one in card["descriptions"] if len(one["text"]) <= 400), None)
    summary = summary and (translated(summary) if card["kind"] == "Outcome" else summary)
    aliases = sorted(
        (alias for alias in card["aliases"] if not _AN_ID.match(alias)),
        key=lambda alias: (alias.isascii() != t(True, card["kind"] == "Gene"), len(alias)),
    )
    more = tag("summary", t(f"{len(aliases) - 10} more", f"另有 {len(aliases) - 10} 个"))
    outside = ask(Workspace.links_out, card["id"]).head(8).iter_rows()
    main, side = st.columns([5, 2], gap="large") if card["chromosome"] else (st.container(), None)
    with main:
        put(
            kind_badge(card["kind"]),
            tag("h1.long" if len(name) > 45 else "h1", name, tag("small", other if other != name else None)),
            None if card.get("variety_type") else summary and tag("p.lead", summary),
            facts(
                [
                    (word("id"), joined(dict.fromkeys([card["id"], *(card["msu"] or ())]))),
                    (
                        t("Other names", "别名"),
                        joined(aliases[:10], ", ")
                        + (tag("details", more, joined(aliases[10:], ", ")) if aliases[10:] else ""),
                    ),
                    (word("type"), card.get("variety_type")),
                    *((word(key), card.get(key)) for key in ("parentage", "breeder", "region", "authors")),
                    (word("journal" if card["journal"] else "year"), joined((card["journal"], card["year"]))),
                    (word("status"), card["obsolete"] and t("Withdrawn from its ontology", "已从本体中废止")),
                    (word("sources"), USUAL["sources"](card)),
                ]
            ),
        )
    if side:
        with side:
            put(_locator(card))
    explore = link("graph", t("Explore in the graph", "在图谱中探索"), style="chip.main", id=card["id"])
    sites = (link_out(url, joined((word(site), entry), " "), "chip") for site, entry, url in outside)
    put(chips([explore, *sites]))


def _locator(gene: Row) -> object:
    chromosome, start, end = gene["chromosome"], gene["start"], gene["end"]
    name = tag("h3", t(f"Chromosome {chromosome}", f"第 {chromosome} 染色体"))
    if start is None:
        return tag(
            "div.card", name, tag("p.quiet", t("No source gives its position.", "各来源均未给出其位置。"))
        )
    length = CHROMOSOME_LENGTHS[chromosome]
    around = f"chr{chromosome}:{max(start - 100_000, 1)}-{min(end + 100_000, length)}"
    return tag(
        "div.card",
        name,
        tag("div.locator", tag("i", style=f"left:{min(100 * start / length, 99):.1f}%")),
        tag("div.ends.quiet", tag("span", "0"), tag("span", f"{length / 1e6:.1f} Mb")),
        tag("p", f"{start:,} – {end:,}", gene["strand"] and f" ({gene['strand']})"),
        tag("p.quiet", "IRGSP-1.0 · ", link("region", t("Genes nearby", "附近的基因"), region=around)),
    )


def _overview(card: Row) -> None:
    links = ask(Workspace.links, card["id"])
    if links.is_empty():
        notice(
            t(
                "No source links it to anything yet. See its descriptions.",
                "尚无来源给出它的关系，请查看“描述”。",
            )
        )
        return
    lists, drawing = st.columns([4, 5], gap="large")
    with lists:
        put(*_groups(links.filter(pl.col("kind") != "Paper")))
    with drawing:
        _around(card["id"])


def _groups(links: pl.DataFrame) -> list[object]:
    """Type by type, and within a type tier by tier."""

    def listed(rows: pl.DataFrame, most: int) -> object:
        items = (entity(row, style="chip") for row in rows.head(_MOST_FOLDED).iter_rows(named=True))
        return chips([tier_badge(rows["tier"][0]), *items], most)

    groups: list[object] = []
    way = pl.when(pl.col("type") != "INTERACTS_WITH").then("direction")
    for group in links.with_columns(direction=way).partition_by("type", "direction"):
        type, direction = group["type"][0], group["direction"][0]
        is_traits = (type, direction) == ("AFFECTS", "out")
        label = word("traits") if is_traits else relationship(type, direction)
        groups.append(tag("h3.group", label[0].upper(), label[1:]))
        groups += [listed(rows, _MOST_CHIPS if is_traits else 4) for rows in group.partition_by("tier")]
    return groups


@st.fragment
def _around(id: str) -> None:
    edges = ask(Workspace.neighbours, id, limit=16)
    picked = draw(
        edges, f"around-{id}".replace("__", "-"), centres=[id], left={id: edges["left"][0]}, height=470
    )
    inspect(picked)


@st.fragment
def _sentences(id: str) -> None:
    rows = ask(Workspace.sentences, id)
    if rows.is_empty():
        notice(
            t(
                "No sentence speaks of it. “All links” shows what databases state.",
                "没有相关的原句。数据库给出的关系见“全部关系”。",
            )
        )
        return
    body = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = workspace().with_mentions(page_of(rows, "evidence", 12))
    with body:
        put(
            *(
                statement(row, *(tag("span", claim(one)) for one in row["links"]))
                for row in shown.iter_rows(named=True)
            )
        )


def _papers(id: str) -> None:
    cells = {
        "title": lambda row: link("entity", row["name"], id=row["id"]),
        "authors": lambda row: (
            row["authors"]
            and row["authors"].split(",")[0][:30] + "\N{NO-BREAK SPACE}…" * ("," in row["authors"])
        ),
    }
    empty = t("No source cites a paper for it.", "各来源均未引用相关文献。")
    table(ask(Workspace.papers, id), "papers", ["year", "title", "authors", "journal"], cells, empty=empty)


def _descriptions(card: Row) -> None:
    if not card["descriptions"]:
        notice(t("No source describes it.", "各来源均无描述。"))
    put(
        *(
            tag(
                "div.statement",
                tag("div.quiet", link_out(one["address"], word(one["source"]))),
                tag("p.prose", one["text"]),
            )
            for one in card["descriptions"]
        )
    )
    if card["conflicts"]:
        heading(t("Where sources disagree", "来源之间的分歧"))
        put(*(tag("p", phrase(one["detail"])) for one in card["conflicts"]))


def _links(id: str) -> None:
    table(ask(Workspace.links, id), "links", ["type", "name", "id", "kind", "tier", "sources", "statements"])
