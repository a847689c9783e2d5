"""Stacked sparse autoencoders with sigmoid units, trained layer by layer with L-BFGS."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, rel_entr
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ricekg.classifiers.tabular import Array


@dataclass(eq=False, repr=False)
class StackedSparseAutoencoder(TransformerMixin, BaseEstimator):
    """Encodes inputs from 0 to 1. A KL penalty of weight `beta` draws each unit's mean to `sparsity`."""

    layers: Sequence[int] = (8, 2)
    sparsity: float = 0.07
    beta: float = 3.0
    decay: float = 1e-4
    max_iter: int = 50
    random_state: int | np.random.RandomState | None = None

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        random = check_random_state(self.random_state)
        self.encoders_, self.n_iter_ = [], 0
        for units in self.layers:
            width = X.shape[1]
            reach = np.sqrt(6 / (width + units + 1))
            start = np.r_[random.uniform(-reach, reach, 2 * width * units), np.zeros(units + width)]
            options = {"maxiter": self.max_iter, "maxcor": 5}
            best = minimize(self.cost, start, (X, units), "L-BFGS-B", jac=True, options=options)
            encoder, _, bias, _ = _unpacked(best.x, width, units)
            self.encoders_.append((encoder, bias))
            self.n_iter_ = max(self.n_iter_, best.nit)
            X = expit(X @ encoder + bias)
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        for encoder, bias in self.encoders_:
            X = expit(X @ encoder + bias)
        return np.asarray(X)

    def cost(self, weights: Array, X: Array, units: int) -> tuple[float, Array]:
        """One layer's cost, and its gradient."""
        encoder, decoder, code_bias, output_bias = _unpacked(weights, X.shape[1], units)
        codes = expit(X @ encoder + code_bias)
        output = expit(codes @ decoder + output_bias)
        wanted, active = self.sparsity, codes.mean(axis=0).clip(1e-9, 1 - 1e-9)
        cost = (
            np.square(output - X).sum() / (2 * len(X))
            + self.decay / 2 * (np.square(encoder).sum() + np.square(decoder).sum())
            + self.beta * (rel_entr(wanted, active) + rel_entr(1 - wanted, 1 - active)).sum()
        )
        at_output = (output - X) * output * (1 - output) / len(X)
        penalty = self.beta * ((1 - wanted) / (1 - active) - wanted / active) / len(X)
        at_codes = (at_output @ decoder.T + penalty) * codes * (1 - codes)
        gradients = (
            X.T @ at_codes + self.decay * encoder,
            codes.T @ at_output + self.decay * decoder,
            at_codes.sum(axis=0),
            at_output.sum(axis=0),
        )
        return cost, np.concatenate([gradient.ravel() for gradient in gradients])


def _unpacked(weights: Array, width: int, units: int) -> tuple[Array, Array, Array, Array]:
    encoder, decoder, code_bias, output_bias = np.split(weights, np.cumsum([width * units] * 2 + [units]))
    return encoder.reshape(width, units), decoder.reshape(units, width), code_bias, output_bias
