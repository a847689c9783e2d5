import random
import shutil
from contextlib import suppress

import pytest
from inputs import PAGE

from ricekg import RicekgError
from ricekg.annotators.runs import read_run, remove_runs, write_run
from ricekg.annotators.saved import SavedModel
from ricekg.core.folder import Folder
from ricekg.kg.assembly.losses import check_nothing_lost, irreplaceable
from ricekg.kg.inputs.loading import load_records
from ricekg.kg.snapshots import current_snapshot

SD1 = "Os01g0883800"


def flip(path, at=None):
    content = bytearray(path.read_bytes())
    content[content.index(at) if at else random.Random(path.name).randrange(len(content))] ^= 1
    path.write_bytes(content)


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def delete(path):
    path.unlink()


every_damage = pytest.mark.parametrize("damage", [flip, cut, delete])


def records(workspace):
    tables = load_records(Folder(workspace.path), lambda *_: None).tables
    return {name: table for name, table in tables.items() if len(table)}


def test_a_workspace_of_the_last_release_answers_without_a_build(released):
    assert released.find("G蛋白α亚基")["id"].item() == "Os05g0333200"
    assert set(released.pedigree("试验1号")["parent"]) == {"试验甲", "试验乙"}
    assert released.corrections()["action"].to_list() == ["merge", "reject"]
    assert released.classify("叶宽")["probability"].item() == pytest.approx(0.886, abs=0.001)
    assert released.predictions("lines").select("name", "kind").row(0) == ("试验1号", "Variety")
    assert released.query("MATCH (:Sample)-[r]->() RETURN count(r)").item() == 23
    assert "repeats an earlier row" in released.skipped()["reason"].to_list()
    assert (len(released.skipped()), len(released.conflicts())) == (4, 9)
    assert "MSU locus" in released.conflicts()["about"].to_list()
    assert released.status().filter(group="skipped")["count"].sum() == 4
    assert released.build_number == 1


@every_damage
@pytest.mark.parametrize("file", ["names.parquet", "skipped.parquet", "manifest.json", "typer.model"])
def test_the_last_intact_build_stands_in(workspace, file, damage):
    assert workspace.build_number == 2
    damage(workspace.path / "snapshots" / "000002" / file)
    assert workspace.find("SD1")["id"].item() == SD1
    assert workspace.build_number == 1


def test_the_stand_in_is_announced(workspace, cli):
    flip(workspace.path / "snapshots" / "000002" / "nodes.parquet")
    done = cli(workspace, "find", "SD1", "--format", "json")
    assert done.json()[0]["id"] == SD1
    assert "Build 2 is damaged (nodes.parquet has changed), so the older build 1 answers" in done.stderr


@every_damage
def test_damage_to_a_snapshot_of_the_last_release_is_noticed(released, damage):
    damage(released.path / "snapshots" / "000001" / "names.parquet")
    with pytest.raises(RicekgError, match=r"damaged.*build"):
        released.find("SD1")


def test_a_damaged_build_is_not_compared(workspace):
    flip(workspace.path / "snapshots" / "000001" / "edges.parquet")
    with pytest.raises(RicekgError, match="damaged"):
        workspace.changes()


@pytest.mark.parametrize("text", ["000001", "0000", "", "x"])
def test_a_damaged_pointer_does_not_mislead(workspace, text):
    (workspace.path / "snapshots" / "CURRENT").write_text(text)
    assert workspace.build_number == 2


@pytest.mark.parametrize("damage", [lambda path: flip(path, b'07-12"'), cut, delete])
def test_the_spare_catalog_stands_in_until_the_next_change(workspace, capsys, damage):
    listed = workspace.sources()
    damage(workspace.path / "inputs" / "catalog.json")
    assert workspace.sources().equals(listed) and "spares" in capsys.readouterr().err
    workspace.remove("documents")
    capsys.readouterr()
    assert len(workspace.sources()) == len(listed) - 1 and not capsys.readouterr().err


def test_a_lost_catalog_is_not_taken_for_an_empty_one(released):
    delete(released.path / "inputs" / "catalog.json")
    with pytest.raises(RicekgError, match=r"catalog\.json is damaged or missing"):
        released.build()


