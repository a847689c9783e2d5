import polars as pl
import pytest

from ricekg.nlp.extraction import Extractor, Passage


def marked(extractor, text):
    (reading,) = extractor.read([Passage(text)])
    return " ".join(f"{mention.text}/{mention.type}" for mention in reading.mentions)


def ids(extractor, *passage):
    (reading,) = extractor.read([Passage(*passage)])
    return {mention.text: mention.id for mention in reading.mentions}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sd1 突变体的株高和千粒重下降。", "sd1/Gene 株高/Phenotype 千粒重/Phenotype"),
        ("OsXYZ12-OE 植株的Zn含量降低。", "OsXYZ12/Gene Zn含量/Phenotype"),
        ("OsHKT1;5 和Os05g0333200 受盐胁迫诱导。", "OsHKT1;5/Gene Os05g0333200/Gene 盐胁迫/Environment"),
        ("该基因编码一个肉桂醇脱氢酶和一种蛋白激酶。", "肉桂醇脱氢酶/Gene"),
        ("根据结果，它在根、茎和叶中表达。", "根/Anatomy 茎/Anatomy 叶/Anatomy"),
        ("对稻瘟病菌的抗性即稻瘟病抗性。", "稻瘟病菌/Pathology 稻瘟病抗性/Phenotype"),
        ("品种云试888与日本晴杂交。", "云试888/Variety 日本晴/Variety"),
        ("在抽穗期取样，发现抽穗期延迟。", "抽穗期/Phenotype"),
        ("产物含有WRKY结构域和蔗糖结合结构域，位于标记RM123 附近。", ""),
        ("cDNA 全长678bp，编码225 个氨基酸，pH 为7 (Wang et al., 2007)。", ""),
        ("AS a rule the gene is lax, as Wang et al. saw at pH 7.", ""),
        ("It has a higher degree of branching.", ""),
        ("LAX 基因与此有关。", "LAX/Gene"),
        ("处理T1 和CK1 的数据用SPSS19.0 分析。", ""),
        (
            "Ghd7 raises plant height under drought stress, and ABA builds up in leaves.",
            "Ghd7/Gene plant height/Phenotype drought stress/Environment ABA/Chemical leaves/Anatomy",
        ),
    ],
)
def test_spans_and_types(extractor, text, expected):
    assert marked(extractor, text) == expected


def test_traditional_and_full_width_text_keeps_its_spelling(extractor):
    assert ids(extractor, "ＳＤ１基因影響葉綠素含量") == {
        "ＳＤ１": "Os01g0883800",
        "葉綠素含量": "TO:0000495",
    }


def test_namesakes_are_decided_by_the_page_then_by_weight_or_not_at_all(extractor):
    assert ids(extractor, "GS3 和TWIN1 基因") == {"GS3": "Os03g0407400", "TWIN1": None}
    assert ids(extractor, "GS3 基因", "Os12g0528400") == {"GS3": "Os12g0528400"}


def test_alleles_loci_and_bracketed_aliases_reach_their_gene(extractor):
    assert ids(extractor, "sd1-2 即LOC_Os01g66100.1。OsCKX2(Gn9z) 基因。") == {
        "sd1-2": "Os01g0883800",
        "LOC_Os01g66100.1": "Os01g0883800",
        "OsCKX2": "Os01g0197700",
        "Gn9z": "Os01g0197700",
    }


def test_another_species_gene_is_not_linked_to_rice(extractor):
    assert ids(extractor, "拟南芥GI 基因") == {"GI": None}


def test_a_defined_abbreviation_means_its_term_throughout(extractor):
    (reading,) = extractor.read([Passage("We measured plant height (PH). PH varied.")])
    assert [mention.id for mention in reading.mentions] == ["TO:0000207"] * 3


def test_the_graphs_chinese_names_come_before_the_lexicons(extractor):
    assert ids(extractor, "半矮秆") == {"半矮秆": "TO:0100207"}
    assert ids(Extractor(), "半矮秆") == {"半矮秆": "TO:0000207"}


def test_a_new_term_has_the_classifiers_probability(extractor):
    (reading,) = extractor.read([Passage("喷施了叶枯宁和苯甲醛。")])
    new = [mention for mention in reading.mentions + reading.doubtful if mention.probability < 1]
    assert new
    assert all(mention.id is None for mention in new)


def test_the_users_word_wins(graph_names):
    corrections = {"株高": (None, None), "小胖": ("Variety", "mine:1"), "GS3": ("Gene", "Os12g0528400")}
    extractor = Extractor(graph_names, corrections=corrections)
    assert ids(extractor, "GS3 影响小胖的株高，GS31 不影响") == {
        "GS3": "Os12g0528400",
        "小胖": "mine:1",
    }


def test_the_noun_rule_joins_a_noun_with_its_modifier_and_keeps_known_names_whole(graph_names):
    (reading,) = Extractor(graph_names, method="noun-rule").read([Passage("SD1影响千粒重和镁离子浓度")])
    assert [mention.text for mention in sorted(reading.mentions + reading.doubtful)] == [
        "SD1",
        "千粒重",
        "镁离子浓度",
    ]


@pytest.mark.parametrize(
    ("symbol", "is_own"),
    [
        ("OsNRL1-kd", True),
        ("nrl1-1D", True),
        ("OsNLR1", True),
        ("nrl", True),
        ("ttm7", True),
        ("nrl2", False),
    ],
)
def test_lines_alleles_and_slips_of_a_pages_symbol_link_to_its_gene(extractor, symbol, is_own):
    (reading,) = extractor.read([Passage(f"{symbol} 突变体变矮。", "Os12g0555600", ("NRL1",))])
    assert (reading.mentions[0].text, reading.mentions[0].id) == (symbol, "Os12g0555600" if is_own else None)


def test_the_codes_of_an_agronomy_paper_are_not_genes(extractor):
    paper = "在FACE 平台上设置GS3 和T1 两种模式，GS3 处理的产量高于LC2。" * 200 + "随后测定了Ghd7 基因。"
    (reading,) = extractor.read([Passage(paper)])
    assert [mention.text for mention in reading.mentions if mention.type == "Gene"] == ["Ghd7"]


def test_a_name_that_the_site_gives_to_the_wrong_term_links_to_the_right_one(graph_names):
    misnamed = graph_names.vstack(
        pl.DataFrame(
            [("千粒重", "TO:0000396", "Phenotype", "name_zh", 9.0)], graph_names.schema, orient="row"
        )
    )
    (reading,) = Extractor(misnamed).read([Passage("千粒重增加。")])
    assert [mention.id for mention in reading.mentions] == ["TO:0000382"]
