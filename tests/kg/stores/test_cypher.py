import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.kg.schema import EDGE_PROPERTIES, NODE_PROPERTIES
from ricekg.kg.stores import embedded
from ricekg.kg.stores.guard import check_query

RUNAWAY = (
    "UNWIND range(1, 9999) AS a UNWIND range(1, 9999) AS b UNWIND range(1, 9999) AS c RETURN sum(a + b + c)"
)


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (n)",
        "MATCH (n) DETACH DELETE n",
        "match (n) set n.name = 'x'",
        "LOAD CSV FROM 'mine.csv' AS row RETURN row",
        "WITH 1 AS a load /* gap */ csv FROM 'mine.csv' AS row RETURN row",
        "CALL { LOAD\nCSV FROM 'mine.csv' AS row RETURN row } RETURN row",
        "WITH 1 AS a WHERE a = 0x1LOAD CSV FROM 'mine.csv' AS row RETURN row",
        "WITH 1 AS a // note\rLOAD CSV FROM 'mine.csv' AS row RETURN row",
        "CALL grafeo.pagerank()",
        "CALL db.labels.other()",
        "RETURN 1; RETURN 2",
        "RETURN 'open",
        "SHOW INDEXES",
        "RETURN " + "(" * 500 + "1" + ")" * 500,
        "// nothing",
    ],
)
def test_only_one_reading_statement_is_let_through(cypher):
    with pytest.raises(RicekgError):
        check_query(cypher)


def test_keywords_in_text_and_names_are_ordinary(small_workspace):
    cypher = """WITH {`set`: 'seed set', load: "LOAD CSV"} AS m // DELETE
        RETURN m.`set` AS a, m.load AS b, $created AS c;"""
    assert small_workspace.query(cypher, {"created": "' DELETE n //"}).row(0) == (
        "seed set",
        "LOAD CSV",
        "' DELETE n //",
    )


@given(st.text())
def test_any_text_may_stand_in_a_string_and_none_breaks_the_guard(text):
    check_query("RETURN '" + text.replace("\\", "\\\\").replace("'", "\\'") + "'")
    with suppress(RicekgError):
        check_query(text)


def test_values_keep_their_types(small_workspace):
    row = small_workspace.query(
        "MATCH p = (g:Gene {id: $id})-[r:HAS_DOMAIN]->(d) "
        "RETURN g, r, p, g.msu AS msu, g.year AS year, [1, 'a'] AS mixed",
        {"id": "Os01g0883800"},
    ).row(0, named=True)
    assert (row["g"]["id"], row["g"]["kind"], row["g"]["start"]) == ("Os01g0883800", "Gene", 38382385)
    assert (row["r"]["subject"], row["r"]["type"], row["r"]["object"]) == (
        "Os01g0883800",
        "HAS_DOMAIN",
        "InterPro:IPR005123",
    )
    assert [node["id"] for node in row["p"]["nodes"]] == ["Os01g0883800", "InterPro:IPR005123"]
    assert (row["msu"], row["year"], row["mixed"]) == (["LOC_Os01g66100"], None, [1, "a"])
    assert small_workspace.query("MATCH (g:Gene {id: 'none'}) RETURN g.id AS id").columns == ["id"]


def test_the_store_holds_exactly_the_snapshot(small_workspace):
    edges = pl.read_parquet(small_workspace.path / "snapshots" / "000001" / "edges.parquet")
    stored = small_workspace.query("MATCH (a:Entity)-[r]->(b:Entity) RETURN a.id, type(r), b.id, r.evidence")
    assert sorted(stored.rows()) == edges.select("subject", "type", "object", "evidence").rows()


def test_a_runaway_query_is_stopped_and_the_next_is_answered(small_workspace, monkeypatch):
    with pytest.raises(RicekgError, match=r"stopped after 0\.3 s"):
        small_workspace.query(RUNAWAY, timeout=0.3)
    with monkeypatch.context() as patch, pytest.raises(RicekgError, match="of memory"):
        patch.setattr(embedded, "MEMORY_BYTES", 2**20)
        small_workspace.query(RUNAWAY)
    with pytest.raises(RicekgError, match="Line 1, column 10"):
        small_workspace.query("MATCH (g RETURN g")
    with ThreadPoolExecutor(4) as threads:
        answers = threads.map(
            lambda number: small_workspace.query("RETURN $n", {"n": number}).item(), range(20)
        )
    assert list(answers) == list(range(20))


@pytest.mark.parametrize(
    "harm", [lambda store: store.unlink(), lambda store: store.write_bytes(b"junk" * 5000)]
)
def test_a_missing_or_damaged_store_is_made_again(small_copy, harm):
    harm(next(small_copy.path.rglob("*.grafeo")))
    assert small_copy.query("MATCH (g:Gene {id: 'Os01g0883800'}) RETURN g.name").item() == "SD1"


def test_an_answer_past_the_row_limit_is_refused_and_not_cut(small_workspace, cli):
    cypher = "UNWIND range(1, 1001) AS a UNWIND range(1, 1000) AS b RETURN a"
    result = cli(small_workspace, "query", cypher, "--format", "json")
    assert (result.returncode, result.stdout) == (2, "") and "more than 1,000,000 rows" in result.stderr


def test_an_engine_that_dies_is_reported_with_its_cause_and_replaced(small_workspace):
    small_workspace.query("RETURN 1")
    small_workspace._cypher_store()._idle[-1].terminate()
    with pytest.raises(RicekgError, match="signal SIGTERM"):
        small_workspace.query("RETURN 1")
    assert small_workspace.query("RETURN 1").item() == 1


def test_the_engines_hints_reach_the_caller(small_workspace, capsys):
    assert small_workspace.query("MATCH (g:gene) RETURN g").is_empty()
    assert "Did you mean Gene?" in capsys.readouterr().err


def test_every_stored_property_has_its_declared_type(sample_workspace):
    """Translation relies on these: it takes an undeclared property for null."""
    types = {
        "text": pl.String,
        "integer": pl.Int64,
        "number": pl.Float64,
        "boolean": pl.Boolean,
        "list": pl.List(pl.String),
    }
    for table, declared in (("nodes", NODE_PROPERTIES), ("edges", EDGE_PROPERTIES)):
        stored = sample_workspace._snapshot().scan(table).drop("subject", "type", "object", strict=False)
        assert stored.collect_schema().items() <= {(name, types[one.type]) for name, one in declared.items()}


def test_a_query_leaves_no_temporary_files(small_workspace, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert cli(small_workspace, "query", "RETURN 1 AS a", "--format", "json").json() == [{"a": 1}]
    assert list(tmp_path.iterdir()) == []


def test_the_memory_limit_counts_an_engine_behind_a_launcher(monkeypatch):
    engine = "import sys; held = b'x' * 2**27; print(file=sys.stderr, flush=True); sys.stdin.read()"
    launcher = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {engine!r}])"
    monkeypatch.setattr(embedded, "MEMORY_BYTES", 2**26)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen([sys.executable, "-c", launcher], **pipes)
    process.stderr.readline()
    with pytest.raises(RicekgError, match="of memory"):
        embedded._exchange(process, "{}", 5)
