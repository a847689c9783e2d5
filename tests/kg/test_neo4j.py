"""Pushing and asking over Bolt: on ArcadeDB, or on the Neo4j that RICEKG_TEST_NEO4J_URI names."""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest
from bolt_server import bolt_server
from filelock import FileLock
from neo4j import GraphDatabase, ManagedTransaction
from neo4j.exceptions import SessionExpired

from ricekg import RicekgError, Workspace
from ricekg.cli.demo import _QUESTIONS
from ricekg.kg import neo4j_push, neo4j_store
from ricekg.kg.schema import KINDS, RELATIONSHIPS
from ricekg.ui.pages.cypher import _EXAMPLES

NAMES = ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE")
SD1, D1 = "Os01g0883800", "Os05g0333200"
ROOT = Path(__file__).parents[2]
MANUAL = "".join(
    page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
)
SHIPPED = [
    *re.findall(r"```cypher\n(.*?)```", MANUAL, re.DOTALL),
    *re.findall(r'ricekg [^"\n]*query "(MATCH[^"]*)"', MANUAL),
    *_QUESTIONS.values(),
    *_EXAMPLES.values(),
]
# Questions that `ask` answers in Cypher.
QUESTIONS = [
    "regulators of Hd3a not on chromosome 6",
    "genes regulated by both Ghd7 and Ehd1",
    "Where is Chalk5 expressed?",
    "第12染色体上已克隆的基因",
    "汕优63的母本是谁",
    "汕优63的父本的母本是谁",
    "什么是株高",
    "papers about SD1",
]
SHAPES = [
    "MATCH (n:Entity) RETURN n",
    "MATCH (:Entity)-[r]->(:Entity) RETURN r",
    f"MATCH p = (:Gene {{id: '{SD1}'}})-[:AFFECTS]->()-[:IS_A]->() RETURN p, nodes(p), relationships(p)",
    f"MATCH (g:Gene {{id: '{SD1}'}}) RETURN properties(g) AS own, [g] AS listed, {{gene: g}} AS mapped",
    "RETURN null AS nothing, [1, null] AS some, [] AS none, 1.5 AS real, true AS yes, '株高' AS text",
    "MATCH (g:Gene {id: 'none'}) RETURN g.id, g.name",
]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    if os.environ.get("RICEKG_TEST_NEO4J_URI"):
        settings = {name: os.environ.get(f"RICEKG_TEST_{name}", "") for name in NAMES}
        with FileLock(Path(tempfile.gettempdir()) / "ricekg-test-neo4j.lock"):
            yield settings
    else:
        with bolt_server(tmp_path_factory.mktemp("bolt")) as settings:
            yield settings


@pytest.fixture(scope="session")
def run(server):
    """Cypher straight to the server, as another program would send it."""
    auth = (server["NEO4J_USERNAME"] or "neo4j", server["NEO4J_PASSWORD"])
    with GraphDatabase.driver(server["NEO4J_URI"], auth=auth, telemetry_disabled=True) as driver:

        def send(cypher):
            records = driver.execute_query(cypher, database_=server["NEO4J_DATABASE"] or None).records
            return [list(record) for record in records]

        assert not send("MATCH (n) RETURN 1 LIMIT 1"), "these tests erase the database, so name an empty one"
        yield send
        send("MATCH (n) DETACH DELETE n")


@pytest.fixture
def settings(server, monkeypatch):
    for name, value in server.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def empty(settings, run):
    run("MATCH (n) DETACH DELETE n")


@pytest.fixture
def remote(settings, run, sample_workspace):
    """The sample, pushed unless it is there already. Read-only."""
    if not run("MATCH (s:RicekgPush) WHERE s.is_shared RETURN 1"):
        run("MATCH (n) DETACH DELETE n")
        sample_workspace.neo4j_push()
        run("MATCH (s:RicekgPush) SET s.is_shared = true")
    return Workspace(sample_workspace.path, store="neo4j")


def unordered(rows):
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def contents(workspace, store):
    asked = Workspace(workspace.path, store=store)
    return [unordered(asked.query(cypher).rows()) for cypher in SHAPES[:2]]


def assert_holds(workspace):
    assert contents(workspace, "neo4j") == contents(workspace, "embedded")


