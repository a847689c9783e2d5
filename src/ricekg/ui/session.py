"""The workspace that is being served, and answers kept until its next build."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Concatenate

import polars as pl
import streamlit as st

from ricekg import RicekgError, Workspace
from ricekg.ui.access import Access
from ricekg.ui.remarks import listening

type Question[**P, T] = Callable[Concatenate[Workspace, P], T]

_site: tuple[Workspace, Access]


def open_site(workspace: Workspace, access: Access) -> None:
    global _site
    _site = workspace, access


def workspace() -> Workspace:
    return _site[0]


def access() -> Access:
    return _site[1]


def may_edit() -> bool:
    return access().is_open or st.session_state.get("is_logged_in", False)


def log_in(guess: str) -> bool:
    st.session_state.is_logged_in = access().accepts(guess)
    return may_edit()


def log_out() -> None:
    st.session_state.is_logged_in = False


def editable() -> Workspace:
    """Every change goes through here, so a hidden button is not the only guard."""
    if not may_edit():
        raise RicekgError("This site is read-only.")
    return workspace()


def ask[**P](question: Question[P, pl.DataFrame], /, *args: P.args, **kwargs: P.kwargs) -> pl.DataFrame:
    """For questions about the graph alone. All visitors share the answers, so pass tuples, not lists."""
    kept: Callable[..., pl.DataFrame] = _answer
    return kept(workspace().build_id, question, *args, **kwargs)


def ask_aloud[**P, T](question: Question[P, T], /, *args: P.args, **kwargs: P.kwargs) -> tuple[T, list[str]]:
    """With the warnings that the command line would print.

    Uploads and queries can be large and private, so only this visitor's latest answer is kept.
    """
    key, asked = f"answer-{question.__module__}.{question.__name__}", (workspace().build_id, args, kwargs)
    if st.session_state.get(key, (None,))[0] != asked:
        with listening() as remarks:
            st.session_state[key] = asked, (question(workspace(), *args, **kwargs), remarks)
    answer: tuple[T, list[str]] = st.session_state[key][1]
    return answer


@lru_cache(maxsize=256)
def _answer(
    _build: str | None, question: Question[..., pl.DataFrame], /, *args: Any, **kwargs: Any
) -> pl.DataFrame:
    return question(workspace(), *args, **kwargs)
