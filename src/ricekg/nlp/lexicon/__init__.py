"""Chinese and English names for traits, organs, stages, stresses, diseases, chemicals and varieties.

The entries are model-labelled and live in the tab-separated files beside this module. A wording belongs
to one entry within a kind, whatever its letter case, but may recur in another kind: 抽穗期 is both a trait
and a stage.
"""

import csv
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

FILES = ("traits.tsv", "anatomy.tsv", "environments.tsv", "pathology.tsv", "chemicals.tsv", "varieties.tsv")


class Entry(NamedTuple):
    """One concept. The id is a Planteome id where a term fits exactly, otherwise `ricekg:<slug>`."""

    id: str
    kind: str
    name: str
    name_zh: str
    synonyms: tuple[str, ...]  # never repeats name or name_zh


@cache
def entries() -> tuple[Entry, ...]:
    """Return the whole lexicon, read on first use."""
    return tuple(entry for file_name in FILES for entry in _read(file_name))


def _read(file_name: str) -> Iterator[Entry]:
    lines = files(__name__).joinpath(file_name).read_text(encoding="utf-8").splitlines()
    table = (line for line in lines if not line.startswith("#"))
    for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""):
        synonyms = tuple(row["synonyms"].split("|")) if row["synonyms"] else ()
        yield Entry(row["id"], row["kind"], row["name"], row["name_zh"], synonyms)
