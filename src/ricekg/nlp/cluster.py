"""Reading passages on a Dask cluster. Its machines share no disk with this one."""

import json
import logging
import secrets
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ricekg.core.messages import RicekgError
from ricekg.core.notes import note
from ricekg.nlp.cluster_tasks import other_code, pack, read_batch, reading_code
from ricekg.nlp.passages import Passage, Reading, decode_reading
from ricekg.nlp.reader import Settings

if TYPE_CHECKING:
    from distributed import Client, Future

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER_TO_RETURN = 30


def check_cluster(scheduler: str) -> None:
    """Refuses a cluster that could not read, before any long work starts."""
    with _connected(scheduler):
        pass


def read_on_cluster(
    scheduler: str, settings: Settings, batches: list[list[Passage]]
) -> Iterator[list[Reading]]:
    with _connected(scheduler) as client:
        import dask

        note("dask_workers", "Dask workers reading the text: {n}.", n=len(client.nthreads()))
        code, job = reading_code(), secrets.token_hex(8)
        # Unlike scattered data, a task's result outlives the workers that hold it. Unlike a plug-in, it
        # leaves the cluster when this process ends, however it ends.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            packed = client.submit(bytes, pack(settings), key=f"ricekg-settings-{job}")
            waiting = deque(
                client.submit(read_batch, code, packed, json.dumps(batch), key=(f"ricekg-read-{job}", at))
                for at, batch in enumerate(batches)
            )
        while waiting:
            yield [decode_reading(fields) for fields in json.loads(_result(client, waiting.popleft()))]


@contextmanager
def _connected(scheduler: str) -> Iterator["Client"]:
    try:
        from distributed import Client, KilledWorker
        from distributed.utils import silence_logging_cmgr
    except ImportError as error:
        raise RicekgError(
            "dask_missing",
            "{param:scheduler} needs Dask. In ricekg's folder, run: "
            "pip install -c constraints.txt '.[cluster]'",
        ) from error
    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False, direct_to_workers=False)
    except (OSError, ValueError, TypeError, RuntimeError, AssertionError) as error:
        raise RicekgError(
            "no_scheduler",
            "No Dask scheduler answers at {address} ({error}). Check that it runs and that the address is "
            "like tcp://host:8786; tls:// needs your certificates.",
            address=scheduler,
            error=error,
        ) from error
    # Dask would log a traceback for each fault that is explained here.
    with silence_logging_cmgr(logging.CRITICAL), client:
        try:
            _require_workers(client, _SECONDS_TO_CONNECT)
            _require_same_code(client)
            yield client
        except KilledWorker as error:
            _require_same_code(client)
            raise RicekgError(
                "workers_died",
                "Several Dask workers died on the same text. Give each 2 GB of memory, and see their logs.",
            ) from error
        except (CancelledError, OSError) as error:
            raise RicekgError(
                "scheduler_lost",
                "The Dask scheduler at {address} was lost. Start it again, then repeat the command.",
                address=scheduler,
            ) from error


def _require_workers(client: "Client", seconds: float) -> None:
    try:
        client.wait_for_workers(1, timeout=seconds)
    except TimeoutError as error:
        raise RicekgError(
            "no_workers",
            "The Dask cluster has no workers. "
            "Start some with `dask worker ADDRESS`, then repeat the command.",
        ) from error


def _require_same_code(client: "Client") -> None:
    # The scheduler unpacks each task, so it needs the code too.
    try:
        digests = {client.scheduler_info(n_workers=0)["address"]: client.run_on_scheduler(reading_code)}
    except ImportError as error:
        raise other_code(client.scheduler_info(n_workers=0)["address"]) from error
    for address, theirs in (digests | client.run(reading_code, on_error="return")).items():
        # A worker that has just died answers with an OSError, and gets no work.
        if theirs != reading_code() and not isinstance(theirs, OSError):
            raise other_code(address)


def _result(client: "Client", future: "Future[str]") -> str:
    """Wait for a task's result, or refuse once all workers are lost: Dask would wait for ever."""
    while True:
        with suppress(TimeoutError):
            return str(future.result(timeout=_SECONDS_TO_CONNECT))
        _require_workers(client, _SECONDS_FOR_A_WORKER_TO_RETURN)
