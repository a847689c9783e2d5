import json
import subprocess
import sys

import pytest


def test_the_demo_answers_three_questions_and_leaves_real_data_alone(small_copy, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = small_copy.sources()
    done = cli(small_copy, "demo")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("?\n") == 3 and "Os01g0883800" in done.stdout and "Tadukan" in done.stdout
    assert "ricekg-demo browse" in done.stdout and "sample" in done.stdout
    assert small_copy.sources().equals(before)
    assert "the sample" in cli(tmp_path / "ricekg-demo", "status").stdout


def test_json_is_one_array_with_the_promised_keys(small_workspace, cli):
    found = cli(small_workspace, "find", "-", "--format", "json", stdin="RGA1\n株高\n").json()
    assert [(row["input"], row["id"], row["name"], row["kind"]) for row in found] == [
        ("RGA1", "Os05g0333200", "D1", "Gene"),
        ("株高", "TO:0000207", "plant height", "Phenotype"),
    ]
    shown = cli(small_workspace, "show", "GS3", "--format", "json").json()
    assert [row["id"] for row in shown] == ["Os03g0407400", "Os12g0528400"]
    assert shown[0]["links"][0]["evidence"][0]["address"].endswith("/gene/detail/2135")
    cypher = "MATCH (g:Gene) WHERE g.chromosome = $c AND g.name = $n RETURN g.id AS id"
    answer = cli(small_workspace, "query", cypher, "--param", "c=1", "--param", "n=SD1", "--format", "json")
    assert answer.json() == [{"id": "Os01g0883800"}]


def test_a_card_shows_evidence_and_namesakes(small_workspace, cli, tmp_path):
    card = cli(small_workspace, "show", "D1").stdout
    assert all(
        part in card for part in ("Os05g0333200", "oryzabase:488", "株高", "gene/list/12.htm", "Conflict")
    )
    cli(small_workspace, "show", "RGA1", "--output", tmp_path / "rga1.csv")
    assert "该基因调控粒长" in (tmp_path / "rga1.csv").read_text(encoding="utf-8-sig")


def test_extract_and_classify_need_no_workspace(cli, tmp_path):
    text = "突变体的株高降低，对稻瘟病敏感。"
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": "a", "text": text}))
    mentions = cli(tmp_path / "none", "extract", tmp_path / "in.jsonl", "--format", "json").json()
    assert all(text[row["start"] : row["end"]] == row["text"] and row["document"] == "a" for row in mentions)
    assert ("株高", "Phenotype", "TO:0000207") in [(row["text"], row["type"], row["id"]) for row in mentions]
    typed = cli(
        tmp_path / "none", "classify", "叶绿素", "叶绿素含量", "叶绿素合成酶", "--format", "json"
    ).json()
    assert [row["type"] for row in typed] == ["Chemical", "Phenotype", "Gene"]
    assert not (tmp_path / "none").exists()


def test_a_model_trained_on_your_own_labels_is_saved_and_used(cli, tmp_path):
    rows = [
        f"{stem}{end},{label}"
        for stem in "甲乙丙丁戊己庚辛"
        for end, label in (("虫", "pest"), ("草", "weed"))
    ]
    (tmp_path / "mine.csv").write_text("\n".join(["术语,类型", *rows]), encoding="gbk")
    assert (
        cli(tmp_path / "none", "train", "typing", tmp_path / "mine.csv", "--save", tmp_path / "m").returncode
        == 0
    )
    typed = cli(
        tmp_path / "none", "classify", "壬虫", "壬草", "--model", tmp_path / "m", "--format", "json"
    ).json()
    assert [row["type"] for row in typed] == ["pest", "weed"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["query", "MATCH (n) DELETE n"], "read-only"),
        (["query", "RETURN 1", "--param", "x"], "NAME=VALUE"),
        (["show", "no such gene"], "ricekg search"),
        (["status", "--output", "status.xls"], "status.xlsx"),
        (["find"], "at least one name"),
        (["add", "genbank", "."], "Choose from: ricedata"),
        (["add", "rapdb", "nowhere.txt"], "no file or folder nowhere.txt"),
        (["status", "--format", "csv", "--output", "nowhere/status.csv"], "Cannot write"),
    ],
)
def test_a_mistake_gets_status_2_and_its_cause(small_workspace, cli, arguments, cause):
    done = cli(small_workspace, *arguments)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_a_question_makes_no_workspace(cli, tmp_path):
    done = cli(tmp_path / "typo", "find", "SD1")
    assert done.returncode == 2 and "no workspace" in done.stderr and not (tmp_path / "typo").exists()


def test_starting_imports_nothing_heavy():
    code = "import sys, ricekg.cli.main; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"polars", "numpy", "sklearn", "scrapy", "streamlit", "numba"} & set(loaded)
