"""One entity in full, at /entity?id=..., where any of its names serves as the id."""

import re

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.analysis.lookup.summary import READ_BY_PROGRAM
from ricekg.core.messages import _, unpacked
from ricekg.core.names import name_key
from ricekg.kg.corrections import LINK_TYPES
from ricekg.kg.layer import PREDICTED
from ricekg.kg.schema import TERM_KINDS
from ricekg.layers.genome.regions import CHROMOSOME_LENGTHS
from ricekg.ui.components import draw
from ricekg.ui.evidence import claim, score, statement
from ricekg.ui.inspector import inspect
from ricekg.ui.language import fragment
from ricekg.ui.markup import (
    Row,
    chips,
    entity,
    entity_link,
    facts,
    folded,
    heading,
    joined,
    kind_badge,
    lacks,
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
from ricekg.ui.vocabulary import is_chinese, name_of, relationship, word
from ricekg.ui.widgets import parameter, tabs, toolbar

_AN_ID = re.compile(r"[A-Za-z]+:\S+$|LOC_Os")
_MOST_CHIPS = 10
_MOST_FOLDED = 300


def page() -> None:
    name = parameter("id")
    found = ask(Workspace.find, name).row(0, named=True)
    if found["id"] is None:
        text = _("Nothing in this graph has that id.")
        notice(text, " ", link("", _("Search for it"), q=name), tone="warning")
        return
    card = ask(Workspace.card, name).row(0, named=True)
    id = card["id"]
    st.set_page_config(page_title=f"{name_of(card['name'], card['name_zh'], card['kind'])[:60]} · ricekg")
    _header(card, found["matched"])
    parts = {_("Overview"): lambda: _overview(card)}
    if card["kind"] == "Variety":
        parts[_("Approvals")] = lambda: variety.approvals(id)
        parts[_("Pedigree")] = lambda: variety.pedigree(id)
    elif card["kind"] in TERM_KINDS:
        parts = {word("genes"): lambda: term.genes(id), _("Hierarchy"): lambda: term.hierarchy(id)}
    parts[_("Evidence")] = lambda: _sentences(id)
    if card["kind"] != "Paper":
        parts[_("Papers")] = lambda: _papers(id)
    parts[_("Descriptions")] = lambda: _descriptions(card)
    parts[_("All links")] = lambda: _links(id)
    tabs(f"tabs-{id}", parts)


def _header(card: Row, matched: str) -> None:
    name = name_of(card["name"], card["name_zh"], card["kind"])
    other = card["name_zh"] if name == card["name"] else card["name"]
    is_gene = card["kind"] == "Gene"
    if is_gene and name_key(matched) not in map(name_key, (name, other or "", card["id"])):
        other = joined((matched, other))
    summary = next((one["text"] for one in card["descriptions"] if len(one["text"]) <= 400), None)
    is_latin_first = is_gene or not is_chinese()
    aliases = sorted(
        (alias for alias in card["aliases"] if not _AN_ID.match(alias)),
        key=lambda alias: (alias.isascii() != is_latin_first, len(alias)),
    )
    pairs = [
        (word("id"), joined(dict.fromkeys([card["id"], *(card["msu"] or ())]))),
        (word("aliases"), joined(aliases[:10], ", ") + folded(len(aliases) - 10, joined(aliases[10:], ", "))),
        (word("type"), card.get("variety_type")),
        *((word(key), card.get(key)) for key in ("parentage", "breeder", "region", "authors")),
        (word("journal" if card["journal"] else "year"), joined((card["journal"], card["year"]))),
        (word("status"), card["obsolete"] and _("Withdrawn from its ontology")),
        (word("sources"), USUAL["sources"](card)),
    ]
    outside = ask(Workspace.links_out, card["id"]).head(8).iter_rows()
    main, side = st.columns([5, 2], gap="large") if card["chromosome"] else (st.container(), None)
    with main:
        put(
            kind_badge(card["kind"]),
            tag("h1.long" if len(name) > 45 else "h1", name, tag("small", other if other != name else None)),
            _gene_summary(card["id"]) if is_gene else None,
            None if is_gene or card.get("variety_type") else summary and tag("p.lead", unpacked(summary)),
            None if side else facts(pairs),
        )
    if side:
        with side:
            put(_locator(card), facts(pairs))
    explore = link("graph", _("Explore in the graph"), style="chip.main", id=card["id"])
    sites = (link_out(url, joined((word(site), entry), " "), "chip") for site, entry, url in outside)
    put(chips([explore, *sites]))


def _gene_summary(id: str) -> object:
    def cited(row: Row) -> object:
        text = row["citation"] and f"[{row['citation']}]"
        source = entity_link(row["paper"], text) or (text and link_out(row["address"], text))
        return joined(
            (entity_link(row["about"], row["text"]) or row["text"], source and tag("small.quiet", source)),
            " ",
        )

    topics = ask(Workspace.summary, id).partition_by("topic")
    return facts(
        (
            rows["label"][0],
            joined(
                (tag("div", joined(map(cited, line.to_dicts()))) for line in rows.partition_by("line")), ""
            ),
        )
        for rows in topics
    ) + tag("p.quiet", READ_BY_PROGRAM)


def _locator(gene: Row) -> object:
    chromosome, start, end = gene["chromosome"], gene["start"], gene["end"]
    name = tag("h3", _("Chromosome {chromosome}", chromosome=chromosome))
    if start is None:
        return tag("div.card", name, tag("p.quiet", _("No source gives its position.")))
    length = CHROMOSOME_LENGTHS[chromosome]
    around = f"chr{chromosome}:{max(start - 100_000, 1)}-{min(end + 100_000, length)}"
    return tag(
        "div.card",
        name,
        tag("div.locator", tag("i", style=f"left:{min(100 * start / length, 99):.1f}%")),
        tag("div.ends.quiet", tag("span", "0"), tag("span", f"{length / 1e6:.1f} Mb")),
        tag("p", f"{start:,} – {end:,}", gene["strand"] and f" ({gene['strand']})"),
        tag("p.quiet", "IRGSP-1.0 · ", link("region", _("Genes nearby"), region=around)),
    )


def _overview(card: Row) -> None:
    links = ask(Workspace.links, card["id"])
    if lacks(links, _("No source links it to anything yet. See its descriptions.")):
        return
    lists, drawing = st.columns([4, 5], gap="large")
    with lists:
        put(*_groups(links.filter(pl.col("kind") != "Paper")))
    with drawing:
        _around(card["id"])


def _chip(row: Row) -> object:
    # How surely a sentence was read belongs with its evidence, and would crowd every chip.
    scored = score(row) if row["tier"] == PREDICTED or row["type"] not in LINK_TYPES else None
    return joined((entity(row, style="chip"), scored and tag("span.quiet", scored)), " ")


def _groups(links: pl.DataFrame) -> list[object]:
    """List the links type by type, and within a type tier by tier."""

    def listed(rows: pl.DataFrame, most: int) -> object:
        items = (_chip(row) for row in rows.head(_MOST_FOLDED).iter_rows(named=True))
        return chips([tier_badge(rows["tier"][0]), *items], most)

    groups: list[object] = []
    for group in links.partition_by("type", "direction"):
        type, direction = group["type"][0], group["direction"][0]
        is_traits = (type, direction) == ("AFFECTS", "out")
        label = word("traits") if is_traits else relationship(type, direction)
        groups.append(tag("h3.group", label[0].upper(), label[1:]))
        groups += [listed(rows, _MOST_CHIPS if is_traits else 4) for rows in group.partition_by("tier")]
    return groups


@fragment
def _around(id: str) -> None:
    edges = ask(Workspace.neighbours, id, limit=16)
    key = f"around-{id}".replace("__", "-")  # Streamlit reserves the double underscore.
    inspect(draw(edges, key, centres=[id], left={id: edges["left"][0]}, height=470))


@fragment
def _sentences(id: str) -> None:
    rows = ask(Workspace.sentences, id)
    if lacks(rows, _("No sentence speaks of it. “All links” shows what databases state.")):
        return
    body = st.container()
    with toolbar():
        shown = workspace().with_mentions(page_of(rows, "evidence", 12))
    with body:
        put(*(statement(row, *(tag("span", claim(one)) for one in row["links"])) for row in shown.to_dicts()))


def _papers(id: str) -> None:
    def first_author(row: Row) -> str:
        first, *others = (row["authors"] or "").split(",")
        return f"{first[:30]}\N{NO-BREAK SPACE}…" if others else first[:30]

    cells = {"title": lambda row: entity_link(row["id"], row["title"]), "authors": first_author}
    empty = _("No source cites a paper for it.")
    table(
        ask(Workspace.papers, id).rename({"why": "reason"}),
        "papers",
        ["year", "title", "authors", "journal", "reason"],
        cells,
        empty=empty,
    )


def _descriptions(card: Row) -> None:
    if not card["descriptions"]:
        notice(_("No source describes it."))
    for one in card["descriptions"]:
        source = tag("div.quiet", link_out(one["address"], word(one["source"])))
        put(tag("div.statement", source, tag("p.prose", unpacked(one["text"]))))
    if card["conflicts"]:
        heading(_("Where sources disagree"))
        put(*(tag("p", unpacked(one["detail"])) for one in card["conflicts"]))


def _links(id: str) -> None:
    columns = ["type", "name", "id", "kind", "tier", "score", "sources", "statements"]
    links = ask(Workspace.links, id)
    table(links, "links", [column for column in columns if links[column].count()])
