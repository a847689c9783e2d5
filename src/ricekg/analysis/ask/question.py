"""A question's words, and the account of which of them have been used."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ricekg.analysis.ask.summaries import Summary
from ricekg.analysis.ask.vocabulary import Tag
from ricekg.analysis.ask.words import Entity, Word
from ricekg.kg.graph import Graph

_OTHERS_NAMED = 4


class NotUnderstoodError(Exception):
    """Says what in the question could not be used. The caller adds examples."""


class Call(NamedTuple):
    """One command. The answer and the line shown are both made from it, so they cannot differ."""

    command: str
    arguments: list[str]
    options: dict[str, Any]

    def line(self) -> str:
        words = ["ricekg", self.command, *self.arguments]
        for name, given in self.options.items():
            option = f"--{name.replace('_', '-')}"
            for value in given if isinstance(given, list) else [given] if given else []:
                words += [option] if value is True else [option, str(value)]
        return " ".join(word if word.isalnum() else shlex.quote(word) for word in words)


class Plan(NamedTuple):
    reading: str
    call: Call
    summarise: Summary


@dataclass
class Question:
    graph: Graph
    words: list[Word]
    used: set[Word] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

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

    def entity(self, word: Word) -> Entity:
        """The likeliest entity of a name."""
        self.use(word)
        self.note_others(word, word.meant[:1])
        return word.meant[0]

    def note_others(self, word: Word, taken: list[Entity]) -> None:
        ids = {entity.id for entity in taken}
        others = [entity for entity in word.entities if entity.id not in ids and _is_rival(entity, word)]
        if others and word.meant[0].field != "id":
            more = f" and {len(others) - _OTHERS_NAMED} more" if others[_OTHERS_NAMED:] else ""
            self.note(
                f"{word.text} is taken as {taken[0]}. It could also be "
                f"{', '.join(map(str, others[:_OTHERS_NAMED]))}{more}; ask with the id to choose."
            )
        if word.meant[0].match == "guess":
            self.note(f"{word.text} is taken to mean {word.meant[0].matched}.")

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def _is_rival(entity: Entity, word: Word) -> bool:
    """Genes whose full name is a trait's, and terms that are only related to the name, need no warning."""
    if entity.kind == "Gene":
        return entity.match != "guess" and (word.tag == Tag.GENE or entity.field == "symbol")
    return entity.field != "related" and (entity.match != "guess" or entity.kind == "Phenotype")


def is_a(word: Word | None, *tags: Tag) -> bool:
    return word is not None and word.tag in tags


def quoted(words: Iterable[Word]) -> str:
    return ", ".join(dict.fromkeys(repr(word.text) for word in words))


def _first(words: Iterable[Word], skipping: Iterable[Tag]) -> Word | None:
    skipped = {Tag.FILLER, *skipping}
    return next((word for word in words if word.tag not in skipped), None)
