"""What a Dask worker is sent and runs. It stays light, as a scheduler stands still to import it."""

import json
import threading
from functools import lru_cache
from io import BytesIO
from typing import TYPE_CHECKING

from ricekg.core.cache import code_digest
from ricekg.core.messages import RicekgError
from ricekg.nlp.passages import Passage

if TYPE_CHECKING:
    from ricekg.nlp.reader import Reader, Settings

# A reader keeps Python busy, so a worker's threads gain nothing by each having one.
_one_batch_at_a_time = threading.Lock()


def reading_code() -> str:
    """The digest of all that a worker runs."""
    return code_digest(__name__)


def other_code(address: str) -> RicekgError:
    return RicekgError(
        "worker_has_other_code",
        "The Dask process at {address} does not have this version of ricekg. "
        "Install the same version on the scheduler and on every worker, and restart them.",
        address=address,
    )


def pack(settings: "Settings") -> bytes:
    names = BytesIO()
    settings.names.write_parquet(names)
    header = json.dumps([names.tell(), dict(settings.corrections), settings.noun_rule])
    return b"".join([header.encode(), b"\n", names.getvalue(), settings.typer.to_bytes()])


@lru_cache(maxsize=2)
def _reader(packed: bytes) -> "Reader":
    import polars as pl

    from ricekg.nlp.reader import Reader, Settings
    from ricekg.nlp.term_types.typer import typer_from_bytes

    header, _, body = packed.partition(b"\n")
    names_size, corrections, noun_rule = json.loads(header)
    typer = typer_from_bytes(body[names_size:])
    verdicts = {term: tuple(verdict) for term, verdict in corrections.items()}
    return Reader(Settings(pl.read_parquet(body[:names_size]), typer, verdicts, noun_rule))


def read_batch(code: str, packed: bytes, batch: str) -> str:
    """Read passages on a worker, which may have joined after the others were checked."""
    if code != reading_code():
        from distributed import get_worker

        raise other_code(get_worker().address)
    passages = [
        Passage._make(tuple(field) if isinstance(field, list) else field for field in fields)
        for fields in json.loads(batch)
    ]
    with _one_batch_at_a_time:
        return json.dumps(_reader(bytes(packed)).read(passages))
