"""Typed entities and links in a text of the visitor's own."""

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.ui.evidence import claim, highlighted
from ricekg.ui.language import t, word
from ricekg.ui.markup import Row, chips, kind_badge, link, notice, put, tag, tinted, title
from ricekg.ui.session import ask_aloud, workspace
from ricekg.ui.tables import table
from ricekg.ui.widgets import Upload, parameter, saved, tabs, upload_of, working

_LONGEST_TEXT = 1_000_000
_LONGEST_SHOWN = 30_000
_EXAMPLE = (
    "Loss of SD1 lowers gibberellin levels and reduces plant height. Overexpression of OsbZIP23 "
    "enhances drought tolerance. Xa21 confers resistance to bacterial blight.",
    "SD1 突变后赤霉素含量下降，株高降低。过量表达 OsbZIP23 增强了水稻的耐旱性，该基因受脱落酸和高盐诱导。"
    "Xa21 赋予水稻对白叶枯病的抗性。",
)


def page() -> None:
    title(
        t("Text", "文本抽取"),
        t(
            "Find genes, traits and their links in Chinese or English text. Nothing is added to the graph.",
            "从中文或英文文本中识别基因、性状及其关系。结果不会写入图谱。",
        ),
    )
    given = parameter("text")
    with st.form(f"text-{hash(given)}", border=False):
        typed, chosen = st.columns([3, 2])
        text = typed.text_area(
            t("Paste text", "粘贴文本"), given, height=130, max_chars=_LONGEST_TEXT
        ).strip()
        upload = upload_of(
            chosen.file_uploader(
                t("Or upload a PDF, Word, HTML or text file", "或上传 PDF、Word、HTML、文本文件"),
                max_upload_size=30,
                key="document",
            )
        )
        st.form_submit_button(t("Read", "抽取"), type="primary")
    if not text and not upload:
        notice(
            t("Paste an abstract, upload a paper, or ", "请粘贴摘要、上传论文，或"),
            link("text", t("try an example", "试用示例"), text=t(*_EXAMPLE)),
        )
        return
    # Verdicts apply to new text at once, so they are part of the question.
    asked = (
        upload or Upload("text.txt", text.encode(errors="replace")),
        tuple(workspace().corrections().rows()),
    )
    with working(t("Reading ... The first time takes longer.", "正在抽取……首次运行较慢。")):
        mentions, _ = ask_aloud(_mentions_in, *asked)
    _marked(ask_aloud(_documents, asked[0])[0], mentions)
    tabs(
        "text-tabs",
        {
            t("Links", "关系"): lambda: _links(ask_aloud(_links_in, *asked)[0]),
            t("Entities", "实体"): lambda: _mentions(mentions),
        },
    )


def _mentions_in(workspace: Workspace, upload: Upload, _verdicts: object) -> pl.DataFrame:
    with saved(upload) as files:
        return workspace.extract(filter(None, files))


def _links_in(workspace: Workspace, upload: Upload, _verdicts: object) -> pl.DataFrame:
    with saved(upload) as files:
        return workspace.extract(filter(None, files), links=True)


def _documents(workspace: Workspace, upload: Upload) -> pl.DataFrame:
    with saved(upload) as files:
        return workspace.documents(filter(None, files))


def _marked(documents: pl.DataFrame, mentions: pl.DataFrame) -> None:
    if documents.is_empty():
        return
    place = (
        st.selectbox(word("document"), range(len(documents)), format_func=documents["document"].item)
        if len(documents) > 1
        else 0
    )
    id, _, text = documents.row(place)
    spans = (
        mentions.filter(pl.col("end") <= _LONGEST_SHOWN, document=id)
        .select("start", "end", kind="type")
        .sort("start")
    )
    put(
        tag(
            "div.card",
            tag("div.prose.scroll", highlighted(text[:_LONGEST_SHOWN], spans.iter_rows(named=True))),
        ),
        chips(map(kind_badge, spans["kind"].unique().sort())),
        tag(
            "p.quiet",
            t("Only the start is shown. The tables cover it all.", "仅显示开头部分，表格涵盖全文。"),
        )
        if len(text) > _LONGEST_SHOWN
        else None,
    )


def _links(links: pl.DataFrame) -> None:
    def in_words(row: Row) -> object:
        return claim({**row, "subject_name": row["subject"], "object_name": row["object"]})

    empty = t("No sentence states a link. See the entities.", "没有句子陈述关系，请查看“实体”。")
    table(links, "text-links", ["link", "sentence"], {"link": in_words}, empty=empty)


def _mentions(mentions: pl.DataFrame) -> None:
    cells = {
        "text": lambda row: tinted("mark", row["type"], row["text"]),
        "type": lambda row: kind_badge(row["type"]),
        "id": lambda row: row["id"] and link("entity", row["id"], id=row["id"]),
    }
    empty = t("No entity was found. Try a longer text about rice.", "未识别出实体，请换一段较长的水稻文本。")
    table(mentions, "text-entities", ["text", "type", "id", "probability", "start"], cells, empty=empty)
