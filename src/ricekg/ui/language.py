"""Chinese and English. Each text stands beside its translation, so neither can be forgotten."""

from collections.abc import Mapping

import streamlit as st

from ricekg.ui.messages import in_chinese, phrase_in_chinese
from ricekg.ui.vocabulary import INCOMING, WORDS

LANGUAGES = {"zh": "中文", "en": "English"}


def choose_language() -> None:
    """The address decides, then the visitor's last choice, then the browser's own language."""
    if "language" not in st.session_state:
        wishes = (st.query_params.get("lang"), st.context.cookies.get("ricekg_language"), st.context.locale)
        known = (wish[:2] for wish in wishes if wish and wish[:2] in LANGUAGES)
        st.session_state.language = next(known, "en")


def t[T](english: T, chinese: T) -> T:
    return chinese if st.session_state.get("language") == "zh" else english


def translated(message: str, names: Mapping[str, str] | None = None) -> str:
    """Sentences from the API. `names` has the Chinese for entities that they may name."""
    return in_chinese(message, names) if t(False, True) else message


def phrase(text: str | None) -> str:
    """Words from the API that make no sentence."""
    return phrase_in_chinese(text) if text and t(False, True) else text or ""


def word(name: str) -> str:
    """A kind, tier, relationship, source or column as people say it. Unknown names stay as they are."""
    for end, words in (("_min", (", least", "下限")), ("_max", (", most", "上限"))):
        if name and name.endswith(end) and name.removesuffix(end) in WORDS:
            return word(name.removesuffix(end)) + t(*words)
    return t(*WORDS.get(name, (name, name)))


def relationship(type: str, direction: str | None) -> str:
    """As it reads from one end: `regulates` going out, `regulated by` coming in."""
    return t(*INCOMING[type]) if direction == "in" and type in INCOMING else word(type)


def name_of(name: str | None, name_zh: str | None, kind: str | None) -> str:
    """A gene goes by its symbol in either language, and so does a variety such as IR8."""
    is_symbol = kind == "Gene" or (kind == "Variety" and (name or "").isupper())
    return (name if is_symbol else t(name, name_zh or name)) or ""