def rebuild(workspace, nodes=lambda rows: rows, edges=lambda rows: rows, **manifest):
    """Alters the snapshot as a later build might."""
    snapshot = workspace._snapshot()
    for table, change in (("nodes", nodes), ("edges", edges)):
        change(pl.read_parquet(snapshot.file(table))).write_parquet(snapshot.file(table))
        snapshot.manifest["files"][table] = snapshot.file(table).stat().st_size
    manifest["content"] = snapshot.manifest["content"] + "+"
    (snapshot.path / "manifest.json").write_text(json.dumps(snapshot.manifest | manifest))
    for store in snapshot.path.glob("*.grafeo"):
        store.unlink()


def drop_d1(workspace):
    rebuild(
        workspace,
        lambda rows: rows.filter(pl.col("id") != D1),
        lambda rows: rows.filter(pl.col("subject") != D1, pl.col("object") != D1),
    )


def setting(column, value, **where):
    return lambda rows: rows.with_columns(
        pl.when(**where).then(pl.lit(value)).otherwise(column).alias(column)
    )


def test_a_push_sends_everything_and_a_second_writes_nothing(empty, run, sample_copy, cli, server):
    sizes = [len(table) for table in contents(sample_copy, "embedded")]
    done = cli(sample_copy, "neo4j", "push", "--format", "json")
    assert [(row["added"], row["total"]) for row in done.json()] == [(size, size) for size in sizes]
    assert_holds(sample_copy)
    state = run("MATCH (s:RicekgPush) RETURN properties(s)")
    assert sample_copy.neo4j_push().rows() == [
        ("nodes", 0, 0, 0, sizes[0]),
        ("relationships", 0, 0, 0, sizes[1]),
    ]
    assert run("MATCH (s:RicekgPush) RETURN properties(s)") == state
    saved = b"".join(path.read_bytes() for path in sample_copy.path.rglob("*") if path.is_file())
    assert server["NEO4J_PASSWORD"].encode() not in saved + (done.stdout + done.stderr).encode()


def test_a_newer_build_sends_only_the_difference(empty, run, sample_copy, capsys):
    sample_copy.neo4j_push()
    local = Workspace(sample_copy.path, store="embedded")
    lost = len(local.query(f"MATCH (:Gene {{id: '{D1}'}})-[r]-() RETURN r"))
    drop_d1(sample_copy)
    rebuild(sample_copy, setting("name", "3',5'-cAMP \"`}) //\n\\u0027", id=SD1))
    rebuild(sample_copy, setting("chromosome", None, id=SD1))
    rebuild(sample_copy, setting("kind", "Keyword", id="TO:0000207"))
    rebuild(sample_copy, edges=setting("tier", "predicted", subject=SD1, object="TO:0000207"))
    rebuild(sample_copy, lambda rows: pl.concat([rows, rows.head(1).with_columns(id=pl.lit("new"))]))
    Workspace(sample_copy.path, store="neo4j").query("RETURN 1")
    assert "another build" in capsys.readouterr().err
    assert sample_copy.neo4j_push().select("added", "changed", "removed").rows() == [(1, 2, 1), (0, 1, lost)]
    assert_holds(sample_copy)
    assert sorted(run("MATCH (n:Entity {id: 'TO:0000207'}) RETURN labels(n)")[0][0]) == ["Entity", "Keyword"]


def test_a_killed_push_is_reported_to_readers_and_completed_by_the_next(empty, run, sample_workspace):
    slowly = "import ricekg.kg.neo4j_push as push; push.BATCH = 1; import ricekg.__main__"
    with subprocess.Popen(
        [sys.executable, "-c", slowly, "--workspace", sample_workspace.path, "neo4j", "push"]
    ) as pushing:
        while pushing.poll() is None and not run("MATCH (n:Entity) RETURN 1 LIMIT 1"):
            time.sleep(0.02)
        pushing.kill()
    with pytest.raises(RicekgError, match="incomplete"):
        Workspace(sample_workspace.path, store="neo4j").query("MATCH (g:Gene) RETURN count(g)")
    sent = sample_workspace.neo4j_push()
    assert 0 < sent["added"].sum() < sent["total"].sum()
    assert_holds(sample_workspace)


@contextmanager
def midway(monkeypatch, action):
    """Does `action` once, between the last node and the first relationship."""
    batches, waiting = neo4j_push._batches, [action]

    def interrupted(*differences):
        for statement, rows in batches(*differences):
            if "CREATE (a)" in statement and waiting:
                waiting.pop()()
            yield statement, rows

    monkeypatch.setattr(neo4j_push, "_batches", interrupted)
    yield
    assert not waiting


