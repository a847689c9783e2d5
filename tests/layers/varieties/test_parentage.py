from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ricekg.layers.varieties.notices.formula import Unclear, written
from ricekg.layers.varieties.notices.parentage import LONGEST, parse_parentage

LINES = Path(__file__).with_name("parentages.tsv").read_text(encoding="utf-8").splitlines()
NAMES = st.sampled_from(["珍汕97A", "Ⅱ-32A", "9311", "IR24", "多系1号", "空育131", "中作59", "Lemont"])
TREES = st.recursive(NAMES, lambda tree: st.tuples(tree, tree), max_leaves=10)


def shown(parent):
    return parent.replace(" ", "") if isinstance(parent, str) else f"({' '.join(map(shown, parent))})"


def bracketed(parent):
    return parent if isinstance(parent, str) else f"（{'×'.join(map(bracketed, parent))}）"


@pytest.mark.parametrize(("text", "expected"), [line.split("\t") for line in LINES if line[0] != "#"])
def test_wordings(text, expected):
    try:
        found = shown(parse_parentage(text))
    except Unclear:
        found = "-"
    assert found == expected


@given(st.tuples(TREES, TREES))
@settings(derandomize=True, deadline=None)
def test_any_cross_is_read_back_from_slashes_and_from_brackets(cross):
    assert parse_parentage(written(cross)) == cross
    assert parse_parentage("×".join(map(bracketed, cross))) == cross


@given(
    st.lists(
        st.sampled_from([*"/×*()（“”，。与以用的2A?♀♂", "为母本", "为父本", "杂交", "系选", "F1", "明恢63"])
    )
)
@settings(derandomize=True, deadline=None, max_examples=500)
def test_any_text_gives_one_or_two_parents_or_a_reason(pieces):
    try:
        assert len(parse_parentage("".join(pieces))) in (1, 2)
    except Unclear as reason:
        assert str(reason)


@pytest.mark.parametrize(
    "text", ["(" * 900 + "A/B", "A/" * 900 + "B", "A" * (LONGEST + 1), "(" * 9 + "A" + "*9/B)" * 9]
)
def test_outsized_strings_are_refused(text):
    with pytest.raises(Unclear):
        parse_parentage(text)
