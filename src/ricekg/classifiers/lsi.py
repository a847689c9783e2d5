"""gensim's TF-IDF and LSI as a scikit-learn transformer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize


@dataclass(eq=False, repr=False)
class GensimLsi(TransformerMixin, BaseEstimator):
    """Topic vectors of documents whose words are separated by spaces.

    Only gensim's fitted arrays are kept, so that the transformer can be saved without pickle.
    """

    n_topics: int = 150
    random_state: int | None = 0

    def fit(self, X: Sequence[str], y: object = None) -> Self:
        from gensim.corpora import Dictionary
        from gensim.models import LsiModel, TfidfModel

        documents = [text.split() for text in X]
        dictionary = Dictionary(documents)
        bags = [dictionary.doc2bow(words) for words in documents]
        tfidf = TfidfModel(bags)
        lsi = LsiModel(tfidf[bags], self.n_topics, dictionary, random_seed=self.random_state)
        self.words_ = np.array([dictionary[number] for number in range(len(dictionary))])
        self.idf_ = np.array([tfidf.idfs[number] for number in range(len(dictionary))])
        self.projection_ = lsi.projection.u[:, : self.n_topics]
        return self

    def transform(self, X: Sequence[str]) -> NDArray[np.float64]:
        counts = CountVectorizer(analyzer=str.split, vocabulary=self.words_.tolist()).transform(X)
        return np.asarray(normalize(counts.multiply(self.idf_)) @ self.projection_)