def test_of_two_pushes_at_once_one_stops(empty, sample_workspace, monkeypatch):
    with midway(monkeypatch, sample_workspace.neo4j_push), pytest.raises(RicekgError, match="Another push"):
        sample_workspace.neo4j_push()
    assert_holds(sample_workspace)


def test_counts_are_checked_at_the_end(empty, run, sample_workspace, monkeypatch):
    with (
        midway(monkeypatch, lambda: run(f"MATCH (n:Entity {{id: '{D1}'}}) DELETE n")),
        pytest.raises(RicekgError, match="Something else changed"),
    ):
        sample_workspace.neo4j_push()
    assert run("MATCH (s:RicekgPush) RETURN s.complete") == [[False]]


def test_a_transient_error_is_retried_without_doubling_anything(empty, sample_workspace, monkeypatch):
    send, faults = ManagedTransaction.run, [SessionExpired("the leader changed")]

    def unreliable(transaction, statement, *arguments, **named):
        result = send(transaction, statement, *arguments, **named)
        if "CREATE (a)" in statement and faults:
            raise faults.pop()
        return result

    monkeypatch.setattr(ManagedTransaction, "run", unreliable)
    sample_workspace.neo4j_push()
    assert not faults
    assert_holds(sample_workspace)


def test_other_data_is_left_alone(empty, run, sample_copy):
    sample_copy.neo4j_push()
    run(f"MATCH (g:Gene {{id: '{SD1}'}}) SET g.freezer = 4 CREATE (:Plot {{id: '{D1}'}})-[:GROWS]->(g)")
    run(f"MATCH (g:Gene {{id: '{D1}'}}) CREATE (:Note)-[:ABOUT]->(g)")
    drop_d1(sample_copy)
    rebuild(sample_copy, setting("name", "renamed", id=SD1))
    with pytest.raises(RicekgError, match=f"no longer has {D1}, but your ABOUT"):
        sample_copy.neo4j_push()
    assert run("MATCH (s:RicekgPush) RETURN s.complete") == [[True]]
    run("MATCH (n:Note) DETACH DELETE n")
    sample_copy.neo4j_push()
    assert run("MATCH (p:Plot)-[:GROWS]->(g) RETURN p.id, g.name, g.freezer") == [[D1, "renamed", 4]]


@pytest.mark.parametrize("label", ["Gene", "Entity"])
def test_a_database_with_other_nodes_of_our_labels_is_refused(empty, run, sample_workspace, label):
    run(f"CREATE (:{label} {{id: 'BRCA1'}})")
    with pytest.raises(RicekgError, match=f"{label} nodes that are not ricekg's"):
        sample_workspace.neo4j_push()
    assert run("MATCH (n) RETURN n.id") == [["BRCA1"]]


def test_other_relationships_of_our_types_and_the_sample_over_real_data_are_refused(
    empty, run, sample_copy, sample_workspace
):
    rebuild(sample_copy, sample=False)
    sample_copy.neo4j_push()
    with pytest.raises(RicekgError, match="sample would replace"):
        sample_workspace.neo4j_push()
    run(f"MATCH (a:Gene {{id: '{SD1}'}}), (b:Gene {{id: '{D1}'}}) CREATE (a)-[:REGULATES]->(b)")
    with pytest.raises(RicekgError, match="REGULATES relationships that are not"):
        sample_copy.neo4j_push()


def test_wrong_settings_are_explained_without_the_password(empty, sample_workspace, server, monkeypatch):
    with pytest.raises(RicekgError, match="has no ricekg graph"):
        Workspace(sample_workspace.path, store="neo4j").query("RETURN 1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        for name, value, message in [
            ("NEO4J_URI", "", "Set NEO4J_URI"),
            ("NEO4J_URI", f"http://{address}", "not an address"),
            ("NEO4J_URI", f"bolt://me:hunter2@{address}", "cannot hold a login"),
            ("NEO4J_URI", f"bolt://{address}", "does not answer"),
            ("NEO4J_PASSWORD", "hunter2", "refused the login"),
            ("NEO4J_DATABASE", "absent", "NEO4J_DATABASE"),
        ]:
            monkeypatch.setenv(name, value)
            remote = Workspace(sample_workspace.path, store="neo4j")
            for action in (remote.neo4j_push, lambda remote=remote: remote.query("RETURN 1")):
                with pytest.raises(RicekgError, match=message) as caught:
                    action()
                assert "hunter2" not in str(caught.value)
            monkeypatch.setenv(name, server[name])


