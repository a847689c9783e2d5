import pytest
from hypothesis import given, settings, strategies

from ricekg.core.encoding import reading_as
from ricekg.core.messages import RicekgError
from ricekg.core.operations import OPERATIONS
from ricekg.files.text import AmbiguousEncoding, decode

LOCI = "Os01g0883800,1.5\n" * 30_000


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "sd1",
        "株高",
        "基因\r\nsd1\r\n",
        "Ⅱ优838\n汕优63\n",
        "黃華佔\n",
        "name\n冈46B\n",
        "25℃",
        "gene\nOs1βGlu4\nOsαCA1\n",
        "Ⅱ-32A",
        "PM1–PM2",
        LOCI + "株高",
        "基因\n" + LOCI,
    ],
    ids=lambda _: "",
)
def test_chinese_however_short_or_late(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize("text", ["name,note\nsd1,25°C\n", "cross\nIR64×Azucena\n", "name\nSão Paulo\n"])
def test_short_western_text_is_not_taken_for_chinese(text):
    assert decode(text.encode("cp1252"), "a.txt") == text


def test_text_cut_inside_a_character_is_refused():
    with pytest.raises(RicekgError, match="not text in a known encoding"):
        decode("株高很高的水稻品种".encode()[:-1], "a.txt")


@settings(derandomize=True, max_examples=100)
@given(strategies.text())
def test_marked_or_named_utf_8_is_always_utf_8(text):
    assert decode(f"\x01{text}".encode("utf-8-sig"), "a.txt") == f"\x01{text}"
    with reading_as("UTF8"):
        assert decode(f"\x01{text}".encode(), "a.txt") == f"\x01{text}"


@pytest.mark.parametrize("word", ["台农67", "叶色", "台农A", "农1", "Pita叶色", "IR8,女", "元丰", "茅台"])
def test_gbk_that_is_valid_utf_8_is_not_garbled(word):
    assert decode(f"name\n{word}\n".encode("gbk"), "a.txt") == f"name\n{word}\n"


@pytest.mark.parametrize(
    "text",
    [
        "叶色",
        "株高",
        "café",
        "Conceição",
        "Tú",
        "Bé",
        "25°C",
        "5 ± 2",
        "SNP,β,P",
        "α-amylase",
        "Gαβγ",
        "µm",
        "m²",
        "Hawaiʻi",
        "Tẻ",
        "Кубань",
        "riso è buono",
        "🌾",
    ],
)
def test_short_utf_8_is_not_refused(text):
    assert decode(text.encode(), "a.txt") == text


@pytest.mark.parametrize(("as_utf_8", "as_gbk"), [("δ", "未"), ("½18", "陆18"), ("Сад", "小邪写")])
def test_two_plausible_readings_need_the_encoding(as_utf_8, as_gbk):
    with pytest.raises(AmbiguousEncoding, match=f"{as_utf_8}.*{as_gbk}.*encoding='gbk'"):
        decode(as_utf_8.encode(), "a.txt")
    for encoding, text in (("utf-8", as_utf_8), ("GBK", as_gbk)):
        with reading_as(encoding):
            assert decode(as_utf_8.encode(), "a.txt") == text


def test_a_named_encoding_is_followed_unless_the_file_proves_another():
    with reading_as("shift-jis"):
        assert decode("コシヒカリ①".encode("cp932"), "a.txt") == "コシヒカリ①"
        assert (
            decode("品种名称".encode(), "a.txt") == decode("品种名称".encode("utf-16"), "a.txt") == "品种名称"
        )
    with reading_as("utf-8"), pytest.raises(RicekgError, match="is not utf-8 text"):
        decode("株高".encode("gbk"), "a.txt")
    for name in ("chinese-ish", "base64"):
        with pytest.raises(RicekgError, match="takes a name such as"), reading_as(name):
            pass


def test_every_command_that_reads_a_file_takes_the_encoding(sample_workspace, tmp_path):
    readers = ("add", "genes", "enrich", "candidates", "extract", "annotate", "evaluate", "kinship", "query")
    assert all("encoding" in OPERATIONS[name].inputs for name in readers)
    (file := tmp_path / "a.txt").write_bytes("未\n".encode("gbk"))
    with pytest.raises(AmbiguousEncoding):
        sample_workspace.find(file=file)
    assert sample_workspace.find(file=file, encoding="gbk")["input"].to_list() == ["未"]
