"""Approved varieties: filtered, plotted, and compared by kinship."""

from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.layers.varieties.traits import DISEASES, TRAITS
from ricekg.ui.charts import trait_plot
from ricekg.ui.language import t, word
from ricekg.ui.markup import aside, entity, link, notice, title
from ricekg.ui.pages import relatedness
from ricekg.ui.pages.variety import stated
from ricekg.ui.remedies import control
from ricekg.ui.session import ask
from ricekg.ui.tables import table
from ricekg.ui.widgets import tabs

_USUAL_TRAITS = ("growth_days", "plant_height_cm", "thousand_grain_weight_g", "yield_kg_per_mu")


def page() -> None:
    title(
        t("Varieties", "品种"),
        t(
            "Approvals, their traits, and how closely varieties are related.",
            "审定品种的性状，以及品种之间的亲缘关系。",
        ),
    )
    everything = ask(Workspace.varieties)
    if everything.is_empty():
        text = t(
            "This graph has no approvals. Crawl them, or add your own table of varieties, under ",
            "图谱中还没有审定记录。可在此抓取，或添加自己的品种表：",
        )
        notice(text, link("sources", t("Sources", "数据来源"), tab="add"))
        return
    filters, chosen = _filters(everything)
    rows = ask(Workspace.varieties, **filters)
    if rows.is_empty():
        notice(
            t(
                "No approval fits. One that does not state a value fails its filter; loosen some.",
                "没有符合条件的审定记录。未写明该指标的记录不会入选，请放宽条件。",
            )
        )
        return
    tabs(
        "variety-tabs",
        {
            t("Approvals", "审定记录"): lambda: _table(rows, chosen),
            t("Trait plots", "性状图"): lambda: _plots(rows),
            t("Kinship", "亲缘关系"): lambda: relatedness.kinship(rows),
            t("Choose parents", "亲本选配"): lambda: relatedness.crosses(filters),
        },
        ("approvals", "plots", "kinship", "crosses"),
    )


def _stated_traits(rows: pl.DataFrame) -> list[str]:
    return [key for key in TRAITS if rows[f"{key}_min"].count()]


def _filters(everything: pl.DataFrame) -> tuple[dict[str, Any], list[str]]:
    """The keyword arguments of `Workspace.varieties`, and the fields that they name."""
    anything = t("Any", "不限")
    with st.container(horizontal=True):
        name = st.text_input(t("Name holds", "名称包含"), placeholder=anything, key="name-holds").strip()
        regions = st.multiselect(
            t("Approved in", "审定地区"),
            everything["region"].drop_nulls().unique().sort().to_list(),
            placeholder=anything,
            key="approved-in",
        )
        subspecies = st.selectbox(
            word("subspecies"),
            everything["subspecies"].drop_nulls().unique().sort().to_list(),
            None,
            word,
            placeholder=anything,
            key="subspecies",
        )
        resistant = st.multiselect(
            t("Resistant to (MR or better)", "抗性（中抗及以上）"),
            list(DISEASES),
            format_func=word,
            placeholder=anything,
            key="resistant",
        )
        limited = st.multiselect(
            control("where"),
            ["year", *_stated_traits(everything)],
            format_func=word,
            placeholder=t("Year or a trait", "年份或性状"),
            key="limited",
        )
    where = [f"name~{name}"] * bool(name) + [f"subspecies={subspecies}"] * bool(subspecies)
    with st.container(horizontal=True):
        where += [condition for field in limited for condition in _limits(everything, field)]
    filters = {"where": tuple(where), "region": tuple(regions), "resistant": tuple(resistant)}
    return filters, [*limited, *resistant]


def _limits(everything: pl.DataFrame, field: str) -> list[str]:
    """An empty box shows the furthest value that any approval states."""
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
        notice(
            t(
                "These approvals state no values. Loosen the filters.",
                "这些记录没有性状数值，请放宽筛选条件。",
            )
        )
        return
    with st.container(horizontal=True):
        across = st.selectbox(
            t("Across", "横轴"), ["year", *traits], 1, format_func=word, width=260, key="across"
        )
        up = st.selectbox(
            t("Up", "纵轴"), traits, min(1, len(traits) - 1), format_func=word, width=260, key="up"
        )
    x, y = (pl.mean_horizontal(pl.col(f"^{field}(_min|_max)?$")) for field in (across, up))
    points = rows.select("name", "approval_no", pl.col("subspecies"), x=x, y=y).drop_nulls(["x", "y"])
    trait_plot(points, str(across), str(up))
    aside(
        t(
            f"{len(points):,} approvals state both. A range is drawn at its middle.",
            f"{len(points):,} 条记录同时写明这两项；范围值按中点绘制。",
        )
    )
