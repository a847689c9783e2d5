"""From a user's file to bytes and text."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from ricekg.core.messages import RicekgError

MAX_BYTES = 512 * 2**20
COMMON_ENCODINGS = ("gb18030", "utf-8", "cp1252")
HAN = "\u3400-\u9fff\uf900-\ufaff"
_CHINESE = HAN + "\u3001-\u303f\uff01-\uffef"
_BREAK_BESIDE_CHINESE = re.compile(f"(?<=[{_CHINESE}])\n|\n(?=[{_CHINESE}])")
_MARKED = ("utf-8-sig", "utf-16", "utf-32")
_ASCII = bytes(range(128))
_GBK_SYMBOL = re.compile(rb"[\xa1-\xa9][\xa1-\xfe]|\xa8[A-~]")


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


def decode(
    data: bytes, name: str, encodings: Sequence[str] = COMMON_ENCODINGS, errors: str = "strict"
) -> str:
    """As UTF-8 if it is valid, else by its byte-order mark, else in the likeliest of `encodings`."""
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    try:
        return data.decode(_likeliest(data, encodings), errors)
    except UnicodeDecodeError as error:
        raise RicekgError(
            f"{name} is not text in a known encoding. Save it as UTF-8 and try again."
        ) from error


def _likeliest(data: bytes, encodings: Sequence[str]) -> str:
    import chardet

    # The detector reads only the start of what it is given, and a file's first Chinese may come late.
    first = len(data) - len(data.lstrip(_ASCII))
    if _GBK_SYMBOL.match(data, first):  # with no Chinese around it, the β of Os1βGlu4 would pass for ¦Â
        encodings = [encoding for encoding in encodings if encoding != "cp1252"]
    found = chardet.detect(
        data[max(0, first - 100) :],
        include_encodings=(*encodings, *_MARKED),
        no_match_encoding=encodings[0],
        compat_names=False,
    )
    return found["encoding"] or encodings[0]


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def unwrapped(lines: Sequence[str]) -> str:
    """The lines of a paragraph as one. A break is a space in English, and nothing in Chinese."""
    text = "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
    return _BREAK_BESIDE_CHINESE.sub("", text).replace("\n", " ")


def _read_within_limit(file: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise _too_large(name)
    return data


def _too_large(name: str) -> RicekgError:
    return RicekgError(f"{name} holds more than the limit of {MAX_BYTES // 2**20} MB. Split it.")
