"""The published stack on rice terms: the text that stands for a term, and saving with skops."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ricekg.classifiers.published_stack import PublishedStackClassifier

_TRUSTED = [
    "ricekg.classifiers.lsi.GensimLsi",
    "ricekg.classifiers.published_stack.PublishedStackClassifier",
    "sklearn.model_selection._split.StratifiedKFold",
    "sklearn.tree._tree.Tree",
    "sklearn.utils._bunch.Bunch",
]


@dataclass(frozen=True)
class PublishedModel:
    estimator: PublishedStackClassifier
    saved: NDArray[np.uint8]  # kept because skops writes different bytes each time

    @classmethod
    def of(cls, estimator: PublishedStackClassifier) -> Self:
        from skops.io import dumps

        return cls(estimator, np.frombuffer(dumps(estimator), np.uint8))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        from skops.io import loads

        saved = arrays["skops"]
        return cls(loads(saved.tobytes(), trusted=_TRUSTED), saved)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"skops": self.saved}

    def predict_proba(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return self.estimator.predict_proba(documents(texts, {}))


def documents(terms: Sequence[str], contexts: Mapping[str, str]) -> list[str]:
    """Each term's THULAC words, followed by those of its context."""
    from ricekg.nlp.tagger import tag

    return [
        " ".join(token.text for text in (term, contexts.get(term, "")) for token in tag(text))
        for term in terms
    ]
