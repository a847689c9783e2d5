"""The API warns on standard error. A page overhears what is said on its own thread, and shows it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from io import TextIOBase
from pathlib import Path
from tempfile import gettempdir
from typing import TextIO

UPLOADS = "ricekg-upload-"
_PROGRESS = re.compile(r"(?: \.\.\.|: [\d,]+(?: of [\d,]+)?)$")
_heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)


def without_upload_folder(message: str) -> str:
    """Names an uploaded file as the visitor knows it."""
    return re.sub(rf"{re.escape(str(Path(gettempdir(), UPLOADS)))}\w+.\d+.", "", message)


class Overheard(TextIOBase):
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        if (heard := _heard.get()) is not None and text.strip() and not _PROGRESS.search(text):
            heard.append(without_upload_folder(text.strip()))
        return self._stream.write(text)

    def flush(self) -> None:
        self._stream.flush()

    def fileno(self) -> int:
        return self._stream.fileno()


@contextmanager
def listening() -> Iterator[list[str]]:
    heard: list[str] = []
    token = _heard.set(heard)
    try:
        yield heard
    finally:
        _heard.reset(token)
