"""The genes of one or more regions: a track, and a table with each gene's reason and evidence."""

import polars as pl
import polars.selectors as cs
import streamlit as st

from ricekg import Workspace
from ricekg.ui.charts import gene_track
from ricekg.ui.evidence import cited, cited_paper
from ricekg.ui.language import phrase, t, translated, word
from ricekg.ui.markup import Row, joined, tag, tier_badge
from ricekg.ui.session import ask
from ricekg.ui.tables import USUAL, as_text, table

_LONGEST_DESCRIPTION = 160


def show(rows: pl.DataFrame) -> None:
    parts = rows.partition_by(cs.by_name("region", "region_name", "trait", require_all=False), as_dict=True)
    above = st.container()
    columns = [
        *["region"] * (len(parts) > 1 or _has(rows, "p_value")),
        *("rank", "symbol", "id", "position"),
        "reason" if _has(rows, "trait") else "description",
    ]
    table(
        rows,
        "candidates",
        columns,
        {**USUAL, "region": _region, "reason": _reason, "position": _place},
        empty=t("No gene lies there. Widen the region.", "该区间内没有基因，请扩大范围。"),
        header=lambda column: t("Region", "区间") if column == "region" else word(column),
    )
    with above:
        shown = next(iter(parts), None)
        if len(parts) > 1:
            shown = st.selectbox(
                t("Track of", "绘制区间"),
                list(parts),
                format_func=lambda key: " · ".join(dict.fromkeys(filter(None, key))),
                width=460,
            )
        if shown:
            gene_track(parts[shown])


def _has(rows: pl.DataFrame, column: str) -> bool:
    return column in rows.columns and rows[column].count() > 0


def _region(row: Row) -> object:
    name = tag("span.unbroken", row.get("region_name") or row["region"])
    if row.get("p_value") is None:
        return name
    snps = t(f"{row['snps']:,} SNP{'s' * (row['snps'] != 1)}", f"{row['snps']:,} 个 SNP")
    return name + tag("div.quiet.unbroken", f"P = {as_text(row['p_value'])}, {snps}")


def _place(row: Row) -> object:
    if not row["start"]:
        return tag("span.quiet", phrase(row["placement"]))
    if (distance := row.get("distance")) is None:
        return USUAL["position"](row)
    length = f"{distance / 1000:,.1f} kb"
    away = t(f"{length} from the peak", f"距峰值 {length}") if distance else t("at the peak", "位于峰值处")
    return joined((USUAL["position"](row), tag("div.quiet.unbroken", away)), "")


def _reason(row: Row) -> object:
    """The terms that it names are on its `path`, which gives their Chinese names."""
    names: dict[str, str] = {}
    if t(False, True):
        terms = ask(Workspace.entities, tuple((row["path"] or "").split())).filter(pl.col("kind") != "Gene")
        names = dict(terms["name", "name_zh"].drop_nulls().rows())
    badge = row["known"] and tier_badge(row["known"])
    description = row["description"] or ""
    support = [*map(cited, row["evidence"] or ()), *map(cited_paper, row["papers"] or ())]
    fold = tag("summary", word("evidence"), f" ({len(support)})")
    return tag(
        "div",
        joined((badge, translated(row["reason"] or "", names)), " "),
        tag("div.quiet", description[:_LONGEST_DESCRIPTION], "…" * (len(description) > _LONGEST_DESCRIPTION)),
        tag("details", fold, *(tag("p.quiet", one) for one in support)) if support else None,
    )
