"""The Annotators page's controls: which columns mean what, further tables, and the model."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ricekg.ui.language import t, word
from ricekg.ui.remedies import control
from ricekg.ui.session import may_edit, workspace
from ricekg.ui.widgets import upload_of

_MOST_COLUMNS_OFFERED = 500
_KINDS = ("Variety", "Gene", "Sample")
_UPLOADED = ("file",)


def choose(method: str, columns: list[str], key: str, shown: Callable[[str], str]) -> dict[str, Any]:
    """The keyword arguments of `Workspace.annotate`, with an `Upload` in place of each file."""
    offered = list(dict.fromkeys([*columns[:_MOST_COLUMNS_OFFERED], *columns[-10:]]))
    guess = t("Let ricekg guess", "自动识别")

    def column(role: str, blank: str) -> str | None:
        return st.selectbox(control(role), offered, None, shown, placeholder=blank, key=f"{role}-{key}")

    def several(role: str, blank: str) -> tuple[str, ...]:
        chosen = st.multiselect(control(role), offered, None, shown, placeholder=blank, key=f"{role}-{key}")
        return tuple(chosen)

    settings = _saved_model(method) if may_edit() else {}
    is_saved = "using" in settings
    main, more = st.container(horizontal=True), st.expander(t("More settings", "更多设置"), type="compact")
    with more:
        if not is_saved:
            settings |= _further_tables(method)
        with st.container(horizontal=True):
            if not is_saved:
                settings["exclude"] = several("exclude", t("None", "无"))
                settings |= _fitting(method)
        with st.container(horizontal=True):
            settings |= _keeping()
    with main:
        settings["id"] = column("id", guess)
        if is_saved:
            return settings
        # With a table of labels, the label is one of that table's columns.
        settings["label"] = (
            st.text_input(control("label"), placeholder=guess, key=f"labelled-{key}").strip() or None
            if settings["labels"]
            else column("label", guess)
        )
        settings["group"] = column("group", t("None", "无"))
        settings["features"] = several("features", t("All others", "其余全部"))
        if method in ("selection", "toxicity"):
            positive = st.text_input(control("positive"), placeholder=guess, key=f"positive-{key}")
            settings["positive"] = positive or ()
    return settings


def _saved_model(method: str) -> dict[str, Any]:
    runs = workspace().runs().filter(method=method)["name"].to_list() if workspace().exists else []
    ways: dict[tuple[str, ...], str] = {
        (): t("Learning from this table", "从这张表格学习"),
        **{("run", run): t(f"The model of {run}", f"{run} 的模型") for run in runs},
        _UPLOADED: t("A saved model's file", "已保存的模型文件"),
    }
    way = st.selectbox(
        t("Predict by", "预测方式"), ways, format_func=ways.__getitem__, width=360, key=f"way-{method}"
    )
    if way != _UPLOADED:
        return {"using": way[-1]} if way else {}
    if not (file := upload_of(st.file_uploader(t("Upload the model", "上传模型"), key="saved-model"))):
        st.stop()
    return {"using": file}


def _further_tables(method: str) -> dict[str, Any]:
    holds = {"labels": t(": names and labels, such as a sample sheet", "：名称与标签，如样本信息表")}
    if method == "quality":
        holds["references"] = t(": graded rows, or each grade's means", "：已定级的行，或各等级的均值")
    return {
        name: upload_of(place.file_uploader(control(name) + holds[name], key=f"{name}-table"))
        for name, place in zip(holds, st.columns(2), strict=False)
    }


def _fitting(method: str) -> dict[str, Any]:
    usual = t("Usual", "默认")
    model = st.selectbox(
        control("model"),
        ("default", "published"),
        accept_new_options=True,
        help=t(
            "published is the paper's model. You can also type any name from a comparison.",
            "published 是论文中的模型，也可输入比较结果中的任一模型名称。",
        ),
        key=f"model-{method}",
    )
    names = ("clusters" if method == "quality" else "trees", "folds", "seed")
    numbers = {
        name: st.number_input(control(name), 0, None, None, 1, placeholder=usual, key=name) for name in names
    }
    return {"model": model or "default"} | {
        name: value for name, value in numbers.items() if value is not None
    }


def _keeping() -> dict[str, Any]:
    name = st.text_input(
        t("Keep the predictions as", "预测的名称"),
        placeholder=t("The task and the file's name", "任务名加文件名"),
        help=t("They replace any stored under the same name.", "同名的已有预测将被替换。"),
        key="run-name",
    )
    kind = st.selectbox(
        t("Each row is a", "各行对应的实体"),
        _KINDS,
        None,
        word,
        placeholder=t("Let ricekg guess", "自动识别"),
        key="run-kind",
    )
    return {"name": name.strip() or None, "kind": kind}
