"""Selection: which breeding lines are worth keeping (Zou et al. 2017)."""

from typing import Any

import numpy as np
import polars as pl
from sklearn.pipeline import make_pipeline

from ricekg.annotators.dataset import Dataset, label_key
from ricekg.annotators.method import Method, Trial, as_two_classes, feature_rows, positive_labels
from ricekg.annotators.runs import packed_list
from ricekg.annotators.settings import Settings, Table, seed_of, trees_of
from ricekg.annotators.sheet import Sheet
from ricekg.classifiers.bagged_forest import BaggedForest
from ricekg.classifiers.oversampling import ISmote, ResampledClassifier, Smote
from ricekg.classifiers.shortlist import ShortlistClassifier
from ricekg.classifiers.tabular import Array, TableEncoder
from ricekg.core.messages import OR, joined, phrase
from ricekg.core.notes import note

_SELECTED = "1 true yes y positive good selected keep 是 好 优 优良 入选"
_WEAK_TREES = 0.3
_TRAITS_IN_A_REASON = 3
_ROWS_FOR_IMPORTANCE = 2000


class Selection(Method):
    name = "selection"
    published = "ismote-irf"
    metric = "f1"
    ranks = True
    own_settings = ("positive",)

    def read(self, table: Table | Sheet, settings: Settings) -> Dataset:
        data = super().read(table, settings)

        def usual(classes: list[str]) -> list[str]:
            if len(classes) > 2:
                return []
            named = [label for label in classes if label_key(label) in _SELECTED.split()]
            return named or [min(classes, key=list(data.labels).count)]

        wanted = positive_labels(data, settings.get("positive"), usual)
        others = sorted(set(data.labels) - {"", *wanted})
        positive, negative = (" or ".join(labels) for labels in (wanted, others))
        note(
            "looking_for",
            "Looking for rows whose {label} is {wanted}.",
            label=data.label,
            wanted=joined(wanted, OR),
        )
        return as_two_classes(data, wanted, positive, negative)

    def models(self, data: Dataset, settings: Settings) -> dict[str, Any]:
        seed, trees = seed_of(settings), trees_of(settings)
        forest = BaggedForest(trees, random_state=seed)
        pruned = BaggedForest(trees, drop=_WEAK_TREES, random_state=seed)
        models = {
            "default": ShortlistClassifier(trees, random_state=seed),
            "rf": forest,
            "smote-rf": ResampledClassifier(Smote(random_state=seed), forest),
            "ismote-rf": ResampledClassifier(ISmote(random_state=seed), forest),
            "ismote-irf": ResampledClassifier(ISmote(random_state=seed), pruned),
        }
        return {name: make_pipeline(TableEncoder(data.categorical), model) for name, model in models.items()}

    def reasons(self, fitted: Any, data: Dataset, training: Dataset) -> list[str]:
        effects = _effects(fitted, data.X)
        strongest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :_TRAITS_IN_A_REASON]
        return [
            packed_list(
                phrase("{trait} ({effect:+.2f})", trait=data.shown(trait, values[trait]), effect=own[trait])
                for trait in traits
                if abs(own[trait]) >= 0.005
            )
            or phrase("no one trait decides").packed()
            for values, own, traits in zip(data.X, effects, strongest, strict=True)
        ]

    def describe(self, fitted: Any, data: Dataset, trial: Trial) -> pl.DataFrame:
        effects = np.abs(_effects(fitted, data.X[:: 1 + len(data) // _ROWS_FOR_IMPORTANCE])).mean(axis=0)
        return feature_rows(
            (data.columns[trait].name, data.positive, "importance", effects[trait])
            for trait in np.argsort(-effects, kind="stable")
        )


def _effects(fitted: Any, X: Array) -> Array:
    """How much higher each row's probability is than it would be with a typical value of each trait."""
    actual = fitted.predict_proba(X)[:, 1]
    # The encoder fills a gap with the typical value.
    blanked = (np.where(np.arange(X.shape[1]) == trait, np.nan, X) for trait in range(X.shape[1]))
    return np.column_stack([actual - fitted.predict_proba(rows)[:, 1] for rows in blanked])
