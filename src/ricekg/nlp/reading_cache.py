"""Readings kept on disk by the content of their passage."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ricekg.errors import RicekgError
from ricekg.nlp.reading import Passage, Reading, decode_reading

_SECONDS_TO_WAIT_FOR_ANOTHER_WRITER = 60


class ReadingCache:
    """Holds the readings of one fingerprint; opening it drops those of any other."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._path = folder / "readings.sqlite"
        self._fingerprint = fingerprint
        with self._database() as database:
            database.execute("PRAGMA auto_vacuum = FULL")
            database.execute(
                "CREATE TABLE IF NOT EXISTS readings"
                " (fingerprint TEXT, passage BLOB, reading TEXT, PRIMARY KEY (fingerprint, passage))"
            )
            database.execute("DELETE FROM readings WHERE fingerprint != ?", (fingerprint,))

    def load(self, passages: Iterable[Passage]) -> dict[Passage, Reading]:
        query = "SELECT reading FROM readings WHERE fingerprint = ? AND passage = ?"
        with self._database() as database:
            return {
                passage: decode_reading(json.loads(stored))
                for passage in passages
                for (stored,) in database.execute(query, (self._fingerprint, _digest(passage)))
            }

    def save(self, readings: dict[Passage, Reading]) -> None:
        rows = [(self._fingerprint, _digest(key), json.dumps(value)) for key, value in readings.items()]
        with self._database() as database:
            database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", rows)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT_FOR_ANOTHER_WRITER)
            with closing(connection), connection:
                yield connection
        except (sqlite3.DatabaseError, OSError) as error:
            raise RicekgError(
                f"The extraction cache {self._path} cannot be used ({error}). "
                "Check that its folder is writable, or delete the file: it will be made again."
            ) from error


def _digest(passage: Passage) -> bytes:
    return hashlib.sha256(json.dumps(passage).encode()).digest()
