import polars as pl
import pytest

from ricekg import RicekgError, Workspace

QUICK = {"folds": 2, "trees": 20, "models": "default"}
NAMES = [f"试验{number}号" for number in range(1, 25)]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """Odd varieties are soft and of grade 1, even ones are not. The last two have no grade."""
    folder = tmp_path_factory.mktemp("approvals")
    lines = ["品种名称,审定编号,直链淀粉含量,胶稠度,米质等级"]
    for number, name in enumerate(NAMES, 1):
        amylose, gel, grade = ("15-17", 80, "1") if number % 2 else ("22", 50, "3")
        lines.append(f"{name},国审稻2020{number:04d},{amylose},{gel + number / 10},{grade * (number < 23)}")
    (folder / "varieties.csv").write_text("\n".join(lines), "utf-8")
    workspace = Workspace(folder / "workspace")
    workspace.add("varieties", folder / "varieties.csv")
    workspace.build()
    return workspace


def test_ungraded_varieties_are_graded_on_their_own_nodes(workspace):
    rows = workspace.annotate("quality", "varieties", folds=2)
    assert sorted(rows.filter(held_out=False).select("name", "prediction", "kind").rows()) == [
        ("试验23号", "1", "Variety"),
        ("试验24号", "3", "Variety"),
    ]
    assert rows["id"].to_list() == workspace.varieties()["id"].to_list()
    assert "amylose_pct 16 (low)" in rows.filter(name="试验23号")["reason"].item()


def test_references_may_have_chinese_headers(workspace):
    means = pl.DataFrame({"米质等级": [1, 3], "直链淀粉含量(%)": [15, 23], "胶稠度": [75, 50]})
    scores = workspace.evaluate("quality", "varieties", references=means, **QUICK)
    assert scores.row(0)[:3] == ("default", "accuracy", 1)


def test_selection_takes_its_labels_by_name(workspace):
    labels = pl.DataFrame({"品种": NAMES, "入选": ["是", "否"] * 12})
    scores = workspace.evaluate("selection", "varieties", labels=labels, **QUICK)
    assert scores.filter(model="default", metric="auc")["value"].item() == 1
    with pytest.raises(RicekgError, match="Say which varieties are good"):
        workspace.evaluate("selection", "varieties")
