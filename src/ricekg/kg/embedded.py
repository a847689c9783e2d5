"""The embedded Cypher store. Its engine sets no limits, so it runs in a process that can be stopped."""

import json
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from ricekg.errors import RicekgError
from ricekg.files.atomic import replacing
from ricekg.kg.guard import check_query
from ricekg.kg.snapshots import Snapshot
from ricekg.progress import say

TIMEOUT_SECONDS = 60.0
MEMORY_BYTES = 4 * 2**30
_WORKER = (sys.executable, "-P", "-m", "ricekg.kg.engine")


class Answer(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    is_cut: bool = False


def ensure_store(snapshot: Snapshot) -> Path:
    """The snapshot's database file, made from its tables if this engine version has none."""
    store = snapshot.path / f"graph-{version('grafeo')}.grafeo"
    if not store.exists():
        with replacing(store) as temporary:
            loading = subprocess.run(
                [*_WORKER, "load", snapshot.path, temporary], capture_output=True, check=False
            )
            if loading.returncode:
                cause = loading.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it was killed"
                raise RicekgError(
                    f"The Cypher store could not be made ({cause}). Free memory or disk, and build again."
                )
    return store


class EmbeddedStore:
    """Answers queries on one snapshot. Threads each get an engine of their own, kept for the next query."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._idle: list[subprocess.Popen[bytes]] = []
        self._turns = threading.Semaphore(2)
        self.close = weakref.finalize(self, _stop_all, self._idle)

    def query(self, cypher: str, parameters: Mapping[str, Any], timeout: float = TIMEOUT_SECONDS) -> Answer:
        check_query(cypher)
        if not 0 < timeout <= 86_400:
            raise RicekgError(f"The time-out must be between 0 and 86,400 seconds, not {timeout}.")
        try:
            request = json.dumps({"cypher": cypher, "parameters": dict(parameters), "timeout": timeout})
        except TypeError as error:
            raise RicekgError(f"Parameters must be text, numbers, lists or maps: {error}.") from error
        with self._turns:
            try:
                engine = self._idle.pop()
            except IndexError:
                engine = self._start()
            reply = _exchange(engine, request, timeout)
            self._idle.append(engine)
        if "error" in reply:
            raise RicekgError(
                f"The query failed: {reply['error']}\n`ricekg schema` lists labels and properties."
            )
        return Answer(**reply)

    def _start(self) -> "subprocess.Popen[bytes]":
        for _ in range(2):
            store = ensure_store(self._snapshot)
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            engine: subprocess.Popen[bytes] = subprocess.Popen([*_WORKER, "serve", store], **pipes)  # type: ignore[call-overload]
            if engine.stdout and (greeting := engine.stdout.readline()).strip() == b"ready":
                return engine
            _stop_all([engine])
            if greeting.strip() != b"damaged":
                break
            say("The Cypher store is damaged; making it again from the snapshot.")
            store.unlink(missing_ok=True)
        raise self._snapshot.damaged("its Cypher store does not open")


def _exchange(engine: "subprocess.Popen[bytes]", request: str, timeout: float) -> dict[str, Any]:
    import psutil

    assert engine.stdin and engine.stdout
    deadline = time.monotonic() + timeout
    advice = "Start from a node given by id, bound any path length, or add LIMIT."
    with ThreadPoolExecutor(1) as reader:
        try:
            process = psutil.Process(engine.pid)
            engine.stdin.write(request.encode() + b"\n")
            engine.stdin.flush()
            line = reader.submit(engine.stdout.readline)
            while not line.done():
                with suppress(TimeoutError):
                    line.result(0.05)
                    break
                if time.monotonic() > deadline:
                    raise RicekgError(
                        f"The query was stopped after {timeout:g} s. {advice} Or raise --timeout."
                    )
                if process.memory_info().rss > MEMORY_BYTES:
                    raise RicekgError(
                        f"The query was stopped at {MEMORY_BYTES // 2**30} GB of memory. {advice}"
                    )
            reply: dict[str, Any] = json.loads(line.result())
        except BaseException as error:
            _stop_all([engine])
            if isinstance(error, OSError | ValueError | psutil.Error):
                raise RicekgError(f"The Cypher engine stopped on this query. {advice}") from error
            raise
    return reply


def _stop_all(engines: "list[subprocess.Popen[bytes]]") -> None:
    while engines:
        with suppress(BrokenPipeError), engines.pop() as engine:
            engine.kill()
