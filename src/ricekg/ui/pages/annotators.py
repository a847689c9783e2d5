"""Learn from a table of the visitor's own: how well it can be predicted, and the predictions."""

from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.ui.charts import score_plot
from ricekg.ui.language import t
from ricekg.ui.markup import heading, link, notice, put, show_remarks, tag, title
from ricekg.ui.remarks import listening
from ricekg.ui.session import ask_aloud, editable, may_edit, workspace
from ricekg.ui.tables import table
from ricekg.ui.widgets import Upload, is_editable, saved, tabs, upload_of, working

_MOST_COLUMNS_OFFERED = 500
_METHODS = {
    "selection": (
        ("Selection", "Which breeding lines are worth keeping, from their traits."),
        ("品系选择", "根据性状预测哪些育种品系值得保留。"),
    ),
    "quality": (
        ("Grain quality", "Grades, or groups, from quality measurements."),
        ("稻米品质", "根据品质指标划分等级或分组。"),
    ),
    "expression": (
        ("Expression", "The class of a sample from its gene expression, and the genes that tell."),
        ("基因表达", "根据基因表达预测样本类别，并找出起作用的基因。"),
    ),
    "toxicity": (
        ("Toxicity", "Whether a specimen is poisonous, from its looks. Never eat anything on its word."),
        ("毒性", "根据形态特征预测样本是否有毒。切勿据此食用任何东西。"),
    ),
}


def page() -> None:
    title(
        t("Annotators", "表格注释"),
        t(
            "Models that learn from your table. Their predictions never pass for findings.",
            "用您的表格训练模型。预测结果始终与已有发现分开标示。",
        ),
    )
    tabs("annotator-tabs", {t("New table", "新表格"): _new, t("Stored predictions", "已保存的预测"): _stored})


def _new() -> None:
    left, right = st.columns([3, 2])
    with left:
        method = str(
            st.segmented_control(
                t("Task", "任务"),
                _METHODS,
                default="selection",
                required=True,
                format_func=lambda name: t(*_METHODS[name])[0],
                key="method",
            )
        )
        put(tag("p.quiet", t(*_METHODS[method])[1]))
        is_example = st.toggle(t("Try an invented table", "试用虚构的示例表格"), key="invented")
    upload = upload_of(
        right.file_uploader(t("Upload a CSV or Excel table", "上传 CSV 或 Excel 表格"), key="sheet")
    )
    if not upload and is_example:
        example = files("ricekg.sample") / "tables" / f"invented_{method}.csv"
        upload = Upload(example.name, example.read_bytes())
    elif not upload:
        notice(
            t(
                "Upload a table with one row for each line or sample. Rows with no label are predicted.",
                "请上传表格，每行一个品系或样本；没有标签的行将被预测。",
            )
        )
        return
    else:
        is_example = False
    cells, _ = ask_aloud(_cells, upload)
    table(cells, "your-table", cells={}, header=str, page_size=4)
    settings = _settings(method, cells.columns, str(hash(upload)))
    question = (method, upload, str(settings))
    # Invented rows stay out of a real graph.
    may_store = may_edit() and (workspace().is_sample or not is_example)
    with st.container(horizontal=True, vertical_alignment="center"):
        is_scored = st.button(t("Evaluate", "评估"), type="primary")
        is_predicted = st.button(t("Predict and add to the graph", "预测并写入图谱"), disabled=not may_store)
        is_compared = st.checkbox(t("Compare all models (slower)", "比较全部模型（较慢）"))
    if is_scored:
        st.session_state["evaluation"] = question, _evaluate(method, upload, settings, is_compared)
    if is_predicted:
        with (
            working(t("Predicting, then building the graph ...", "正在预测并构建图谱……")),
            saved(upload) as (file,),
            listening() as remarks,
        ):
            rows = editable().annotate(method, str(file), **settings)
        st.session_state["annotation"] = question, (rows, remarks)
    for key, show in (("evaluation", _evaluation), ("annotation", _predictions)):
        asked, answer = st.session_state.get(key, (None, ()))
        if asked == question:
            show(*answer)


def _cells(workspace: Workspace, upload: Upload) -> pl.DataFrame:
    with saved(upload) as (file,):
        return workspace.table_cells(str(file))


def _settings(method: str, columns: list[str], key: str) -> dict[str, Any]:
    offered = list(dict.fromkeys([*columns[:_MOST_COLUMNS_OFFERED], *columns[-10:]]))
    guess = t("Let ricekg guess", "自动识别")
    roles = {
        "id": (t("Names each row", "名称列"), guess),
        "label": (t("To predict", "标签列"), guess),
        "group": (t("Held out together", "分组列（整组留出）"), t("None", "无")),
    }
    with st.container(horizontal=True):
        settings: dict[str, Any] = {
            role: st.selectbox(label, offered, None, placeholder=blank, key=f"{role}-{key}")
            for role, (label, blank) in roles.items()
        }
        settings["features"] = tuple(
            st.multiselect(
                t("To learn from", "特征列"),
                offered,
                placeholder=t("All others", "其余全部"),
                key=f"features-{key}",
            )
        )
        if method in ("selection", "toxicity"):
            settings["positive"] = (
                st.text_input(t("Label to look for", "目标标签值"), placeholder=guess, key=f"positive-{key}")
                or ()
            )
    return settings


def _evaluate(
    method: str, upload: Upload, settings: dict[str, Any], is_compared: bool
) -> tuple[pl.DataFrame, list[bytes], list[str]]:
    with (
        working(t("Cross-validating ...", "正在交叉验证……")),
        saved(upload) as (file,),
        TemporaryDirectory() as folder,
        listening() as remarks,
    ):
        scores = workspace().evaluate(
            method, str(file), models=() if is_compared else "default", plots=folder, **settings
        )
        return scores, [plot.read_bytes() for plot in sorted(Path(folder).glob("*.png"))], remarks


def _evaluation(scores: pl.DataFrame, plots: list[bytes], remarks: list[str]) -> None:
    heading(
        t("Evaluation", "评估结果"),
        t(
            "Cross-validated, with intervals. “majority” always guesses the commonest label.",
            "交叉验证结果及其区间。majority 表示总是猜最常见的标签。",
        ),
    )
    show_remarks(remarks)
    score_plot(scores)
    table(scores, "evaluation", cells={})
    with st.expander(t("More plots", "更多图表"), type="compact"):
        st.image(plots, width=520)


def _predictions(rows: pl.DataFrame, remarks: list[str]) -> None:
    heading(t("Predictions", "预测结果"))
    show_remarks(remarks)
    cells = {"id": lambda row: row["id"] and link("entity", t("open", "打开"), id=row["id"])}
    columns = [name for name in rows.columns if name not in ("run", "kind") and rows[name].count()]
    table(rows, "predictions", columns, cells)


def _stored() -> None:
    runs = workspace().runs()
    empty = t(
        "There are none yet. Predict a table under “New table”.", "还没有预测结果，请在“新表格”中开始。"
    )
    table(
        runs, "runs", ["name", "method", "model", "label", "rows", "metric", "score", "date"], {}, empty=empty
    )
    if runs.is_empty():
        return
    run = str(st.selectbox(t("Show", "查看"), runs["name"].to_list(), width=360))
    _predictions(workspace().predictions(run), [])
    heading(t("What lies behind them", "预测依据"))
    table(workspace().run_features(run), "features", cells={}, page_size=10)
    if is_editable() and st.button(t("Take this run out of the graph", "从图谱中移除这次预测")):
        with working():
            editable().remove_runs(run)
        st.rerun()
