"""The class of each word in `word_classes.toml`."""

import tomllib
from importlib.resources import files

_ENDINGS = ("", "e", "s", "es", "ed", "ing")
_TABLE = tomllib.loads(files(__package__).joinpath("word_classes.toml").read_text(encoding="utf-8"))

CLASS_OF = {
    form: name.upper()
    for name, words in _TABLE.items()
    for word in words.split()
    for form in ([word[:-1] + ending for ending in _ENDINGS] if word.endswith("+") else [word])
} | {"promoter": "PROMOTER", "results": "results", "controls": "CONTROLS"}
CHANGES = frozenset({"MORE", "LESS", "PROMOTES", "INHIBITS", "LATE", "EARLY"})
ROLES = frozenset(
    noun + ending
    for noun in ("repressor", "activator", "inducer", "suppressor", "regulator", "inhibitor", "enhancer")
    for ending in ("", "s")
)
VERBS = CHANGES | {"NEEDED", "CONTROLS", "CAUSES", "SHOWS", "BINDS", "MODIFIES", "RESCUES"}
