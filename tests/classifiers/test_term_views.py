import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg.classifiers.term_views import (
    MAX_CHARACTERS,
    VIEWS,
    index_lexicon,
    known_parts,
    lexicon_key,
    parse,
    uses,
)


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("叶绿素含量", "量"),
        ("蛋白磷酸酶2C", "酶"),
        ("直链淀粉含量（AC）", "量"),
        ("Resistance to bacterial blight", "resistance "),
        ("auxin response factor 12", "factor "),
        ("OsNAC6", "6 "),
    ],
)
def test_finds_the_head_of_the_phrase(text, last):
    assert parse(text).head[-1] == last


def test_a_term_is_not_its_own_known_part():
    lexicon = index_lexicon({"叶绿素": "Chemical", "叶绿素含量": "Phenotype"})
    features = known_parts(parse("叶绿素含量"), lexicon)
    assert "Chemical+含量" in features
    assert not any("Phenotype" in feature for feature in features)
    assert uses(parse("叶绿素"), lexicon) == ["begins Phenotype 量"]
    assert uses(parse("叶绿素含量"), lexicon) == []


def test_keys_ignore_case_width_and_hyphens():
    assert lexicon_key("Ｓｅｅｄ-setting  Rate") == lexicon_key("seed setting rate")


def test_only_the_end_of_a_long_text_is_read():
    assert parse("叶" * 100_000 + "含量").text == "叶" * (MAX_CHARACTERS - 2) + "含量"


@given(st.text() | st.text("叶酶 of()-1aAα"))
def test_any_text_has_features(text):
    term = parse(text)
    assert term.head == term.units[: len(term.head)]
    assert (
        sum(len(view(term, index_lexicon({"叶": "Anatomy", "叶酶": "Gene"}))) for view in VIEWS.values()) > 0
    )
