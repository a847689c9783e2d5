"""What every annotator does, and the steps that each fills in."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
import polars as pl
from sklearn.base import clone

from ricekg.annotators.dataset import Dataset, label_key, read_dataset
from ricekg.annotators.folds import Split, group_numbers, stratified_splits
from ricekg.annotators.runs import FEATURE_SCHEMA
from ricekg.annotators.scores import Score, score_predictions
from ricekg.annotators.settings import Names, Settings, Table, listed, seed_of
from ricekg.annotators.sheet import Sheet, some
from ricekg.classifiers.tabular import Array
from ricekg.core.messages import Message, RicekgError, phrase
from ricekg.core.progress import Report

_MOST_CLASSES = 50
_FEWEST_OF_EACH = 5


@dataclass
class Trial:
    """One model's cross-validation."""

    scores: list[Score] = field(default_factory=list)
    held_out: pl.DataFrame | None = None  # `row`, and what `Method.predict` gives
    chosen: list[Array] = field(default_factory=list)  # the features that each fold selected


class Method:
    name: ClassVar[str]
    published: ClassVar[str]  # the paper's model, among `models`
    metric: ClassVar[str] = "accuracy"  # the score that predictions carry
    folds: ClassVar[int] = 10
    own_settings: ClassVar[tuple[str, ...]] = ()
    genes: ClassVar[bool] = False
    ranks: ClassVar[bool] = False  # whether the output is a shortlist
    caution: ClassVar[Message | None] = None

    def read(self, table: Table | Sheet, settings: Settings) -> Dataset:
        return require_classes(read_dataset(table, settings, genes=self.genes))

    def suited_to(self, data: Dataset) -> "Method":
        return self

    def models(self, data: Dataset, settings: Settings) -> dict[str, Any]:
        """Unfitted estimators by name. One is `default`."""
        raise NotImplementedError

    def fit(self, model: Any, data: Dataset) -> Any:
        known = data.take(data.is_labelled)
        try:
            return clone(model).fit(known.X, known.labels == data.positive if data.positive else known.labels)
        except ValueError as error:
            # AdaBoost, for one, refuses features that tell it nothing.
            raise RicekgError(
                "cannot_fit",
                "This model cannot be fitted to {name} ({error}). Try {param:model=default}.",
                name=data.name,
                error=error,
            ) from error

    def predict(self, fitted: Any, data: Dataset, training: Dataset) -> pl.DataFrame:
        """Predict each row: `call` is the label, `prediction` how it is told, and `ranking` is for AUC."""
        probabilities, calls = fitted.predict_proba(data.X), fitted.predict(data.X)
        ranking = probabilities[:, -1]
        if training.positive:
            negative = min(set(training.labels) - {"", training.positive})
            calls, probability = np.where(calls, training.positive, negative), ranking
        else:
            probability = probabilities[np.arange(len(data)), np.searchsorted(fitted.classes_, calls)]
        told = calls.tolist()
        return pl.DataFrame(
            {"call": told, "prediction": told, "probability": probability, "ranking": ranking}
        )

    def reasons(self, fitted: Any, data: Dataset, training: Dataset) -> list[str]:
        """Why each row got its prediction, as packed messages."""
        raise NotImplementedError

    def selected(self, fitted: Any) -> Array:
        """The features that a model chose, if it chooses."""
        return np.array([], int)

    def describe(self, fitted: Any, data: Dataset, trial: Trial) -> pl.DataFrame:
        """What the features have to do with the outcomes, as `FEATURE_SCHEMA`."""
        raise NotImplementedError

    def splits(self, data: Dataset, settings: Settings) -> list[Split]:
        return stratified_splits(data, settings.get("folds") or self.folds, seed_of(settings))

    def cross_validate(
        self, model: Any, data: Dataset, splits: Sequence[Split], report: Report, explain: bool = False
    ) -> Trial:
        trial, parts = Trial(), []
        for done, (train, test) in enumerate(splits, 1):
            training = data.take(train)
            fitted = self.fit(model, training)
            parts.append(self.apply(fitted, data.take(test), training, explain).with_columns(row=test))
            trial.chosen.append(self.selected(fitted))
            report(done, len(splits))
        if parts:
            trial.held_out = pl.concat(parts).sort("row")
            trial.scores = self.score(data, trial.held_out)
        return trial

    def apply(self, fitted: Any, data: Dataset, training: Dataset, explain: bool = True) -> pl.DataFrame:
        rows = self.predict(fitted, data, training)
        return rows.with_columns(reason=pl.Series(self.reasons(fitted, data, training))) if explain else rows

    def score(self, data: Dataset, held_out: pl.DataFrame) -> list[Score]:
        tested = data.take(held_out["row"].to_numpy())
        is_binary = len(set(tested.labels)) == 2 and set(tested.labels) == set(data.labels) - {""}
        return score_predictions(
            tested.labels,
            held_out["call"].to_numpy(),
            group_numbers(tested.groups),
            data.positive,
            held_out["ranking"].to_numpy() if is_binary else None,
            self.shares(tested, held_out),
        )

    def shares(self, tested: Dataset, held_out: pl.DataFrame) -> dict[str, tuple[Array, Array]]:
        """More metrics; see `score_predictions`."""
        return {}

    def baseline(self, data: Dataset, splits: Sequence[Split]) -> list[Score]:
        """The scores of always answering with the commonest label."""
        rows = np.sort(np.concatenate([test for _, test in splits]))
        labels, counts = np.unique(data.labels[rows], return_counts=True)
        commonest = pl.lit(labels[counts.argmax()])
        return self.score(
            data, pl.DataFrame({"row": rows}).with_columns(call=commonest, prediction=commonest, ranking=0.0)
        )


