import shutil

import pytest

from ricekg import RicekgError, Workspace

TEXT = "SD1影响粒长。SD1调控抽穗期。SD1影响千粒重。SD1影响结实率。SD1影响甲乙丙。SD1影响丁戊己。"


@pytest.fixture(scope="module")
def with_document(small_workspace, tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    workspace = Workspace(shutil.copytree(small_workspace.path, folder / "workspace"))
    (folder / "笔记.txt").write_bytes(TEXT.encode("gbk"))
    workspace.add("documents", folder / "笔记.txt")
    workspace.build()
    return workspace


@pytest.fixture
def workspace(with_document, tmp_path):
    return Workspace(shutil.copytree(with_document.path, tmp_path / "workspace"))


def traits(workspace):
    cypher = "MATCH (:Gene {id: 'Os01g0883800'})-[r]->(t:Phenotype) RETURN t.name_zh, type(r), r.tier"
    return {name: (link, tier) for name, link, tier in workspace.query(cypher).rows()}


def test_a_documents_links_keep_their_sentence_and_file(with_document):
    row = with_document.evidence("SD1").filter(other_name_zh="粒长").row(0, named=True)
    assert (row["source"], row["address"], row["sentence"]) == ("documents", "笔记.txt", "SD1影响粒长。")
    assert "Os01g0883800" in with_document.evidence("笔记.txt").filter(type="MENTIONS")["other_id"]
    assert {"SD1影响粒长。", "SD1调控抽穗期。"} <= set(with_document.review_links()["sentence"])


def test_corrections_win_survive_builds_and_can_be_undone(workspace):
    before = traits(workspace)
    workspace.correct("accept", ("SD1", "affects", "粒长"))
    workspace.correct("reject", ("SD1", "AFFECTS", "抽穗期"))
    workspace.correct("retype", ("SD1", "AFFECTS", "千粒重"), "associated_with")
    workspace.correct("reject", "结实率")
    workspace.correct("retype", "甲乙丙", "phenotype")
    workspace.correct("merge", "丁戊己", "TO:0000207")
    assert workspace.classify("甲乙丙").row(0) == ("甲乙丙", "Phenotype", 1.0)
    assert "SD1影响粒长。" not in workspace.review_links()["sentence"]
    shutil.rmtree(workspace.path / "cache" / "readings")
    workspace.build()
    assert traits(workspace) == {
        "株高": ("AFFECTS", "curated"),
        "粒长": ("AFFECTS", "curated"),
        "千粒重": ("ASSOCIATED_WITH", "curated"),
        "甲乙丙": ("AFFECTS", "extracted"),
    }
    assert workspace.find("丁戊己")["id"].item() == "TO:0000207"
    assert "SD1影响丁戊己。" in workspace.evidence("株高")["sentence"]

    workspace.undo(("SD1", "AFFECTS", "粒长"))
    workspace.undo("结实率")
    for _ in range(4):
        workspace.undo()
    workspace.build()
    assert traits(workspace) == before


def test_a_correction_that_cannot_apply_is_refused(workspace):
    for arguments, cause in [
        (("retype", "甲乙丙", "Colour"), "not one of Gene"),
        (("merge", "甲乙丙", "D1"), "fits several"),
        (("reject", ("SD1", "RESISTS", "粒长")), "not an extracted link"),
        (("retype", ("SD1", "AFFECTS", "粒长"), "RESISTS"), "cannot lead to a Phenotype"),
        (("accept", "no such term"), "review_terms"),
    ]:
        with pytest.raises(RicekgError, match=cause):
            workspace.correct(*arguments)
    assert workspace.corrections().is_empty()


def test_the_file_can_be_edited_in_a_spreadsheet(workspace):
    workspace.correct("reject", "=1+1")
    file = workspace.path / "corrections.tsv"
    assert (
        "\t'=1+1\t" in file.read_text(encoding="utf-8") and workspace.corrections()["term"].item() == "=1+1"
    )
    file.write_bytes("Action,Term,Type\r\n\r\nRetype,甲乙丙,chemical\r\n".encode("gbk"))
    assert workspace.corrections().select("action", "term", "type").row(0) == ("retype", "甲乙丙", "Chemical")
    file.write_text("action,term\ndelete,x\n")
    with pytest.raises(RicekgError, match=r"corrections\.tsv, correction 1: the action 'delete'"):
        workspace.build()
