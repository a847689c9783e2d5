import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB

from ricekg.classifiers.oversampling import ISmote, ResampledClassifier, Smote

pipeline = pytest.importorskip("imblearn.pipeline")


@pytest.mark.parametrize("sampler", [Smote(random_state=0), ISmote(random_state=0)])
def test_samplers_work_in_imbalanced_learns_pipelines(sampler):
    X, y = make_classification(120, weights=[0.85], flip_y=0, random_state=0)
    steps = pipeline.Pipeline([("sampler", sampler), ("model", GaussianNB())])
    search = GridSearchCV(steps, {"sampler__random_state": [0]}, cv=2, error_score="raise").fit(X, y)
    assert search.best_estimator_["model"].class_count_.tolist() == [102, 102]
    ours = ResampledClassifier(sampler, GaussianNB()).fit(X, y)
    assert np.allclose(search.predict_proba(X), ours.predict_proba(X))
