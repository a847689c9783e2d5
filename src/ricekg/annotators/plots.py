"""Plots of an evaluation."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve, roc_curve

from ricekg.annotators.dataset import Dataset
from ricekg.annotators.method import Trial
from ricekg.classifiers.confusion import confusion_figure
from ricekg.core.messages import _
from ricekg.files.plot_style import plain_labels


def write_plots(folder: Path, data: Dataset, scores: pl.DataFrame, trials: Mapping[str, Trial]) -> None:
    held_out = {name: trial.held_out for name, trial in trials.items() if trial.held_out is not None}
    with plain_labels():
        figures = {"scores": _scores(scores)}
        for name, rows in held_out.items():
            truth = data.labels[rows["row"].to_numpy()].tolist()
            figures[f"confusion-{name}"] = confusion_figure(name, truth, rows["call"].to_list())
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


def _curves(data: Dataset, held_out: Mapping[str, pl.DataFrame]) -> Figure:
    figure = Figure((10, 4.5), layout="constrained")
    left, right = figure.subplots(1, 2)
    positive = data.positive or max(data.labels)
    for model, rows in held_out.items():
        truth, ranking = data.labels[rows["row"].to_numpy()] == positive, rows["ranking"].to_numpy()
        precision, recall = precision_recall_curve(truth, ranking)[:2]
        left.step(recall, precision, where="post", label=model)
        right.plot(*roc_curve(truth, ranking)[:2], label=model)
    left.axhline(np.mean(truth), color="grey", linestyle=":")
    right.plot([0, 1], [0, 1], color="grey", linestyle=":", label=_("chance"))
    left.set(
        xlabel=_("Recall"), ylabel=_("Precision"), ylim=(0, 1.02), title=_("Finding {label}", label=positive)
    )
    right.set(xlabel=_("False positive rate"), ylabel=_("Recall"), title="ROC")
    right.legend()
    return figure
