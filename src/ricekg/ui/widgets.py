"""Controls that several pages share."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ricekg.core.messages import _
from ricekg.ui.markup import mistakes_shown, notice
from ricekg.ui.session import access, may_edit


def tabs(key: str, parts: Mapping[str, Callable[[], object]], names: Sequence[str] = ()) -> None:
    """Draw tabs, working out only the open one. `?tab=` in the address opens one by its `names`."""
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
    """Put the page's question in its address, so that it can be shared and the back button undoes it."""
    st.query_params.from_dict({name: value for name, value in values.items() if value})


def is_editable() -> bool:
    """Tell whether the visitor may edit, and show why not."""
    if not may_edit():
        notice(
            _("Log in, in the side bar, to make changes.")
            if access().password
            else _("This site is read-only. Whoever runs it can turn editing on.")
        )
    return may_edit()


def working(text: str | None = None) -> AbstractContextManager[object]:
    return st.spinner(text or _("Working ..."), show_time=True)


def choice(
    label: str, options: Mapping[str, object], default: str | None = None, key: str | None = None
) -> str:
    """Draw a row of buttons, one of which is always chosen. `options` holds their labels."""
    return st.segmented_control(
        label,
        options,
        default=default or next(iter(options)),
        required=True,
        format_func=lambda option: str(options[option]),
        key=key,
        label_visibility="collapsed",
    )


def toolbar(align: Literal["center", "bottom"] = "center", **options: Any) -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment=align, **options)


def save_button(label: str, content: Callable[[], bytes], file: str, **options: Any) -> None:
    st.download_button(label, content, file, on_click="ignore", icon=":material/download:", **options)
