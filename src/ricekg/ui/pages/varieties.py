"""Approved varieties: filtered, plotted, and compared by kinship."""

from functools import partial

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.ui.charts import heat_map, trait_plot
from ricekg.ui.language import t, word
from ricekg.ui.markup import entity, link, notice, put, tag, title
from ricekg.ui.pages.variety import stated
from ricekg.ui.session import ask
from ricekg.ui.tables import table
from ricekg.ui.widgets import tabs
from ricekg.varieties.traits import DISEASES, TRAITS

_USUAL_TRAITS = ("growth_days", "plant_height_cm", "thousand_grain_weight_g", "yield_kg_per_mu")
_MOST_COMPARED = 40
_MOST_OFFERED = 5000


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
            "This graph has no variety pages. Crawl or add them under ",
            "图谱中还没有品种页面。可在此抓取或添加：",
        )
        notice(text, link("sources", t("Sources", "数据来源"), tab="add"))
        return
    rows, chosen = _filtered(everything)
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
            t("Kinship", "亲缘关系"): lambda: _kinship(rows),
        },
    )


def _stated_traits(rows: pl.DataFrame) -> list[str]:
    return [key for key in TRAITS if rows[f"{key}_min"].count()]


def _filtered(everything: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    anything = t("Any", "不限")
    with st.container(horizontal=True):
        name = st.text_input(t("Name holds", "名称包含"), placeholder=anything, key="name-holds").strip()
        regions = st.multiselect(
            t("Approved in", "审定地区"),
            everything["region"].drop_nulls().unique().sort().to_list(),
            placeholder=anything,
            key="approved-in",
        )
        resistant = st.multiselect(
            t("Resistant to (MR or better)", "抗性（中抗及以上）"),
            list(DISEASES),
            format_func=word,
            placeholder=anything,
            key="resistant",
        )
        limited = st.multiselect(
            t("Limit", "数值范围"),
            ["year", *_stated_traits(everything)],
            format_func=word,
            placeholder=t("Year or a trait", "年份或性状"),
            key="limited",
        )
    where = [f"name~{name}"] if name else []
    with st.container(horizontal=True, gap="large"):
        for field in limited:
            values = (
                everything.select(pl.col(f"^{field}(_min|_max)?$")).unpivot()["value"].drop_nulls().sort()
            )
            if len(values) and values[0] < values[-1]:
                step = 1 if field == "year" else 0.1
                low, high = st.slider(
                    word(field),
                    values[0],
                    values[-1],
                    (values[0], values[-1]),
                    step,
                    format="%g",
                    key=f"limit-{field}",
                    width=260,
                )
                where += [f"{field}>={low:g}", f"{field}<={high:g}"]
    rows = ask(Workspace.varieties, where=tuple(where), region=tuple(regions), resistant=tuple(resistant))
    return rows, [*limited, *resistant]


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
    put(
        tag(
            "p.quiet",
            t(
                f"{len(points):,} approvals state both. A range is drawn at its middle.",
                f"{len(points):,} 条记录同时写明这两项；范围值按中点绘制。",
            ),
        )
    )


def _kinship(rows: pl.DataFrame) -> None:
    offered = rows.sort(pl.col("parentage").is_null(), -pl.col("year"), nulls_last=True, maintain_order=True)
    names = dict(
        offered.unique("id", maintain_order=True).head(_MOST_OFFERED).select("id", "name").iter_rows()
    )
    ids = st.multiselect(
        t("Compare", "参与比较的品种"),
        names,
        list(names)[:12],
        format_func=names.__getitem__,
        max_selections=_MOST_COMPARED,
        placeholder=t("Choose varieties", "请选择品种"),
    )
    if len(ids) < 2:
        notice(t("Choose at least two varieties.", "请至少选择两个品种。"))
        return
    pairs = ask(Workspace.kinship, tuple(ids)).with_columns(
        pl.col(f"{end}_id").replace_strict(_told_apart(names, ids)).alias(end) for end in "ab"
    )
    heat_map(pairs)
    put(
        tag(
            "p.quiet",
            t(
                "Coancestry from recorded pedigrees, with founders taken as unrelated. "
                "Where little of a pedigree is known, kinship may be higher.",
                "共祖系数根据已记录的系谱计算，并假定始祖之间无亲缘关系。系谱完整度低时，实际亲缘可能更近。",
            ),
        )
    )
    closest = pairs.filter((pl.col("a_id") < pl.col("b_id")) | (pl.len() == 1)).sort(
        "coancestry", descending=True, maintain_order=True
    )
    table(closest, "kinship", ["a", "b", "coancestry", "a_completeness", "b_completeness"], page_size=10)


def _told_apart(names: dict[str, str], ids: list[str]) -> dict[str, str]:
    taken = [names[id] for id in ids]
    return {id: names[id] if taken.count(names[id]) == 1 else f"{names[id]} ({id})" for id in ids}
