"""What the page of a trait or other term adds: its genes, and its place in the ontology."""

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.ui.charts import chromosome_map
from ricekg.ui.components import draw
from ricekg.ui.inspector import inspect
from ricekg.ui.language import t
from ricekg.ui.markup import chips, entity, heading, notice, put
from ricekg.ui.session import ask
from ricekg.ui.tables import table
from ricekg.ui.widgets import working


def genes(id: str) -> None:
    curated_only = st.toggle(t("Curated only", "仅看人工审编"), key="curated_only")
    with working():
        rows = ask(Workspace.trait, id, curated_only=curated_only)
    if rows.is_empty():
        notice(
            t(
                "No gene is linked to it. Try a broader term, under “Hierarchy”.",
                "没有相关基因。可在“层级”中选择更宽泛的术语。",
            )
        )
        return
    placed = rows["start"].count()
    heading(
        t(f"{len(rows):,} genes", f"{len(rows):,} 个基因"),
        t(
            f"Narrower terms count too. {placed:,} have a position; the best supported are named.",
            f"含下级术语的基因。其中 {placed:,} 个有位置信息，图中标出了证据最充分的基因。",
        ),
    )
    above = st.container()
    table(rows, "genes", ["symbol", "id", *t([], ["name_zh"]), "position", "tier", "terms", "sources"])
    if placed:
        with above:
            chromosome_map(rows)


def hierarchy(id: str) -> None:
    edges = ask(Workspace.lineage, id)
    if edges.is_empty():
        notice(
            t(
                "No ontology places this term. See “All links”.",
                "本体中没有这个术语的层级，请查看“全部关系”。",
            )
        )
        return
    is_child = pl.col("object") == id
    if len(above := edges.filter(~is_child)):
        heading(t("Broader terms", "上级术语"))
        height = min(200 + 60 * (len(above) - above["subject"].n_unique()), 560)
        inspect(draw(above, "broader", centres=[id], layout="ancestors", height=height))
    if len(children := ask(Workspace.entities, tuple(edges.filter(is_child)["subject"]))):
        heading(t("Narrower terms", "下级术语"))
        put(chips((entity(row, style="chip") for row in children.iter_rows(named=True)), 60))
