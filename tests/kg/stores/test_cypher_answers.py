"""Answers as Neo4j's manual gives them, for each kind of query on which the engine alone differs."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path

import grafeo
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.core.notes import collecting
from ricekg.kg.stores.cypher import fanning
from ricekg.kg.stores.engine import Engine
from ricekg.kg.stores.guard import check_query

GRAPH = """CREATE
    (a:Entity:Gene {id: 'a', name: 'SD1', chromosome: 1}),
    (b:Entity:Gene {id: 'b', name: 'D1', chromosome: 5}),
    (c:Entity:Gene {id: 'c', name: 'Nan'}), (p:Entity:Paper {id: 'p', year: 2002}),
    (h:Entity:Phenotype {id: 'h', name_zh: '株高'}), (u:Entity:Phenotype {id: 'u'}),
    (a)-[:AFFECTS {tier: 'curated'}]->(h), (b)-[:AFFECTS {tier: 'extracted'}]->(u), (h)-[:IS_A]->(u),
    (a)-[:DESCRIBED_IN]->(p), (b)-[:DESCRIBED_IN]->(p), (a)-[:INTERACTS_WITH]->(c)"""
CASES = tomllib.loads(Path(__file__).with_name("answers.toml").read_text(encoding="utf-8"))["case"]
ANSWERS = {case["cypher"]: json.loads(case["rows"]) for case in CASES}
A_AND_B = "MATCH (a {id: 'a'}), (b {id: 'b'}),"


@pytest.fixture(scope="module")
def engine():
    database = grafeo.GrafeoDB()
    database.execute_cypher(GRAPH)
    return Engine(database)


def rows(engine, cypher, **parameters):
    return engine.answer(cypher, parameters)[1]


@pytest.mark.parametrize(("cypher", "expected"), ANSWERS.items())
def test_answers(engine, cypher, expected):
    # As text, so that 1 does not pass for 1.0 or true.
    assert json.dumps(rows(engine, cypher), sort_keys=True) == json.dumps(expected, sort_keys=True)


@pytest.mark.parametrize("search", ["shortestPath", "allShortestPaths"])
@pytest.mark.parametrize("link", ["-[r*..3]-", "-[r*0..2]->", "-[r:AFFECTS|IS_A*..3]-"])
def test_walking_out_finds_the_shortest_paths_that_searching_does(engine, monkeypatch, search, link):
    cypher = f"MATCH p = {search}((a){link}(b)) RETURN a.id, b.id, length(p), size(r)"
    searched = rows(engine, cypher)
    monkeypatch.setattr(fanning, "_MANY_PAIRS", 0)
    assert searched and sorted(rows(engine, cypher)) == sorted(searched)


def test_a_link_from_a_node_to_itself_matches_once():
    database = grafeo.GrafeoDB()
    database.execute_cypher("CREATE (a:Entity:Gene {id: 'a'}), (a)-[:REGULATES]->(a)")
    for cypher in (
        "MATCH (a)--(b) RETURN count(*)",
        "MATCH (a) RETURN COUNT { (a)--() }",
        "MATCH ()-[*]-() RETURN count(*)",
    ):
        assert rows(Engine(database), cypher) == [[1]], cypher


def test_a_long_list_with_repeats_matches_each_node_once(engine):
    given = ["a", "SD1", "b"] * 50
    assert rows(engine, "MATCH (g) WHERE g.id IN $given RETURN g.id ORDER BY g.id", given=given) == [
        ["a"],
        ["b"],
    ]
    cypher = "MATCH (n) WHERE n.id < 'c' OR n:Paper RETURN n.name IN $given ORDER BY n.id"
    assert rows(engine, cypher, given=given) == [[True], [False], [None]]


def test_columns_are_named_as_written(engine):
    columns, _ = engine.answer(
        "MATCH (g) RETURN count( * ), g.start+1, g {.id}, 'sum(x)' /* why */, 1 AS `名 称`", {}
    )
    assert columns == ["count( * )", "g.start+1", "g", "'sum(x)'", "名 称"]


def test_nodes_and_relationships_survive_lists_and_case(engine):
    cypher = "MATCH (g {id: 'c'})<-[r]-() RETURN CASE WHEN true THEN g END, collect([g.id, r])"
    link = {"subject": "a", "type": "INTERACTS_WITH", "object": "c"}
    assert rows(engine, cypher) == [[{"id": "c", "name": "Nan"}, [["c", link]]]]


REFUSALS = {
    "MATCH (g:Gene RETURN g": ("query_syntax", "RETURN"),
    "MATCH (g {name: '株高'})\nWHERE g.id != 'a' RETURN g": ("query_not_equal", "!="),
    "MATCH (gene) RETURN gen.id": ("query_unknown_variable", "gen.id"),
    "MATCH (g) RETURN g.id + count(*)": ("query_unknown_variable", "g.id"),
    "MATCH (g) WHERE count(g) > 1 RETURN g": ("query_misplaced_aggregate", "count"),
    "MATCH (g) RETURN toUpper(g.start)": ("query_wrong_type", "toUpper"),
    "MATCH (g) RETURN size((g)--())": ("query_size_of_pattern", "size"),
    "MATCH (g) WHERE (g)--(typo) RETURN g": ("query_pattern_variable", "(g)--"),
    "MATCH (g) RETURN coalesce(g, 'none')": ("query_mixed_elements", "coalesce"),
    "MATCH (a) ((b)-->(c))+ (d) RETURN a": ("query_quantified_group", "((b)"),
    "MATCH p = SHORTEST 1 (a)-->+(b) RETURN p": ("query_path_selector", "SHORTEST"),
    f"{A_AND_B} p = shortestPath((a)-[*]-(b)) WHERE length(p) > 2 RETURN p": (
        "query_shortest_condition",
        "length",
    ),
    "RETURN apoc.text.join(['a'], ',')": ("query_unknown_function", "apoc"),
    "RETURN $missing": ("query_no_parameter", "$missing"),
    "RETURN 1 LIMIT -1": ("query_bad_count", "-1"),
}


@pytest.mark.parametrize(("cypher", "expected"), REFUSALS.items())
def test_a_refusal_names_the_construct_and_marks_its_place(engine, cypher, expected):
    with pytest.raises(RicekgError) as raised:
        rows(engine, cypher)
    found = raised.value.message.parameters
    line, carets = found["excerpt"].split("\n")
    assert (found["problem"].id, line[len(carets) - 1 :][: len(expected[1])]) == expected


@pytest.mark.parametrize(
    ("cypher", "id"),
    [
        ("RETURN left('a', -1)", "query_argument_range"),
        ("UNWIND ['a', 1] AS x RETURN toUpper(x)", "query_type_at_run"),
        ("UNWIND ['(?!b).*'] AS p RETURN 'a' =~ p", "query_regex"),
        ("RETURN 1 / 0", "query_failed"),
    ],
)
def test_what_stops_neo4j_is_not_answered_with_null(engine, cypher, id):
    with pytest.raises(RicekgError) as raised:
        rows(engine, cypher)
    assert raised.value.message.id == id


@pytest.mark.parametrize(
    ("pattern", "hint"),
    [
        ("(:gene)", "Did you mean Gene?"),
        ("(:Trait)", "Did you mean Phenotype?"),
        ("()-[:AFECTS]->()", "Did you mean AFFECTS?"),
        ("({chromosom: 1})", "Did you mean chromosome?"),
        ("()-[{teir: 'curated'}]->()", "Did you mean tier?"),
        ("({chromosome: '1'})", "compares an integer with a string"),
        ("(:Phenotype)-[:AFFECTS]->(:Gene)", "AFFECTS leads from Gene to Phenotype"),
        ("({id: 'c'})-[:INTERACTS_WITH]->()", "Leave out the arrowhead"),
    ],
)
def test_what_cannot_match_gives_no_rows_and_a_hint(engine, pattern, hint):
    with collecting() as notes:
        assert rows(engine, f"MATCH {pattern} RETURN 1") == []
    assert [hint in str(one) for one in notes] == [True]


TEXT = st.text(st.characters(codec="utf-8"))
PLAIN = st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False) | TEXT


@given(st.recursive(PLAIN, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from("ab"), inner)))
def test_a_parameter_comes_back_unchanged(engine, value):
    assert rows(engine, "RETURN $x", x=value) == [[value]]


@given(TEXT)
def test_a_string_comes_back_unchanged(engine, text):
    assert rows(engine, "RETURN '" + text.replace("\\", "\\\\").replace("'", "\\'") + "'") == [[text]]


@settings(max_examples=400)
@given(st.sampled_from(list(ANSWERS)), st.randoms(use_true_random=False))
def test_a_garbled_query_is_answered_or_refused(engine, cypher, random):
    words = cypher.replace("(", "( ").replace(",", " ,").split()
    words[random.randrange(len(words))] = random.choice([*words, "", "null", "[]", "{}", "*"])
    with collecting(), suppress(RicekgError):
        check_query(garbled := " ".join(words))
        columns, answer = engine.answer(garbled, {})
        assert all(len(row) == len(columns) for row in answer)


@pytest.mark.parametrize("cypher", ANSWERS)
def test_comments_and_line_breaks_change_nothing(engine, cypher):
    spaced = cypher.replace(" RETURN ", " // RETURN 1\nreturn /* ' */ ").replace("MATCH ", "match\t")
    assert rows(engine, spaced) == ANSWERS[cypher]
