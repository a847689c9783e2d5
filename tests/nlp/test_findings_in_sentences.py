"""Sentences with one clear answer: all the links between genes and traits, with their signs."""

from pathlib import Path

import polars as pl
import pytest

from ricekg.nlp.extraction import Extractor, Passage

NAMES = {
    "Os07g0261200": "Ghd7",
    "Os03g0407400": "GS3",
    "Os10g0463400": "Ehd1",
    "Os06g0157700": "Hd3a",
    "Os01g0883800": "SD1",
    "TO:0000207": "height",
    "TO:0006001": "salt",
    "TO:0000429": "salt",
    "TO:0000276": "drought",
    "TO:0000188": "drought",
    "TO:0000137": "heading",
    "TO:0002616": "heading",
    "TO:0000074": "blast",
    "TO:0000734": "length",
    "TO:0000346": "tillers",
}
# Model-written. Each line has a text, a bar, and its links.
CASES = Path(__file__).with_name("plain_sentences.txt").read_text("utf-8")


@pytest.mark.parametrize(("text", "links"), [line.split(" |") for line in CASES.splitlines()])
def test_a_sentence_gives_its_links_and_no_others(extractor, text, links):
    (reading,) = extractor.read([Passage(text)])
    found = {
        f"{NAMES.get(link.subject.id)} {NAMES.get(link.object.id, link.object.id)} {link.sign or '?'}"
        for link in reading.relations
        if link.type in ("AFFECTS", "REGULATES", "INTERACTS_WITH")
    }
    assert found == {link.strip() for link in links.split(",") if link}


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("D14 physically interacts with SLR1.", ("D14", "INTERACTS_WITH", "SLR1", None)),
        ("D14-dependent degradation of D53.", ("D14", "REGULATES", "D53", "-")),
        ("D53的降解依赖D14。", ("D14", "REGULATES", "D53", "-")),
        ("SLR1 is an up-regulator of Ehd1.", ("SLR1", "REGULATES", "Ehd1", "+")),
    ],
)
def test_names_that_look_like_codes_or_descriptions_keep_their_links(text, link):
    names = ["D14", "D53", "SLR1", "Ehd1", "regulator of Ehd1"]
    rows = [
        (name, f"Os01g010{number}000", "Gene", "name" if " " in name else "symbol", 1.0)
        for number, name in enumerate(names)
    ]
    extractor = Extractor(pl.DataFrame(rows, schema=["name", "id", "kind", "field", "weight"], orient="row"))
    (reading,) = extractor.read([Passage(text)])
    assert [(one.subject.text, one.type, one.object.text, one.sign) for one in reading.relations] == [link]
