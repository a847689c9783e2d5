"""Seeded queries give the same rows in the embedded store and in ArcadeDB. benchmarks/cypher.py runs more."""

from itertools import islice

from cypher_grammar import Grammar, comparable

from ricekg import Workspace
from ricekg.kg.stores.neo4j.query_text import without_own_nodes

# Unlabelled hops that pass 65,535 rows, where the engine alone crashes or ignores DISTINCT.
WIDE = "MATCH (g:Gene)-->(t)<--(o)-->(u)<--(v) RETURN count(*) AS rows, count(DISTINCT u) AS ends"


def test_generated_queries(remote, run):
    store, with_rows = Workspace(remote.path, store="embedded")._cypher_store(), []
    assert store.query(WIDE, {}).rows[0][0] > 65_535
    for cypher in [WIDE, *islice(Grammar(remote._snapshot(), 17).queries(), 300)]:
        ours = store.query(cypher, {}).rows
        assert comparable(cypher, ours) == comparable(cypher, run(without_own_nodes(cypher))), cypher
        with_rows += [cypher] if ours else []
    assert len(with_rows) > 150, "most queries should find rows, or agreeing means little"
