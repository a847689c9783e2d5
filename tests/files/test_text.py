import pytest
from hypothesis import given, settings, strategies

from ricekg.core.messages import RicekgError
from ricekg.files.text import decode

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
def test_valid_utf_8_is_always_utf_8(text):
    assert decode(f"\x01{text}".encode(), "a.txt") == f"\x01{text}"
