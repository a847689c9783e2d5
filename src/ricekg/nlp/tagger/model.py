"""THULAC's model files, mapped from the installed package without importing it."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ricekg.core.messages import RicekgError
from ricekg.nlp.tagger.places import BEGIN, END, ENDING, MIDDLE, SINGLE, STARTING
from ricekg.nlp.tagger.viterbi import IMPOSSIBLE, LABELS, Grammar, Integers

REINSTALL = "pip install --force-reinstall thulac==0.2.2"


class Model(NamedTuple):
    """Tries are double arrays, with rows of (base, check)."""

    tag_names: NDArray[np.object_]  # by label, then the tags that the dictionaries give
    ends_word: NDArray[np.bool_]  # by label
    features: Integers  # a trie from character n-grams to rows of `weights`
    weights: Integers  # feature by label
    grammar: Grammar
    dictionaries: tuple[Integers, ...]  # tries, in the order of DICTIONARIES


# File, tag, and the fewest words that an entry must span to get the tag.
DICTIONARIES = (("ns.dat", "ns", 2), ("idiom.dat", "i", 2), ("singlepun.dat", "w", 1))


@cache
def load_model() -> Model:
    package = find_spec("thulac")
    if package is None or package.origin is None:
        raise RicekgError(
            "thulac_missing",
            "The thulac package, which holds the Chinese model, is missing. Install it with: {pip}",
            pip=REINSTALL,
        )
    return read_model(Path(package.origin).with_name("models"))


def read_model(folder: Path) -> Model:
    try:
        labels = (folder / "model_c_label.txt").read_text(encoding="ascii").split()
        numbers = _mapped(folder / "model_c_model.bin")
        # Two counts, then the transitions, then a row for each feature.
        rows = numbers[2:].reshape(LABELS + numbers[1], LABELS)
        features = _mapped(folder / "model_c_dat.bin").reshape(-1, 2)
        dictionaries = tuple(_mapped(folder / name).reshape(-1, 2) for name, _, _ in DICTIONARIES)
    except (OSError, ValueError) as error:
        raise RicekgError(
            "thulac_damaged",
            "THULAC's model in {folder} is damaged ({error}). Install it with: {pip}",
            folder=folder,
            error=error,
            pip=REINSTALL,
        ) from error

    places = np.array([(BEGIN, MIDDLE, END, SINGLE)[int(label[0])] for label in labels], np.int32)
    tags = np.array([label[1:] for label in labels])
    starts, ends = places & STARTING > 0, places & ENDING > 0
    inside = np.outer(~ends, ~starts) & (tags[:, None] == tags)
    to_starts = rows[:LABELS, starts]
    transitions = np.where(np.outer(ends, starts) | inside, rows[:LABELS], IMPOSSIBLE)
    # Its tag's BEGIN and MIDDLE, or BEGIN twice where the tag has no MIDDLE.
    forerunners = {label: np.flatnonzero(inside[:, label])[[0, -1]] for label in np.flatnonzero(~starts)}
    grammar = (
        places,
        transitions,
        transitions.T,
        np.flatnonzero(ends),
        (to_starts[None, :] - to_starts[:, None]).max(axis=2),
        [(label, *pair, *transitions[pair, label]) for label, pair in forerunners.items()],
    )
    return Model(
        tag_names=np.array([*tags.tolist(), *(tag for _, tag, _ in DICTIONARIES)], object),
        ends_word=ends,
        features=features,
        weights=rows[LABELS:],
        grammar=Grammar(*(np.ascontiguousarray(table, np.int32) for table in grammar)),
        dictionaries=dictionaries,
    )


def _mapped(path: Path) -> Integers:
    return np.asarray(np.memmap(path, dtype="<i4", mode="r"))
