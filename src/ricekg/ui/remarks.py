"""The API warns on standard error. A page overhears what is said on its own thread, and shows it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from io import TextIOBase
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple, TextIO

UPLOADS = "ricekg-upload-"
_PROGRESS = re.compile(r"(?: \.\.\.|: [\d,]+(?: of [\d,]+)?)$")


class _Listener(NamedTuple):
    heard: list[str]
    on_progress: Callable[[str], None] | None
    aloud: bool


_listener: ContextVar[_Listener | None] = ContextVar("listener", default=None)


def without_upload_folder(message: str) -> str:
    """Names an uploaded file as the visitor knows it."""
    return re.sub(rf"{re.escape(str(Path(gettempdir(), UPLOADS)))}\w+.\d+.", "", message)


class Overheard(TextIOBase):
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        listener, line = _listener.get(), without_upload_folder(text.strip())
        if listener and line and not _PROGRESS.search(line):
            listener.heard.append(line)
        elif listener and line and listener.on_progress:
            listener.on_progress(line)
        return self._stream.write(text) if not listener or listener.aloud else len(text)

    def flush(self) -> None:
        self._stream.flush()

    def fileno(self) -> int:
        return self._stream.fileno()


@contextmanager
def listening(on_progress: Callable[[str], None] | None = None, *, aloud: bool = True) -> Iterator[list[str]]:
    """Yields the warnings. Unless `aloud`, they stay out of the server's log."""
    heard: list[str] = []
    token = _listener.set(_Listener(heard, on_progress, aloud))
    try:
        yield heard
    finally:
        _listener.reset(token)
