"""The best label for each character under THULAC's structured perceptron.

Inner loops have a fixed length and stay in 32 bits, so that they compile to vector instructions.
"""

import numpy as np
from numba import njit
from numpy import int32
from numpy.typing import NDArray

type Integers = NDArray[np.int32]

LABELS = 96
IMPOSSIBLE = -(2**29)
REACHABLE = IMPOSSIBLE // 2
BOUNDARY = ord("#")
FULL_WIDTH_SHIFT = ord("＃") - ord("#")
# A feature's key in the trie is its one or two characters, a space, and a digit for its position.
KEY_SEPARATOR, FIRST_DIGIT = map(ord, " 1")
# For each of the seven features: its characters, the distance to the first of them, and its digit.
TEMPLATES = ((1, 0, 0), (1, -1, 1), (1, 1, 2), (2, -1, 0), (2, 0, 1), (2, -2, 2), (2, 1, 3))
MARGIN = 2


@njit(cache=True, nogil=True)
def best_labels(
    codes: Integers,
    allowed: Integers,
    features: Integers,
    weights: Integers,
    places: Integers,
    transitions: Integers,
    leads: Integers,
    enders: Integers,
    inner_steps: Integers,
) -> Integers:
    """Decode each line. A position with no allowed place closes a line, and gets the label -1."""
    labels = np.empty(len(codes), np.int32)
    start = 0
    for stop in range(len(codes)):
        if allowed[stop] == 0:
            scores = _label_scores(codes[start:stop], features, weights)
            _add_best_paths(scores, allowed[start:stop], places, transitions, leads, enders, inner_steps)
            _trace_back(scores, transitions, labels[start:stop])
            labels[stop] = -1
            start = stop + 1
    return labels


@njit(cache=True, nogil=True)
def _child(trie: Integers, node: int, code: int) -> int:
    if node < 0:
        return -1
    child = trie[node, 0] + code
    return child if 0 <= child < len(trie) and trie[child, 1] == node else -1


@njit(cache=True, nogil=True)
def _label_scores(codes: Integers, features: Integers, weights: Integers) -> Integers:
    """Position by label: the sum of the weights of the position's features."""
    size = len(codes)
    keys = np.empty((size + 2 * MARGIN, 3), np.int64)
    previous = -1
    for position in range(size + 2 * MARGIN):
        code = codes[position - MARGIN] if MARGIN <= position < size + MARGIN else BOUNDARY
        if 32 < code < 128:
            code += FULL_WIDTH_SHIFT
        node = code if code < len(features) and features[code, 1] == 0 else -1
        keys[position, 1] = _child(features, node, KEY_SEPARATOR)
        if position > 0:
            keys[position - 1, 2] = _child(features, _child(features, previous, code), KEY_SEPARATOR)
        previous = node

    scores = np.empty((size, LABELS), np.int32)
    for position in range(size):
        for label in range(LABELS):
            scores[position, label] = 0
        for width, distance, digit in TEMPLATES:
            node = _child(features, keys[position + MARGIN + distance, width], FIRST_DIGIT + digit)
            if node >= 0:
                row = features[node, 0]
                for label in range(LABELS):
                    scores[position, label] += weights[row, label]
    return scores


@njit(cache=True, nogil=True)
def _add_best_paths(
    scores: Integers,
    allowed: Integers,
    places: Integers,
    transitions: Integers,
    leads: Integers,
    enders: Integers,
    inner_steps: Integers,
) -> None:
    """Turn each score into that of the best path to it, less a constant for each position."""
    arriving = np.zeros(LABELS, np.int32)
    for position in range(len(scores)):
        open_places = int32(0)
        for label in range(LABELS):
            open_places |= places[label] if arriving[label] > REACHABLE else int32(0)
        # Where the punctuation rules contradict each other, the model decides alone.
        permitted = int32(open_places & allowed[position] or open_places)
        top = int32(IMPOSSIBLE)
        for label in range(LABELS):
            alive = (int32(places[label] & permitted) != 0) & (arriving[label] > REACHABLE)
            score = int32(scores[position, label] + arriving[label]) if alive else int32(IMPOSSIBLE)
            scores[position, label] = score
            top = max(top, score)

        for label in range(LABELS):
            arriving[label] = IMPOSSIBLE
        for step in range(len(inner_steps)):
            label, following = np.uint32(inner_steps[step, 0]), np.uint32(inner_steps[step, 1])
            score = int32(scores[position, label] + transitions[label, following] - top)
            arriving[following] = max(arriving[following], score)

        leader, best = np.uint32(0), int32(IMPOSSIBLE)
        for index in range(len(enders)):
            ender = np.uint32(enders[index])
            if scores[position, ender] > best:
                leader, best = ender, scores[position, ender]
        if best == IMPOSSIBLE:
            continue
        for index in range(len(enders)):
            ender = np.uint32(enders[index])
            if scores[position, ender] + leads[leader, ender] >= best:
                score = int32(scores[position, ender] - top)
                for label in range(LABELS):
                    arriving[label] = max(arriving[label], int32(score + transitions[ender, label]))


@njit(cache=True, nogil=True)
def _trace_back(scores: Integers, transitions: Integers, labels: Integers) -> None:
    """Ties go to the first label, as in THULAC."""
    for position in range(len(scores) - 1, -1, -1):
        best = 2 * IMPOSSIBLE
        for label in range(LABELS):
            score = scores[position, label]
            if position + 1 < len(scores):
                score += transitions[label, labels[position + 1]]
            if score > best:
                labels[position], best = label, score
