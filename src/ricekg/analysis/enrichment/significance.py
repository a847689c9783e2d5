"""The hypergeometric test and its correction. Importing scipy.stats takes longer than a whole enrichment."""

from math import lgamma

import numpy as np
import polars as pl
from numpy.typing import NDArray

type Counts = NDArray[np.int64]
type Chances = NDArray[np.float64]


def at_least(count: Counts, among: Counts, size: Counts, drawn: Counts) -> Chances:
    """The chance of `count` or more of a term's `size` genes in a list of `drawn`, out of `among`."""
    log_factorial = np.array([lgamma(number + 1) for number in range(among.max(initial=0) + 1)])

    def log_choose(total: Counts, chosen: Counts) -> Chances:
        ways: Chances = log_factorial[total] - log_factorial[chosen] - log_factorial[total - chosen]
        return ways

    is_certain = count <= np.maximum(0, size + drawn - among)
    lengths = np.where(is_certain, 0, np.minimum(size, drawn) - count + 1)
    term = np.repeat(np.arange(len(count)), lengths)
    hits = count[term] + np.arange(len(term)) - (lengths.cumsum() - lengths)[term]
    logs = log_choose(size[term], hits) + log_choose((among - size)[term], drawn[term] - hits)
    tails = np.bincount(term, np.exp(logs - log_choose(among, drawn)[term]), minlength=len(count))
    return np.where(is_certain, 1.0, np.minimum(tails, 1.0))


def benjamini_hochberg(p_values: pl.Expr) -> pl.Expr:
    place = p_values.rank("ordinal")
    scaled = (p_values * pl.len() / place).sort_by(place)
    return scaled.cum_min(reverse=True).gather(place - 1)
