from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg.layers.varieties import ancestry
from ricekg.layers.varieties.ancestry import Ancestry, Descent, in_cycles


def family(parents, hybrids=()):
    links = [Descent(child, one, 1 / len(own)) for child, own in parents.items() for one in own]
    return Ancestry(links, set(hybrids))


LINES = {"C": "AB", "D": "AB", "E": "AX", "F": "CY", "G": "DZ", "H": "CD", "S": "C", "T": "CA"}


@pytest.mark.parametrize(
    ("pair", "inbred", "outbred"),
    [
        ("AB", 0, 0),
        ("AA", 1, 1 / 2),
        ("AC", 1 / 2, 1 / 4),  # parent and offspring
        ("CD", 1 / 2, 1 / 4),  # full sibs
        ("CE", 1 / 4, 1 / 8),  # half sibs
        ("AF", 1 / 4, 1 / 8),  # grandparent
        ("FG", 1 / 8, 1 / 16),  # first cousins
        ("HH", 1, 5 / 8),  # a child of full sibs has an inbreeding coefficient of 1/4
        ("AT", 3 / 4, 3 / 8),  # one backcross
    ],
)
def test_textbook_values(pair, inbred, outbred):
    """With nobody inbred, these are the coefficients of animal and human genetics."""
    assert family(LINES).coancestry(list(pair))[0, 1] == inbred
    assert family(LINES, "ABCDEFGHTXYZ").coancestry(list(pair))[0, 1] == outbred


def test_a_selection_repeats_a_line_but_not_a_hybrid():
    assert family(LINES).coancestry(["S"], ["C", "S", "A"]).tolist() == [[1, 1, 0.5]]
    assert family(LINES, "C").coancestry(["S"], ["C", "S", "A"]).tolist() == [[0.5, 1, 0.5]]


@given(st.data())
def test_any_pedigree_agrees_with_the_defining_recursion(data):
    size = data.draw(st.integers(2, 25))
    parents = {n: data.draw(st.lists(st.integers(0, n - 1), max_size=2)) if n else [] for n in range(size)}
    hybrids = {n for n in parents if len(parents[n]) == 2 and data.draw(st.booleans())}

    @cache
    def expected(a, b):
        if a == b:
            return (1 + expected(*parents[a])) / 2 if a in hybrids else 1
        own = parents[max(a, b)]
        return sum(expected(parent, min(a, b)) for parent in own) / len(own) if own else 0

    rows, columns = (data.draw(st.lists(st.integers(0, size - 1), min_size=1, max_size=6)) for _ in "ab")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ancestry, "_BLOCK", 4)
        found = family(parents, hybrids).coancestry(rows, columns)
    assert np.allclose(found, [[expected(a, b) for b in columns] for a in rows])


def test_founders_count_each_descendant_once_and_their_shares_sum_to_one():
    assert sorted(family(LINES).founders(["C", "H", "T", "F"])) == [
        ("A", 4, 0.5),
        ("B", 4, 0.375),
        ("Y", 1, 0.125),
    ]


def test_completeness_is_the_known_share_of_four_generations():
    assert family(LINES).completeness(["A", "C", "F", "H"]).tolist() == [0, 0.25, 0.375, 0.5]


def test_a_deep_pedigree_needs_no_recursion():
    chain = {f"v{n}": [f"v{n - 1}"] for n in range(1, 1500)}
    assert family(chain).coancestry(["v0", "v1499"])[0, 1] == 1


def test_only_the_links_of_a_cycle_are_named():
    links = [Descent(*pair, 0.5) for pair in ("AB", "BC", "CA", "DA", "CE", "FF")]
    assert ["".join(link[:2]) for link in in_cycles(links)] == ["AB", "BC", "CA", "FF"]
