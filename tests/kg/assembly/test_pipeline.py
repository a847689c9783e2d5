import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from inputs import KINDS, MAP, fill, table

from ricekg import RicekgError, Workspace


def facts(workspace):
    return dict(workspace.status().filter(group="workspace").select("item", "value").rows())


def start_build(workspace, *options):
    command = [sys.executable, "-m", "ricekg", "--workspace", workspace.path, "build", *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def test_the_order_of_adding_makes_no_difference(small_workspace, input_files, tmp_path):
    other = fill(
        Workspace(tmp_path / "other"), shutil.copytree(input_files, tmp_path / "elsewhere"), KINDS[::-1]
    )
    other.build()
    assert facts(other)["content"] == facts(small_workspace)["content"]


def test_changes_and_pruning(small_copy, tmp_path):
    small_copy.build()
    assert small_copy.build_number == 1
    (tmp_path / "map.txt").write_text(
        MAP.replace("0407400\tNone", "0407400\tLOC_Os03g29380") + table("Os02g0100300¦None")
    )
    small_copy.add("rapdb", tmp_path / "map.txt")
    small_copy.remove("funricegenes", "families")
    assert "changed" in facts(small_copy)["graph"]
    small_copy.build()
    changed = {
        (row["change"], row["kind"], row["id"]): row["fields"] for row in small_copy.changes().to_dicts()
    }
    assert changed["added", "Gene", "Os02g0100300"] == []
    assert changed["altered", "Gene", "Os03g0407400"] == ["aliases", "msu"]
    assert ("removed", "MEMBER_OF", "Os02g0100200") in changed
    assert not any(key[2] == "Os01g0883800" for key in changed)

    small_copy.build(force=True)
    assert small_copy.changes().is_empty() and len(small_copy.changes(since=1)) == len(changed)
    small_copy.build(force=True)
    with pytest.raises(RicekgError, match="Earlier builds: 2, 3"):
        small_copy.changes(since=1)


def test_a_killed_build_leaves_the_previous_graph(small_copy):
    small_copy.remove("funricegenes")
    with start_build(small_copy) as build:
        while not (small_copy.path / "snapshots" / "unfinished" / "nodes.parquet").exists():
            assert build.poll() is None
            time.sleep(0.005)
        build.kill()
    assert small_copy.build_number == 1 and small_copy.find("Pi50")["id"].item()
    small_copy.build()
    assert small_copy.find("Pi50")["id"].item() is None


def test_a_failed_build_leaves_the_previous_graph(small_copy):
    next((small_copy.path / "inputs").rglob("map.txt")).unlink()
    with pytest.raises(RicekgError, match=r"map\.txt is missing"):
        small_copy.build(force=True)
    assert small_copy.query("MATCH (g:Gene {id: 'Os02g0100100'}) RETURN count(g)").item() == 1


def test_two_builds_at_once_take_turns_while_readers_read(small_copy):
    small_copy.remove("funricegenes")
    with start_build(small_copy) as first, start_build(small_copy) as second:
        while first.poll() is None or second.poll() is None:
            assert small_copy.find("SD1")["id"].item() == "Os01g0883800"
            time.sleep(0.2)
        messages = first.stderr.read() + second.stderr.read()
    assert (first.returncode, second.returncode, small_copy.build_number) == (0, 0, 2)
    assert "Nothing has changed since build 2" in messages


def test_a_damaged_snapshot_is_named_and_built_again(small_copy):
    names = small_copy.path / "snapshots" / "000001" / "names.parquet"
    names.write_bytes(names.read_bytes()[:100])
    with pytest.raises(RicekgError, match=r"damaged.*build"):
        small_copy.find("SD1")
    small_copy.build()
    assert small_copy.find("SD1")["id"].item() == "Os01g0883800"


@pytest.mark.parametrize("file", ["workspace.json", "snapshots/000001/manifest.json"])
def test_a_newer_format_is_refused(small_copy, file):
    path = small_copy.path / file
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 99}))
    with pytest.raises(RicekgError, match="newer ricekg"):
        small_copy.find("SD1")


def test_documents_alone_give_links_for_the_loci_that_they_name(tmp_path, capsys):
    (tmp_path / "note.txt").write_text("Os01g0883800突变导致株高降低。", encoding="utf-8")
    workspace = Workspace(tmp_path / "workspace")
    workspace.add("documents", tmp_path / "note.txt")
    workspace.build()
    assert "No gene source is loaded" in capsys.readouterr().err
    links = workspace.query("MATCH (g:Gene)-[r:AFFECTS]->(t) RETURN g.id, g.chromosome, t.id, r.effects")
    assert links.rows() == [("Os01g0883800", 1, "TO:0000207", ["decreases (mutant)"])]


def test_a_workspace_stored_by_0_1_0_is_whole_after_a_build(tmp_path):
    workspace = Workspace(shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "stored"))
    assert set(workspace.sources()["source"]) == {
        "ricedata",
        "rapdb",
        "ontology",
        "documents",
        "varieties",
        "typing",
    }
    with pytest.raises(RicekgError, match=r"built by ricekg 0\.1\.0.*build"):
        workspace.find("SD1")
    workspace.build()
    assert workspace.corrections()["action"].to_list() == ["merge", "reject"]
    assert workspace.predictions("lines").select("name", "kind").row(0) == ("试验1号", "Variety")
    assert workspace.find("G蛋白α亚基")["id"].item() == "Os05g0333200"
    assert workspace.evidence("SD1").filter(type="AFFECTS").select("other_id", "sentence").rows() == [
        ("TO:0000207", "SD1影响甲乙丙。")
    ]
    assert set(workspace.pedigree("试验1号")["parent"]) == {"试验甲", "试验乙"}


def test_a_run_joins_the_graph_as_a_whole_build_would_join_it(small_copy):
    def manifest():
        return small_copy._snapshot().manifest

    small_copy.build(force=True)
    small_copy.annotate("selection", "sample", folds=2, trees=20)
    quick = manifest()
    small_copy.build(force=True)
    assert "Indexing names" in manifest()["seconds"].keys() - quick["seconds"].keys()
    assert quick["content"] == manifest()["content"]
