"""Visitors' files: held by content, and on disk only while an operation reads them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, NamedTuple

import streamlit as st

from ricekg.core.messages import _
from ricekg.files.lookalikes import first_word, likely_encodings
from ricekg.ui.spelling import control

_PREFIX = "ricekg-upload-"


class Upload(NamedTuple):
    """A file by its content, so that an answer about it can be kept."""

    name: str
    content: bytes


def uploader(label: str, key: str, **options: Any) -> Upload | None:
    """A file, and a choice of its encoding if it is plausible text in two."""
    if not (file := st.file_uploader(label, key=key, **options)):
        return None
    content = file.getvalue()
    if len(likely := likely_encodings(content)) > 1:
        readings = {encoding: first_word(content, encoding) for encoding in likely}
        chosen = st.selectbox(
            control("encoding"),
            likely,
            None,
            format_func=lambda encoding: f"{readings[encoding]} ({encoding})",
            placeholder=_("Which of these does the file hold?"),
            key=f"{key}-encoding",
        )
        content = content.decode(chosen).encode("utf-8-sig") if chosen else content
    return Upload(file.name, content)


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
