import json
import shutil
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from ricekg import RicekgError, Workspace
from ricekg.annotators import runs
from ricekg.annotators.annotation import annotate, apply_saved
from ricekg.annotators.registry import METHODS
from ricekg.annotators.saved import SavedModel
from ricekg.annotators.settings import Settings
from ricekg.core.folder import Folder
from ricekg.core.language import speaking
from ricekg.core.operations import OPERATIONS
from ricekg.layers.predictions.predicted_links import add_predictions

QUICK = {"folds": 2, "trees": 20}
SAMPLES = Path(runs.__file__).parents[1] / "sample/tables"
FIRST_FORMAT = Path(__file__).parent / "format_1"


@pytest.fixture(scope="module")
def annotated(sample_workspace, tmp_path_factory):
    workspace = Workspace(shutil.copytree(sample_workspace.path, tmp_path_factory.mktemp("runs") / "sample"))
    workspace.annotate("selection", "sample", name="Lines", **QUICK)
    workspace.annotate("expression", "sample", name="tissues")
    return workspace


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(FIRST_FORMAT, Folder(tmp_path).annotations / "old")
    return Folder(tmp_path)


def test_the_shortlist_is_ranked_and_joins_varieties(annotated):
    rows = annotated.predictions("lines")
    assert rows["probability"].is_sorted(descending=True)
    assert rows["rank"].to_list() == list(range(1, 73))
    assert sorted(rows.filter(kind="Variety")["name"]) == ["Kasalath", "明恢63"]
    assert (rows["held_out"] == rows["label"].is_not_null()).all()
    assert rows.filter(row=12)["note"].item() == "结实率: 812 is impossible"
    assert annotated.find("示例01").select("id", "kind").row(0) == (rows.filter(row=1)["id"].item(), "Sample")


def test_reasons_and_notes_are_in_the_readers_language_and_evidence_is_in_english(annotated):
    chinese = Workspace(annotated.path, lang="zh")
    assert chinese.predictions("lines").filter(row=12)["note"].item().startswith("结实率：812")
    assert chinese.predictions("tissues")["reason"].str.contains("偏[高低]").all()
    names = annotated._snapshot().scan("names").collect()
    empty = dict.fromkeys(("nodes", "edges", "evidence", "descriptions", "skipped"), pl.DataFrame())
    with speaking("zh"):
        evidence = add_predictions(annotated._folder, empty | {"names": names})["evidence"]
    sentences = evidence.filter(pl.col("object").str.contains("tissues"), type="PREDICTED_AS")["sentence"]
    assert sentences.str.contains(r" (high|low)\.$").all() and len(sentences)


def test_a_run_of_format_1_shows_its_reasons_as_they_were_stored(folder):
    run = runs.read_run(folder, "old")
    with speaking("zh"):
        rows = run.predictions(folder)
    assert rows.equals(run.read(folder, runs.PREDICTIONS)) and rows["reason"].count()


def test_the_help_lists_the_annotators_that_there_are():
    assert OPERATIONS["annotate"].inputs["method"].help.choices == tuple(METHODS)


def test_a_misspelt_setting_is_refused(annotated):
    with pytest.raises(TypeError, match="lable"):
        annotated.evaluate("selection", "sample", lable="class")


def test_predictions_carry_their_provenance_in_cypher(annotated):
    run = annotated.runs().row(0, named=True)
    row = annotated.predictions("lines").filter(name="明恢63").row(0, named=True)
    found = annotated.query(
        "MATCH (:Variety {name_zh: '明恢63'})-[p:PREDICTED_AS]->(o:Outcome) "
        "RETURN o.name, p.probability, p.tier, p.model, p.metric, p.score, p.data_hash, p.date"
    )
    provenance = ("predicted", "selection/default", "f1", run["score"], run["data_hash"], run["date"])
    assert found.rows() == [(row["prediction"], row["probability"], *provenance)]


def test_stable_genes_link_to_the_graphs_genes(annotated):
    found = annotated.query(
        "MATCH (g:Gene)-[p:PREDICTIVE_OF]->(o) WHERE p.probability = 1.0 RETURN g.name, o.name"
    )
    assert sorted(found.rows()) == [("GIF1", "root"), ("GS3", "panicle"), ("SD1", "leaf")]
    said = annotated.query("MATCH (:Gene {name: 'SD1'})-[p:PREDICTIVE_OF]->() RETURN p.evidence").item()
    assert said[0].endswith("Selected in 100% of the folds; high in leaf.")
    assert "Outcome" not in annotated.find("leaf")["kind"]


@pytest.mark.parametrize(
    ("names", "kind", "subjects"),
    [
        (
            ["SD1", "Os03g0407400", "kasalath", "a", "b", "c"],
            None,
            "Sample Gene Variety Sample Sample Sample",
        ),
        (["SD1", "GS3", "Wx", "Hd1", "b", "b"], None, "Gene Gene Gene Gene Sample Sample"),
        (["SD1", "x", "kasalath", "a", "b", "c"], "Gene", "Gene Sample Sample Sample Sample Sample"),
    ],
)
def test_a_line_is_not_taken_for_the_gene_of_its_name(sample_workspace, folder, names, kind, subjects):
    run = runs.read_run(folder, "old")
    rows = run.read(folder, runs.PREDICTIONS).head(6).with_columns(name=pl.Series(names))
    parts = {runs.PREDICTIONS: runs.parquet_bytes(rows), runs.FEATURES: run.read_bytes(folder, runs.FEATURES)}
    runs.write_run(folder, replace(run, kind=kind), parts)
    snapshot = sample_workspace._snapshot()
    tables = add_predictions(
        folder, {name: snapshot.scan(name).collect() for name in snapshot.manifest["files"]}
    )
    said = (
        tables["evidence"].filter(type="PREDICTED_AS").join(tables["nodes"], left_on="subject", right_on="id")
    )
    assert said.sort("address")["kind"].to_list() == subjects.split()
    assert not tables["edges"].select("subject", "type", "object").is_duplicated().any()
    assert tables["nodes"]["id"].is_sorted()


