"""From a user's file to bytes and text."""

import gzip
import io
import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from ricekg.errors import RicekgError

MAX_BYTES = 512 * 2**20
COMMON_ENCODINGS = ("utf-8", "gb18030", "cp1252")
_MARKED = ("utf-16le", "utf-16be", "utf-32le", "utf-32be")


def read_bytes(path: Path) -> bytes:
    """The content of a file, or of standard input for `-`; gzip is unpacked."""
    try:
        if str(path) == "-":
            return unpack(_read_within_limit(sys.stdin.buffer, "standard input"), "standard input")
        if path.stat().st_size > MAX_BYTES:
            raise _too_large(str(path))
        with path.open("rb") as file:
            return unpack(_read_within_limit(file, str(path)), str(path))
    except OSError as error:
        raise RicekgError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def unpack(data: bytes, name: str) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        return _read_within_limit(gzip.open(io.BytesIO(data)), name)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise RicekgError(f"{name} is truncated or damaged ({error}). Download or copy it again.") from error


def decode(data: bytes, name: str, encodings: Sequence[str] = COMMON_ENCODINGS) -> str:
    """By its byte-order mark, or else in the first of `encodings` that fits every byte."""
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=encodings)
    if data and (
        decoded.contains_replacement_characters or decoded.original_encoding not in (*encodings, *_MARKED)
    ):
        raise RicekgError(f"{name} is not text in a known encoding. Save it as UTF-8 and try again.")
    return decoded.unicode_markup or ""


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def _read_within_limit(file: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _too_large(name)
    return data


def _too_large(name: str) -> RicekgError:
    return RicekgError(f"{name} holds more than the limit of {MAX_BYTES // 2**20} MB. Split it.")
