"""Clusterers for grading: k-means with the start of Li et al. or a plain one, and a Gaussian mixture."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler, minmax_scale
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ricekg.classifiers.autoencoder import StackedSparseAutoencoder
from ricekg.classifiers.tabular import Array

_STARTS = 8


@dataclass(eq=False, repr=False)
class TraitKMeans(ClusterMixin, BaseEstimator):
    """k-means on standardised traits, or on raw ones."""

    n_clusters: int = 2
    standardise: bool = True
    random_state: int | None = None

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        self.scaler_ = StandardScaler(with_std=self.standardise).fit(X)
        self._cluster(self.scaler_.transform(X))
        self.labels_ = self._memberships(self.scaler_.transform(X)).argmax(axis=1)
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return self._memberships(self.scaler_.transform(X))

    def predict(self, X: Any) -> Array:
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def _cluster(self, X: Array) -> None:
        self.kmeans_ = KMeans(self.n_clusters, n_init=_STARTS, tol=0, random_state=self.random_state).fit(X)

    def _memberships(self, X: Array) -> Array:
        """Each row's probability for each cluster, taken as round Gaussians of one size."""
        variance = max(self.kmeans_.inertia_ / (len(self.kmeans_.labels_) * X.shape[1]), 1e-12)
        return np.asarray(softmax(-np.square(self.kmeans_.transform(X)) / (2 * variance), axis=1))


class AutoencoderKMeans(TraitKMeans):
    """Autoencoders narrow the samples of the transposed table to k codes, where k-means starts.

    The codes depend on the random first weights as much as any start depends on chance. So the layers are
    trained several times, as `n_init` says for each, and the tightest clustering is kept.
    """

    def __init__(
        self, n_clusters: int = 2, n_init: tuple[int, int] = (3, 4), random_state: int | None = None
    ) -> None:
        super().__init__(n_clusters, True, random_state)
        self.n_init = n_init

    def _cluster(self, X: Array) -> None:
        random, runs = check_random_state(self.random_state), []
        first = StackedSparseAutoencoder([max(8, 2 * self.n_clusters)], max_iter=30, random_state=random)
        second = StackedSparseAutoencoder([self.n_clusters], random_state=random)
        for _ in range(self.n_init[0]):
            narrowed = first.fit_transform(minmax_scale(X).T)
            for _ in range(self.n_init[1]):
                codes = second.fit_transform(narrowed)
                # Sparse codes lie near 0; standardising each puts it on the scale of the traits.
                centres = (codes - codes.mean(axis=0)) / (codes.std(axis=0) + 1e-12)
                runs.append(KMeans(self.n_clusters, init=centres.T, n_init=1, tol=0).fit(X))
        self.kmeans_ = min(runs, key=lambda run: run.inertia_)
        self.starting_centres_ = self.kmeans_.init


class TiedMixture(TraitKMeans):
    """Gaussians that share one covariance, started from k-means. Correlated traits then count once."""

    def _cluster(self, X: Array) -> None:
        super()._cluster(X)
        self.mixture_ = GaussianMixture(
            self.n_clusters,
            covariance_type="tied",
            means_init=self.kmeans_.cluster_centers_,
            reg_covar=1e-4,
            max_iter=300,
            random_state=self.random_state,
        ).fit(X)

    def _memberships(self, X: Array) -> Array:
        return np.asarray(self.mixture_.predict_proba(X))
