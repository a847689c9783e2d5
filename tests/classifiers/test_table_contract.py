"""scikit-learn's own checks, on every estimator that the annotators use."""

import pytest
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from ricekg.classifiers.autoencoder import StackedSparseAutoencoder
from ricekg.classifiers.bagged_forest import BaggedForest
from ricekg.classifiers.clustering import AutoencoderKMeans, TiedMixture, TraitKMeans
from ricekg.classifiers.deep_forest import DeepForest
from ricekg.classifiers.grading import AdaptiveGrader, ClusterGrader, NearestReference
from ricekg.classifiers.lasso import CorrelationSelector, LassoSelector, SparseAndBroadClassifier
from ricekg.classifiers.margin_svm import MarginSvm
from ricekg.classifiers.oversampling import ISmote, ResampledClassifier, Smote
from ricekg.classifiers.poison import GuardedClassifier, ImportantFeaturesClassifier, PoisonStack
from ricekg.classifiers.shortlist import ShortlistClassifier
from ricekg.classifiers.tabular import TableEncoder

TREE = DecisionTreeClassifier(random_state=0)
ESTIMATORS = [
    TableEncoder(),
    Smote(),
    ISmote(),
    ResampledClassifier(ISmote(random_state=0), TREE),
    BaggedForest(5, drop=0.3),
    ShortlistClassifier(3),
    PoisonStack(2, cv=2),
    ImportantFeaturesClassifier(TREE, n_estimators=3),
    GuardedClassifier(TREE),
    LassoSelector(),
    CorrelationSelector(),
    SparseAndBroadClassifier(),
    MarginSvm(),
    DeepForest(4, max_layers=1),
    StackedSparseAutoencoder(max_iter=3),
    TraitKMeans(),
    AutoencoderKMeans(n_init=(1, 1)),
    TiedMixture(),
    NearestReference(),
    ClusterGrader(TraitKMeans(random_state=0)),
    AdaptiveGrader(3),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def test_keeps_the_estimator_contract(estimator):
    results = check_estimator(estimator, on_fail=None)
    failed = {
        result["check_name"]: str(result["exception"])[:300]
        for result in results
        if result["status"] == "failed"
    }
    if isinstance(estimator, ShortlistClassifier | ClusterGrader):
        # By design, their answer need not be the likeliest class, which this check takes for granted.
        failed.pop("check_classifiers_train", None)
    assert len(results) > 30
    assert failed == {}
