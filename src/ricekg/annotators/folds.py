"""Which rows are held out together."""

import warnings

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ricekg.annotators.dataset import Dataset
from ricekg.classifiers.tabular import Array
from ricekg.core.messages import RicekgError, phrase
from ricekg.core.notes import note

type Split = tuple[Array, Array]


def group_numbers(groups: Array) -> Array:
    """Number the groups from 0. A row in no group is a group of its own."""
    numbers = np.unique(groups, return_inverse=True)[1]
    alone = -1 - np.arange(len(groups))
    return np.asarray(np.unique(np.where(groups == "", alone, numbers), return_inverse=True)[1])


def stratified_splits(data: Dataset, folds: int, seed: int) -> list[Split]:
    """Folds that test each labelled row once. Rows with no label are on every training side."""
    rows = np.flatnonzero(data.is_labelled)
    classes, y = np.unique(data.labels[rows], return_inverse=True)
    groups = group_numbers(data.groups[rows])
    is_grouped = (data.groups[rows] != "").any()
    count = min(folds, int(np.bincount(y).max()), int(groups.max()) + 1)
    if count < 2:
        raise RicekgError(
            "too_few_to_hold_out",
            "{name} has too few labelled rows or groups to hold any out. "
            "Label more, or choose another {param:label} or {param:group}.",
            name=data.name,
        )
    if count < folds:
        note("fewer_folds", "{name} allows only {n} folds.", name=data.name, n=count)
    kind = StratifiedGroupKFold if is_grouped else StratifiedKFold
    splitter = kind(count, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        parts = [part for part in splitter.split(rows, y, groups if is_grouped else None) if len(part[1])]
    for train, _ in parts:
        sizes = np.bincount(y[train], minlength=len(classes))
        if np.count_nonzero(sizes) < 2 or (data.positive and sizes.min() < 2):
            raise RicekgError(
                "too_few_in_fold",
                "Without one fold, {name} has too few rows labelled {label!r} to learn from. "
                "Label more, in several groups if it has groups.",
                name=data.name,
                label=classes[sizes.argmin()],
            )
    if not is_grouped:
        _warn_of_repeats(data.take(rows))
    return [(np.setdiff1d(np.arange(len(data)), rows[test]), rows[test]) for _, test in parts]


def _warn_of_repeats(data: Dataset) -> None:
    named = data.ids[data.ids != ""]
    repeats = {phrase("an earlier row's id"): len(named) - len(set(named))}
    # Rows of a few categories or scores are alike by chance.
    if len(np.unique(data.X)) > 100:
        repeats[phrase("an earlier row's values")] = len(data) - len({row.tobytes() for row in data.X})
    for what, count in repeats.items():
        if count > len(data) / 50:
            note(
                "repeated_rows",
                "{n:,} rows repeat {what}, which flatters the scores. {param:group} holds them out together.",
                n=count,
                what=what,
            )
