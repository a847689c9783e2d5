"""What a wording of a trait means, as a set of words that other wordings of it share."""

import re
from functools import cache

import polars as pl

from ricekg.core.names import HAN, plain
from ricekg.core.packaged import packaged
from ricekg.nlp.lexicon import entries

WORDINGS = packaged(__file__, "senses.toml")
_STIMULI = ("Chemical", "Environment", "Pathology")
_PLURAL = r"([a-z]{2}[a-hj-rtv-z])s\b"
# Short names of chemicals that are everyday words too.
_HOMOGRAPHS = ("as", "gas", "in", "no", "lead", "sam", "h")


def sense_words(text: pl.Expr) -> pl.Expr:
    """The words of an English text, with one word for all that mean the same."""
    wordings, meanings = _equivalents()
    said = _spaced(text).str.replace_many(wordings, meanings, leftmost=True)
    return said.str.replace_all(r"(\S) +ion ", "$1 ").str.extract_all(r"\S+")


def sense(name: pl.Expr) -> pl.Expr:
    """Equal for `nitrogen use efficiency` and `regulation of nitrogen utilization`."""
    return sense_words(name).list.set_difference(WORDINGS["fillers"].split()).list.sort().list.join(" ")


def terms_in(texts: pl.Series, names: pl.DataFrame) -> pl.DataFrame:
    """Each `text` with each `term` whose `name` it has: an English name's words may come in any order."""
    is_chinese = pl.col("name").str.contains(r"\p{Han}")
    said = texts.to_frame("text").with_columns(said=sense_words(pl.col("text")))
    wanted = (
        names.filter(~is_chinese)
        .select("term", sense=sense(pl.col("name")))
        .unique()
        .with_columns(word=pl.col("sense").str.split(" "))
        .explode("word")
    )
    words = said.select("text", word="said").explode("word").join(wanted, on="word", how="semi")
    # Only texts with a name's rarest word need a closer look.
    english = (
        wanted.join(words["word"].value_counts(), on="word", how="left")
        .sort("count", "word")
        .unique(["term", "sense"], keep="first")
        .join(words, on="word")
        .join(said, on="text")
        .filter(pl.col("sense").str.split(" ").list.set_difference("said").list.len() == 0)
    )
    chinese = names.filter(is_chinese, pl.col("name").str.len_chars() > 1)
    held = pl.col("text").str.extract_many(chinese["name"].implode(), overlapping=True)
    chinese = said.select("text", name=held).explode("name").join(chinese, on="name")
    return pl.concat(found.select("text", "term") for found in (english, chinese)).unique()


def in_english(name: str) -> str | None:
    """A Chinese name word for word, longest words first. None if a part of it is unknown."""
    rest, words = plain(name), []
    if not HAN.search(rest):
        return rest
    glossary = _glossary()
    while rest := rest.lstrip():
        known = next((rest[:end] for end in range(min(len(rest), 12), 0, -1) if rest[:end] in glossary), None)
        if not (word := known or re.split("[^A-Za-z0-9]", rest)[0]):
            return None
        words.append(glossary.get(word, word))
        rest = rest.removeprefix(word)
    return " ".join(words)


def _spaced(text: pl.Expr) -> pl.Expr:
    """In lower case and without plurals. Each word has its own space on either side."""
    words = text.str.to_lowercase().str.replace_all(r"[^\p{L}\d]+", "  ").str.replace_all(_PLURAL, "$1")
    return pl.format(" {} ", words.str.strip_chars())


@cache
def _equivalents() -> tuple[list[str], list[str]]:
    """Wordings, the longest first, and what replaces each."""
    own = {other: usual for usual, others in WORDINGS["same"].items() for other in others.split("|")}
    stimuli: dict[str, str] = {}
    for entry in entries():
        if entry.kind in _STIMULI:
            names = [name.lower() for name in (entry.name, *entry.synonyms) if name.isascii()]
            word = re.sub(r"\W", "", own.get(names[0], names[0]))
            stimuli |= {name: word for name in names if name not in _HOMOGRAPHS}
    pairs = [
        (other, " ".join(stimuli.get(word, word) for word in usual.split())) for other, usual in own.items()
    ]
    table = (
        pl.DataFrame([*pairs, *stimuli.items()], ["wording", "meaning"], orient="row")
        .select(wording=_spaced(pl.col("wording")), meaning=_spaced(pl.col("meaning")))
        .unique("wording", keep="first", maintain_order=True)
        .sort(pl.col("wording").str.len_bytes(), descending=True)
    )
    return table["wording"].to_list(), table["meaning"].to_list()


@cache
def _glossary() -> dict[str, str]:
    named = ((name, entry) for entry in reversed(entries()) for name in (entry.name_zh, *entry.synonyms))
    lexicon = {name: entry.name for name, entry in named if entry.kind != "Variety" and not name.isascii()}
    return lexicon | {
        word: english for english, words in WORDINGS["chinese"].items() for word in words.split("|")
    }
