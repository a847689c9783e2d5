"""Toxicity: which specimens are poisonous (Yang and Gao). It never calls one edible or safe."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from sklearn.ensemble import ExtraTreesClassifier

from ricekg.annotators.dataset import Dataset, label_key
from ricekg.annotators.method import (
    Method,
    Trial,
    as_two_classes,
    feature_rows,
    positive_labels,
    require_classes,
)
from ricekg.annotators.settings import Settings, Table, seed_of, trees_of
from ricekg.annotators.sheet import Sheet
from ricekg.classifiers.poison import (
    GuardedClassifier,
    ImportantFeaturesClassifier,
    PoisonStack,
    stack_learners,
)
from ricekg.classifiers.tabular import Array
from ricekg.core.messages import SEMICOLONS, Message, joined, phrase
from ricekg.files.tables import loosely

POISONOUS, NO_SIGN, UNKNOWN = "poisonous", "no sign of poison in the training data", "unknown"
NOT_RECORDED = "not recorded as poisonous"
PUBLISHED_FEATURES = ("odor", "spore-print-color", "ring-number", "veil-color", "gill-spacing")

_POISON = {"p", "poison", "poisonous", "toxic", "deadly", "有毒", "毒", "剧毒", "微毒"}
_NO_POISON = {"e", "edible", "safe", "nontoxic", "nonpoisonous", "无毒", "可食", "可食用", "食用"}
_YES, _NO = {"1", "true", "yes", "y", "是", "有"}, {"0", "false", "no", "n", "否", "无"}
_ASKS_IF_POISONOUS = re.compile(r"(is)?(poison(ous)?|toxic(ity)?)|(是否)?有毒|毒性")
# A row that the model half suspects must not be told that there is no sign.
_DOUBT = 0.2


class Toxicity(Method):
    name = "toxicity"
    published = "stack"
    folds = 5
    own_settings = ("positive",)
    caution = Message(
        "never_eat",
        "Never eat anything on the strength of this. On species that it has not seen, "
        "such a model is little better than a guess.",
    )

    def read(self, table: Table | Sheet, settings: Settings) -> Dataset:
        data = super().read(table, settings)
        is_open = np.array([label_key(label) == UNKNOWN for label in data.labels])
        data = require_classes(replace(data, labels=np.where(is_open, "", data.labels)))

        def usual(classes: list[str]) -> list[str]:
            # 1 could as well mean edible, and a wrong guess would turn every answer round.
            asks = _ASKS_IF_POISONOUS.fullmatch(loosely(data.label))
            poison, harmless = (_POISON | _YES, _NO_POISON | _NO) if asks else (_POISON, _NO_POISON)
            keys = {label: loosely(label_key(label)) for label in classes}
            is_clear = set(keys.values()) <= poison | harmless
            return [label for label, key in keys.items() if is_clear and key in poison]

        poisonous = positive_labels(data, settings.get("positive"), usual)
        return as_two_classes(data, poisonous, POISONOUS, NOT_RECORDED)

    def models(self, data: Dataset, settings: Settings) -> dict[str, Any]:
        seed, trees, categorical = seed_of(settings), trees_of(settings), data.categorical
        wanted = set(map(loosely, PUBLISHED_FEATURES))
        five = [place for place, column in enumerate(data.columns) if loosely(column.name) in wanted]
        keep = five if len(five) == len(wanted) else len(wanted)
        published = {"stack": PoisonStack(trees, random_state=seed), **stack_learners(trees, seed)}
        forest = ExtraTreesClassifier(trees, random_state=seed)
        models = {"default": ImportantFeaturesClassifier(forest, 0.99, categorical, random_state=seed)} | {
            name: ImportantFeaturesClassifier(model, keep, categorical, one_hot=False, random_state=seed)
            for name, model in published.items()
        }
        return {
            name: GuardedClassifier(model, categorical, random_state=seed) for name, model in models.items()
        }

    def predict(self, fitted: Any, data: Dataset, training: Dataset) -> pl.DataFrame:
        is_stranger, probability = pl.Series(fitted.unfamiliar(data.X)), pl.col("probability")
        verdict = (
            pl.when(is_stranger | probability.is_between(_DOUBT, 0.5, closed="left"))
            .then(pl.lit(UNKNOWN))
            .when(probability >= 0.5)
            .then(pl.lit(POISONOUS))
            .otherwise(pl.lit(NO_SIGN))
        )
        rows = super().predict(fitted, data, training)
        # A low probability beside "unknown" would be read as reassurance.
        return rows.with_columns(prediction=verdict, probability=pl.when(~is_stranger).then(probability))

    def reasons(self, fitted: Any, data: Dataset, training: Dataset) -> list[str]:
        def reason(values: Array, unseen: Array, is_stranger: bool) -> str:
            if is_stranger and not unseen.any():
                return phrase("unlike every training row").packed()
            shown = np.flatnonzero(unseen) if is_stranger else fitted.estimator_.chosen_
            features = joined((data.shown(feature, values[feature]) for feature in shown[:3]), SEMICOLONS)
            said = phrase("never seen in training: {all}", all=features) if is_stranger else features
            return said.packed()

        return list(map(reason, data.X, fitted.unseen_values(data.X), fitted.unfamiliar(data.X)))

    def shares(self, tested: Dataset, held_out: pl.DataFrame) -> dict[str, tuple[Array, Array]]:
        verdicts, is_poisonous = held_out["prediction"].to_numpy(), tested.labels == POISONOUS
        return {
            "unknown": (verdicts == UNKNOWN, tested.is_labelled),
            "missed": (is_poisonous & ~np.isin(verdicts, [POISONOUS, UNKNOWN]), is_poisonous),
        }

    def describe(self, fitted: Any, data: Dataset, trial: Trial) -> pl.DataFrame:
        model = fitted.estimator_
        return feature_rows(
            (data.columns[feature].name, POISONOUS, "importance", model.feature_importances_[feature])
            for feature in model.chosen_
        )
