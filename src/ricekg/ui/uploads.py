"""Visitors' files: held by content, and on disk only while an operation reads them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, NamedTuple

import streamlit as st

_PREFIX = "ricekg-upload-"


class Upload(NamedTuple):
    """A file by its content, so that an answer about it can be kept."""

    name: str
    content: bytes


def uploader(label: str, key: str, **options: Any) -> Upload | None:
    file = st.file_uploader(label, key=key, **options)
    return Upload(file.name, file.getvalue()) if file else None


@contextmanager
def saved(value: Any) -> Iterator[Any]:
    """Yield `value` with a path for each `Upload` in it. The files last for the block."""
    with TemporaryDirectory(prefix=_PREFIX) as folder:
        yield _written(value, Path(folder))


def _written(value: Any, folder: Path) -> Any:
    if isinstance(value, Upload):
        name = re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.*$', "_", value.name)[-80:]
        path = folder / str(len(list(folder.iterdir()))) / name
        path.parent.mkdir()
        path.write_bytes(value.content)
        return path
    if isinstance(value, dict):
        return {key: _written(item, folder) for key, item in value.items()}
    return tuple(_written(item, folder) for item in value) if isinstance(value, tuple) else value


def without_upload_folder(text: str) -> str:
    """Name an uploaded file as the visitor knows it."""
    return re.sub(rf"{re.escape(str(Path(gettempdir(), _PREFIX)))}\w+.\d+.", "", text)
