"""From labelled characters to words, and the joining of words that form a dictionary entry."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

type Integers = NDArray[np.int32]
# A row for each word: its first position, the position after its last, and its last label.
type Words = NDArray[np.int64]


@njit(cache=True, nogil=True)
def split_words(labels: Integers, ends_word: NDArray[np.bool_]) -> Words:
    """Cut labelled text into words. A line's end, labelled -1, is one too, so nothing joins across it."""
    words = np.empty((len(labels), 3), np.int64)
    count = start = 0
    for position, label in enumerate(labels):
        if label < 0 or ends_word[label] or labels[position + 1] < 0:
            words[count, 0], words[count, 1], words[count, 2] = start, position + 1, label
            count += 1
            start = position + 1
    return words[:count]


@njit(cache=True, nogil=True)
def join_entries(words: Words, codes: Integers, trie: Integers, label: int, fewest_words: int) -> Words:
    """From the left, make the longest run of words that spells an entry into one word. Works in place."""
    count = first = 0
    while first < len(words):
        last, word_label = first, words[first, 2]
        node, word = 0, first
        for position in range(words[first, 0], len(codes)):
            child = trie[node, 0] + codes[position]
            if not 0 <= child < len(trie) or trie[child, 1] != node:
                break
            node = child
            if position + 1 == words[word, 1]:
                leaf = trie[node, 0]
                if word - first + 1 >= fewest_words and 0 <= leaf < len(trie) and trie[leaf, 1] == node:
                    last, word_label = word, label
                word += 1
        words[count, 0], words[count, 1], words[count, 2] = words[first, 0], words[last, 1], word_label
        count += 1
        first = last + 1
    return words[:count]


@njit(cache=True, nogil=True)
def locate_words(
    words: Words, codes: Integers, offsets: NDArray[np.int64], is_blank: NDArray[np.bool_]
) -> NDArray[np.int64]:
    """Rows of starts and ends in the original text, and of labels, for all words but white space."""
    found = np.empty((3, len(words)), np.int64)
    count = 0
    for word in range(len(words)):
        first, last = words[word, 0], words[word, 1] - 1
        if not is_blank[codes[first]]:
            found[0, count], found[1, count] = offsets[first], offsets[last] + 1
            found[2, count] = words[word, 2]
            count += 1
    return found[:, :count]
