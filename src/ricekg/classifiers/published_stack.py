"""The stacking model of Yuan et al. (2019), 基于Stacking集成学习的水稻表型组学实体分类研究."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from joblib import parallel_config
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier, StackingClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

from ricekg.classifiers.lsi import GensimLsi
from ricekg.classifiers.text_stack import TextStack

# Each grid holds the published value.
GRIDS: dict[str, dict[str, list[float]]] = {
    "svm": {"C": [1, 3, 10], "gamma": [0.01, 0.1, 1]},
    "knn": {"n_neighbors": [3, 6, 8]},
    "forest": {"max_features": [9, 18], "min_samples_leaf": [1, 2]},
    "gbdt": {"learning_rate": [0.1, 0.3]},
}


@dataclass(eq=False, repr=False, kw_only=True)
class PublishedStackClassifier(TextStack):
    """TF-IDF and LSI feed an SVM, KNN, a forest and GBDT, whose out-of-fold labels feed a forest.

    A sample is a document whose words are separated by spaces. With `grid_search`, each base learner's
    parameters are chosen from `GRIDS` by cross-validation, and kept in `best_params_`.
    """

    n_topics: int = 150
    cv: int = 5
    grid_search: bool = False
    random_state: int | None = 0

    def fit(self, X: Iterable[str], y: ArrayLike) -> Self:
        texts, codes, _ = self._training_set(X, y)
        self.lsi_ = GensimLsi(self.n_topics, self.random_state).fit(texts)
        topics = self.lsi_.transform(texts)
        folds = StratifiedKFold(self.cv, shuffle=True, random_state=self.random_state)
        most_neighbours = min(len(train) for train, _ in folds.split(topics, codes))
        learners = self._base_learners(min(6, most_neighbours))
        self.best_params_ = {}
        if self.grid_search:
            for name, learner in learners.items():
                search = GridSearchCV(learner, GRIDS[name], cv=folds, refit=False).fit(topics, codes)
                self.best_params_[name] = search.best_params_
                learner.set_params(**search.best_params_)
        top = make_pipeline(OneHotEncoder(handle_unknown="ignore", sparse_output=False), self._forest())
        self.stack_ = StackingClassifier(
            list(learners.items()), top, cv=folds, stack_method="predict", n_jobs=-1
        )
        # Nearly all the time goes to GBDT's trees, which release the GIL.
        with parallel_config("threading"):
            self.stack_.fit(topics, codes)
        return self

    def predict_proba(self, X: Iterable[str]) -> NDArray[np.float64]:
        texts = self._texts_to_predict(X)
        return np.asarray(self.stack_.predict_proba(self.lsi_.transform(texts)))

    def predict_base(self, X: Iterable[str]) -> dict[str, NDArray[Any]]:
        texts = self._texts_to_predict(X)
        topics = self.lsi_.transform(texts)
        learners = self.stack_.named_estimators_
        return {name: self.classes_[learner.predict(topics)] for name, learner in learners.items()}

    def _base_learners(self, neighbours: int) -> dict[str, BaseEstimator]:
        return {
            "svm": SVC(kernel="rbf", C=3, gamma=0.1),
            "knn": KNeighborsClassifier(n_neighbors=neighbours, weights="distance", algorithm="brute"),
            "forest": self._forest(),
            "gbdt": GradientBoostingClassifier(
                n_estimators=100, learning_rate=0.1, max_depth=3, random_state=self.random_state
            ),
        }

    def _forest(self) -> RandomForestClassifier:
        return RandomForestClassifier(
            81, criterion="entropy", max_features=9, min_samples_leaf=2, random_state=self.random_state
        )
