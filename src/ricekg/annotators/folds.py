"""Which rows are held out together."""

import warnings
from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ricekg.annotators.dataset import Dataset
from ricekg.classifiers.tabular import Array
from ricekg.core.messages import RicekgError
from ricekg.core.notes import note

type Split = tuple[Array, Array]

_FEWEST_GROUPS_OF_A_CLASS = 3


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
    return [(np.setdiff1d(np.arange(len(data)), rows[test]), rows[test]) for _, test in parts]


def with_repeats_grouped(data: Dataset) -> Dataset:
    """Group the rows that repeat an id or all their values, if there are many and the user gave no groups.

    Otherwise a row would be tested by a model that has learnt its twin.
    """
    if (data.groups != "").any():
        return data
    groups, labelled = _repeats(data), data.is_labelled
    count = np.count_nonzero(labelled) - len(set(groups[labelled]))
    if count <= np.count_nonzero(labelled) / 50:
        return data
    fewest = min(len(set(groups[data.labels == label])) for label in set(data.labels[labelled]))
    if fewest < _FEWEST_GROUPS_OF_A_CLASS:
        note(
            "repeated_rows",
            "{n:,} rows repeat another's id or values, and a class has too few others to hold them out "
            "together. That flatters the scores. Check {param:id}, or give a {param:group}.",
            n=count,
        )
        return data
    note("repeats_grouped", "{n:,} rows repeat another's id or values, and are held out with it.", n=count)
    return replace(data, groups=groups.astype(str).astype(object))


def _repeats(data: Dataset) -> Array:
    """Number the sets of rows that an id or equal values join."""
    keys = [group_numbers(data.ids)]
    # Rows of a few categories or scores are alike by chance.
    if len(np.unique(data.X)) > 100:
        keys.append(np.unique(np.array([row.tobytes() for row in data.X], object), return_inverse=True)[1])
    firsts = np.concatenate([np.unique(key, return_index=True)[1][key] for key in keys])
    rows = np.tile(np.arange(len(data)), len(keys))
    links = coo_array((np.ones(len(rows)), (rows, firsts)), shape=(len(data), len(data)))
    return np.asarray(connected_components(links, directed=False)[1])