@pytest.mark.parametrize("damage", [lambda path: flip(path, b"sample"), cut, delete])
def test_damaged_settings_say_what_to_write(workspace, damage):
    damage(settings := workspace.path / "workspace.json")
    with pytest.raises(RicekgError, match="damaged or missing") as caught:
        workspace.find("SD1")
    settings.write_text(str(caught.value).rpartition("): ")[2])
    assert workspace.find("SD1")["id"].item() == SD1


@every_damage
def test_a_damaged_input_stops_the_build_until_it_is_added_again(workspace, tmp_path, damage):
    stored = next(workspace.path.glob("inputs/ontology/*/to.obo"))
    original = shutil.copy(stored, tmp_path)
    damage(stored)
    with pytest.raises(RicekgError, match=r"to\.obo is (damaged|missing)"):
        workspace.build(force=True)
    workspace.add("ontology", original)
    assert "TO:0000207" in records(workspace)["Term"]["key"]


@every_damage
def test_damaged_cached_records_are_read_again(workspace, damage):
    before = records(workspace)
    for file in workspace.path.glob("cache/records/*/*.sqlite"):
        damage(file)
    after = records(workspace)
    assert before.keys() == after.keys() and all(before[name].equals(after[name]) for name in before)


@pytest.mark.parametrize("damage", [lambda path: flip(path, b"ricedata.cn"), cut])
def test_a_damaged_page_archive_stops_the_build(workspace, tmp_path, damage):
    (tmp_path / "13.htm").write_text(PAGE, encoding="utf-8")
    workspace.add("ricedata", tmp_path / "13.htm")
    damage(workspace.path / "inputs" / "pages.sqlite")
    with pytest.raises(RicekgError, match=r"pages\.sqlite is damaged"):
        workspace.build()
    assert workspace.find("G蛋白α亚基")["id"].item() == "Os05g0333200"


def test_a_changed_score_of_a_run_is_noticed(workspace):
    folder = Folder(workspace.path)
    run = read_run(folder, "lines")
    write_run(folder, run, {part: run.read_bytes(folder, part) for part in run.files})
    assert workspace.runs()["score"].item() == run.score
    flip(folder.annotations / "lines" / "run.json", b"9333")
    with pytest.raises(RicekgError, match=r"run\.json is damaged"):
        workspace.runs()


@pytest.mark.parametrize(
    "file",
    ["corrections.tsv", "inputs/pages.sqlite", "inputs/typer.model", "inputs/annotations/lines/run.json"],
)
def test_a_build_does_not_silently_go_on_without_a_lost_file(workspace, file):
    delete(workspace.path / file)
    with pytest.raises(RicekgError, match=f"{file.rpartition('/')[2]} is gone"):
        workspace.build()


def test_what_was_removed_on_purpose_is_not_lost(workspace):
    folder = Folder(workspace.path)
    workspace.remove("ricedata")
    workspace.remove("typing")
    remove_runs(folder, ["lines"])
    assert irreplaceable(folder) == ["corrections.tsv"]
    check_nothing_lost(folder, current_snapshot(folder))


def test_a_build_replaces_a_damaged_snapshot(workspace):
    flip(workspace.path / "snapshots" / "000002" / "nodes.parquet")
    workspace.build()
    assert (
        workspace.build_number == 2
        and workspace.status().filter(item="graph")["value"].item() == "up to date"
    )


def test_a_misspelt_type_of_a_merge_is_named(workspace):
    flip(workspace.path / "corrections.tsv", b"notype")
    with pytest.raises(RicekgError, match="correction 1: the type 'Pheootype'"):
        workspace.corrections()


def test_no_change_to_a_saved_models_zip_headers_gives_a_traceback(released):
    content = next(released.path.glob("inputs/annotations/lines/model-*.zip")).read_bytes()
    directory = content.index(b"PK\1\2")
    for at in range(directory, directory + 46):
        with suppress(RicekgError):
            changed = content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]
            assert SavedModel.from_bytes(changed, "model.zip").method == "selection"
