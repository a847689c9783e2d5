"""Plots of an evaluation."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ricekg.classifiers.confusion import confusion_figure
from ricekg.core.messages import _
from ricekg.files.plot_style import plain_labels
from ricekg.nlp.term_types.training import MODELS


def write_plots(
    scores: pl.DataFrame, truth: Sequence[str], predicted: Mapping[str, Sequence[str]], folder: Path
) -> None:
    with plain_labels():
        figures = {"accuracy": _accuracy(scores), "scores": _scores_by_label(scores)}
        for model in predicted.keys() & MODELS:
            figures[f"confusion-{model}"] = confusion_figure(model, truth, predicted[model])
        for name, figure in figures.items():
            figure.savefig(folder / f"{name}.png", dpi=120)


def _accuracy(scores: pl.DataFrame) -> Figure:
    rows = scores.filter(metric="accuracy")
    figure = Figure((7, 1.2 + 0.35 * len(rows)), layout="constrained")
    axes = figure.subplots()
    colours = ["lightgrey" if "/" in model else "seagreen" for model in rows["model"]]
    bars = axes.barh(rows["model"].to_list(), rows["value"].to_list(), color=colours)
    axes.bar_label(bars, fmt="{:.1%}", padding=3)
    axes.set(xlim=(0, 1.12), xlabel=_("Accuracy"), title=_("Stacks (green) and their base learners (grey)"))
    axes.invert_yaxis()
    return figure


def _scores_by_label(scores: pl.DataFrame) -> Figure:
    scores = scores.drop_nulls("label")
    size = (4 + 1.6 * scores["label"].n_unique(), 2 + 0.35 * scores["model"].n_unique())
    figure = Figure(size, layout="constrained")
    for axes, metric in zip(figure.subplots(1, 3, sharey=True), ("precision", "recall", "f1"), strict=True):
        _heat_map(axes, scores.filter(metric=metric).pivot("label", index="model", values="value"))
        axes.set_title(metric.capitalize())
    return figure


def _heat_map(axes: Axes, table: pl.DataFrame) -> None:
    values = table[:, 1:].to_numpy()
    axes.imshow(values, cmap="Greens", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(values.shape[1]), table.columns[1:], rotation=45, ha="right")
    axes.set_yticks(range(len(values)), table[:, 0].to_list())
    for (row, column), value in np.ndenumerate(values):
        axes.text(column, row, f"{value:.2f}", ha="center", va="center", color="w" if value > 0.6 else "k")
