import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ricekg.nlp.extraction import Passage
from ricekg.nlp.passages import Mention, Reading
from ricekg.nlp.running_text import RunningText


def found(extractor, text, *types):
    (reading,) = extractor.read([Passage(text)])
    return [mention.text for mention in reading.mentions if mention.type in types]


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("GS3 负调控粒 长。", "GS3 负调控粒长。"),
        ("GS3 负调控粒\r\n长。", "GS3 负调控粒长。"),
        ("Ghd7 increases plant hei\u00adght.", "Ghd7 increases plant height."),
        ("Ghd7 increases plant hei-\nght.", "Ghd7 increases plant height."),
        ("Ghd7 increases plant\r\nheight.", "Ghd7 increases plant height."),
        *(
            (f"Ghd7{mark} increases plant height.", "Ghd7 increases plant height.")
            for mark in ("⁵", "¹²⁻¹⁴", "①", "^5^", "[5,6]", "<sup>5</sup>", "$^{[5]}$", "^a")
        ),
        (
            "8 We saw that Ghd7 increases plant\n9 height in all of\n10 the lines we grew.",
            "We saw that Ghd7 increases plant height in all of the lines we grew.",
        ),
    ],
)
def test_layout_changes_no_link(extractor, written, clean):
    marred, whole = extractor.read([Passage(written), Passage(clean)])
    (link,), (wanted,) = marred.relations, whole.relations
    assert (link.subject.id, link.object.id) == (wanted.subject.id, wanted.object.id)
    assert written[link.object.start : link.object.end] == link.object.text


@pytest.mark.parametrize("text", ["Ca²⁺ and ¹⁵N", "株高 穗长 粒宽", "结果\n基因控制株高。", "粒\n长"])
def test_ions_rows_and_headings_stay(text):
    assert RunningText(text).plain == text


@settings(derandomize=True)
@given(st.text("株高ab1 \n\u00ad⁵-，"))
def test_every_letter_leads_back_to_itself(written):
    text = RunningText(written)
    letters = [Mention(n, n + 1, c, "Gene", None, 1) for n, c in enumerate(text.plain) if c.isalpha()]
    restored = text.as_written(Reading(letters, [], [])).mentions
    assert [mention.text for mention in restored] == [mention.text for mention in letters]


@pytest.mark.parametrize(
    ("text", "genes"),
    [
        ("The Ghd7 gene is shown (Figs. S1 and GS3; Table S5).", ["Ghd7", "GS3"]),
        ("Ghd7 基因的表达见图S2 和表S5。", ["Ghd7"]),
        ("At sowing date 1 (SD1), the Ghd7 gene was active. SD1 gave taller plants.", ["Ghd7"]),
        ("第一播期(SD1)的 Ghd7 基因表达较高。", ["Ghd7"]),
        ("Grain size 3 (GS3) shortens grains.", ["GS3"]),
    ],
)
def test_labels_and_symbols_defined_otherwise_are_no_genes(extractor, text, genes):
    assert found(extractor, text, "Gene") == genes


def test_traits_do_not_cross_words(extractor):
    assert found(extractor, "每一粒长出一株苗。这些叶长期保持绿色。这株高大的树。", "Phenotype") == []
    assert found(extractor, "株高大于对照，粒长出现分离。", "Phenotype") == ["株高", "粒长"]


def test_new_names_of_pests_and_varieties(extractor):
    text = "防治水稻紫秆病、黑腹叶蝉等病虫害，可用稻瘟酰胺。该品种中抗白叶枯病。"
    assert found(extractor, text, "Pathology") == ["水稻紫秆病", "黑腹叶蝉", "白叶枯病"]
    text = "荃两优丝苗、皖稻153和野香A是用R9113为父本育成的，种植水稻300亩。"
    assert found(extractor, text, "Variety") == ["荃两优丝苗", "皖稻153", "野香A", "R9113"]


def test_genes_and_chromosomes_are_no_varieties(extractor):
    assert found(extractor, "该品种中Xa27 基因位于水稻1号和水稻12号染色体。", "Variety", "Gene") == ["Xa27"]
