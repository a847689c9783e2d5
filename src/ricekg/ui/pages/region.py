"""The genes of a QTL or GWAS region, ranked for a trait."""

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.ui.charts import gene_track
from ricekg.ui.language import phrase, t, translated, word
from ricekg.ui.markup import Row, joined, link, notice, show_remarks, tag, tier_badge, title
from ricekg.ui.remedies import control
from ricekg.ui.session import ask, ask_aloud
from ricekg.ui.tables import USUAL, table
from ricekg.ui.widgets import Upload, parameter, saved, set_parameters, upload_of, working

EXAMPLE = {"region": "chr1:38.0-38.8Mb", "trait": "株高"}


def page() -> None:
    title(
        t("Region", "区间候选基因"),
        t(
            "The genes of a QTL or GWAS peak on IRGSP-1.0, ranked for your trait.",
            "列出 QTL 或 GWAS 区间（IRGSP-1.0）内的基因，并按目标性状排序。",
        ),
    )
    region, trait = parameter("region"), parameter("trait")
    with (
        st.form(f"region-{hash((region, trait))}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        typed = {
            "region": st.text_input(
                t("Regions", "区间"), region, placeholder="chr7:6.0-6.9Mb, chr3:16.7Mb±200kb"
            ),
            "trait": st.text_input(
                t("Trait (optional)", "性状（可不填）"), trait, placeholder="株高, grain length"
            ),
        }
        if st.form_submit_button(t("Find candidates", "查找候选基因"), type="primary"):
            set_parameters(**typed)
            st.rerun()
    with st.expander(control("file"), type="compact"):
        upload = upload_of(
            st.file_uploader(
                t(
                    "A table with the columns region and trait, or a BED file",
                    "含 region、trait 列的表格，或 BED 文件",
                ),
                key="regions",
            )
        )
    if not region and not upload:
        notice(
            t("Give a region, or ", "请输入区间，或"),
            link("region", t("try an example", "试用示例"), **EXAMPLE),
        )
        return
    with working():
        rows, remarks = ask_aloud(_candidates, region, trait, upload, st.session_state.get("unplaced", False))
    results(rows)
    show_remarks(remarks)
    st.toggle(control("unplaced"), key="unplaced")


def _candidates(
    workspace: Workspace, region: str, trait: str, upload: Upload | None, unplaced: bool
) -> pl.DataFrame:
    with saved(upload) as (file,):
        return workspace.candidates(
            *([region] if region else []), trait=trait or None, file=file, unplaced=unplaced
        )


def results(rows: pl.DataFrame) -> None:
    parts = rows.partition_by("region", "trait", as_dict=True)
    above = st.container()
    columns = ["rank", "symbol", "id", "position", "description"]
    if rows["trait"].count():
        columns[-1] = "reason"
    empty = t("No gene lies there. Widen the region.", "该区间内没有基因，请扩大范围。")
    table(
        rows,
        "candidates",
        ["region"] * (len(parts) > 1) + columns,
        {
            **USUAL,
            "reason": _reason,
            "position": _place,
        },
        empty=empty,
        header=lambda column: t("Region", "区间") if column == "region" else word(column),
    )
    with above:
        shown = next(iter(parts), None)
        if len(parts) > 1:
            shown = st.selectbox(
                t("Track of", "绘制区间"), list(parts), format_func=lambda key: " · ".join(filter(None, key))
            )
        if shown:
            gene_track(parts[shown])


def _place(row: Row) -> object:
    return USUAL["position"](row) if row["start"] else tag("span.quiet", phrase(row["placement"]))


def _reason(row: Row) -> object:
    """The terms that it names are on its `path`, which gives their Chinese names."""
    terms = ask(Workspace.entities, tuple((row["path"] or "").split())) if t(False, True) else None
    names = (
        {}
        if terms is None
        else dict(terms.filter(pl.col("kind") != "Gene")["name", "name_zh"].drop_nulls().rows())
    )
    badge = row["known"] and tier_badge(row["known"])
    return joined((badge, translated(row["reason"] or "", names)), " ") + tag("div.quiet", row["description"])
