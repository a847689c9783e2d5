"""Learn from a table of the visitor's own: how well it can be predicted, and the predictions."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
import streamlit as st

from ricekg import Workspace
from ricekg.layers.predictions.operations import VARIETY_TABLE
from ricekg.ui.charts import score_plot
from ricekg.ui.language import t, translated, word
from ricekg.ui.markup import Row, aside, heading, link, notice, show_remarks, title
from ricekg.ui.pages import annotator_settings
from ricekg.ui.remarks import listening
from ricekg.ui.session import ask, ask_aloud, editable, may_edit, workspace
from ricekg.ui.tables import USUAL, table
from ricekg.ui.widgets import Upload, is_editable, saved, tabs, upload_of, working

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
# The API draws these in English. Its plot of the scores is left out, as the page has its own.
_CAPTIONS = {
    "confusion": (
        "Held-out rows, by their true label and the model's prediction.",
        "混淆矩阵：纵轴（True label）为真实标签，横轴（Predicted label）为模型对留出数据的预测。",
    ),
    "curves": (
        "Precision against recall, and the ROC curve. Dotted lines are chance.",
        "左：精确率（Precision）对召回率（Recall）。右：ROC 曲线，横轴为假阳性率。虚线表示随机猜测。",
    ),
}
_NAMED = {column: lambda row, column=column: word(row[column]) for column in ("metric", "measure")}


def page() -> None:
    title(
        t("Annotators", "表格注释"),
        t(
            "Models that learn from your table. Their predictions never pass for findings.",
            "用您的表格训练模型。预测结果始终与已有发现分开标示。",
        ),
    )
    parts = {t("New table", "新表格"): _new, t("Stored predictions", "已保存的预测"): _stored}
    tabs("annotator-tabs", parts, ("new", "stored"))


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
        aside(t(*_METHODS[method])[1])
        origin = _origin(method)
    sheet: Upload | None = None
    if origin == "invented":
        example = files("ricekg.sample") / "tables" / f"invented_{method}.csv"
        sheet = Upload(example.name, example.read_bytes())
    elif origin == "upload":
        label = t("Upload a CSV or Excel table", "上传 CSV 或 Excel 表格")
        if not (sheet := upload_of(right.file_uploader(label, key="sheet"))):
            notice(
                t(
                    "Upload a table with one row for each line or sample. Rows with no label are predicted.",
                    "请上传表格，每行一个品系或样本；没有标签的行将被预测。",
                )
            )
            return
    cells = ask_aloud(_cells, sheet)[0] if sheet else ask(Workspace.variety_cells)
    table(cells, "your-table", cells={}, header=str if sheet else word, page_size=4)
    settings = annotator_settings.choose(method, cells.columns, str(hash(sheet)), str if sheet else word)
    # Invented rows stay out of a real graph.
    _work(method, sheet, settings, may_edit() and (workspace().is_sample or origin != "invented"))


def _origin(method: str) -> str:
    origins = {"upload": t("Your table", "您的表格"), "invented": t("An invented table", "虚构的示例表格")}
    if method in ("selection", "quality") and workspace().build_number and len(ask(Workspace.varieties)):
        origins[VARIETY_TABLE] = t("The graph's varieties", "图谱中的品种")
    label = t("Rows", "数据")
    return st.radio(
        label, origins, format_func=origins.__getitem__, horizontal=True, label_visibility="collapsed"
    )


def _work(method: str, sheet: Upload | None, settings: dict[str, Any], may_store: bool) -> None:
    is_trained = "using" not in settings
    with st.container(horizontal=True, vertical_alignment="center"):
        is_scored = is_trained and st.button(t("Evaluate", "评估"), type="primary")
        is_predicted = st.button(t("Predict and add to the graph", "预测并写入图谱"), disabled=not may_store)
        is_compared = is_trained and st.checkbox(t("Compare all models (slower)", "比较全部模型（较慢）"))
    if is_editable() and not may_store:
        aside(t("Invented rows stay out of a real graph.", "虚构的数据不会写入真实图谱。"))
    learnt = {name: value for name, value in settings.items() if name not in ("model", "name", "kind")}
    question = (method, sheet, learnt)
    if is_scored:
        models = () if is_compared else settings["model"]
        st.session_state["evaluation"] = question, _evaluate(method, sheet, learnt | {"models": models})
    if is_predicted:
        with (
            working(t("Predicting, then building the graph ...", "正在预测并构建图谱……")),
            _on_disk(sheet, settings) as (file, given),
            listening() as remarks,
        ):
            rows = editable().annotate(method, file, **given)
        st.session_state["annotation"] = question, (method, rows, remarks)
    for key, show in (("evaluation", _evaluation), ("annotation", _predictions)):
        asked, answer = st.session_state.get(key, (None, ()))
        if asked == question:
            show(*answer)


def _cells(workspace: Workspace, upload: Upload) -> pl.DataFrame:
    with saved(upload) as (file,):
        return workspace.table_cells(str(file))


@contextmanager
def _on_disk(sheet: Upload | None, settings: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The table and the settings as the API takes them, with a path for each upload."""
    uploads = {name: value for name, value in settings.items() if isinstance(value, Upload)}
    with saved(sheet, *uploads.values()) as (file, *paths):
        yield str(file or VARIETY_TABLE), settings | dict(zip(uploads, paths, strict=True))


