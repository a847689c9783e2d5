"""A gene list, annotated and tested for enrichment."""

from functools import partial
from threading import Lock

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.ui.charts import enrichment_plot
from ricekg.ui.language import t
from ricekg.ui.markup import Row, aside, figures, joined, link, notice, put, show_remarks, tag, title
from ricekg.ui.remedies import control
from ricekg.ui.session import ask_aloud
from ricekg.ui.tables import USUAL, table
from ricekg.ui.widgets import Upload, parameter, saved, tabs, upload_of, working

_ONTOLOGIES = ("TO", "GO", "PO")
_one_figure_at_a_time = Lock()  # Matplotlib has one set of settings for all threads.
EXAMPLE = "sd1, D1, GID1, SLR1, D18, EUI1, D2, D11, D61, LOC_Os08g39890"


def page() -> None:
    title(
        t("Gene list", "基因列表"),
        t(
            "Symbols, RAP and MSU ids, in any mix: converted, annotated and tested for enrichment.",
            "基因符号、RAP 与 MSU 编号可混合输入，完成转换、注释与富集分析。",
        ),
    )
    given = parameter("genes")
    with st.form(f"genes-{hash(given)}", border=False):
        typed, chosen = st.columns([3, 2])
        text = typed.text_area(
            t("Paste genes", "粘贴基因"), given, height=175, placeholder=EXAMPLE, key=f"pasted-{hash(given)}"
        ).strip()
        uploads = {
            "list": t("Or upload a text, CSV or Excel file", "或上传文本、CSV、Excel 文件"),
            "background": t(
                "Background (optional): every gene that could have made the list",
                "背景基因集（可不填）：所有可能入选的基因",
            ),
        }
        upload, background = (
            upload_of(chosen.file_uploader(label, key=key)) for key, label in uploads.items()
        )
        with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
            st.form_submit_button(t("Annotate", "注释"), type="primary")
            guess = t("Let ricekg guess", "自动识别")
            named = (
                st.text_input(control("column"), placeholder=guess, width=260, key="column") if upload else ""
            )
    column = named.strip() or None
    if not text and not upload:
        notice(
            t("Paste or upload a list, or ", "请粘贴或上传基因列表，或"),
            link("genes", t("try an example", "试用示例"), genes=EXAMPLE),
        )
        return
    tabs(
        "gene-tabs",
        {
            t("Annotation", "注释"): lambda: _annotation(text, upload, column),
            t("Enrichment", "富集分析"): lambda: _enrichment(text, upload, column, background),
        },
        ("annotation", "enrichment"),
    )


def _annotated(workspace: Workspace, text: str, upload: Upload | None, column: str | None) -> pl.DataFrame:
    with saved(upload) as (file,):
        return workspace.genes([text] if text else [], file=file, column=column)


def _enriched(
    workspace: Workspace,
    text: str,
    upload: Upload | None,
    column: str | None,
    background: Upload | None,
    ontologies: tuple[str, ...],
    extracted: bool,
) -> pl.DataFrame:
    with saved(upload, background) as (file, background_file):
        return workspace.enrich(
            [text] if text else [],
            file=file,
            column=column,
            background_file=background_file,
            ontologies=ontologies,
            extracted=extracted,
        )


def _annotation(text: str, upload: Upload | None, column: str | None) -> None:
    with working():
        rows, remarks = ask_aloud(_annotated, text, upload, column)
    labels = {
        "matched": t("Matched", "已匹配"),
        "ambiguous": t("Ambiguous", "有歧义"),
        "unmatched": t("Not found", "未找到"),
    }
    put(figures((label, rows.filter(status=status)["input"].n_unique()) for status, label in labels.items()))

    if "ambiguous" in rows["status"]:
        aside(
            t(
                "Enrichment takes the first gene of an ambiguous name. Give its locus to choose another.",
                "有歧义的名称在富集分析中按第一个基因计算。如需指定其他基因，请改用位点编号。",
            )
        )

    def status(row: Row) -> object:
        near = joined((link("", name, q=name) for name in row["suggestions"] or ()), ", ")
        badge = tag(f"span.badge.{row['status']}", labels.get(row["status"], row["status"]))
        return badge + (tag("div.quiet", near, "?") if near else "")

    cells = {
        **USUAL,
        "status": status,
        "loci": lambda row: joined((row["id"], *(row["msu"] or ())), "<br>"),
    }
    table(
        rows,
        "genes",
        ["input", "status", "symbol", "loci", "position", "description", "traits", "papers"],
        cells,
    )
    show_remarks(remarks)


def _enrichment(text: str, upload: Upload | None, column: str | None, background: Upload | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        ontologies = st.pills(
            t("Ontologies", "本体"),
            _ONTOLOGIES,
            selection_mode="multi",
            default=_ONTOLOGIES,
            key="ontologies",
        )
        most = st.selectbox(control("fdr"), (0.01, 0.05, 0.1, 1.0), 1, width=120, key="fdr")
        extracted = st.toggle(t("Count links from text too", "计入文本抽取的关系"), key="extracted")
        is_figure = st.toggle(t("Figure for a paper", "论文用图（英文）"), key="figure")
    with working():
        terms, remarks = ask_aloud(
            _enriched, text, upload, column, background, tuple(ontologies) or _ONTOLOGIES, extracted
        )
    terms = terms.filter(pl.col("fdr") <= most)
    if len(terms):
        (_figure if is_figure else enrichment_plot)(terms)
    empty = t(
        "No term is enriched. Raise the FDR, or try a longer list.",
        "没有显著富集的术语。可放宽 FDR 阈值，或使用更长的列表。",
    )
    columns = ["name", "id", "count", "term_size", "fold", "p_value", "fdr", "symbols"]
    table(terms, "enrichment", columns, empty=empty)
    show_remarks(
        [
            t(
                "One-sided hypergeometric test, with Benjamini-Hochberg within each ontology.",
                "单侧超几何检验，各本体内分别进行 Benjamini-Hochberg 校正。",
            ),
            *remarks,
        ]
    )


def _figure(terms: pl.DataFrame) -> None:
    picture, choices = st.columns([3, 1], gap="large")
    most = choices.number_input(t("Terms per ontology", "每个本体的术语数"), 1, 30, 10, key="per-ontology")

    def drawn(format: str) -> bytes:
        with _one_figure_at_a_time:
            return Workspace.dot_plot(terms, format, per_ontology=most)

    with picture, working():
        st.image(drawn("png"), width="stretch")
    with choices:
        for format in ("pdf", "svg", "png"):
            st.download_button(
                format.upper(),
                partial(drawn, format),
                f"enrichment.{format}",
                on_click="ignore",
                icon=":material/download:",
                width="stretch",
            )
        aside(
            t(
                "170 mm wide, with text that can be edited. Of terms with the very same genes, one is drawn.",
                "宽 170 mm，文字可编辑。基因完全相同的术语只绘制一个。",
            )
        )
