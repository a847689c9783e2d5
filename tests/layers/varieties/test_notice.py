from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ricekg.layers.varieties.notices.notice import read_notice
from ricekg.layers.varieties.traits import DISEASES, HIDDEN, TRAITS

LINES = Path(__file__).with_name("notices.tsv").read_text(encoding="utf-8").splitlines()
KEYS = [*TRAITS, *DISEASES, "grade"]


def values_in(text):
    notice = read_notice(text)
    found = {key: rating.value for key, rating in notice.reactions.items()}
    for key, (low, high, _) in notice.measurements.items():
        found[key] = "?" if low is None else f"{low:g}" if low == high else f"{low:g}-{high:g}"
    return found | ({"grade": notice.grade.value} if notice.grade else {})


@pytest.mark.parametrize(("text", "expected"), [line.split("\t") for line in LINES if line[0] != "#"])
def test_wordings(text, expected):
    pairs = (pair.split("=") for pair in expected.split())
    assert values_in(text) == {
        next(key for key in KEYS if key.startswith(start)): value for start, value in pairs
    }


@given(st.permutations([key for key in TRAITS if key != "yield_kg_per_mu"]), st.sampled_from("，、；。 "))
@settings(derandomize=True, deadline=None, max_examples=50)
def test_traits_are_read_in_any_order(keys, separator):
    values = {key: f"{sum(TRAITS[key].limits) / 2:g}" for key in keys}
    assert values_in(separator.join(TRAITS[key].name_zh + values[key] for key in keys)) == values


def test_hiding_any_digit_gives_an_unknown_and_never_another_number():
    text = "全生育期125～128天，株高109.1厘米，每穗总粒数163.5粒，长宽比3.2，亩产612.3公斤。"
    whole = values_in(text)
    for place in (place for place, character in enumerate(text) if character.isdigit()):
        found = values_in(text[:place] + HIDDEN + text[place + 1 :])
        assert [value for key, value in found.items() if value != whole[key]] == ["?"]


@given(
    st.lists(
        st.sampled_from([*"0159.,~-%□()/、。 比", "株高", "亩产", "生育期", "分别为", "抗", "稻瘟病", "级"])
    )
)
@settings(derandomize=True, deadline=None, max_examples=400)
def test_any_text_gives_plausible_values_only(pieces):
    for key, (low, high, _) in read_notice("".join(pieces)).measurements.items():
        assert low is None or TRAITS[key].limits[0] <= low <= high <= TRAITS[key].limits[1]