def _evaluate(
    method: str, sheet: Upload | None, settings: dict[str, Any]
) -> tuple[pl.DataFrame, dict[str, bytes], list[str]]:
    with (
        working(t("Cross-validating ...", "正在交叉验证……")),
        _on_disk(sheet, settings) as (file, given),
        TemporaryDirectory() as folder,
        listening() as remarks,
    ):
        scores = workspace().evaluate(method, file, plots=folder, **given)
        return scores, {plot.stem: plot.read_bytes() for plot in sorted(Path(folder).glob("*.png"))}, remarks


def _evaluation(scores: pl.DataFrame, plots: dict[str, bytes], remarks: list[str]) -> None:
    heading(
        t("Evaluation", "评估结果"),
        t(
            "Cross-validated, with intervals. “majority” always guesses the commonest label.",
            "交叉验证结果及其区间。majority 表示总是猜最常见的标签。",
        ),
    )
    show_remarks(remarks)
    score_plot(scores.with_columns(pl.Series("metric", map(word, scores["metric"]))))
    table(scores, "evaluation", cells=_NAMED)
    with st.expander(t("More plots", "更多图表"), type="compact"):
        for name, plot in plots.items():
            if caption := _CAPTIONS.get(name.partition("-")[0]):
                aside(t(*caption))
                st.image(plot, width=860 if name == "curves" else 480)


def _predictions(method: str, rows: pl.DataFrame, remarks: list[str], name: str = "predictions") -> None:
    heading(t("Predictions", "预测结果"))
    show_remarks(remarks)

    def reason(row: Row) -> str:
        """One with a number lists the visitor's own columns."""
        text: str = row["reason"] or ""
        if method == "toxicity" or not any(map(str.isdigit, text)):
            return translated(text)
        return text.replace(" (low)", t(" (low)", "（偏低）")).replace(" (high)", t(" (high)", "（偏高）"))

    cells = {
        "id": lambda row: row["id"] and link("entity", t("open", "打开"), id=row["id"]),
        "prediction": lambda row: (translated if method == "toxicity" else str)(row["prediction"] or ""),
        "reason": reason,
        "note": USUAL["note"],
    }
    columns = [column for column in rows.columns if column not in ("run", "kind") and rows[column].count()]
    table(rows, name, columns, cells)


def _stored() -> None:
    runs = workspace().runs() if workspace().exists else pl.DataFrame()
    empty = t(
        "There are none yet. Predict a table under “New table”.", "还没有预测结果，请在“新表格”中开始。"
    )
    cells = {**_NAMED, "method": lambda row: t(*_METHODS[row["method"]])[0]}
    table(
        runs,
        "runs",
        ["name", "method", "model", "label", "rows", "metric", "score", "date"],
        cells,
        empty=empty,
    )
    if runs.is_empty():
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = str(st.selectbox(t("Show", "查看"), runs["name"].to_list(), width=360))
        # A model holds its training rows, which the graph does not show to visitors.
        if may_edit():
            st.download_button(
                t("Save its model", "保存其模型"),
                partial(workspace().run_model, run),
                f"{run}.model",
                help=t("The file holds your training rows.", "文件中包含您的训练数据。"),
                on_click="ignore",
                icon=":material/download:",
            )
            if st.button(t("Take this run out of the graph", "从图谱中移除这次预测")):
                with working():
                    editable().remove_runs(run)
                st.rerun()
    _predictions(runs.filter(name=run)["method"][0], workspace().predictions(run), [], "stored-predictions")
    heading(t("What lies behind them", "预测依据"))
    table(workspace().run_features(run), "features", cells=_NAMED, page_size=10)
