import numpy as np
import pytest
from skops.io import dumps

from ricekg import Workspace
from ricekg.core.messages import RicekgError
from ricekg.nlp.term_types import MODELS, evaluate_typing, load_typer, train_typer
from ricekg.nlp.term_types.evaluation import score_table, without

ORGANS = ["叶片", "种子", "根系", "花粉", "胚乳", "茎秆", "幼苗", "果实", "枝条", "花药"]
TERMS = [f"{organ} 长度" for organ in ORGANS] + [f"{letter} 发育" for letter in "ABCDEFGHIJ"]
LABELS = ["trait"] * 10 + ["process"] * 10
UNSEEN = ["节间 长度", "节间 发育"]


@pytest.fixture(scope="module", params=MODELS)
def typer(request):
    return train_typer(TERMS, LABELS, request.param)


def test_a_saved_model_gives_the_same_answers(typer, tmp_path):
    typer.save(tmp_path / "my.model")
    loaded = load_typer(tmp_path / "my.model")
    assert [typed.type for typed in loaded.classify(UNSEEN)] == ["trait", "process"]
    assert loaded.classify(UNSEEN) == typer.classify(UNSEEN)
    assert loaded.fingerprint == typer.fingerprint


@pytest.mark.parametrize("content", [b"", b"term\tlabel\n", b"PK\x03\x04 cut short", b"\x80\x04N."])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(RicekgError, match="not a typing model"):
        load_typer(tmp_path / "model")


@pytest.mark.parametrize(
    ("header", "body", "message"),
    [
        (b'[1, "published", [], {}, {}]', np.array([{}], object), "allow_pickle"),
        (b'[1, "published", [], {}, {}]', np.frombuffer(dumps(RicekgError), np.uint8), "Untrusted"),
        (b'[99, "default", [], {}, {}]', np.zeros(1), "its format is 99"),
    ],
    ids=["pickle", "foreign class", "other version"],
)
def test_foreign_content_is_refused(tmp_path, header, body, message):
    np.savez(tmp_path / "model.npz", header=np.frombuffer(header, np.uint8), skops=body)
    with pytest.raises(RicekgError, match=message):
        load_typer(tmp_path / "model.npz")


def test_rice_labels_add_to_the_shipped_terms():
    typer = train_typer(["魑魅", "魍魉"], ["pathology", "GENE "])
    assert [typed.type for typed in typer.classify(["魑魅", "盐胁迫"])] == ["Pathology", "Environment"]


def test_a_rare_label_is_reported_and_learned(capsys):
    typer = train_typer([*TERMS, "", "南京"], [*LABELS, None, "place"], grid_search=True)
    assert "place has only 1" in capsys.readouterr().err
    assert typer.classify(["南京"])[0].type == "place"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "b"], ["x"]), "2 terms but 1 labels"),
        ((["a", "b"], ["x", "X"]), "have 1"),
        ((["a", "b"], ["x", " "]), r"Row 2 \(b\)"),
        ((["a", "a "], ["x", "y"]), "both x and y"),
        ((["a"] * 200_001, ["x"] * 200_001), "exceed the limit"),
        ((TERMS, LABELS, "bert"), "default or published"),
    ],
)
def test_mistakes_are_explained(arguments, message):
    with pytest.raises(RicekgError, match=message):
        train_typer(*arguments)


def test_compares_both_stacks_with_their_base_learners(tmp_path):
    scores = evaluate_typing(TERMS, LABELS, split="7:3", plots=tmp_path / "plots")
    accuracy = dict(scores.filter(metric="accuracy").select("model", "value").iter_rows())
    assert scores.columns == ["model", "label", "metric", "value"]
    assert accuracy["default"] == accuracy["published"] == accuracy["default/head"] == 1
    assert {f"published/{name}" for name in ("svm", "knn", "forest", "gbdt")} < accuracy.keys()
    plots = {path.stem: path.read_bytes()[1:4] for path in (tmp_path / "plots").iterdir()}
    assert plots == dict.fromkeys(["accuracy", "scores", "confusion-default", "confusion-published"], b"PNG")


def test_a_scored_term_is_never_trained_on():
    scores = evaluate_typing([*TERMS, "南京"], [*LABELS, "place"], models=["default"])
    assert scores.filter(model="default", label="place", metric="recall")["value"].item() == 0
    assert without({"Plant-Height": "a", "株高": "b"}, ["plant height"]) == {"株高": "b"}


def test_scores_the_shipped_terms_when_given_none():
    scores = evaluate_typing(split="7:3", models=["default"])
    accuracy = dict(scores.filter(metric="accuracy").select("model", "value").iter_rows())
    assert 1 > accuracy["default"] > accuracy["default without shipped terms"] > 0.5


def test_scores_are_right():
    scores = score_table(list("aaab"), {"m": list("aabb")})
    values = {(label, metric): value for _, label, metric, value in scores.iter_rows()}
    assert values[None, "accuracy"] == 0.75
    assert (values["b", "precision"], values["b", "recall"], values["a", "f1"]) == (0.5, 1, 0.8)
    assert values[None, "precision"] == 0.75


@pytest.mark.parametrize(
    ("options", "message"), [({"split": "8:2"}, "cv or 7:3"), ({"folds": 1}, "from 2 to 20")]
)
def test_bad_splits_are_explained(options, message):
    with pytest.raises(RicekgError, match=message):
        evaluate_typing(TERMS, LABELS, **options)


def test_training_counts_terms_as_it_learnt_them(tmp_path):
    table = tmp_path / "terms.csv"
    table.write_text("term,type\n株高,trait\n株高,trait\n粒长,TRAIT\n镉,metal\n锌,ｍｅｔａｌ\n", "utf-8")
    counts = Workspace(tmp_path).train_typing(table, tmp_path / "model.npz")
    assert counts.rows() == [("metal", 2), ("trait", 2)]
