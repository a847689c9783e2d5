import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg.core.messages import RicekgError
from ricekg.crawler.gene_page import parse_gene_page
from ricekg.files.text import read_text
from ricekg.nlp.tagger import Token, tag, tag_many

SENTENCES = [
    "水稻半矮秆基因sd1控制株高，突变体的节间明显缩短。",
    "过表达 OsWRKY45 的植株   对稻瘟病的抗性增强（P<0.01）。",
    "该基因位于第1染色体RM212--RM315之间，约3.5 cM……",
    "2019年5月在湖南省长沙市和黑龙江省五常市试种，亩产650.3公斤！",
    "见《中国水稻科学》、《稻》和《一个长得超过十个字的水稻书名》。",
    "育种家因地制宜，精益求精，真是一举两得吧？",
    "這個基因調控水稻的抽穗期。",
    "　　全角ＡＢＣ１２３　和表情🌾以及𠮷。",
    "Ghd7 delays heading under long days (Xue et al., 2008).",
    "第一行\n\n第二行 \n 第三行",
    "稻",
]


@pytest.fixture(scope="module")
def oracle():
    import thulac

    package = thulac.thulac()
    return lambda text: [(word, label) for word, label in package.cut(text) if word.strip()]


def words(text):
    return [(token.text, token.tag) for token in tag(text)]


def test_tokens_have_tags_and_offsets():
    assert tag(" 水稻  基因。") == [
        Token("水稻", "n", 1, 3),
        Token("基因", "n", 5, 7),
        Token("。", "w", 7, 8),
    ]
    assert tag("") == tag(" \r\n\t") == tag_many([]) == []


@pytest.mark.parametrize("text", SENTENCES)
def test_agrees_with_the_package(oracle, text):
    assert words(text) == oracle(text)


@given(st.lists(st.sampled_from([*"水稻的了不，。-.( )a1%…—", "北京", "海淀区", "《水稻》", "一举", "两得"])))
def test_agrees_with_the_package_around_punctuation(oracle, pieces):
    text = "".join(pieces)
    assert words(text) == oracle(text)


def test_agrees_with_the_package_on_real_text(oracle, real_data):
    pages = sorted((real_data / "ricedata/gene_pages").glob("*/*"))[::110]
    texts = [section.text for page in pages for section in parse_gene_page(read_text(page)).sections]
    texts += [read_text(paper)[:600] for paper in sorted((real_data / "text/chinaxiv").iterdir())[::12]]
    assert sum(map(len, texts)) > 5000
    assert [words(text) for text in texts] == [oracle(text) for text in texts]


@pytest.mark.parametrize(("blank", "plain"), [("\t", " "), ("\xa0", " "), ("\r\n", "\n"), ("\u2028", "\n")])
def test_differs_in_that_all_white_space_separates_words(oracle, blank, plain):
    assert words(f"水{blank}稻基因") == oracle(f"水{plain}稻基因")


def test_differs_in_that_contradictory_punctuation_rules_do_not_fuse_the_line(oracle):
    text = "这是水稻-吧%的基因"
    assert [word for word, _ in oracle(text)] == [text]
    assert {("水稻", "n"), ("基因", "n")} <= set(words(text))


def test_differs_in_that_a_title_never_swallows_a_space(oracle):
    assert "稻 " in dict(oracle("《稻 麦》"))
    assert [word for word, _ in words("《稻 麦》")] == ["《", "稻", "麦", "》"]


@given(st.text(st.sampled_from("水稻吧的《》-，  \t\r\n\ud800\0") | st.characters()))
def test_tokens_cover_exactly_what_is_not_white_space(text):
    tokens = tag(text)
    assert all(token.text == text[token.start : token.end] != "" for token in tokens)
    covered = [offset for token in tokens for offset in range(token.start, token.end)]
    assert covered == [offset for offset, character in enumerate(text) if not character.isspace()]


@given(st.lists(st.sampled_from([*SENTENCES, "", "\n", "北京", "市"])))
def test_texts_tagged_together_do_not_affect_each_other(texts):
    assert tag_many(iter(texts)) == [tag(text) for text in texts]


@pytest.mark.parametrize("unit", ["水稻基因", "-", "a ", "。"])
def test_a_very_long_line_loses_nothing(unit):
    text = unit * (120_000 // len(unit))
    tokens = tag(text)
    assert "".join(token.text for token in tokens) == text.replace(" ", "")
    assert tokens[-1].end == len(text.rstrip())


def test_a_very_long_line_is_cut_between_sentences():
    assert words("水稻基因控制性状。" * 12_000) == words("水稻基因控制性状。") * 12_000


def test_threads_get_the_same_tokens():
    texts = [sentence * 200 for sentence in SENTENCES]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tag, texts)) == tag_many(texts)


def test_a_later_process_compiles_nothing_and_never_imports_the_package():
    tag("水稻")
    script = (
        "import sys; from ricekg.nlp.tagger import tag; assert 'numba' not in sys.modules;"
        "tag('rice'); assert 'thulac' not in sys.modules"
    )
    environment = os.environ | {"NUMBA_DEBUG_CACHE": "1"}
    log = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert "data loaded" in log
    assert "data saved" not in log


def test_a_damaged_model_says_how_to_reinstall(tmp_path):
    from ricekg.nlp.tagger.model import read_model

    (tmp_path / "model_c_label.txt").write_text("0v\n", encoding="ascii")
    (tmp_path / "model_c_model.bin").write_bytes(bytes(64))
    with pytest.raises(RicekgError, match=r"damaged.*pip install"):
        read_model(tmp_path)
