import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.core.names import name_key

SPELLINGS = {
    "Os01g0883800": [
        *("Os01g0883800", "OS01G0883800", "Os01t0883800-02", "LOC_Os01g66100.1", "Os01g66100"),
        *("sd1", "SD1", "sd-1", "OsGA20ox2", "ＳＤ１", " sd1\u3000", "oryzabase:470"),
    ],
    "Os05g0333200": ["RGA1", "LOC_Os05g26890", "G蛋白a亚基", "G蛋白α亞基", "g蛋白alpha亚基"],
    "TO:0000207": ["plant height", "Plant Height", "株高", "TO:0000207", "to:0000207"],
    "Os03g0407400": ["GS3", "gs3"],
}


@pytest.mark.parametrize("graph", ["small_workspace", "real_workspace"])
def test_any_spelling_finds_the_entity_first(graph, request):
    expected = [(name, entity) for entity, names in SPELLINGS.items() for name in names]
    found = request.getfixturevalue(graph).find(name for name, _ in expected)
    assert found.filter(rank=1).select("input", "id").rows() == expected


def test_a_genes_own_symbol_beats_a_famous_genes_stray_synonym(real_workspace):
    assert real_workspace.find("Xa7")["id"].to_list() == ["oryzabase:739", "Os05g0333200"]


def test_a_result_says_how_it_matched(small_workspace):
    found = small_workspace.find("sd-1", "osga20ox2", "Os GA20ox-2", "Os01t0883800-02")
    assert found.select("match", "matched", "field").rows() == [
        ("exact", "sd-1", "symbol"),
        ("letter case", "OsGA20ox2", "symbol"),
        ("spelling", "OsGA20ox2", "symbol"),
        ("spelling", "Os01g0883800", "id"),
    ]


def test_a_near_miss_is_a_suggestion_and_never_an_answer(small_workspace):
    found = small_workspace.find("OsGA20ox3", "OsRGA1", "plant hieght", "Os01g0883900", "", "*", "(")
    assert found["id"].null_count() == len(found) == 7
    assert [near[:1] for near in found["suggestions"].to_list()[:4]] == [
        ["OsGA20ox2"],
        ["RGA1"],
        ["plant height"],
        [],
    ]
    with pytest.raises(RicekgError, match="Did you mean OsGA20ox2"):
        small_workspace.show("OsGA20ox3")


def test_patterns_and_kinds(small_workspace):
    assert set(small_workspace.find("tps*", kind="gene")["id"]) == {"Os02g0100100", "Os02g0100200"}
    assert small_workspace.find("TPS*", kind="GeneFamily")["name"].item() == "TPS family"
    assert small_workspace.find("*20ox*")["id"].item() == "Os01g0883800"
    with pytest.raises(RicekgError, match="takes Gene, "):
        small_workspace.find("SD1", kind="Protein")


def test_search_reads_descriptions_in_both_languages(small_workspace):
    def search(text):
        return small_workspace.search(text, kind="Gene")["id"].to_list()

    assert search("Green Revolution") == ["Os01g0883800"]
    assert search("調控粒長") == search("抽穗期 粒长") == search("粒长基因") == ["Os05g0333200"]
    assert search("evolution") == search("green glutathione") == []
    assert small_workspace.search("grain length")["id"][0] == "TO:0000734"
    assert search("grain length") == ["Os03g0407400"]
    assert "γ subunit" in small_workspace.search("limits")["snippet"].item()


@given(st.text(max_size=12))
def test_no_text_breaks_a_look_up(small_workspace, text):
    assert set(small_workspace.find(text + "*" * (len(text) % 2))["input"]) == {text + "*" * (len(text) % 2)}


def test_digits_keep_their_separator():
    assert name_key("GH3-1") == name_key("GH3.1") != name_key("GH31")
