"""The genes of QTL regions or of a GWAS's peaks, ranked for a trait."""

from typing import Any

import polars as pl
import streamlit as st

from ricekg import RicekgError, Workspace
from ricekg.ui.language import t
from ricekg.ui.markup import link, notice, show_remarks, title
from ricekg.ui.pages import candidates
from ricekg.ui.remedies import control
from ricekg.ui.session import ask_aloud
from ricekg.ui.widgets import Upload, parameter, saved, set_parameters, upload_of, working

EXAMPLE = {"region": "chr1:38.0-38.8Mb", "trait": "株高"}
# By the argument of `Workspace.candidates` that takes the file.
_FILES = {
    "gwas": (
        "A table with each SNP's P value and place, as GAPIT, TASSEL, GEMMA, EMMAX or PLINK write it",
        "含各 SNP 的 P 值与位置的表格，如 GAPIT、TASSEL、GEMMA、EMMAX、PLINK 的输出",
    ),
    "file": (
        "A table with the columns region and trait, or a BED file",
        "含 region、trait 列的表格，或 BED 文件",
    ),
}


def page() -> None:
    title(
        t("Region", "区间候选基因"),
        t(
            "The genes of a QTL or GWAS peak on IRGSP-1.0, ranked for your trait.",
            "列出 QTL 或 GWAS 区间（IRGSP-1.0）内的基因，并按目标性状排序。",
        ),
    )
    origin = _origin()
    upload = upload_of(st.file_uploader(t(*_FILES[origin]), key=origin)) if origin in _FILES else None
    asked = _question(origin)
    if not upload and not asked.get("region"):
        notice(
            t("Give a region or a file, or ", "请输入区间或上传文件，或"),
            link("region", t("try an example", "试用示例"), **EXAMPLE),
        )
        return
    with working():
        rows, remarks = ask_aloud(_candidates, origin, upload, asked, st.session_state.get("unplaced", False))
    candidates.show(rows)
    show_remarks(remarks)
    st.toggle(control("unplaced"), key="unplaced")


def _origin() -> str:
    origins = {"typed": t("Type regions", "输入区间"), **{name: control(name) for name in _FILES}}
    given = parameter("from") if parameter("from") in origins else "typed"
    return st.segmented_control(
        t("Start from", "输入方式"),
        origins,
        default=given,
        required=True,
        format_func=origins.__getitem__,
        key=f"origin-{hash(parameter('region'))}-{given}",
        label_visibility="collapsed",
    )


def _question(origin: str) -> dict[str, str]:
    """What the address asks. The form changes the address."""
    fields = {
        "region": (t("Regions", "区间"), "chr7:6.0-6.9Mb, S3_16733441"),
        "trait": (control("trait"), t("Optional: 株高, grain length", "可不填：株高、grain length")),
        "max_p": (control("max-p"), "Bonferroni"),
        "window": (control("window"), t("100kb for a SNP", "SNP 默认 100kb")),
        "top": (control("top"), t("All", "全部")),
    }
    only_for = {"region": "typed", "max_p": "gwas"}
    asked = {name: parameter(name) for name in fields if only_for.get(name, origin) == origin}
    with (
        st.form(f"region-{hash(tuple(asked.items()))}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        typed = {
            name: st.text_input(
                fields[name][0],
                value,
                placeholder=fields[name][1],
                width="stretch" if name in ("region", "trait") else 135,
            )
            for name, value in asked.items()
        }
        if st.form_submit_button(t("Find candidates", "查找候选基因"), type="primary"):
            set_parameters(**typed, **{"from": origin if origin in _FILES else ""})
            st.rerun()
    return asked


def _candidates(
    workspace: Workspace, origin: str, upload: Upload | None, asked: dict[str, str], unplaced: bool
) -> pl.DataFrame:
    with saved(upload) as (file,):
        files: dict[str, Any] = {origin: file} if file else {}
        return workspace.candidates(
            *filter(None, [asked.get("region")]),
            trait=asked["trait"] or None,
            window=asked["window"] or None,
            top=_number(int, asked["top"], "top", "5"),
            max_p=_number(float, asked.get("max_p", ""), "max-p", "1e-6"),
            unplaced=unplaced,
            **files,
        )


def _number[T: (int, float)](kind: type[T], text: str, option: str, example: str) -> T | None:
    try:
        return kind(text) if text else None
    except ValueError:
        raise RicekgError(
            t(
                f"“{control(option)}” takes a number such as {example}, not {text!r}.",
                f"“{control(option)}”应填写 {example} 这样的数字，而不是 {text!r}。",
            )
        ) from None
