"""A file that comes again, and the choices that are stored with it."""

import json

import pytest

from ricekg import RicekgError, Workspace
from ricekg.core.fingerprint import sealed, unsealed
from ricekg.core.folder import Folder
from ricekg.core.notes import collecting
from ricekg.kg.assembly.pipeline import inputs_digest
from ricekg.kg.inputs.loading import load_records
from ricekg.kg.inputs.records import Variety


@pytest.fixture
def rice(tmp_path):
    return Workspace(tmp_path / "w")


@pytest.fixture
def saved(tmp_path):
    def save(path, text):
        (file := tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
        return file

    return save


def texts_in(folder):
    return sorted(file.read_text("utf-8") for file in folder.glob("*/*/*"))


@pytest.mark.parametrize("kind", ["varieties", "documents"])
def test_a_corrected_file_replaces_the_old_from_any_folder(rice, saved, kind):
    rice.add(kind, saved("a/mine.txt", "name\nold"), saved("a/other.txt", "name\nother"))
    rows, notes = rice.run("add", kind, saved("b/Mine.txt", "name\nnew"))
    assert rows["outcome"].to_list() == ["replaced mine.txt"] and "namesake_replaced" in [
        one.id for one in notes
    ]
    assert texts_in(rice.path / "inputs") == ["name\nnew", "name\nother"]
    assert texts_in(rice.path / "removed") == ["name\nold"]


def test_namesakes_of_one_call_are_kept_and_each_replaces_its_own(rice, saved, tmp_path):
    rice.add("documents", saved("in/a/x.txt", "a"), saved("in/b/x.txt", "b"))
    assert rice.add("documents", saved("in/b/x.txt", "b2"))["outcome"].to_list() == ["replaced x.txt"]
    (tmp_path / "in").rename(tmp_path / "moved")
    saved("moved/a/x.txt", "a2")
    assert rice.add("documents", tmp_path / "moved")["outcome"].to_list() == ["replaced x.txt", "unchanged"]
    assert rice.run("add", "documents", saved("c/x.txt", "c")).notes[0].id == "namesakes_kept"
    assert texts_in(rice.path / "inputs") == ["a2", "b2", "c"] and texts_in(rice.path / "removed") == [
        "a",
        "b",
    ]


def test_other_choices_make_another_input_and_are_always_told(rice, saved):
    file, folder, seen = saved("a.csv", "name,code\nA,B\n"), Folder(rice.path), []
    for columns in ({}, {"name": "code"}, {}):
        notes = rice.run("add", "varieties", file, columns=columns).notes
        names = load_records(folder, lambda *_: None)[Variety]["name"].to_list()
        seen.append((names, str(notes[0]), inputs_digest(folder, [])))
    assert seen[0] == seen[2] and seen[0][2] != seen[1][2]
    assert seen[1][:2] == (["B"], "a.csv: read 'code' as name.")
    assert "choices_dropped" in [one.id for one in notes]


@pytest.mark.parametrize(
    ("kind", "cause"), [("varieties", "one of: name, "), ("documents", "cannot be chosen")]
)
def test_a_role_that_the_reader_lacks_is_refused(rice, saved, kind, cause):
    with pytest.raises(RicekgError, match=cause):
        rice.add(kind, saved("a.txt", "name\nA"), columns={"mum": "name"})


def test_a_catalog_from_before_the_choices_is_read_as_it_was(rice, saved):
    rice.add("varieties", saved("a.csv", "name\nδ\n"), encoding="utf-8")
    folder = Folder(rice.path)
    (entry,) = map(unsealed, json.loads(folder.catalog.read_bytes()))
    del entry["columns"], entry["encoding"]
    folder.catalog.write_text(json.dumps([sealed(entry)]))
    with collecting() as notes:
        assert load_records(folder, lambda *_: None)[Variety]["name"].to_list() == ["δ"]
    assert [one.id for one in notes] == ["held_as_utf_8"]
