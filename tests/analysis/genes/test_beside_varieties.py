"""Approvals link to the same traits as genes do, and are no genes."""

import shutil

import pytest

from ricekg import Workspace


@pytest.fixture(scope="module")
def rice(sample_workspace, tmp_path_factory):
    workspace = Workspace(shutil.copytree(sample_workspace.path, tmp_path_factory.mktemp("both") / "sample"))
    workspace.build()
    assert workspace.varieties()["plant_height_cm_min"].count() > 10
    return workspace


def test_a_trait_has_only_genes(rice):
    assert len(rice.trait("株高")) == 15
    for trait in ("株高", "稻瘟病", "千粒重"):
        ids = rice.trait(trait)["id"]
        assert set(rice.find(ids.to_list())["kind"]) <= {"Gene"}


def test_the_background_holds_only_genes(rice):
    terms = rice.enrich("SD1 D1 GID1 SLR1", ontologies="TO", whole_genome=True)
    assert terms["background_size"].unique().to_list() == [60]  # of 61 genes, one has no locus


def test_only_genes_are_candidates_or_examples(rice):
    rows = rice.candidates("chr1", trait="株高")
    assert set(rice.find(rows["id"].to_list())["kind"]) == {"Gene"}
    assert not rows["path"].str.contains("HAS_TRAIT").any()


def test_an_approval_joins_only_its_variety_and_a_trait(rice):
    for a, b in (("SD1", "千粒重"), ("株高", "千粒重"), ("SD1", "稻瘟病")):
        kinds = set(rice.path_between(a, b, limit=50)["kind"])
        assert kinds.isdisjoint({"Approval", "Sample", "Outcome"})
    variety = rice.varieties().drop_nulls("plant_height_cm_min")["id"][0]
    for ends in ((variety, "株高"), ("株高", variety)):
        assert rice.path_between(*ends).filter(route=1)["kind"][1] == "Approval"
