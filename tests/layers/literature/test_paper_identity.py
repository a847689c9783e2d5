import pytest

from ricekg.kg.inputs.records import Paper, Records
from ricekg.layers.literature.paper_identity import resolve_papers

TITLE = "A kinase of rice activates a cascade that shortens its grains"
LISTED = Paper("one:1", TITLE, "Li N", year=2008, pmid="1")


def nodes(*papers):
    return resolve_papers(Records.collect("test", papers)).nodes


@pytest.mark.parametrize(
    ("other", "count"),
    [
        (Paper("two:1", TITLE, year=2014), 1),
        (Paper("two:1", "The <i>kinase</i> of rice activates the cascade that shortens its grain."), 1),
        (Paper("document:1", TITLE, is_document=True), 1),
        (Paper("two:1", TITLE, pmid="2"), 2),
        (Paper("one:2", TITLE, "Wu A", year=2008), 2),
    ],
)
def test_papers_of_one_title(other, count):
    assert len(nodes(LISTED, other)) == count


def test_a_notice_of_retraction_marks_the_paper_that_it_names():
    notice = Paper("one:2", f"Retraction Note: {TITLE}", pmid="2")
    assert nodes(LISTED, notice)["retracted"].to_list() == [True, True]
    assert nodes(LISTED)["retracted"].item() is None
