import numpy as np
import polars as pl
import pytest
from sklearn import metrics

from ricekg import RicekgError, Workspace
from ricekg.annotators.annotation import annotate
from ricekg.annotators.scores import score_predictions
from ricekg.annotators.settings import Settings
from ricekg.core.messages import worded

evaluate = Workspace().evaluate
QUICK = {"folds": 2, "trees": 20}


def value(scores, model, metric, column="value"):
    return scores.filter(model=model, metric=metric)[column].item()


def table(X, **columns):
    return pl.DataFrame(X).rename(lambda name: name.replace("column_", "x")).with_columns(**columns)


def test_scores_equal_scikit_learns():
    random = np.random.default_rng(0)
    truth, called = random.choice(["a", "b"], (2, 200))
    ranking = random.integers(10, size=200) + 2 * (truth == "a")
    scores = {s.metric: s for s in score_predictions(truth, called, np.arange(200), "a", ranking)}
    assert {metric: score.value for metric, score in scores.items()} == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, called),
            "precision": metrics.precision_score(truth, called, pos_label="a"),
            "recall": metrics.recall_score(truth, called, pos_label="a"),
            "f1": metrics.f1_score(truth, called, pos_label="a"),
            "average_precision": metrics.average_precision_score(truth == "a", ranking),
            "auc": metrics.roc_auc_score(truth == "a", ranking),
        }
    )
    assert scores["accuracy"].high - scores["accuracy"].low == pytest.approx(0.14, abs=0.02)
    truth, called = random.choice(["a", "b", "c"], (2, 200))
    assert score_predictions(truth, called, np.arange(200))[3][:2] == (
        "f1",
        pytest.approx(metrics.f1_score(truth, called, average="macro")),
    )


def test_a_perfect_score_on_few_rows_is_not_certain():
    truth = np.array(["a", "b"] * 10)
    assert score_predictions(truth, truth, np.arange(20))[0] == (
        "accuracy",
        1,
        pytest.approx(0.839, abs=0.001),
        1,
    )


@pytest.mark.parametrize(
    ("method", "rows", "width", "positives"),
    [
        ("selection", 400, 8, 0.15),
        ("toxicity", 300, 30, 0.5),
        ("expression", 100, 1500, 0.5),
        ("quality", 300, 8, 0.5),
    ],
)
def test_defaults_learn_real_labels_and_are_at_chance_on_shuffled_ones(method, rows, width, positives):
    random = np.random.default_rng(1)
    is_positive, X = np.arange(rows) < positives * rows, random.normal(size=(rows, width))
    X[:, :4] += 2 * is_positive[:, None]
    labels = np.where(is_positive, "p", "e")
    real, shuffled = (
        evaluate(method, table(X, label=given), models="default", folds=2, trees=30)
        for given in (labels, random.permutation(labels))
    )
    assert value(real, "default", "auc") > 0.95
    # Chance wanders by about a third of these margins; a leak would give more than 0.9.
    assert value(shuffled, "default", "auc") < 0.65
    assert value(shuffled, "default", "accuracy") < value(shuffled, "majority", "accuracy") + 0.15


@pytest.mark.parametrize(
    ("method", "models"),
    [
        ("selection", "rf smote-rf ismote-rf ismote-irf"),
        ("toxicity", "stack random-forest gradient-boosting adaboost"),
        ("expression", "tbdforest gcforest svm random-forest adaboost boosted-trees"),
        ("quality", "ssae-kmeans kmeans-standardised kmeans-raw mixture nearest-reference"),
    ],
)
def test_every_model_beats_the_baseline_on_its_sample(method, models):
    scores = evaluate(method, "sample", **QUICK).filter(metric="f1")
    assert scores["model"].to_list() == ["default", *models.split(), "majority"]
    assert scores["value"][:-1].min() > scores["value"][-1]
    assert (scores["low"] <= scores["value"]).all() and (scores["value"] <= scores["high"]).all()


def test_plots_are_written(tmp_path):
    evaluate("toxicity", "sample", models="default", plots=tmp_path / "new", **QUICK)
    written = {path.name: path.read_bytes()[:4] for path in (tmp_path / "new").iterdir()}
    assert written == dict.fromkeys(["scores.png", "curves.png", "confusion-default.png"], b"\x89PNG")


def test_unseen_species_are_not_predictable_and_are_told_unknown():
    random = np.random.default_rng(0)
    species = np.repeat(np.arange(60), 6)
    X = random.choice(list("abcd"), (60, 12))[species]
    rows = table(X, species=species, label=np.where(species % 2, "poisonous", "edible"))
    mixed = evaluate("toxicity", rows, models="default", exclude="species", trees=20)
    apart = evaluate("toxicity", rows, models="default", group="species", trees=20)
    # A fold may by chance take all six rows of one species.
    assert value(mixed, "default", "accuracy") > 0.95 and value(mixed, "default", "unknown") < 0.05
    assert value(apart, "default", "accuracy") < 0.7
    assert (value(apart, "default", "unknown"), value(apart, "default", "missed")) == (1, 0)


