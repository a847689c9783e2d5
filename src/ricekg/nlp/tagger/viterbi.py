"""The best label for each character under THULAC's structured perceptron.

Inner loops have a fixed length and stay in 32 bits, so that they compile to vector instructions.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy import int32, uint32
from numpy.typing import NDArray

from ricekg.nlp.tagger.places import ENDING

type Integers = NDArray[np.int32]

LABELS = 96
IMPOSSIBLE = -(2**29)
REACHABLE = IMPOSSIBLE // 2
BOUNDARY = ord("#")
FULL_WIDTH_SHIFT = ord("＃") - ord("#")
# A feature's key in the trie is its one or two characters, a space, and a digit for its position.
KEY_SEPARATOR, FIRST_DIGIT = map(ord, " 1")
ONE, TWO = range(2)
# For each of the seven features: how many characters, the distance to the first, and the digit.
TEMPLATES = ((ONE, 0, 0), (ONE, -1, 1), (ONE, 1, 2), (TWO, -1, 0), (TWO, 0, 1), (TWO, -2, 2), (TWO, 1, 3))
MARGIN = 2


class Grammar(NamedTuple):
    """Which label may follow which. A label is a character's place in its word, and that word's tag."""

    places: Integers  # by label
    transitions: Integers  # label by next label
    arrivals: Integers  # the same, transposed
    enders: Integers  # the labels that end a word
    leads: Integers  # [a, b]: the most that word-ending label b gains on a in one transition
    inner_steps: Integers  # rows: a label that goes on with a word, its two forerunners, their transitions


@njit(cache=True, nogil=True)
def best_labels(
    codes: Integers, allowed: Integers, features: Integers, weights: Integers, grammar: Grammar
) -> Integers:
    """Decode each line. A position with no allowed place closes a line, and gets the label -1."""
    labels = np.empty(len(codes), np.int32)
    start = 0
    for stop in range(len(codes)):
        if allowed[stop] == 0:
            scores = _label_scores(_feature_rows(codes[start:stop], features), weights)
            _add_best_paths(scores, allowed[start:stop], grammar)
            _trace_back(scores, grammar.arrivals, labels[start:stop])
            labels[stop] = -1
            start = stop + 1
    return labels


@njit(cache=True, nogil=True)
def _feature_rows(codes: Integers, trie: Integers) -> Integers:
    """Template by position: the feature's row of weights, or -1."""
    size = len(codes)
    padded = np.empty(size + 2 * MARGIN, np.int32)
    for index in range(len(padded)):
        code = codes[index - MARGIN] if MARGIN <= index < size + MARGIN else BOUNDARY
        padded[index] = code + FULL_WIDTH_SHIFT if 32 < code < 128 else code

    # The trie is larger than the processor's cache. Taking one step for all positions before the
    # next lets the processor wait for many reads at once.
    keys = np.empty((2, len(padded) - 1), np.int32)
    for index in range(len(padded) - 1):
        code = padded[index]
        node = code if code < len(trie) and trie[code, 1] == 0 else -1
        keys[ONE, index], keys[TWO, index] = node, _child(trie, node, padded[index + 1])
    for width in range(2):
        for index in range(len(padded) - 1):
            keys[width, index] = _child(trie, keys[width, index], KEY_SEPARATOR)
    rows = np.empty((len(TEMPLATES), size), np.int32)
    for template, (width, distance, digit) in enumerate(TEMPLATES):
        for position in range(size):
            node = _child(trie, keys[width, position + MARGIN + distance], FIRST_DIGIT + digit)
            row = trie[max(node, 0), 0]
            rows[template, position] = row if node >= 0 else -1
    return rows


@njit(cache=True, nogil=True, forceinline=True)
def _child(trie: Integers, node: int, code: int) -> int:
    """The node that `code` leads to, or -1. Has no branch to mispredict."""
    child = min(max(trie[max(node, 0), 0] + code, 0), len(trie) - 1)
    found = (node >= 0) & (trie[child, 1] == node) & (child == trie[max(node, 0), 0] + code)
    return (child + 1) * found - 1  # type: ignore[no-any-return]


@njit(cache=True, nogil=True)
def _label_scores(rows: Integers, weights: Integers) -> Integers:
    """Position by label: the sum of the weights of the position's features."""
    scores = np.empty((rows.shape[1], LABELS), np.int32)
    for position in range(len(scores)):
        for label in range(LABELS):
            scores[position, label] = 0
        for template in range(len(TEMPLATES)):
            row = rows[template, position]
            if row >= 0:
                for label in range(LABELS):
                    scores[position, label] += weights[row, label]
    return scores


@njit(cache=True, nogil=True)
def _add_best_paths(scores: Integers, allowed: Integers, grammar: Grammar) -> None:
    """Turn each score into that of the best path to it, less a constant for each position."""
    places, transitions, _, enders, leads, inner_steps = grammar
    arriving = np.zeros(LABELS, np.int32)
    for position in range(len(scores)):
        open_places = int32(0)
        for label in range(LABELS):
            open_places = int32(open_places | (places[label] if arriving[label] > REACHABLE else 0))
        # Where the punctuation rules contradict each other, the model decides alone.
        permitted = int32(open_places & allowed[position] or open_places)
        top = best_ending = int32(IMPOSSIBLE)
        for label in range(LABELS):
            alive = (int32(places[label] & permitted) != 0) & (arriving[label] > REACHABLE)
            score = int32(scores[position, label] + arriving[label])
            score = score if alive else int32(IMPOSSIBLE)
            scores[position, label] = score
            top = max(top, score)
            best_ending = max(best_ending, score if places[label] & ENDING else int32(IMPOSSIBLE))
        leader = int32(LABELS)
        for label in range(LABELS):
            arriving[label] = IMPOSSIBLE
            is_leader = (scores[position, label] == best_ending) & (int32(places[label] & ENDING) != 0)
            leader = min(leader, int32(label) if is_leader else int32(LABELS))

        for step in range(len(inner_steps)):
            following = uint32(inner_steps[step, 0])
            first, second = uint32(inner_steps[step, 1]), uint32(inner_steps[step, 2])
            arriving[following] = -top + max(
                scores[position, first] + inner_steps[step, 3],
                scores[position, second] + inner_steps[step, 4],
            )
        if best_ending == IMPOSSIBLE:
            continue
        for index in range(len(enders)):
            ender = uint32(enders[index])
            # Skipping a label that cannot overtake the leader changes no result.
            if int32(scores[position, ender] + leads[uint32(leader), ender]) >= best_ending:
                score = int32(scores[position, ender] - top)
                for label in range(LABELS):
                    arriving[label] = max(arriving[label], int32(score + transitions[ender, label]))


@njit(cache=True, nogil=True)
def _trace_back(scores: Integers, arrivals: Integers, labels: Integers) -> None:
    """Follow the best path backwards. Ties go to the first label, as in THULAC."""
    for position in range(len(scores) - 1, -1, -1):
        if position + 1 < len(scores):
            following = labels[position + 1]
            for label in range(LABELS):
                scores[position, label] += arrivals[following, label]
        best, chosen = int32(2 * IMPOSSIBLE), int32(LABELS)
        for label in range(LABELS):
            best = max(best, scores[position, label])
        for label in range(LABELS):
            chosen = min(chosen, int32(label) if scores[position, label] == best else int32(LABELS))
        labels[position] = chosen