def require_classes(data: Dataset) -> Dataset:
    if not data.label:
        names = [column.name for column in data.columns]
        raise RicekgError(
            "no_label",
            "Name the column of {name} to predict with {param:label}. It has: {columns}.",
            name=data.name,
            columns=some(names),
        )
    classes = sorted(set(data.labels) - {""})
    if not 2 <= len(classes) <= _MOST_CLASSES:
        raise RicekgError(
            "class_count",
            "{label!r} must hold from 2 to {most} classes, but holds {n:,}: [{classes}]. "
            "Label more rows, or choose another {param:label}.",
            label=data.label,
            most=_MOST_CLASSES,
            n=len(classes),
            classes=some(classes, 5),
        )
    return data


def positive_labels(data: Dataset, named: Names | None, usual: Callable[[list[str]], list[str]]) -> list[str]:
    """The labels that `named` means, or else those that `usual` picks from all of them."""
    classes = sorted(set(data.labels) - {""})
    by_key = {label_key(label): label for label in classes}
    if unknown := [name for name in listed(named) if label_key(name) not in by_key]:
        raise RicekgError(
            "unknown_label",
            "No row is labelled {names}. The labels are: {known}.",
            names=some(unknown),
            known=some(classes),
        )
    positive = sorted({by_key[label_key(name)] for name in listed(named)}) or usual(classes)
    if not 0 < len(positive) < len(classes):
        raise RicekgError(
            "positive_unnamed",
            "Say which of the labels {known} to look for, with {param:positive}.",
            known=some(classes),
        )
    return positive


def as_two_classes(data: Dataset, labels: Collection[str], positive: str, negative: str) -> Dataset:
    is_positive = np.isin(data.labels, list(labels))
    two = np.where(data.is_labelled, np.where(is_positive, positive, negative), "").astype(object)
    for label in (positive, negative):
        if (count := np.count_nonzero(two == label)) < _FEWEST_OF_EACH:
            raise RicekgError(
                "too_few_labelled",
                "Only {n} row(s) are labelled {label!r}. Label at least {least}.",
                n=count,
                label=label,
                least=_FEWEST_OF_EACH,
            )
    return replace(data, labels=two, positive=positive)


def with_level(feature: str, deviation: float) -> Message:
    if deviation > 0:
        return phrase("{feature} high", feature=feature)
    return phrase("{feature} low", feature=feature)


def feature_rows(rows: Iterable[tuple[str, str | None, str, float]]) -> pl.DataFrame:
    return pl.DataFrame([(*row[:3], float(row[3])) for row in rows], FEATURE_SCHEMA, orient="row")
