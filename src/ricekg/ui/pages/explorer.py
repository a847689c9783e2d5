"""The graph explorer."""

from collections.abc import Collection

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.ui.components import draw
from ricekg.ui.markup import entity, put, statement
from ricekg.ui.session import ask


def page() -> None:
    edges = ask(Workspace.neighbours, st.text_input("Gene", st.query_params.get("id", "SD1")))
    drawn_with_inspector(edges, "explorer", centres=edges["around"].to_list())


def drawn_with_inspector(edges: pl.DataFrame, key: str, centres: Collection[str]) -> None:
    drawing, inspector = st.columns([5, 2])
    with drawing:
        picked = draw(edges, key, centres=centres)
    with inspector:
        if picked and "\t" in picked:
            put(*map(statement, ask(Workspace.statements, *picked.split("\t")).iter_rows(named=True)))
        elif picked:
            put(entity(ask(Workspace.entities, picked).row(0, named=True)))
