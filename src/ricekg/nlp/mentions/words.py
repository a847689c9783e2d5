"""The word lists of `words.toml`."""

import re
from collections.abc import Iterable

from ricekg.core.packaged import packaged

_TABLES = packaged(__file__, "words.toml")


def _split(words: str) -> list[str]:
    return [word.replace("_", " ") for word in words.split()]


def any_of(words: Iterable[str]) -> str:
    """A pattern that matches the longest of the words."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))) + ")"


TERMS = {kind: _split(words) for kind, words in _TABLES["terms"].items()}
LISTS = {name: frozenset(_split(words)) for name, words in _TABLES["lists"].items()}
SAME_TRAIT = {
    wording: _split(names)
    for names, wordings in _TABLES["same_trait"].items()
    for wording in _split(wordings)
}
SAME_CONDITION = {
    wording: name for name, wordings in _TABLES["same_condition"].items() for wording in _split(wordings)
}
IMPLIED_TRAIT = {trait: _split(names) for trait, names in _TABLES["implied_trait"].items()}
