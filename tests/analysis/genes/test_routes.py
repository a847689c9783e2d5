import pytest

from ricekg import RicekgError


def routes(steps):
    return steps.group_by("route", maintain_order=True).agg("name")["name"].to_list()


def test_a_direct_link_comes_first_and_every_step_has_evidence(tiny):
    steps = tiny.path_between("RAB16A", "drought")
    assert routes(steps)[:2] == [
        ["RAB16A", "drought tolerance"],
        ["RAB16A", "Dehydrin", "WSI18", "drought tolerance"],
    ]
    assert steps.filter(route=2)["direction"].to_list() == [None, "out", "in", "out"]
    assert steps.filter(steps["step"] > 0)["evidence"].list.len().min() >= 1
    assert len(routes(tiny.path_between("RAB16A", "drought", limit=1))) == 1


def test_no_route_passes_a_root_term_or_a_paper_on_many_genes(tiny):
    found = routes(tiny.path_between("Pi9", "OsHKT1;5", limit=20))
    assert found[0][-3:] == ["D61", "salt tolerance", "OsHKT1;5"]
    assert not any("plant trait" in route for route in found)
    assert tiny.path_between("Os04g0005900", "Os04g0006000").is_empty()
    assert routes(tiny.path_between("Os04g0005900", "PMID:12345678"))[0] == ["Os04g0005900", "PMID:12345678"]


def test_two_names_of_one_gene(tiny):
    with pytest.raises(RicekgError, match="same entity"):
        tiny.path_between("sd1", "LOC_Os01g01020")


def test_real_routes_pass_papers_on_a_gene_but_no_overview(real_workspace):
    names = real_workspace.path_between("sd1", "Hd1", limit=10)["name"]
    assert "days to heading" in names
    assert not names.str.contains("Agronomic Trait Improvement|genomic tale").any()
    routes = real_workspace.path_between("Ghd7", "Ehd1", limit=10)
    assert routes["type"][1] == "REGULATES" and "Paper" in routes["kind"]
