import pytest

from ricekg.nlp.extraction import Passage


def stated(extractor, *passage):
    (reading,) = extractor.read([Passage(*passage)])
    return [
        " ".join(
            filter(
                None, (r.subject.text, r.type, r.object.text, r.effect, r.perturbation, r.hedged and "hedged")
            )
        )
        for r in reading.relations
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sd1 突变体的株高降低。", ["sd1 AFFECTS 株高 decreases mutant"]),
        ("過量表達GS3 顯著提高了千粒重。", ["GS3 AFFECTS 千粒重 increases overexpression"]),
        ("GS3 可能调控粒长。", ["GS3 AFFECTS 粒长 hedged"]),
        ("GS3 控制粒长，但不影响株高。", ["GS3 AFFECTS 粒长"]),
        ("gs3 突变体雄性不育。", ["gs3 AFFECTS 雄性不育 mutant"]),
        ("Ghd7 在叶片中表达，在根中不表达。", ["Ghd7 EXPRESSED_IN 叶片"]),
        (
            "Ghd7 受干旱诱导，被ABA 抑制。",
            ["Ghd7 RESPONDS_TO 干旱 increases", "Ghd7 RESPONDS_TO ABA decreases"],
        ),
        (
            "GS3 增强了对稻瘟病的抗性。",
            ["GS3 RESISTS 稻瘟病 increases", "GS3 AFFECTS 稻瘟病的抗性 increases"],
        ),
        ("Ghd7 抑制Ehd1 的表达。", ["Ghd7 REGULATES Ehd1 decreases"]),
        ("Hd3a 受Ehd1 激活。", ["Ehd1 REGULATES Hd3a increases"]),
        ("Ghd7 与Ehd1、Hd3a 互作。", ["Ghd7 INTERACTS_WITH Ehd1", "Ghd7 INTERACTS_WITH Hd3a"]),
        (
            "Overexpression of Ghd7 increased plant height but had no effect on grain length.",
            ["Ghd7 AFFECTS plant height increases overexpression"],
        ),
        ("Ghd7 may interact with Ehd1.", ["Ghd7 INTERACTS_WITH Ehd1 hedged"]),
        ("Ghd7 is induced by drought.", ["Ghd7 RESPONDS_TO drought increases"]),
        ("Ghd7 is mainly expressed in roots.", ["Ghd7 EXPRESSED_IN roots"]),
    ],
)
def test_what_a_sentence_states(extractor, text, expected):
    assert stated(extractor, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "GS3 不影响株高。",
        "GS3 不影响株高、穗长和千粒重。",
        "GS3 对株高没有显著影响。",
        "gs3 突变体的株高与野生型无显著差异。",
        "gs3 突变体的株高、穗长，以及千粒重均未改变。",
        "gs3 突变体株高正常。",
        "Ghd7 不受干旱诱导。",
        "Ghd7 在叶片、茎秆、所有老的部位中检测不到表达。",
        "gs3 突变体的株高并未降低。",
        "Ghd7 与Ehd1 不能互作。",
        "GS3 是否影响株高尚不清楚。",
        "株高是决定产量的重要性状。",
        "GS3 had no effect on plant height.",
        "GS3 did not affect plant height, grain length, or tiller number.",
        "Neither GS3 nor Ghd7 affects plant height.",
        "Plant height was unaffected in gs3 mutants.",
        "Does GS3 control plant height?",
    ],
)
def test_denials_questions_and_background_yield_nothing(extractor, text):
    assert stated(extractor, text) == []
    assert stated(extractor, text, "Os03g0407400", ("GS3",)) == []


@pytest.mark.parametrize(
    ("text", "section", "perturbation"),
    [
        ("该基因控制株高。", "", None),
        ("突变体的株高降低。", "", "mutant"),
        ("控制水稻株高。", "", None),
        ("株高显著降低。", "突变体表型", "mutant"),
    ],
)
def test_an_implied_subject_is_the_pages_gene(extractor, text, section, perturbation):
    on_page, elsewhere = extractor.read([Passage(text, "Os01g0883800", ("SD1",), section), Passage(text)])
    assert [(r.subject.id, r.object.id, r.perturbation) for r in on_page.relations] == [
        ("Os01g0883800", "TO:0000207", perturbation)
    ]
    assert elsewhere.relations == []