def test_a_run_is_made_applied_and_removed_in_an_empty_workspace(cli, tmp_path):
    workspace, model = Workspace(tmp_path / "new"), tmp_path / "model.zip"
    made = cli(
        workspace, "annotate", "toxicity", "sample", "--name", "m", "--save", model, "--format", "json"
    )
    assert [row["prediction"] for row in made.json()[-3:]] == [
        "poisonous",
        "no sign of poison in the training data",
        "unknown",
    ]
    (tmp_path / "found.csv").write_text(
        "habitat,cap-color,ring-number,spore-print-color,Odor\nwoods,brown,one,white,FOUL\n"
    )
    applied = workspace.annotate("toxicity", tmp_path / "found.csv", using=model, name="m")
    assert applied.select("prediction", "held_out").rows() == [("poisonous", False)]
    assert workspace.query("MATCH (s:Sample) RETURN s.name").rows() == [("found.csv row 1",)]
    assert workspace.runs()["rows"].to_list() == [1]
    assert cli(workspace, "predictions", "remove", "m").returncode == 0
    assert workspace.build_number is None
    assert sorted(path.name for path in (workspace.path / "removed/annotations").iterdir()) == ["m.1", "m.2"]


def test_evaluate_prints_json_and_makes_no_workspace(cli, tmp_path):
    done = cli(tmp_path / "none", "evaluate", "quality", "sample", "--model", "published", "--format", "json")
    first = done.json()[0]
    assert (first["model"], first["metric"], first["value"]) == ("ssae-kmeans", "accuracy", 1)
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize("method", ["selection", "expression", "quality"])
def test_a_saved_model_predicts_as_it_did(method):
    table = SAMPLES / f"invented_{method}.csv"
    first = annotate(method, table, Settings(**QUICK), "default")
    again = apply_saved(method, table, Settings(), SavedModel.from_bytes(first.model.to_bytes(), "m"))
    unlabelled = first.predictions.filter(held_out=False).select("row", "name", "prediction", "probability")
    assert (
        again.predictions.select(unlabelled.columns).join(unlabelled, on="row", how="semi").equals(unlabelled)
    )
    assert again.run.score == first.run.score


def test_the_first_stored_format_still_opens(folder):
    run = runs.read_run(folder, "old")
    saved = SavedModel.from_bytes(run.read_bytes(folder, runs.MODEL), "old")
    again = apply_saved("quality", SAMPLES / "invented_quality.csv", Settings(), saved)
    assert again.predictions["prediction"].equals(run.read(folder, runs.PREDICTIONS)["prediction"])


def test_an_interrupted_write_leaves_the_old_run(folder):
    run = runs.read_run(folder, "old")
    before = run.read(folder, runs.PREDICTIONS)
    with pytest.raises(TypeError):
        # Fails after the new files are written, and before run.json is.
        runs.write_run(folder, replace(run, score=object()), {runs.PREDICTIONS: b"new"})
    assert runs.read_run(folder, "old").read(folder, runs.PREDICTIONS).equals(before)


def test_damaged_and_newer_runs_are_refused_but_can_be_removed(folder):
    run, described = runs.read_run(folder, "old"), folder.annotations / "old/run.json"
    (described.parent / run.files[runs.PREDICTIONS]).write_bytes(b"cut")
    with pytest.raises(RicekgError, match=r"damaged.*remove_runs.*old"):
        run.read(folder, runs.PREDICTIONS)
    described.write_text(json.dumps({"format": runs.FORMAT + 1}))
    with pytest.raises(RicekgError, match="newer ricekg"):
        runs.read_runs(folder)
    runs.remove_runs(folder, ["old"])
    assert runs.read_runs(folder) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "../out"}, "cannot name a run"),
        ({"using": "lines"}, "is a model for selection"),
        ({"using": "other"}, "no run called 'other'. There are: lines, tissues"),
        ({"using": __file__}, "is not a model"),
        ({"save": "no/such/folder/m.zip"}, "Cannot save"),
    ],
)
def test_mistakes_change_nothing(annotated, options, message):
    with pytest.raises(RicekgError, match=message):
        annotated.annotate("quality", "sample", **options)
    assert annotated.runs()["name"].to_list() == ["lines", "tissues"]


def test_no_run_is_replaced_unless_it_is_named(tmp_path):
    workspace = Workspace(tmp_path / "ws", store="neo4j")._own()  # spares loading the embedded store
    table = pl.read_csv(SAMPLES / "invented_selection.csv", infer_schema=False)
    for year, rows in (("2025", table), ("2026", table.head(60))):
        (tmp_path / year).mkdir()
        rows.write_csv(tmp_path / year / "trial.csv")

    def kept_as(year, **options):
        return workspace.annotate("selection", tmp_path / year / "trial.csv", **options)["run"][0]

    assert kept_as("2025", **QUICK) == "selection-trial"
    trained = workspace.runs().row(0)
    assert kept_as("2025", **QUICK) == "selection-trial"
    assert kept_as("2026", using="selection-trial") == "selection-trial-2"
    assert kept_as("2026", **QUICK) == "selection-trial-3"
    with pytest.raises(RicekgError, match="which this would replace"):
        kept_as("2026", using="Selection-Trial", name="selection-trial")
    assert workspace.runs().row(0) == trained and not workspace._folder.removed.exists()
