"""A question's words, and the account of which of them have been used."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from ricekg.analysis.ask.summaries import Summary
from ricekg.analysis.ask.vocabulary import Tag
from ricekg.analysis.ask.words import Entity, Word
from ricekg.core.messages import phrase
from ricekg.core.notes import note
from ricekg.core.remedies import Call
from ricekg.kg.graph import Graph

_OTHERS_NAMED = 4


class Plan(NamedTuple):
    """The command shown is made from `call`, and so is the answer, unless its `rows` are known already."""

    reading: str
    call: Call
    summarise: Summary
    rows: pl.DataFrame | None = None


@dataclass
class Question:
    graph: Graph
    words: list[Word]
    used: set[Word] = field(default_factory=set)
    directed: list[Word] = field(default_factory=list)  # the words as they were, if they give a direction

    def find(self, *tags: Tag) -> list[Word]:
        return [word for word in self.words if word.tag in tags and word not in self.used]

    def take(self, *tags: Tag) -> list[Word]:
        found = self.find(*tags)
        self.used.update(found)
        return found

    def use(self, *words: Word | None) -> None:
        self.used.update(filter(None, words))

    def before(self, word: Word, skipping: Iterable[Tag] = ()) -> Word | None:
        return _first(reversed(self.words[: self.words.index(word)]), skipping)

    def after(self, word: Word, skipping: Iterable[Tag] = ()) -> Word | None:
        return _first(self.words[self.words.index(word) + 1 :], skipping)

    def beside(self, word: Word, *tags: Tag, skipping: Iterable[Tag] = ()) -> list[Word]:
        """The words before and after `word`, if they have one of `tags`."""
        near = (self.before(word, skipping), self.after(word, skipping))
        return [one for one in near if one and one.tag in tags]

    def between(self, first: Word, second: Word) -> list[Word]:
        return [word for word in self.words if first.start < word.start < second.start]

    def entity(self, word: Word) -> Entity:
        """The likeliest entity of a name."""
        self.use(word)
        self.note_others(word, word.meant[:1])
        return word.meant[0]

    def note_others(self, word: Word, taken: list[Entity]) -> None:
        ids = {entity.id for entity in taken}
        others = [entity for entity in word.entities if entity.id not in ids and _is_rival(entity, word)]
        if others and word.meant[0].field != "id":
            note(
                "other_meanings",
                "{name} is taken as {taken}. It could also be {others}; ask with the id to choose.",
                name=word.text,
                taken=taken[0],
                others=first_few(others, _OTHERS_NAMED),
            )
        if word.meant[0].match == "guess":
            note(
                "name_guessed", "{name} is taken to mean {full}.", name=word.text, full=word.meant[0].matched
            )


def first_few(items: Sequence[object], most: int) -> list[object]:
    """The first items, and how many more there are."""
    return [*items[:most], phrase("{n} more", n=len(items) - most)] if items[most:] else list(items)


def _is_rival(entity: Entity, word: Word) -> bool:
    """Genes whose full name is a trait's, and terms that are only related to the name, need no warning."""
    if entity.kind == "Gene":
        return entity.match != "guess" and (word.tag == Tag.GENE or entity.field == "symbol")
    return entity.field != "related" and (entity.match != "guess" or entity.kind == "Phenotype")


def is_a(word: Word | None, *tags: Tag) -> bool:
    return word is not None and word.tag in tags


def quoted(words: Iterable[Word]) -> list[str]:
    return list(dict.fromkeys(repr(word.text) for word in words))


def _first(words: Iterable[Word], skipping: Iterable[Tag]) -> Word | None:
    skipped = {Tag.FILLER, *skipping}
    return next((word for word in words if word.tag not in skipped), None)
