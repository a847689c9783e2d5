"""A real Dask scheduler and workers, each a process on loopback with a folder of its own."""

import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from distributed import Client

import ricekg
from ricekg import RicekgError
from ricekg.cli.main import run
from ricekg.nlp import cluster, extraction
from ricekg.nlp.extraction import Extractor, Passage

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def dask(folder, *arguments, **variables):
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    environment = os.environ | {"TMPDIR": str(folder), **variables}
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    port = free_port()
    with (
        dask(tmp_path_factory.mktemp("scheduler"), "scheduler", "--port", str(port)),
        Client(f"tcp://127.0.0.1:{port}", timeout=120, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def start_worker(client, tmp_path):
    def start(name, **variables):
        options = ("--no-nanny", "--nthreads", "1", "--name", name)
        worker = workers.enter_context(
            dask(tmp_path / name, "worker", client.scheduler.address, *options, **variables)
        )
        until(lambda: name in [one["name"] for one in client.scheduler_info()["workers"].values()])
        return worker

    with ExitStack() as workers:
        yield start
    until(lambda: not client.nthreads())


def test_a_cluster_gives_what_one_machine_gives_though_a_worker_is_killed(
    client, start_worker, graph_names, small_copy, monkeypatch, capsys
):
    address, doomed = client.scheduler.address, start_worker("doomed")
    monkeypatch.setattr(extraction, "_BATCH", 1000)
    passages = [
        Passage(f"第{n}号：该基因影响株高和粒宽。GS3 controls grain length. " * 10, "Os01g0883800", ("SD1",))
        for n in range(120)
    ]
    extractor = Extractor(graph_names, corrections={"粒宽": (None, None)})

    with ThreadPoolExecutor(1) as background:
        reading = background.submit(extractor.on_cluster(address).read, passages)
        # The only worker has the settings and some results, and more to do.
        until(lambda: sum(map(len, client.has_what().values())) > 1 or reading.done())
        doomed.kill()
        assert not reading.done()
        start_worker("heir")
        readings = reading.result()
    assert readings == extractor.on_cluster(None).read(passages)
    assert {link.object.id for link in readings[0].relations} == {"TO:0000207", "TO:0000734"}
    until(lambda: not any(client.has_what().values()))
    assert not client.run_on_scheduler(lambda: "polars" in sys.modules)

    expected = (
        ricekg.Workspace(small_copy.path, store="neo4j")
        .build(force=True)
        .filter(item="content")["value"]
        .item()
    )
    shutil.rmtree(small_copy.path / "cache" / "readings")
    command = ["--workspace", str(small_copy.path), "--store", "neo4j", "build", "--force"]
    monkeypatch.setenv("RICEKG_SCHEDULER", address)
    capsys.readouterr()
    assert run(command) == 0
    out, err = capsys.readouterr()
    assert "Dask workers reading the text: 1." in err and expected in out
    # A build for Neo4j leaves the embedded store to its first query.
    assert not list(small_copy._snapshot().path.glob("*.grafeo"))
    assert small_copy.query("MATCH (g:Gene {id: 'Os01g0883800'}) RETURN count(g)").item() == 1


def test_a_worker_with_other_code_is_refused(client, start_worker, tmp_path):
    other = shutil.copytree(Path(ricekg.__file__).parent, tmp_path / "other" / "ricekg")
    (reader := other / "nlp" / "reader.py").write_bytes(reader.read_bytes() + b"RULE = 1")
    start_worker("newer", PYTHONPATH=str(other.parent))
    (worker,) = client.nthreads()
    with pytest.raises(RicekgError, match=f"{worker} does not have this version"):
        cluster.check_cluster(client.scheduler.address)
    # One that joins during a run is caught by its first task.
    with pytest.raises(RicekgError, match=f"{worker} does not have this version"):
        client.submit(cluster.read_batch, cluster.reading_code(), b"", "[]").result()


def test_a_cluster_with_no_workers_is_refused(client, small_copy, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 2)
    with pytest.raises(RicekgError, match="no workers"):
        small_copy.build(force=True, scheduler=client.scheduler.address)


@pytest.mark.parametrize(
    "address", ["tcp://127.0.0.1:{}", "tls://127.0.0.1:{}", "http://127.0.0.1:{}", "127.0.0.1:x"]
)
def test_a_wrong_address_is_explained(address, small_workspace, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(RicekgError, match="No Dask scheduler answers"):
            small_workspace.extract(text="株高", scheduler=address.format(closed.getsockname()[1]))


def test_a_missing_extra_is_explained_before_an_update_starts(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    here = f"127.0.0.1:{free_port()}"
    with pytest.raises(RicekgError, match=r"\[cluster\]"):
        ricekg.Workspace(tmp_path / "new").update(f"http://{here}", mirror=f"http://{here}", scheduler=here)
    assert not (tmp_path / "new").exists()
