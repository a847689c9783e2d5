"""The tagger's steps, in order.

They are joined here and not in compiled code, because numba's cache misses changes in other files.
"""

import numpy as np
from numpy.typing import NDArray

from ricekg.nlp.tagger.model import DICTIONARIES, load_model
from ricekg.nlp.tagger.places import SPACE, allowed_places, character_kinds
from ricekg.nlp.tagger.viterbi import LABELS, best_labels
from ricekg.nlp.tagger.words import join_entries, locate_words, split_words

KINDS = character_kinds()
IS_BLANK = KINDS >= SPACE


def find_words(text: str) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.object_]]:
    """The start, end and tag of each word."""
    model = load_model()
    code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    codes, offsets, allowed = allowed_places(code_points, KINDS)
    labels = best_labels(codes, allowed, model.features, model.weights, model.grammar)
    words = split_words(labels, model.ends_word)
    for index, (_, _, fewest_words) in enumerate(DICTIONARIES):
        words = join_entries(words, codes, model.dictionaries[index], LABELS + index, fewest_words)
    found = locate_words(words, codes, offsets, IS_BLANK)
    return found[0], found[1], model.tag_names[found[2]]
