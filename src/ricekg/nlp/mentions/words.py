"""The word lists of `words.toml`."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files

_TABLES = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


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
