"""What exports hold of the user's own inputs. Everything private here is marked Qz or 秘."""

import json
import re
import shutil

import pytest

from ricekg import Workspace
from ricekg.kg.export.formats import FORMATS
from ricekg.kg.inputs.registry import SOURCES

SD1, HEIGHT, LENGTH = "Os01g0883800", "TO:0000207", "TO:0000734"
NEW_LOCUS = "Os09g0123400"
MARK = re.compile(f"qz|秘|{NEW_LOCUS}|documents?\\b", re.IGNORECASE)
DOCUMENTS = [
    {"title": "Qztitle draft", "text": "SD1 regulates plant height in the Qzfield trial."},
    {
        "title": "秘密报告",
        "text": "SD1 regulates grain length at Qzsite. SD1调控秘纹叶。GS3调控秘斑穗。",
    },
    {"title": "Qznotes", "text": f"{NEW_LOCUS} regulates plant height. 测试优良63号的株高较矮。"},
    {"title": "Qzcopy", "pmid": "11961544", "doi": "10.1000/qz1", "text": "SD1 regulates Qz height."},
]


@pytest.fixture(scope="module")
def workspaces(small_workspace, tmp_path_factory):
    """With a table of varieties; and with documents and corrections too."""
    folder = tmp_path_factory.mktemp("private")
    public = Workspace(shutil.copytree(small_workspace.path, folder / "public"))
    (folder / "lines.csv").write_text(
        "品种名称,亲本来源,选育单位\n测试优良63号,甲稻/乙稻,某所\n", encoding="utf-8"
    )
    public.add("varieties", folder / "lines.csv")
    public.build()
    private = Workspace(shutil.copytree(public.path, folder / "private"))
    (folder / "qzfile.jsonl").write_text(
        "\n".join(json.dumps(one | {"id": f"qz{place}"}) for place, one in enumerate(DOCUMENTS))
    )
    private.add("documents", folder / "qzfile.jsonl")
    private.correct("retype", "秘纹叶", to="Phenotype")
    private.correct("merge", "秘斑穗", to=LENGTH)
    private.build()
    private.correct("accept", [SD1, "AFFECTS", LENGTH])
    term = private.query("MATCH (t:Phenotype) WHERE t.name CONTAINS '秘纹' RETURN t.id").item()
    private.correct("accept", [SD1, "AFFECTS", term])
    private.build()
    return public, private


def written(workspace, format, folder, **options):
    result = workspace.run("export", format, folder, **options)
    text = "".join((folder / file).read_text(encoding="utf-8") for file in result.rows["file"])
    return text, {note.id: str(note) for note in result.notes}


@pytest.mark.parametrize("format", FORMATS)
def test_curated_only_holds_nothing_of_the_users_documents(workspaces, tmp_path, format):
    everything, notes = written(workspaces[1], format, tmp_path)
    assert "秘" in everything and "own inputs: documents, review, varieties" in everything
    assert "(documents)" in notes["own_inputs_held"]
    curated, notes = written(workspaces[1], format, tmp_path, curated_only=True)
    assert not MARK.findall(curated)
    assert re.findall(r"\((\w+)\)", notes["own_inputs_held"]) == ["review", "varieties"]


@pytest.mark.parametrize("query", [None, "MATCH (a)-[r]->(b) RETURN a, r, b"])
@pytest.mark.parametrize("predictions", [False, True])
def test_nor_does_networkx(workspaces, query, predictions):
    graph = workspaces[1].to_networkx(query, curated_only=True, predictions=predictions)
    assert not MARK.findall(str([graph.nodes(data=True), graph.edges(data=True)]))
    assert graph.has_edge(SD1, HEIGHT)


def test_the_rest_is_as_if_they_had_never_been_added(workspaces):
    public, private = (workspace.to_networkx(curated_only=True) for workspace in workspaces)
    assert "documents" in workspaces[1].to_networkx().edges[SD1, HEIGHT, "AFFECTS"]["sources"]
    assert private.edges[SD1, LENGTH, "AFFECTS"]["evidence"] == ["review | corrections.tsv"]
    private.remove_edge(SD1, LENGTH, "AFFECTS")
    assert dict(private.edges) == dict(public.edges)
    assert set(private) == set(public)
    for id, node in public.nodes(data=True):
        assert private.nodes[id]["name"] == node["name"]
        assert node["kind"] == "Paper" or private.nodes[id] == node


def test_an_export_without_own_inputs_says_so(workspaces, tmp_path):
    text, notes = written(workspaces[1], "kgx", tmp_path, without="documents,review,varieties")
    assert "no_own_inputs_held" in notes and "own inputs: none" in text
    assert not MARK.findall(text)


def test_a_source_under_the_users_licence_is_declared_their_own():
    assert all(source.is_own for source in SOURCES.values() if source.licence == "Yours")