def test_a_link_keeps_its_own_sentence(extractor):
    text = "这是背景。 SD1 控制株高（Li et al. 2002）。\n其他内容。"
    ((link,),) = (reading.relations for reading in extractor.read([Passage(text)]))
    assert text[link.start : link.end] == "SD1 控制株高（Li et al. 2002）。"


def test_tolerance_joins_the_term_under_which_the_graph_files_sensitivity(extractor):
    (reading,) = extractor.read([Passage("GS3 提高了耐盐性。")])
    assert [link.object.id for link in reading.relations] == ["TO:0000429"]


def test_an_umbrella_trait_gives_way_to_the_specific_one(extractor):
    assert stated(extractor, "GS3 调控抗病性。") == ["GS3 AFFECTS 抗病性"]
    assert stated(extractor, "GS3 调控抗病性。GS3 调控稻瘟病抗性。") == ["GS3 AFFECTS 稻瘟病抗性"]


@pytest.mark.parametrize(
    ("text", "trait"),
    [
        ("gs3 突变体的叶片在苗期正常，随后叶片逐渐发黄。", "TO:0000326"),
        ("gs3 突变体不能形成成熟花粉。", "TO:0000218"),
        ("GS3 对不定根的形成是必需的。", "TO:0001006"),
        ("gs3 突变体的结实率下降。", "TO:0000455"),
        ("GS3 过表达植株在盐处理下的存活率更高。", "TO:0000429"),
        ("GS3 调控籽粒长度和重量。", "TO:0000919"),
        ("GS3 controls grain length and weight.", "TO:0000919"),
    ],
)
def test_a_trait_that_is_described_and_not_named(extractor, text, trait):
    (reading,) = extractor.read([Passage(text)])
    assert trait in [link.object.id for link in reading.relations]


@pytest.mark.parametrize(
    "text",
    [
        "gs3 突变体的叶片没有发黄。",
        "gs3 突变体未出现花粉发育异常。",
        "gs3 突变体的花粉发育正常。",
        "GS3 对不定根的形成不是必需的。",
        "过量表达GS3 不足以增强对稻瘟病的抗性。",
    ],
)
def test_a_denied_description_yields_nothing(extractor, text):
    assert stated(extractor, text) == []


def test_a_trait_in_an_aside_belongs_to_the_gene_that_the_aside_describes(extractor):
    text = "Ghd7 interacts with GS3, a negative regulator of grain length."
    assert stated(extractor, text) == ["GS3 AFFECTS grain length decreases", "Ghd7 INTERACTS_WITH GS3"]


def test_a_family_name_gives_way_to_the_gene_that_follows_it(extractor):
    assert stated(extractor, "AP2/EREBP 转录因子基因Ghd7 受干旱诱导。") == ["Ghd7 RESPONDS_TO 干旱 increases"]


def test_one_verb_covers_a_list_of_diseases(extractor):
    assert "GS3 RESISTS 白叶枯病" in stated(extractor, "GS3 赋予水稻抗稻瘟病和白叶枯病的能力。")


def test_a_mutants_description_runs_on_past_a_semicolon(extractor):
    page = ("Os03g0407400", ("GS3",), "表型特征")
    assert stated(extractor, "gs3 突变体粒长增加；叶片暗绿。", *page)[-1] == "AFFECTS 叶片暗绿 mutant"


def test_a_double_mutant_speaks_for_both_genes(extractor):
    links = stated(extractor, "sd1 gs3 双突变体的株高降低。")
    assert links == [f"{gene} AFFECTS 株高 decreases mutant" for gene in ("sd1", "gs3")]


LOST = """Loss of SD1|Lack of SD1|The absence of functional SD1|Disruption of SD1|A deletion in the SD1 gene
Inactivation of SD1|Silencing SD1|Depletion of SD1|Deleting SD1|Knocking out SD1|Loss of SD1 activity
SD1 deficiency|SD1 deletion|SD1 suppression|A defect in SD1|A null allele of SD1|CRISPR editing of SD1
Reduced expression of SD1|Reduced SD1 expression|Repression of SD1|Lowering the expression of SD1
We found that down-regulation of SD1|In rice, inhibition of SD1|Loss of the rice gene SD1"""
RAISED = """Overexpression of SD1|Increased expression of SD1|Elevated SD1 levels|Up-regulation of SD1
Activation of SD1|SD1 upregulation|Enhancing SD1 expression|A gain-of-function mutation in SD1
Higher expression of SD1|Overproduction of SD1"""
LOST_ZH = """SD1缺失|SD1功能丧失|敲除SD1|SD1失活|SD1基因的丢失|缺少SD1|缺乏有功能的SD1|SD1失去功能|SD1无功能
破坏SD1|SD1功能缺陷|抑制SD1的表达|SD1表达量降低|SD1下调表达|SD1低表达|编辑SD1|SD1表达受抑制"""
RAISED_ZH = "过表达SD1|提高SD1的表达|SD1表达量升高|上调SD1|SD1高表达|激活SD1|增强SD1的表达"


