"""Expression: a sample's class from its genes, when genes far outnumber samples (Fan et al.)."""

from collections import Counter
from typing import Any

import numpy as np
import polars as pl
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ricekg.annotators.dataset import Dataset
from ricekg.annotators.method import Method, Trial, feature_rows, with_level
from ricekg.annotators.runs import DEVIATION, STABILITY, packed_list
from ricekg.annotators.settings import Settings, seed_of, trees_of
from ricekg.classifiers.deep_forest import DeepForest
from ricekg.classifiers.lasso import LassoSelector, SparseAndBroadClassifier
from ricekg.classifiers.margin_svm import MarginSvm
from ricekg.classifiers.tabular import Array, TableEncoder, class_means

_GENES_IN_A_REASON = 3


class Expression(Method):
    name = "expression"
    published = "tbdforest"
    genes = True

    def models(self, data: Dataset, settings: Settings) -> dict[str, Any]:
        seed, trees = seed_of(settings), trees_of(settings)
        after_lasso = {
            "tbdforest": DeepForest(trees, random_state=seed),
            "gcforest": DeepForest(trees, wrap=False, top_k=0, sub_layers=False, random_state=seed),
            "svm": MarginSvm(),
            "random-forest": RandomForestClassifier(trees, random_state=seed),
            "adaboost": AdaBoostClassifier(n_estimators=trees, random_state=seed),
            "boosted-trees": GradientBoostingClassifier(n_estimators=trees, random_state=seed),
        }
        return {"default": make_pipeline(TableEncoder(), SparseAndBroadClassifier())} | {
            name: make_pipeline(TableEncoder(), LassoSelector(), StandardScaler(), model)
            for name, model in after_lasso.items()
        }

    def selected(self, fitted: Any) -> Array:
        return np.flatnonzero(fitted[1].support_)

    def reasons(self, fitted: Any, data: Dataset, training: Dataset) -> list[str]:
        """The selected genes that most set the predicted class apart from the rest, in this sample."""
        genes = self.selected(fitted)
        scaler, means = _class_profiles(fitted, training, genes)
        values = scaler.transform(fitted[0].transform(data.X)[:, genes])
        support = values * means[np.searchsorted(fitted.classes_, fitted.predict(data.X))]
        return [
            packed_list(
                with_level(data.columns[genes[place]].name, own[place])
                for place in np.argsort(-weights, kind="stable")[:_GENES_IN_A_REASON]
                if weights[place] > 0
            )
            for own, weights in zip(values, support, strict=True)
        ]

    def describe(self, fitted: Any, data: Dataset, trial: Trial) -> pl.DataFrame:
        """Each gene that a fold chose: the class it marks, its share of the folds, and its level there."""
        counts = Counter(int(gene) for chosen in trial.chosen for gene in chosen).most_common()
        means = _class_profiles(fitted, data, np.array([gene for gene, _ in counts]))[1]
        # Of two classes, a gene marks the one where it is higher. Of more, the one that stands out.
        marked = (means if len(means) == 2 else np.abs(means - np.median(means, axis=0))).argmax(axis=0)
        return feature_rows(
            (data.columns[gene].name, fitted.classes_[label], measure, value)
            for (gene, count), label, mean in zip(counts, marked, means.T, strict=True)
            for measure, value in ((STABILITY, count / len(trial.chosen)), (DEVIATION, mean[label]))
        )


def _class_profiles(fitted: Any, training: Dataset, genes: Array) -> tuple[Any, Array]:
    known = training.take(training.is_labelled)
    values = fitted[0].transform(known.X)[:, genes]
    scaler = StandardScaler().fit(values)
    return scaler, class_means(scaler.transform(values), np.searchsorted(fitted.classes_, known.labels))