@pytest.mark.parametrize("cypher", SHIPPED + SHAPES)
def test_both_stores_give_the_same_answer(remote, cypher):
    # Which rows a LIMIT keeps among ties is each engine's choice.
    cypher = re.sub(r"\sLIMIT \d+\s*$", "", cypher)
    ours, theirs = Workspace(remote.path, store="embedded").query(cypher), remote.query(cypher)
    # ArcadeDB names no columns when there are no rows.
    assert theirs.schema == ours.schema or (ours.is_empty() and not os.environ.get("RICEKG_TEST_NEO4J_URI"))
    assert len(ours) or "PREDICT" in cypher or "'none'" in cypher
    assert unordered(theirs.rows()) == unordered(ours.rows())


@pytest.mark.parametrize("question", QUESTIONS)
def test_both_stores_answer_plain_questions_alike(remote, question):
    ours, theirs = Workspace(remote.path, store="embedded").ask(question), remote.ask(question)
    assert ours.cypher and len(ours.rows)
    # The order within collect() is each engine's choice.
    in_order = pl.selectors.list().list.sort()
    assert theirs.rows.with_columns(in_order).rows() == ours.rows.with_columns(in_order).rows()


def test_the_store_is_chosen_by_option_or_variable_and_needs_no_workspace(remote, cli, tmp_path, monkeypatch):
    question = ("query", "MATCH (g:Gene {id: $id}) RETURN g.chromosome AS n", "--param", f"id={D1}")
    assert cli(tmp_path, "--store", "neo4j", *question, "--format", "json").json() == [{"n": 5}]
    monkeypatch.setenv("RICEKG_STORE", "Neo4j")

    async def in_a_notebook():
        return Workspace(tmp_path).query(question[1], {"id": D1}).item()

    assert asyncio.run(in_a_notebook()) == 5
    with pytest.raises(RicekgError, match="embedded or neo4j"):
        Workspace(tmp_path, store="oracle")


def test_queries_are_guarded_and_limited(remote, monkeypatch):
    monkeypatch.setattr(neo4j_store, "MOST_ROWS", 10)
    for cypher, parameters, message in [
        ("MATCH (n) DETACH DELETE n", {}, "read-only"),
        ("MATCH (g:Gene) RETURN g.id", {}, "limit of 10"),
        ("MATCH (g:Gene RETURN g", {}, "The query failed"),
        ("RETURN $x", {"x": object()}, "Parameters must be"),
    ]:
        with pytest.raises(RicekgError, match=message):
            remote.query(cypher, parameters)
    slow = "UNWIND range(1, 3000) AS a UNWIND range(1, 1000) AS b RETURN sum(a * b % 7)"
    with pytest.raises(RicekgError, match=r"stopped after 0\.1 s"):
        remote.query(slow, timeout=0.1)
    assert remote.query("RETURN 1").item() == 1


@pytest.mark.skipif(
    not os.environ.get("RICEKG_TEST_NODE_MODULES"), reason="needs Neo4j's analyser: see .ci/run"
)
def test_neo4js_own_analyser_accepts_every_statement(empty, sample_copy, monkeypatch):
    statements = {*SHIPPED, *(sample_copy.ask(question).cypher for question in QUESTIONS), neo4j_store._IDS}
    send = ManagedTransaction.run

    def noting(transaction, statement, *arguments, **named):
        statements.add(statement)
        return send(transaction, statement, *arguments, **named)

    monkeypatch.setattr(ManagedTransaction, "run", noting)
    sample_copy.neo4j_push()
    drop_d1(sample_copy)
    rebuild(sample_copy, setting("kind", "Keyword", id="TO:0000207"))
    sample_copy.neo4j_push()
    faulty = "MATCH (g:Gene) RETURN h"
    # The analyser is slow, so it gets one of the statements that differ only in a label or type.
    forms = {re.sub("|".join(KINDS | RELATIONSHIPS), "", cypher): cypher for cypher in sorted(statements)}
    checked = [faulty, *forms.values()]
    printed = subprocess.check_output(
        ["node", Path(__file__).with_name("lint_cypher.cjs")],
        input=json.dumps(checked).encode(),
        env=os.environ | {"NODE_PATH": os.environ["RICEKG_TEST_NODE_MODULES"]},
    )
    errors = {cypher: found for cypher, found in zip(checked, json.loads(printed), strict=True) if found}
    assert errors == {faulty: ["Variable `h` not defined"]}
