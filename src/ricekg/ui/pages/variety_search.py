"""Approved varieties: filtered, plotted, and compared by kinship."""

from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.core.messages import _, phrase
from ricekg.layers.varieties.traits import DISEASES, TRAITS
from ricekg.ui.charts import trait_plot
from ricekg.ui.markup import aside, entity, notice, show_notes, title, told
from ricekg.ui.pages import relatedness
from ricekg.ui.pages.variety import stated
from ricekg.ui.session import ask, ask_noted
from ricekg.ui.spelling import control
from ricekg.ui.tables import table
from ricekg.ui.vocabulary import word
from ricekg.ui.widgets import tabs

_USUAL_TRAITS = ("growth_days", "plant_height_cm", "thousand_grain_weight_g", "yield_kg_per_mu")


def page() -> None:
    title("varieties", _("Approvals, their traits, and how closely varieties are related."))
    everything = ask(Workspace.varieties)
    if everything.is_empty():
        notice(
            told(phrase("This graph has no approvals. Crawl them, or add your own table, under {op:add}."))
        )
        return
    filters, chosen = _filters(everything)
    rows, notes = ask_noted(Workspace.varieties, **filters)
    show_notes(notes, but=["no_variety_fits"])
    if rows.is_empty():
        notice(_("No approval fits. One that does not state a value fails its filter; loosen some."))
        return
    tabs(
        "variety-tabs",
        {
            _("Approvals"): lambda: _table(rows, chosen),
            _("Trait plots"): lambda: _plots(rows),
            _("Kinship"): lambda: relatedness.kinship(rows),
            _("Choose parents"): lambda: relatedness.crosses(filters),
        },
        ("approvals", "plots", "kinship", "crosses"),
    )


def _stated_traits(rows: pl.DataFrame) -> list[str]:
    return [key for key in TRAITS if rows[f"{key}_min"].count()]


def _filters(everything: pl.DataFrame) -> tuple[dict[str, Any], list[str]]:
    """Draw the filters, and give the keyword arguments of `Workspace.varieties`, and the fields that they name."""
    anything = _("Any")
    known = {
        field: everything[field].drop_nulls().unique().sort().to_list() for field in ("region", "subspecies")
    }
    with st.container(horizontal=True):
        name = st.text_input(_("Name holds"), placeholder=anything, key="name-holds").strip()
        regions = st.multiselect(_("Approved in"), known["region"], placeholder=anything, key="approved-in")
        subspecies = st.selectbox(
            word("subspecies"), known["subspecies"], None, word, placeholder=anything, key="subspecies"
        )
        resistant = st.multiselect(
            _("Resistant to (MR or better)"),
            list(DISEASES),
            format_func=word,
            placeholder=anything,
            key="resistant",
        )
        limited = st.multiselect(
            control("where"),
            ["year", *_stated_traits(everything)],
            format_func=word,
            placeholder=_("Year or a trait"),
            key="limited",
        )
    where = [field + value for field, value in (("name~", name), ("subspecies=", subspecies)) if value]
    with st.container(horizontal=True):
        where += [condition for field in limited for condition in _limits(everything, field)]
    filters = {"where": tuple(where), "region": tuple(regions), "resistant": tuple(resistant)}
    return filters, [*limited, *resistant]


def _limits(everything: pl.DataFrame, field: str) -> list[str]:
    """Ask for a field's least and most. An empty box shows the furthest value that any approval states."""
    values = everything.select(pl.col(f"^{field}(_min|_max)?$")).unpivot()["value"].drop_nulls().sort()
    conditions = []
    for sign, end, furthest in (("≥", ">=", values.first()), ("≤", "<=", values.last())):
        hint = f"{furthest:g}" if isinstance(furthest, int | float) else None
        limit = st.number_input(
            f"{word(field)} {sign}",
            value=None,
            step=1.0,
            format="%g",
            placeholder=hint,
            key=field + end,
            width=190,
        )
        conditions += [f"{field}{end}{limit:g}"] if limit is not None else []
    return conditions


def _table(rows: pl.DataFrame, chosen: list[str]) -> None:
    fields = dict.fromkeys(("approval_no", "region", "year", "type", *chosen, *_USUAL_TRAITS, "parentage"))
    cells = {field: partial(stated, field=field) for field in fields}
    table(
        rows.sort("year", descending=True, nulls_last=True, maintain_order=True),
        "varieties",
        ["name", *fields],
        {**cells, "name": lambda row: entity({**row, "kind": "Variety"}, style="short")},
    )


def _plots(rows: pl.DataFrame) -> None:
    traits = _stated_traits(rows)
    if not traits:
        notice(_("These approvals state no values. Loosen the filters."))
        return
    with st.container(horizontal=True):
        across = st.selectbox(_("Across"), ["year", *traits], 1, format_func=word, width=260, key="across")
        up = st.selectbox(_("Up"), traits, min(1, len(traits) - 1), format_func=word, width=260, key="up")
    x, y = (pl.mean_horizontal(pl.col(f"^{field}(_min|_max)?$")) for field in (across, up))
    points = rows.select("name", "approval_no", pl.col("subspecies"), x=x, y=y).drop_nulls(["x", "y"])
    trait_plot(points, str(across), str(up))
    aside(_("{n:,} approvals state both. A range is drawn at its middle.", n=len(points)))
