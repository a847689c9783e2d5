"""The encoding that the user has named for the files of the operation in hand."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ricekg.core.messages import RicekgError

_named: ContextVar[str] = ContextVar("encoding", default="")
# What programs save under the first name often needs the second, which includes it.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "big5": "cp950"}


def named_encoding() -> str:
    """Python's name for it, or "" if each file's encoding is to be told from its bytes."""
    return _named.get()


@contextmanager
def reading_as(encoding: str | None) -> Iterator[None]:
    """Read text files in `encoding`, on this thread. None leaves the choice as it is."""
    token = _named.set(_named.get() if encoding is None else encoding and _standard(encoding))
    try:
        yield
    finally:
        _named.reset(token)


def _standard(encoding: str) -> str:
    try:
        "a".encode(encoding)  # refuses codecs that are not for text, such as base64
    except (LookupError, ValueError) as error:
        raise RicekgError(
            "no_such_encoding",
            "{param:encoding} takes a name such as utf-8, gbk, big5, shift-jis or cp1252, not {value!r}.",
            value=encoding,
        ) from error
    name = codecs.lookup(encoding).name
    return _SUPERSETS.get(name, name)
