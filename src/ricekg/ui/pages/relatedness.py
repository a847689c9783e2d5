"""The Varieties page's tabs on pedigrees: who is related, and whom to cross."""

from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.layers.varieties.traits import DISEASES, TRAITS
from ricekg.ui.charts import heat_map
from ricekg.ui.language import t, word
from ricekg.ui.markup import Row, aside, entity, joined, notice, tag
from ricekg.ui.pages.variety import stated
from ricekg.ui.session import ask
from ricekg.ui.tables import table

_MOST_COMPARED = 40
_MOST_OFFERED = 5000
_MOST_CROSSES = 200


def kinship(rows: pl.DataFrame) -> None:
    names = _offered(rows)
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
        pl.col(f"{end}_id").replace_strict(names).alias(end) for end in "ab"
    )
    heat_map(pairs)
    _caveat()
    closest = pairs.filter((pl.col("a_id") < pl.col("b_id")) | (pl.len() == 1)).sort(
        "coancestry", descending=True, maintain_order=True
    )
    columns = ["a", "b", "coancestry", "a_completeness", "b_completeness"]
    cells = {end: partial(_variety, end=end) for end in "ab"}
    cells |= {f"{end}_completeness": partial(_known, end=end) for end in "ab"}
    table(closest, "kinship", columns, cells, page_size=10)


def crosses(filters: dict[str, Any]) -> None:
    """Partners must pass `filters`. The parent need not."""
    names = _offered(ask(Workspace.varieties))
    parent = st.selectbox(
        t("Partners for", "已选定的亲本"),
        names,
        None,
        lambda id: names.get(id, id),
        placeholder=t(
            "Choose or type a variety, or see the best pairs", "选择或输入品种；不选则列出最佳组合"
        ),
        accept_new_options=True,
        key="parent",
        width=420,
    )
    pairs = ask(Workspace.crosses, parent, limit=_MOST_CROSSES, **filters)
    aside(
        t(
            f"Inbred lines that pass the filters above, least related first; at most {_MOST_CROSSES}.",
            f"符合上方筛选条件的自交系，亲缘最远的排在最前；最多列出 {_MOST_CROSSES} 条。",
        )
    )
    fields = [
        key for key in ("subspecies", *TRAITS, *DISEASES) if {f"b_{key}", f"b_{key}_min"} & set(pairs.columns)
    ]
    empty = t(
        "No inbred line passes to make a pair. Loosen the filters.", "没有可配组的自交系，请放宽筛选条件。"
    )
    if parent:
        headers = {"b": t("Partner", "配组亲本"), "b_completeness": t("Pedigree known", "系谱完整度")}
        headers |= {f"b_{field}": word(field) for field in fields}
        cells: dict[str, Callable[[Row], object]] = {
            f"b_{field}": partial(stated, field=field, prefix="b_") for field in fields
        }
        columns = ["b", "coancestry", "b_completeness", *cells]
        cells |= {"b": partial(_variety, end="b"), "b_completeness": partial(_known, end="b")}
        table(
            pairs, "crosses", columns, cells, empty=empty, header=lambda name: headers.get(name, word(name))
        )
    else:
        cells = {end: partial(_described, end=end, fields=fields) for end in "ab"}
        table(pairs, "crosses", ["a", "b", "coancestry"], cells, empty=empty, page_size=10)
    if parent and len(pairs):
        name, known = pairs["a"][0], f"{pairs['a_completeness'][0]:.0%}"
        aside(t(f"Of {name}'s own pedigree, {known} is known.", f"{name} 自身的系谱完整度为 {known}。"))
    _caveat()


def _offered(rows: pl.DataFrame) -> dict[str, str]:
    """Names by id, newest with a pedigree first. Namesakes carry their ids."""
    offered = (
        rows.sort(pl.col("parentage").is_null(), -pl.col("year"), nulls_last=True, maintain_order=True)
        .unique("id", keep="first", maintain_order=True)
        .head(_MOST_OFFERED)
    )
    name = pl.when(pl.col("name").is_unique()).then("name").otherwise(pl.format("{} ({})", "name", "id"))
    return dict(offered.select("id", name).iter_rows())


def _variety(row: Row, end: str) -> object:
    return entity({"id": row[f"{end}_id"], "name": row[end], "kind": "Variety"}, style="short")


def _known(row: Row, end: str) -> object:
    return f"{row[f'{end}_completeness']:.0%}"


def _described(row: Row, end: str, fields: list[str]) -> object:
    values = (f"{word(field)} {value}" for field in fields if (value := stated(row, field, f"{end}_")))
    known = f"{t('Pedigree known', '系谱完整度')} {_known(row, end)}"
    return joined((_variety(row, end), tag("div.quiet", joined((*values, known)))), "")


def _caveat() -> None:
    aside(
        t(
            "Coancestry from recorded pedigrees, with founders taken as unrelated. "
            "Where little of a pedigree is known, kinship may be higher.",
            "共祖系数根据已记录的系谱计算，并假定始祖之间无亲缘关系。系谱完整度低时，实际亲缘可能更近。",
        )
    )
