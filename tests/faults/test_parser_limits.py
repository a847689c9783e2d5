"""What fuzzing found, and inputs at and past the limits of docs/limits.md."""

import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg.crawler.gene_list import parse_gene_list
from ricekg.crawler.markup import LayoutError
from ricekg.crawler.variety_list import parse_variety_list
from ricekg.crawler.variety_page import parse_variety_page
from ricekg.layers.varieties.naming import HYBRID, breeding_of
from ricekg.layers.varieties.notices import notice
from ricekg.layers.varieties.notices.formula import DEEPEST, Unclear, depth
from ricekg.layers.varieties.notices.parentage import parse_parentage
from ricekg.layers.varieties.traits import INITIALS, TRAITS

HEAD = "<html><title>甲1号>>>品种</title><body><p>亲本来源：A/B</p>"
APPROVAL = "<p>2010年湖南审定，编号：湘审稻2010001</p><p>特征特性：株高100厘米</p>"
LINKS = "<a href='/gene/list/1.htm'>a</a><a href='../varis/1.htm'>b</a>"
MARKUP = ["<b>", "<table><tr><th>", "</table>", "<img>", "<a href='http://[x'>", "\0", "\ud800", "9" * 5000]


def test_hundreds_of_unclosed_tags_hide_nothing():
    (approval,) = parse_variety_page(HEAD + "<font>" * 300 + APPROVAL).approvals
    assert approval.number == "湘审稻2010001"


@pytest.mark.parametrize("earlier_faults", ["", "</x>" * 500])
def test_a_page_that_nests_past_the_limit_is_not_read_in_part(earlier_faults):
    with pytest.raises(LayoutError, match="nest too deeply"):
        parse_variety_page(HEAD + earlier_faults + "<font>" * 3000 + APPROVAL)


@given(st.integers(0, len(APPROVAL)), st.lists(st.sampled_from(MARKUP), max_size=4).map("".join))
def test_damaged_markup_gives_what_came_before_it_or_a_layout_error(at, noise):
    page = HEAD + LINKS + APPROVAL[:at] + noise + APPROVAL[at:]
    url = "http://127.0.0.1/variety/identified/nation_1.htm"
    with suppress(LayoutError):
        assert parse_variety_page(page).name == "甲1号"
    assert parse_gene_list(page, url).paths == ["/gene/list/1.htm"]
    assert parse_variety_list(page, url, "nation").paths == ["/variety/varis/1.htm"]


def test_prose_may_nest_as_deep_as_a_formula():
    assert depth(parse_parentage("A与B杂交" + "，再与C杂交" * (DEEPEST - 1))) == DEEPEST


@pytest.mark.parametrize(
    "text",
    [
        "A与B杂交" + "，再与C杂交" * DEEPEST,
        "A" + "的变异株" * 450 + "与B杂交",
        "(" * 900 + "A/B" + ")" * 900,
        "(" * 20 + "A" + "/B*9)" * 20,
        "A/" * 100_000,
    ],
    ids=["prose", "variants", "brackets", "doses", "length"],
)
def test_a_parentage_past_the_limits_is_kept_as_text(text):
    with pytest.raises(Unclear):
        parse_parentage(text)


@pytest.mark.parametrize(("female", "breeding"), [("珍汕97A", HYBRID), ("Y58S", HYBRID), ("NERICA", None)])
def test_a_sterile_mother_is_known_by_her_name(female, breeding):
    assert breeding_of("甲优1号", "", "", female) == breeding


def test_a_notice_of_the_greatest_length_is_read_to_its_end():
    read = notice.read_notice("株型紧凑，比对照高1，抗性一般、" * 3000 + "。千粒重25克")
    assert read.measurements["thousand_grain_weight_g"].low == 25


@given(st.data())
def test_no_wording_of_a_trait_is_skipped(data):
    wording = re.sub(r"\(\?(?:=|<!)[^)]*\)", "", data.draw(st.sampled_from(list(TRAITS.values()))).wording)
    assert data.draw(st.from_regex(wording, fullmatch=True))[0] in INITIALS


@given(st.data())
def test_no_label_of_a_notice_is_skipped(data):
    key = data.draw(st.sampled_from(list(notice._LABELS)))
    label = data.draw(st.from_regex(notice._LABELS[key], fullmatch=True))
    assert notice.sections(f"{label}：甲", "first") == {key: "甲"}
