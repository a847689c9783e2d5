"""Scores genes for a trait by one step of a random walk with restart, through the features that genes share.

Nothing is fitted. The constants are round values, chosen on the design half in benchmarks/candidates.py.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from ricekg.analysis.candidates.profiles import features, gene_profiles, trait_words
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.schema import TERM_KINDS

type Vector = NDArray[Any]

# Kinds of term that can stand in for a trait, when they have much the same genes.
_RELATED_KINDS = set(TERM_KINDS) - {"Domain", "GeneFamily", "Variety", "Taxon"}
_RESTART_PROBABILITY = 0.5
_PSEUDOCOUNT = 10
_FLOOR = 0.05
_PRIOR_WEIGHT = 0.5
_SYMBOL_WEIGHT = 0.5
_TELLING_MATCH = 0.1


class Ranker:
    def __init__(self, graph: Graph) -> None:
        self.genes, self.features, self._words = gene_profiles(graph), features(graph), trait_words(graph)
        self._count = len(self.genes)
        self._has = _matrix(self.features["genes"], self._count).tocsr()
        self._size = self.features["genes"].list.len().to_numpy().astype(float)
        self._idf = np.log1p(self._count / self._size)
        self._degree = self._has @ self._idf
        self._is_related_kind = self.features["kind"].is_in(_RELATED_KINDS).to_numpy()
        # A gene with twenty traits says less about each than a gene with one.
        self._focus = np.maximum(self.genes["traits"].to_numpy(), 1) ** -0.5
        self._mass, self._norm = self._focus @ self._has, np.sqrt(self._focus**2 @ self._has)
        prior = self.genes["prior"].to_numpy()
        self._log_prior = (
            _PRIOR_WEIGHT * np.log(prior / prior.max())
            + _SYMBOL_WEIGHT * np.log1p(self.genes["symbols"].to_numpy())
            # Or a gene would gather weight just by having many annotations.
            - np.log(_relative_to_mean(self._degree) + 0.5)
        )

    def score(
        self, known: pl.Series, hinted: pl.Series, words: Sequence[str], ids: pl.Series
    ) -> pl.DataFrame:
        """For each of `ids`: its `score`, the trait's `word` that it has, and its most telling `feature`.

        `known` are the trait's genes, best supported first, and `hinted` those that have it as a paper's
        keyword. `words` are those of its names.
        Of the `size` genes that have the feature, `shared` are known, and `example` is the first of them.
        """
        rows, known_rows = (self.genes["id"].search_sorted(some).to_numpy() for some in (ids, known))
        linked = np.zeros(self._count)
        seed_rows = np.union1d(known_rows, self.genes["id"].search_sorted(hinted).to_numpy())
        linked[seed_rows] = self._focus[seed_rows]
        match, word = self._text_match(words, rows)
        seeds = (
            _normalised(linked) + _normalised(self._related(linked)) + _normalised(match**2 * self._focus)
        ) / 3
        arriving = (seeds / np.maximum(self._degree, 1)) @ self._has
        gathered = self._idf * arriving / (self._size + _PSEUDOCOUNT)
        flow = _RESTART_PROBABILITY * seeds + (1 - _RESTART_PROBABILITY) * _normalised(self._has @ gathered)
        score = np.log(flow[rows] * self._count + _FLOOR) + self._log_prior[rows]
        scored = pl.DataFrame({"id": ids, "score": score.round(4), "word": word})
        return scored.hstack(self._telling(rows, gathered, known_rows))

    def _related(self, linked: Vector) -> Vector:
        """Weigh genes by their terms, and a term by the squared cosine of its genes and the trait's."""
        cosine = ((linked * self._focus) @ self._has) / self._norm
        weights = np.where(self._is_related_kind, cosine**2 / (self._mass + 3), 0)
        return np.asarray(self._focus * (self._has @ weights))

    def _text_match(self, words: Sequence[str], rows: Vector) -> tuple[Vector, pl.Series]:
        """Weigh genes by the trait's words, the rarer the more, and give the telling word of `rows`."""
        used = self._words.filter(one_of("word", words))
        if used.is_empty():
            return np.zeros(self._count), pl.Series([None] * len(rows), dtype=pl.String)
        traits = self._words["traits"].to_numpy().max()
        weights = _normalised(
            np.array([words.count(word) for word in used["word"]])
            * np.log((traits + 2) / (used["traits"].to_numpy() + 1)) ** 2
            * np.log1p(self._count / (used["genes"].list.len().to_numpy() + _PSEUDOCOUNT))
        )
        held = _matrix(used["genes"], self._count, used["fields"].explode().sqrt().to_numpy())
        parts = held.tocsr()[rows].toarray() * weights
        best = np.where(parts.max(1) > 0, weights[parts.argmax(1)], 0)
        is_telling = pl.Series(best >= max(_TELLING_MATCH, weights.max() / 2))
        return held @ weights, used["word"].gather(parts.argmax(1)).set(~is_telling, None)

    def _telling(self, rows: Vector, gathered: Vector, known_rows: Vector) -> pl.DataFrame:
        """The feature that brings each gene most, among those that the trait's genes have unusually often."""
        of_known = self._has[known_rows].tocoo()
        shared = np.bincount(of_known.col, minlength=len(gathered))
        first_holder = np.full(len(gathered), len(known_rows))
        np.minimum.at(first_holder, of_known.col, of_known.row)
        usual = of_known.shape[0] / max(1, np.count_nonzero(self._degree))
        own = self._has[rows].tocoo()
        expected = usual * self._size
        is_unusual = shared > 2 * expected + 2 * np.sqrt(expected)
        worth = np.where(is_unusual, gathered * shared / (self._size + _PSEUDOCOUNT), 0)[own.col]
        order = np.lexsort((-worth, own.row))
        order = order[worth[order] > 0]
        places, firsts = np.unique(own.row[order], return_index=True)
        chosen = own.col[order[firsts]]
        found = pl.DataFrame(
            {
                "place": places.astype(np.uint32),
                "feature": chosen.astype(np.int64),
                "shared": shared[chosen],
                "size": self._size[chosen].astype(np.int64),
                "example": self.genes["id"].gather(known_rows[first_holder[chosen]]),
            }
        )
        every = pl.DataFrame({"place": np.arange(len(rows), dtype=np.uint32)})
        return every.join(found, on="place", how="left", maintain_order="left").drop("place")


def _matrix(genes: pl.Series, count: int, values: Vector | None = None) -> Any:
    """A column for each list of gene numbers."""
    starts = np.concatenate([[0], np.cumsum(genes.list.len().to_numpy())]).astype(np.int64)
    numbers = genes.explode().drop_nulls().to_numpy()
    return sparse.csc_array(
        (np.ones(len(numbers)) if values is None else values, numbers, starts), (count, len(genes))
    )


def _normalised(values: Vector) -> Vector:
    return np.asarray(values / (values.sum() or 1))


def _relative_to_mean(values: Vector) -> Vector:
    return _normalised(values) * np.count_nonzero(values)