def test_toxicity_never_says_edible_or_safe():
    rows = pl.DataFrame(
        {"odor": ["foul", "none"] * 10 + ["none", "new"], "class": ["toxic", "edible"] * 10 + ["", ""]}
    )
    told = annotate("toxicity", rows, Settings(**QUICK), "default").predictions
    assert told["prediction"].to_list()[-4:] == [
        "poisonous",
        *["no sign of poison in the training data"] * 2,
        "unknown",
    ]
    assert told["probability"].to_list()[-4:] == [1, 0, 0, None]
    assert "edible" not in told.write_csv() and "safe" not in told.write_csv()


def test_a_rows_own_label_does_not_reach_its_prediction():
    random = np.random.default_rng(0)
    X = random.normal(size=(60, 3))
    rows = table(X, label=np.where(X[:, 0] > 0, "good", "poor"))
    # An outlier with the wrong label, which a forest that had seen it would repeat.
    rows[0, "x0"], rows[0, "label"] = 9.0, "poor"
    first = annotate("selection", rows, Settings(**QUICK), "rf").predictions.filter(row=1)
    assert first.select("label", "prediction", "held_out").row(0) == ("poor", "good", True)
    assert worded(first["reason"]).item().startswith("x0 9 (+")


@pytest.fixture
def grains():
    random = np.random.default_rng(0)
    is_waxy = np.arange(90) < 30
    traits = {
        "直链淀粉": np.where(is_waxy, 2, 20),
        "胶稠度": np.where(is_waxy, 95, 60),
        "蛋白质": np.full(90, 9),
    }
    return pl.DataFrame({name: mean + random.normal(0, 0.5, 90) for name, mean in traits.items()})


@pytest.mark.parametrize("model", ["default", "published"])
def test_grades_come_from_a_table_of_means(grains, model):
    means = pl.DataFrame({"类": ["糯", "粘"], "直链淀粉(%)": [1, 18], "胶稠度": [100, 65]})
    result = annotate("quality", grains, Settings(references=means), model)
    assert result.predictions["prediction"].to_list() == ["糯"] * 30 + ["粘"] * 60
    assert result.run.score is None
    graded = grains.with_columns(类=pl.Series(["糯"] * 39 + ["粘"] * 51))
    assert (
        value(evaluate("quality", graded, references=means, models="default"), "default", "accuracy") == 0.9
    )


def test_with_no_grades_rows_are_grouped_and_described(grains):
    result = annotate("quality", grains.drop("蛋白质"), Settings(), "default")
    assert result.predictions["prediction"].to_list() == ["group 2"] * 30 + ["group 1"] * 60
    mean = result.features.filter(feature="胶稠度", outcome="group 2", measure="mean")["value"].item()
    assert mean == pytest.approx(95, abs=0.3)
    assert (result.run.metric, result.run.score) == ("stability", 1)


@pytest.mark.parametrize(
    ("method", "labels", "settings", "message"),
    [
        ("ranking", "ab", {}, "Choose from: selection, toxicity"),
        ("selection", "ab", {"models": "xgboost"}, "takes published, default, rf"),
        ("selection", "a", {}, "from 2 to 50 classes"),
        ("selection", "abc", {}, "with `positive`"),
        ("selection", "ab", {"positive": "c"}, "No row is labelled 'c'"),
        ("selection", "aaaaaaaaab", {}, "Only 3 row"),
        ("selection", "ab", {"clusters": 3}, "`clusters` means nothing to selection"),
        ("selection", "ab", {"folds": 1}, "`folds` must be at least 2"),
        ("selection", "ab", {"group": "site"}, "too few labelled rows or groups"),
        ("selection", "ab", {"group": "label"}, "too few rows labelled"),
        ("toxicity", "01", {}, "with `positive`"),
    ],
)
def test_mistakes_name_their_cause(method, labels, settings, message):
    rows = pl.DataFrame({"x": range(30), "site": "one", "label": list(labels * 30)[:30]})
    with pytest.raises(RicekgError, match=message):
        evaluate(method, rows, **settings)


def test_the_default_makes_no_error_on_the_uci_file(real_data):
    scores = evaluate(
        "toxicity", real_data / "tables/mushroom/agaricus-lepiota.data", models="default", trees=20
    )
    assert value(scores, "default", "accuracy") == 1
