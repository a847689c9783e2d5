"""What the page of a trait or other term adds: its genes, and its place in the ontology."""

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.core.messages import _
from ricekg.ui.charts import chromosome_map
from ricekg.ui.components import draw
from ricekg.ui.inspector import inspect
from ricekg.ui.markup import chips, entity, heading, lacks, put, show_notes
from ricekg.ui.session import ask, ask_noted
from ricekg.ui.tables import table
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
            "Narrower terms count too. {placed:,} have a position; the best supported are named.",
            placed=placed,
        ),
    )
    above = st.container()
    table(
        rows,
        "genes",
        ["symbol", "id", *(["name_zh"] if is_chinese() else []), "position", "tier", "terms", "sources"],
    )
    show_notes(notes, but=["trait_genes", "trait_read", "trait_read_narrower"])
    if placed:
        with above:
            chromosome_map(rows)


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
