"""Keywords as names are let through, and nothing that is let through does harm on a writable engine."""

from contextlib import suppress

import grafeo
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.kg.stores.cypher.tokens import GUARDED
from ricekg.kg.stores.engine import Engine
from ricekg.kg.stores.guard import check_query
from ricekg.kg.stores.neo4j.guard import check_neo4j_query

READS = [
    "MATCH (n) RETURN n.size AS @",
    "MATCH (n) RETURN DISTINCT n.size AS @ ORDER BY @ DESC LIMIT 1",
    "MATCH (@) WHERE @.size = 1 AND NOT @.size > 1 RETURN @.size",
    "MATCH (n) WITH count(*) AS @ WHERE @ IS NOT NULL AND @ IN [1] RETURN @",
    "WITH {@: 1} AS m RETURN m.@",
    "UNWIND [1] AS @ RETURN CASE WHEN @ = 1 THEN @ ELSE 0 END",
    "RETURN size([@ IN [1, 2] WHERE @ < 2 | @])",
    "MATCH (n) OPTIONAL MATCH (n)-[@:@]->(:@) RETURN count(@) + 1",
    "RETURN $@ /* @ */ + size('@') * 0 // @",
]


@pytest.fixture
def engine():
    database = grafeo.GrafeoDB()
    database.execute_cypher("CREATE (:Entity {size: 1, start: 1})")
    return database


@pytest.mark.parametrize("cypher", READS)
def test_a_keyword_may_be_a_name(engine, cypher):
    for word in map(str.lower, GUARDED):
        checked = check_neo4j_query(cypher.replace("@", word))
        (row,) = engine.execute_cypher(checked, {word: 1}).to_list()
        assert list(row.values()) == [1], word
        assert Engine(engine).answer(cypher.replace("@", word).replace(".size", ".start"), {word: 1})[1] == [
            [1]
        ], word


@pytest.mark.parametrize(
    "start",
    [
        "MATCH (n) WITH *",
        "MATCH (n) WITH n, 1 AS as",
        "MATCH (n) WITH n, 1 AS return",
        "MATCH (n) WHERE n.and",
        "MATCH (n) WHERE n:in",
        "MATCH (n) WITH n, true AS not WHERE not",
        "MATCH (n) WITH n, true AS as WHERE NOT as",
        "MATCH (n) WHERE n.size IS :: LIST<INTEGER>",
        "MATCH (n) ((a)-->(b))+",
        "MATCH (n) WHERE n.size = 1.",
    ],
)
def test_a_clause_is_not_taken_for_a_name(start):
    with pytest.raises(RicekgError, match="read-only"):
        check_query(f"{start} SET n.size = 2")


GAPS = st.lists(
    st.sampled_from(
        [*" \n\r'\"`\\.,:*>-(", "//", "/*", "*/", "--", " AS ", " as ", " NOT ", "1", "1.e3", "$1"]
    ),
    max_size=4,
).map("".join)


@settings(max_examples=500)
@given(
    st.sampled_from(["MATCH (n) ", "MATCH (n) WITH n, 1 AS a", "MATCH (n) WHERE 0 < "]),
    GAPS,
    st.sampled_from(["SET n.size = 2", "CREATE (:New)", "DELETE n", "LOAD CSV FROM '{}' AS n RETURN n"]),
    GAPS,
)
def test_what_is_let_through_neither_writes_nor_reads_a_file(tmp_path_factory, start, before, harm, after):
    (file := tmp_path_factory.getbasetemp() / "mine.csv").write_text("private\nprivate\n")
    database = grafeo.GrafeoDB()
    database.execute_cypher("CREATE (:Entity {size: 1})")
    with suppress(RicekgError, grafeo.GrafeoError):
        checked = check_query(start + before + harm.format(file.as_posix()) + after)
        assert ["private"] not in [row.get("n") for row in database.execute_cypher(checked, {"1": 1})]
    assert database.execute_cypher("MATCH (n) RETURN n.size AS size").to_list() == [{"size": 1}]
