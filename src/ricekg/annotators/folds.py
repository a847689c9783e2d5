"""Which rows are held out together."""

import warnings

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ricekg.annotators.dataset import Dataset
from ricekg.classifiers.tabular import Array
from ricekg.core.messages import RicekgError
from ricekg.core.progress import say

type Split = tuple[Array, Array]


def group_numbers(groups: Array) -> Array:
    """A row in no group is a group of its own."""
    numbers = np.unique(groups, return_inverse=True)[1]
    alone = -1 - np.arange(len(groups))
    return np.asarray(np.unique(np.where(groups == "", alone, numbers), return_inverse=True)[1])


def stratified_splits(data: Dataset, folds: int, seed: int) -> list[Split]:
    """Each labelled row is tested once. Rows with no label are on the training side of every split."""
    rows = np.flatnonzero(data.is_labelled)
    classes, y = np.unique(data.labels[rows], return_inverse=True)
    groups = group_numbers(data.groups[rows])
    is_grouped = (data.groups[rows] != "").any()
    count = min(folds, int(np.bincount(y).max()), int(groups.max()) + 1)
    if count < 2:
        raise RicekgError(
            f"{data.name} has too few labelled {'groups' if is_grouped else 'rows'} to hold any out. "
            "Label more, or choose another --label or --group."
        )
    if count < folds:
        say(f"{data.name} allows only {count} folds.")
    splitter = (StratifiedGroupKFold if is_grouped else StratifiedKFold)(
        count, shuffle=True, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        parts = [part for part in splitter.split(rows, y, groups if is_grouped else None) if len(part[1])]
    for train, _ in parts:
        sizes = np.bincount(y[train], minlength=len(classes))
        if np.count_nonzero(sizes) < 2 or (data.positive and sizes.min() < 2):
            raise RicekgError(
                f"Without one fold, {data.name} has too few rows labelled {classes[sizes.argmin()]!r} "
                f"to learn from. Label more{', in several groups' if is_grouped else ''}."
            )
    if not is_grouped:
        _warn_of_repeats(data.take(rows))
    return [(np.setdiff1d(np.arange(len(data)), rows[test]), rows[test]) for _, test in parts]


def _warn_of_repeats(data: Dataset) -> None:
    named = data.ids[data.ids != ""]
    repeats = {"an earlier row's id": len(named) - len(set(named))}
    # Rows of a few categories or scores are alike by chance.
    if len(np.unique(data.X)) > 100:
        repeats["an earlier row's values"] = len(data) - len({row.tobytes() for row in data.X})
    for what, count in repeats.items():
        if count > len(data) / 50:
            say(f"{count:,} rows repeat {what}, which flatters the scores. --group holds them out together.")
