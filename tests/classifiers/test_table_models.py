import numpy as np
import pytest
from scipy.optimize import check_grad
from sklearn.datasets import make_blobs, make_classification
from sklearn.metrics import adjusted_rand_score, f1_score
from sklearn.tree import DecisionTreeClassifier

from ricekg.classifiers.autoencoder import StackedSparseAutoencoder
from ricekg.classifiers.bagged_forest import BaggedForest
from ricekg.classifiers.clustering import AutoencoderKMeans, TiedMixture, TraitKMeans
from ricekg.classifiers.deep_forest import DeepForest, slices
from ricekg.classifiers.grading import AdaptiveGrader, ClusterGrader, NearestReference
from ricekg.classifiers.lasso import LassoSelector
from ricekg.classifiers.oversampling import ISmote, Smote
from ricekg.classifiers.poison import GuardedClassifier, ImportantFeaturesClassifier
from ricekg.classifiers.shortlist import ShortlistClassifier
from ricekg.classifiers.tabular import TableEncoder


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_gaps_are_filled_from_the_training_rows():
    encoder = TableEncoder([1]).fit([[1, 0], [2, 3], [9, 3], [np.nan, np.nan]])
    assert encoder.transform([[np.nan, np.nan], [100, 7]]).tolist() == [[2, 0, 1], [100, 0, 0]]
    assert encoder.sources_.tolist() == [0, 1, 1]


@pytest.mark.parametrize("sampler", [ISmote(2, random_state=0), Smote(1, random_state=0)])
def test_oversampling_balances_and_stays_within_the_minority_clusters(sampler, random):
    X = np.r_[random.uniform(0, 100, 50), 0, 2, 98, 100][:, None]
    y = np.array(["no"] * 50 + ["yes"] * 4)
    rows, labels = sampler.fit_resample(X, y)
    assert (rows[:54] == X).all()
    assert labels[54:].tolist() == ["yes"] * 46
    assert (np.abs(rows[54:] - 50) >= 48).all()
    assert len(np.unique(rows[54:])) == 46


def test_ismote_makes_rows_between_a_row_and_its_centre():
    corners = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    rows, _ = ISmote(1, random_state=0).fit_resample(np.r_[corners, np.zeros((40, 2))], [1] * 4 + [0] * 40)
    assert np.abs(rows[44:, 0]) == pytest.approx(np.abs(rows[44:, 1]))


def test_irf_drops_the_trees_that_are_weakest_out_of_bag():
    X, y = make_classification(120, random_state=0)
    whole, pruned = (BaggedForest(20, drop=drop, random_state=0).fit(X, y) for drop in (0, 0.3))
    strongest = np.sort(np.argsort(whole.tree_scores_, kind="stable")[6:])
    expected = np.mean([whole.estimators_[tree].predict_proba(X) for tree in strongest], axis=0)
    assert pruned.predict_proba(X) == pytest.approx(expected)


def test_out_of_bag_vectors_know_nothing_of_a_groups_other_rows(random):
    groups = np.repeat(np.arange(100), 4)
    X, y = random.normal(size=(100, 5))[groups], random.integers(2, size=100)[groups]
    alone, together = (
        np.mean(BaggedForest(30, random_state=0).fit(X, y, given).oob_decision_function_.argmax(axis=1) == y)
        for given in (None, groups)
    )
    assert alone > 0.95
    assert together < 0.65


def test_the_tuned_threshold_finds_more_of_a_rare_class():
    X, y = make_classification(1600, 5, weights=[0.93], class_sep=0.5, flip_y=0.02, random_state=3)
    model = ShortlistClassifier(30, random_state=0).fit(X[:600], y[:600])
    assert model.threshold_ < 0.5
    assert f1_score(y[600:], model.predict(X[600:])) > f1_score(
        y[600:], model.predict_proba(X[600:])[:, 1] > 0.5
    )


def test_the_wrapped_slice_ends_on_the_first_feature():
    assert slices(np.array([[1, 2, 3, 4]]), 3, wrap=True)[0].tolist() == [[1, 2, 3], [2, 3, 4], [3, 4, 1]]


