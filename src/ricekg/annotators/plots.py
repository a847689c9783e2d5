"""Plots of an evaluation."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay, precision_recall_curve, roc_curve

from ricekg.annotators.dataset import Dataset
from ricekg.annotators.method import Trial
from ricekg.files.plot_style import plain_labels


def write_plots(folder: Path, data: Dataset, scores: pl.DataFrame, trials: Mapping[str, Trial]) -> None:
    held_out = {name: trial.held_out for name, trial in trials.items() if trial.held_out is not None}
    with plain_labels():
        figures = {"scores": _scores(scores)}
        for name, rows in held_out.items():
            figures[f"confusion-{name}"] = _confusion(name, data, rows)
        if "auc" in scores["metric"]:
            figures["curves"] = _curves(data, held_out)
        for name, figure in figures.items():
            figure.savefig(folder / f"{name}.png", dpi=120)


def _scores(scores: pl.DataFrame) -> Figure:
    by_metric = scores.partition_by("metric", maintain_order=True)
    figure = Figure((2 + 1.9 * len(by_metric), 1.4 + 0.35 * scores["model"].n_unique()), layout="constrained")
    panels = figure.subplots(1, len(by_metric), sharey=True, squeeze=False)[0]
    for axes, rows in zip(panels, by_metric, strict=True):
        value = rows["value"]
        reach = [(rows[end] - value).abs().fill_null(0).to_list() for end in ("low", "high")]
        colours = ["seagreen" if model == "default" else "lightgrey" for model in rows["model"]]
        axes.barh(rows["model"].to_list(), value.to_list(), xerr=reach, color=colours)
        axes.set(xlim=(0, 1.02), title=rows["metric"][0])
    panels[0].invert_yaxis()
    return figure


def _confusion(model: str, data: Dataset, rows: pl.DataFrame) -> Figure:
    truth = data.labels[rows["row"].to_numpy()]
    side = 4 + 0.4 * len(set(truth))
    figure = Figure((side, side), layout="constrained")
    axes = figure.subplots()
    ConfusionMatrixDisplay.from_predictions(
        truth, rows["call"].to_numpy(), ax=axes, cmap="Greens", colorbar=False, xticks_rotation="vertical"
    )
    axes.set_title(model)
    return figure


def _curves(data: Dataset, held_out: Mapping[str, pl.DataFrame]) -> Figure:
    figure = Figure((10, 4.5), layout="constrained")
    left, right = figure.subplots(1, 2)
    positive = data.positive or max(data.labels)
    for model, rows in held_out.items():
        truth, ranking = data.labels[rows["row"].to_numpy()] == positive, rows["ranking"].to_numpy()
        precision, recall, _ = precision_recall_curve(truth, ranking)
        left.step(recall, precision, where="post", label=model)
        right.plot(*roc_curve(truth, ranking)[:2], label=model)
    left.axhline(np.mean(truth), color="grey", linestyle=":")
    right.plot([0, 1], [0, 1], color="grey", linestyle=":", label="chance")
    left.set(xlabel="Recall", ylabel="Precision", ylim=(0, 1.02), title=f"Finding {positive}")
    right.set(xlabel="False positive rate", ylabel="Recall", title="ROC")
    right.legend()
    return figure