@pytest.mark.parametrize(
    ("wordings", "mark", "trait", "lowers", "changes"),
    [
        (LOST, "mutant", "plant height", " reduces ", " alters "),
        (RAISED, "overexpression", "plant height", " reduces ", " alters "),
        (LOST_ZH, "mutant", "株高", "会降低", "会改变"),
        (RAISED_ZH, "overexpression", "株高", "会降低", "会改变"),
    ],
    ids=["lost", "raised", "lost-zh", "raised-zh"],
)
def test_a_changed_gene_is_marked_and_its_change_is_not_the_traits(
    extractor, wordings, mark, trait, lowers, changes
):
    expected = {
        wording + verb + trait: [f"SD1 AFFECTS {trait} {effect}{mark}"]
        for wording in wordings.replace("\n", "|").split("|")
        for verb, effect in ((lowers, "decreases "), (changes, ""))
    }
    assert {text: stated(extractor, text) for text in expected} == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Plants lacking SD1 show reduced plant height.", ["SD1 AFFECTS plant height decreases mutant"]),
        ("The plant height is reduced when SD1 is deleted.", ["SD1 AFFECTS plant height decreases mutant"]),
        ("SD1-deficient plants had lower plant height.", ["SD1 AFFECTS plant height decreases mutant"]),
        (
            "SD1 encodes an oxidase, and its loss reduces plant height.",
            ["SD1 AFFECTS plant height decreases mutant"],
        ),
        (
            "Loss of GS3 and Ghd7 increases grain weight.",
            [f"{gene} AFFECTS grain weight increases mutant" for gene in ("GS3", "Ghd7")],
        ),
        (
            "Overexpression of GS3, Ghd7, and SD1 reduces grain weight.",
            [f"{gene} AFFECTS grain weight decreases overexpression" for gene in ("GS3", "Ghd7", "SD1")],
        ),
        (
            "Overexpression of GS3 reduces grain length and loss of GS3 increases grain weight.",
            [
                "GS3 AFFECTS grain length decreases overexpression",
                "GS3 AFFECTS grain weight increases mutant",
            ],
        ),
        ("Overexpression or knockout of GS3 reduces grain weight.", ["GS3 AFFECTS grain weight"]),
        ("In the absence of Ghd7, Ehd1 increases plant height.", ["Ehd1 AFFECTS plant height increases"]),
        ("Ehd1 increases plant height in the absence of Ghd7.", ["Ehd1 AFFECTS plant height increases"]),
        ("Up-regulation of Ghd7 by drought was strong.", []),
        ("Overexpression of Ghd7 was insufficient to increase plant height.", []),
        ("The reduced plant height was rescued in the sd1 mutant.", ["sd1 AFFECTS plant height mutant"]),
        ("Ghd7 is induced by zinc withdrawal.", ["Ghd7 RESPONDS_TO zinc"]),
        ("干旱处理后Ghd7 的表达量升高。", ["Ghd7 RESPONDS_TO 干旱 increases"]),
        (
            "GS3 reduces grain length in rice.Loss of Ghd7 increases grain weight.",
            ["GS3 AFFECTS grain length decreases", "Ghd7 AFFECTS grain weight increases mutant"],
        ),
    ],
)
def test_whose_change_it_is(extractor, text, expected):
    assert [link for link in stated(extractor, text) if "REGULATES" not in link] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ghd7 编码一个核蛋白，激活Ehd1 的表达。",
        "Ghd7 编码一个核蛋白，通过上调Ehd1 起作用。",
        "Ghd7 entered the nucleus and activated Ehd1 expression.",
        "Ghd7 is a nuclear protein, which acts by activating Ehd1.",
    ],
)
def test_a_change_that_one_gene_makes_in_another_is_regulation(extractor, text):
    assert stated(extractor, text) == ["Ghd7 REGULATES Ehd1 increases"]
