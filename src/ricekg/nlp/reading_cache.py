"""Readings kept on disk by the content of their passage."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ricekg.nlp.passages import Passage, Reading, decode_reading

_SECONDS_TO_WAIT_FOR_ANOTHER_WRITER = 60
_FAULTS = (sqlite3.DatabaseError, OSError, zlib.error, TypeError, UnicodeDecodeError)


class ReadingCache:
    """Holds the readings of one fingerprint; opening it drops those of any other.

    A damaged file is started again, and one that cannot be written only costs time.
    """

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._path = folder / "readings.sqlite"
        self._fingerprint = fingerprint
        with suppress(*_FAULTS), self._database() as database:
            database.execute("PRAGMA auto_vacuum = FULL")
            database.execute(
                "CREATE TABLE IF NOT EXISTS readings"
                " (fingerprint TEXT, passage BLOB, reading BLOB, PRIMARY KEY (fingerprint, passage))"
            )
            database.execute("DELETE FROM readings WHERE fingerprint != ?", (fingerprint,))

    def load(self, passages: Iterable[Passage]) -> dict[Passage, Reading]:
        query = "SELECT reading FROM readings WHERE fingerprint = ? AND passage = ?"
        with suppress(*_FAULTS), self._database() as database:
            return {
                passage: _unpacked(passage, stored)
                for passage in passages
                for (stored,) in database.execute(query, (self._fingerprint, _digest(passage)))
            }
        return {}

    def save(self, readings: dict[Passage, Reading]) -> None:
        rows = [(self._fingerprint, _digest(key), _packed(key, value)) for key, value in readings.items()]
        with suppress(*_FAULTS), self._database() as database:
            database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", rows)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT_FOR_ANOTHER_WRITER)
            with closing(connection), connection:
                yield connection
        except _FAULTS as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                self._path.unlink(missing_ok=True)
            raise


def _packed(passage: Passage, reading: Reading) -> bytes:
    """zlib adds a checksum, and the digest shows when a damaged index leads to another passage's row."""
    return zlib.compress(_digest(passage) + json.dumps(reading).encode(), 1)


def _unpacked(passage: Passage, stored: bytes) -> Reading:
    content, key = zlib.decompress(stored), _digest(passage)
    if not content.startswith(key):
        raise sqlite3.DatabaseError("a reading is stored under another passage")
    return decode_reading(json.loads(content.removeprefix(key)))


def _digest(passage: Passage) -> bytes:
    return hashlib.sha256(json.dumps(passage).encode()).digest()
