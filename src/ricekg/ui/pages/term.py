"""What the page of a trait or other term adds: its genes, and its place in the ontology."""

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.analysis.lookup.strength import CAUSAL, REASONS
from ricekg.core.messages import _
from ricekg.ui.charts import chromosome_map
from ricekg.ui.components import draw
from ricekg.ui.inspector import inspect
from ricekg.ui.markup import Row, chips, entity, heading, lacks, link, put, shortened, show_notes
from ricekg.ui.session import ask, ask_noted
from ricekg.ui.tables import USUAL, table
from ricekg.ui.vocabulary import is_chinese
from ricekg.ui.widgets import working


def genes(id: str) -> None:
    curated_only = st.toggle(_("Curated only"), key="curated_only")
    with working():
        rows, notes = ask_noted(Workspace.trait, id, curated_only=curated_only)
    if lacks(rows, _("No gene is linked to it. Try a broader term, under “Hierarchy”.")):
        return
    placed = rows["start"].count()
    heading(
        _("{n:,} genes", n=len(rows)),
        _(
            "{causal:,} have a finding; the rest only respond or are only listed. "
            "Narrower terms count too. {placed:,} have a position; the best supported are named.",
            causal=rows["why"].is_in(CAUSAL).sum(),
            placed=placed,
        ),
    )
    above = st.container()
    if st.toggle(_("Only genes with a finding"), key="causal_only"):
        rows = rows.filter(pl.col("why").is_in(CAUSAL))
    columns = ["symbol", "id", *(["name_zh"] if is_chinese() else []), "position", "why", "tier", "finding"]
    table(rows, "genes", columns, {**USUAL, "why": lambda row: str(REASONS[row["why"]]), "finding": _finding})
    show_notes(notes, but=["trait_genes", "trait_read", "trait_read_narrower"])
    if rows["start"].count():
        with above:
            chromosome_map(rows)


def _finding(row: Row) -> object:
    """The sentence that shows why the gene is there, linked to its paper, or else the gene's terms."""
    if not row["finding"]:
        return USUAL["terms"](row)
    text = shortened(row["finding"], 200)
    return link("entity", text, id=row["finding_paper"]) if row["finding_paper"] else text


def hierarchy(id: str) -> None:
    edges = ask(Workspace.lineage, id)
    if lacks(edges, _("No ontology places this term. See “All links”.")):
        return
    is_child = pl.col("object") == id
    if len(above := edges.filter(~is_child)):
        heading(_("Broader terms"))
        height = min(200 + 60 * (len(above) - above["subject"].n_unique()), 560)
        inspect(draw(above, "broader", centres=[id], layout="ancestors", height=height))
    if len(children := ask(Workspace.entities, tuple(edges.filter(is_child)["subject"]))):
        heading(_("Narrower terms"))
        put(chips((entity(row, style="chip") for row in children.iter_rows(named=True)), 60))
