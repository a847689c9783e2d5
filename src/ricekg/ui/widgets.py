"""Controls that several pages share."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ricekg import RicekgError
from ricekg.ui.language import t
from ricekg.ui.markup import mistakes_shown, notice
from ricekg.ui.remarks import UPLOADS, without_upload_folder
from ricekg.ui.session import access, may_edit


class Upload(NamedTuple):
    """A file by its content, so that an answer about it can be kept."""

    name: str
    content: bytes


def upload_of(file: UploadedFile | None) -> Upload | None:
    return Upload(file.name, file.getvalue()) if file else None


@contextmanager
def saved(*uploads: Upload | None) -> Iterator[list[Path | None]]:
    """Each upload as a file that lasts for the block."""
    with TemporaryDirectory(prefix=UPLOADS) as folder:
        paths: list[Path | None] = []
        for number, upload in enumerate(uploads):
            name = upload and re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.+$', "_", upload.name)[-80:]
            path = Path(folder, str(number), name) if name else None
            if upload and path:
                path.parent.mkdir()
                path.write_bytes(upload.content)
            paths.append(path)
        try:
            yield paths
        except RicekgError as error:
            raise RicekgError(without_upload_folder(str(error))) from error


def tabs(key: str, parts: Mapping[str, Callable[[], object]], names: Sequence[str] = ()) -> None:
    """Only the open tab is worked out. `?tab=` in the address opens the one with that name in `names`."""
    wanted = dict(zip(names, parts, strict=False)).get(parameter("tab"))
    key = f"{key}-{parameter('tab')}" if wanted else key
    drawn = st.tabs(list(parts), default=wanted, key=key, on_change="rerun")
    for tab, show in zip(drawn, parts.values(), strict=True):
        if tab.open:
            with tab, mistakes_shown():
                show()


def parameters(name: str) -> Sequence[str]:
    return [value.strip() for value in st.query_params.get_all(name) if value.strip()]


def parameter(name: str) -> str:
    return next(iter(parameters(name)), "")


def set_parameters(**values: str | Sequence[str]) -> None:
    """Puts the page's question in its address, so that it can be shared and the back button undoes it."""
    st.query_params.from_dict({name: value for name, value in values.items() if value})


def is_editable() -> bool:
    """Says why not, if not."""
    if not may_edit():
        notice(
            t("Log in, in the side bar, to make changes.", "请在侧栏登录后再修改。")
            if access().password
            else t(
                "This site is read-only. Whoever runs it can turn editing on.",
                "本站为只读模式，如需修改请联系站点管理员。",
            )
        )
    return may_edit()


def working(text: str | None = None) -> AbstractContextManager[object]:
    return st.spinner(text or t("Working ...", "正在计算……"), show_time=True)
