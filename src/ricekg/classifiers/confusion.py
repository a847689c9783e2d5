"""The confusion matrix that every evaluation draws."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay

from ricekg.core.messages import _


def confusion_figure(model: str, truth: Sequence[str], predicted: Sequence[str]) -> Figure:
    side = 4 + 0.4 * len(set(truth))
    figure = Figure((side, side), layout="constrained")
    axes = figure.subplots()
    ConfusionMatrixDisplay.from_predictions(
        truth, predicted, ax=axes, cmap="Greens", colorbar=False, xticks_rotation="vertical"
    )
    axes.set(title=model, xlabel=_("Predicted label"), ylabel=_("True label"))
    return figure