@pytest.mark.parametrize(
    ("changes", "scanned", "stages", "added"),
    [({}, 2424, [2, 2], 6), ({"wrap": False, "top_k": 0, "sub_layers": False}, 2412, [4], 8)],
)
def test_deep_forests_have_the_papers_shapes(changes, scanned, stages, added, random):
    X, y = random.normal(size=(8, 400)), [0, 1] * 4
    forest = DeepForest(2, max_layers=2, random_state=0, **changes).fit(X, y)
    assert forest.n_scanned_features_ == scanned
    assert [len(stage) for stage in forest.layers_[0]] == stages
    first = forest.layers_[0][0]
    inputs = np.tile(np.arange(400.0 + scanned), (8, 1))
    passed = forest._passed_on(inputs, inputs, first, [one.oob_decision_function_ for one in first])
    assert passed.shape[1] == 400 + scanned + added
    if not changes:
        assert passed[0, -1] == pytest.approx(
            np.argsort(-first[-1].feature_importances_, kind="stable")[:3].std()
        )


def test_the_cascade_stops_at_the_first_layer_that_does_not_improve():
    X, y = make_classification(80, 8, random_state=0)
    forest = DeepForest(15, random_state=0).fit(X, y)
    *kept, rejected = forest.layer_scores_
    assert len(forest.layers_) == len(kept)
    assert kept == sorted(set(kept))
    assert rejected <= kept[-1]


def test_the_lasso_finds_each_classs_marker(random):
    y, X = np.arange(60) % 3, random.normal(size=(60, 500))
    X[np.arange(60), 10 * y] += 6
    assert LassoSelector(0.6).fit(X * random.uniform(1, 1000, 500), y).get_support(indices=True).tolist() == [
        0,
        10,
        20,
    ]


def test_only_important_features_are_kept(random):
    X = random.integers(3, size=(300, 6)).astype(float)
    model = ImportantFeaturesClassifier(DecisionTreeClassifier(), 2, range(6), random_state=0)
    assert sorted(model.fit(X, (X[:, 1] == 1) | (X[:, 4] == 2)).chosen_) == [1, 4]


def test_new_values_gaps_combinations_and_sizes_are_unfamiliar(random):
    X = np.c_[np.tile([[0, 0], [1, 1]], (100, 1)), random.normal(10, 1, 200)]
    model = GuardedClassifier(DecisionTreeClassifier(), [0, 1]).fit(X, X[:, 0])
    rows = [[0, 0, 10], [2, 0, 10], [np.nan, 0, 10], [0, 0, np.nan], [0, 1, 10], [0, 0, 25]]
    assert model.unfamiliar(rows).tolist() == [False, True, True, True, True, True]


def test_the_autoencoders_gradient_is_that_of_its_cost(random):
    X, weights, model = (
        random.uniform(size=(5, 7)),
        random.normal(size=2 * 7 * 3 + 10),
        StackedSparseAutoencoder(),
    )
    assert check_grad(lambda w: model.cost(w, X, 3)[0], lambda w: model.cost(w, X, 3)[1], weights) < 1e-5


def test_the_autoencoders_codes_are_sparse(random):
    codes = StackedSparseAutoencoder((6, 3), random_state=0).fit_transform(random.uniform(size=(12, 30)))
    assert codes.mean(axis=0) == pytest.approx([0.07] * 3, abs=0.02)


def test_the_autoencoder_gives_one_starting_centre_per_cluster():
    X, y = make_blobs(200, 7, centers=2, random_state=0)
    model = AutoencoderKMeans(2, random_state=0).fit(X)
    assert model.starting_centres_.shape == (2, 7)
    assert adjusted_rand_score(y, model.labels_) == 1


def test_distance_to_a_reference_allows_for_correlated_traits(random):
    noise = random.normal(size=(400, 1)) * 5 + random.normal(size=(400, 2)) * 0.2
    y = np.arange(400) % 2
    # Nearer to grade 1's mean (2, 0) in a straight line, but on the ridge of grade 0.
    assert NearestReference().fit(noise + np.c_[2 * y, 0 * y], y).predict([[6, 6]]).tolist() == [0]


@pytest.mark.parametrize(
    "grader", [ClusterGrader(TraitKMeans()), ClusterGrader(TiedMixture()), AdaptiveGrader()]
)
def test_one_reference_per_grade_names_the_clusters(grader):
    X, y, centres = make_blobs(150, 4, centers=3, random_state=1, return_centers=True)
    grades = np.array(["c", "a", "b"])
    assert (grader.fit(centres + 0.5, grades, X).predict(X) == grades[y]).all()


def test_the_default_grader_learns_grades_that_cut_across_clusters(random):
    X = random.uniform(-1, 1, (500, 2))
    y = X[:, 0] * X[:, 1] > 0
    assert AdaptiveGrader(30, random_state=0).fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.9
