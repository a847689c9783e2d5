"""Approved varieties: filtered, plotted, and compared by kinship."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.core.messages import _
from ricekg.layers.varieties.traits import DISEASES, TRAITS
from ricekg.ui.charts import trait_plot
from ricekg.ui.markup import Row, aside, entity, lacks, show_notes, title
from ricekg.ui.pages import relatedness
from ricekg.ui.pages.variety import stated
from ricekg.ui.session import ask_noted
from ricekg.ui.spelling import control
from ricekg.ui.tables import table
from ricekg.ui.vocabulary import word
from ricekg.ui.widgets import tabs

_USUAL_TRAITS = ("growth_days", "plant_height_cm", "thousand_grain_weight_g", "yield_kg_per_mu")


def page() -> None:
    title("varieties", _("Approvals, their traits, and how closely varieties are related."))
    everything, notes = ask_noted(Workspace.varieties)
    if lacks(everything, *notes):
        return
    filters, chosen = _filters(everything)
    rows, notes = ask_noted(Workspace.varieties, **filters)
    if lacks(rows, *notes):
        return
    show_notes(notes)
    parts = {
        _("Approvals"): lambda: _table(rows, chosen),
        _("Trait plots"): lambda: _plots(rows),
        _("Kinship"): lambda: relatedness.kinship(rows),
        _("Choose parents"): lambda: relatedness.crosses(filters),
    }
    tabs("variety-tabs", parts, ("approvals", "plots", "kinship", "crosses"))


def _stated_traits(rows: pl.DataFrame) -> list[str]:
    return [key for key in TRAITS if rows[f"{key}_min"].count()]


def _filters(everything: pl.DataFrame) -> tuple[dict[str, Any], list[str]]:
    """Draw the filters. Give the keywords of `Workspace.varieties`, and the fields that they name."""
    anything = _("Any")
    regions, subspecies = (
        everything[field].drop_nulls().unique().sort() for field in ("region", "subspecies")
    )
    fields = ["year", *_stated_traits(everything)]
    several = partial(st.multiselect, format_func=word, placeholder=anything)
    with st.container(horizontal=True):
        name = st.text_input(_("Name holds"), placeholder=anything, key="name-holds").strip()
        approved_in = several(_("Approved in"), regions, key="approved-in")
        kind = st.selectbox(word("subspecies"), subspecies, None, word, "subspecies", placeholder=anything)
        resistant = several(_("Resistant to (MR or better)"), list(DISEASES), key="resistant")
        limited = several(control("where"), fields, placeholder=_("Year or a trait"), key="limited")
    where = [field + value for field, value in (("name~", name), ("subspecies=", kind)) if value]
    with st.container(horizontal=True):
        where += [condition for field in limited for condition in _limits(everything, field)]
    filters = {"where": tuple(where), "region": tuple(approved_in), "resistant": tuple(resistant)}
    return filters, [*limited, *resistant]


def _limits(everything: pl.DataFrame, field: str) -> Iterator[str]:
    """Ask for a field's least and most. An empty box shows the furthest value that any approval states."""
    values = everything.select(pl.col(f"^{field}(_min|_max)?$")).unpivot()["value"].drop_nulls().sort()
    box = partial(st.number_input, value=None, step=1.0, format="%g", width=190)
    for sign, end, furthest in (("≥", ">=", values.first()), ("≤", "<=", values.last())):
        hint = f"{furthest:g}" if isinstance(furthest, int | float) else None
        if (limit := box(f"{word(field)} {sign}", placeholder=hint, key=field + end)) is not None:
            yield f"{field}{end}{limit:g}"


def _table(rows: pl.DataFrame, chosen: list[str]) -> None:
    fields = dict.fromkeys(("approval_no", "region", "year", "type", *chosen, *_USUAL_TRAITS, "parentage"))
    cells: dict[str, Callable[[Row], object]] = {field: partial(stated, field=field) for field in fields}
    cells["name"] = lambda row: entity({**row, "kind": "Variety"}, style="short")
    newest = rows.sort("year", descending=True, nulls_last=True, maintain_order=True)
    table(newest, "varieties", ["name", *fields], cells)


def _plots(rows: pl.DataFrame) -> None:
    traits = _stated_traits(rows)
    if lacks(traits, _("These approvals state no values. Loosen the filters.")):
        return
    with st.container(horizontal=True):
        across = st.selectbox(_("Across"), ["year", *traits], 1, format_func=word, width=260, key="across")
        up = st.selectbox(_("Up"), traits, min(1, len(traits) - 1), format_func=word, width=260, key="up")
    x, y = (pl.mean_horizontal(pl.col(f"^{field}(_min|_max)?$")) for field in (across, up))
    points = rows.select("name", "approval_no", pl.col("subspecies"), x=x, y=y).drop_nulls(["x", "y"])
    trait_plot(points, str(across), str(up))
    aside(_("{n:,} approvals state both. A range is drawn at its middle.", n=len(points)))
