"""Conditions on genes, and how and, or and not join them."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ricekg.analysis.ask.question import NotUnderstoodError, Question, is_a
from ricekg.analysis.ask.vocabulary import Tag
from ricekg.analysis.ask.words import Word

_MARKS = (Tag.AND, Tag.JOIN, Tag.OR, Tag.NOT, Tag.NOT_AFTER, Tag.OPEN, Tag.CLOSE)
_VERBS = (Tag.AFFECTS, Tag.REGULATES, Tag.EXPRESSED, Tag.INTERACTS)
_DEEPEST = 8


class Link(NamedTuple):
    """The gene has a link to one of `ids`, or to a term under it. `trait` is its name for that command."""

    reading: str
    ids: tuple[str, ...]
    trait: str | None = None
    types: tuple[str, ...] = ()
    is_subject: bool | None = None


class Fact(NamedTuple):
    """Something about the gene `g` itself, with its spelling for the commands that take it."""

    reading: str
    cypher: str
    chromosome: int | None = None
    region: str | None = None


class Joined(NamedTuple):
    operator: str
    parts: tuple["Condition", ...]


type Condition = Link | Fact | Joined


def joined(operator: str, parts: list[Condition]) -> Condition:
    flat = [one for part in parts for one in parts_of(part, operator)]
    return flat[0] if len(flat) == 1 else Joined(operator, tuple(flat))


def parts_of(condition: Condition, operator: str) -> tuple[Condition, ...]:
    is_split = isinstance(condition, Joined) and condition.operator == operator
    return condition.parts if is_split and isinstance(condition, Joined) else (condition,)


def leaves(condition: Condition) -> Iterator[Link | Fact]:
    if isinstance(condition, Joined):
        for part in condition.parts:
            yield from leaves(part)
    else:
        yield condition


def needs_a_link(condition: Condition) -> bool:
    """Whether every gene that meets the condition has one of its links."""
    if isinstance(condition, Joined):
        needs = map(needs_a_link, condition.parts)
        return condition.operator != "NOT" and (any(needs) if condition.operator == "AND" else all(needs))
    return isinstance(condition, Link)


def written(condition: Condition, spell: Callable[[Link | Fact], str], inner: bool = False) -> str:
    if not isinstance(condition, Joined):
        return spell(condition)
    parts = [written(part, spell, inner=True) for part in condition.parts]
    if condition.operator == "NOT":
        return f"NOT {parts[0]}"
    text = f" {condition.operator} ".join(parts)
    return f"({text})" if inner else text


def combine(question: Question, conditions: Mapping[Word, Condition]) -> Condition:
    """As in speech, `or` binds most tightly, and `not` covers the whole list that follows it.

    Written in capitals, AND binds more tightly than OR, as it does for `trait`.
    """
    items = [word for word in question.words if word in conditions or word in question.find(*_MARKS)]
    question.take(*_MARKS)
    depth = 0
    for word in items:
        depth += (word.tag == Tag.OPEN) - (word.tag == Tag.CLOSE)
        if not 0 <= depth <= _DEEPEST:
            break
    if depth:
        raise NotUnderstoodError("The brackets do not pair up, or nest too deeply.")
    written_out = {word.text for word in items} >= {"AND", "OR"}
    return _Reader(question, conditions, written_out).either(iter(items))


class _Run(NamedTuple):
    """Alternatives, perhaps all denied."""

    parts: list[Condition]
    denied: bool
    last: Word


def _is_bare(*runs: _Run) -> bool:
    return all(run.last.tag != Tag.OPEN for run in runs)


class _Reader(NamedTuple):
    question: Question
    conditions: Mapping[Word, Condition]

    is_boolean: bool

    def either(self, items: Iterator[Word]) -> Condition:
        options, is_over = [], False
        while not is_over:
            parts, is_over = self._all(items)
            options += [joined("AND", parts)] if parts else []
        return joined("OR", options)

    def _all(self, items: Iterator[Word]) -> tuple[list[Condition], bool]:
        is_over = True
        runs: list[_Run] = []
        marks: list[Word] = []
        listed = 0  # how many of the last runs form a list, as in `A, B or C`
        for word in items:
            if word.tag == Tag.CLOSE or (self.is_boolean and word.text == "OR" and runs):
                is_over = word.tag == Tag.CLOSE
                break
            if word.tag == Tag.NOT_AFTER:
                if not runs or any(mark.tag == Tag.NOT for mark in marks):
                    raise NotUnderstoodError(f"It is not clear what {word.text!r} rules out.")
                # 除了…以外 is one denial, and 与A和B无关 denies both.
                if listed > 1 and not self._starts_a_list(runs[-listed]):
                    raise NotUnderstoodError(
                        f"It is not clear how much {word.text!r} covers. Use NOT instead."
                    )
                runs[-listed:] = [self._merged(runs[-listed:])._replace(denied=True)]
                listed = 1
            elif word in self.conditions or word.tag == Tag.OPEN:
                inner = self.either(items) if word.tag == Tag.OPEN else self.conditions[word]
                if any(leaves(inner)):
                    listed = self._add(runs, listed, marks, word, inner)
                    marks = []
            else:
                marks.append(word)
        if dangling := [mark for mark in marks if mark.tag in (Tag.NOT, Tag.OR)]:
            raise NotUnderstoodError(f"It is not clear what {dangling[0].text!r} applies to.")
        each = [(joined("OR", run.parts), run.denied) for run in runs]
        return [Joined("NOT", (part,)) if denied else part for part, denied in each], is_over

    def _add(self, runs: list[_Run], listed: int, marks: list[Word], word: Word, new: Condition) -> int:
        tags = [mark.tag for mark in marks]
        run = _Run([new], Tag.NOT in tags, word)
        if tags.count(Tag.NOT) > 1:
            raise NotUnderstoodError("It has a double negation.")
        if not runs:
            runs.append(run)
            return 1
        last = runs[-1]
        between = [one.tag for one in self.question.words if last.last.end <= one.start < word.start]
        is_listed = set(tags) == {Tag.JOIN} and last.last.tag == word.tag and not set(between) & set(_VERBS)
        is_place = {last.last.tag, word.tag} <= {Tag.CHROMOSOME, Tag.INTERVAL, Tag.LENGTH}
        if Tag.OR in tags and run.denied:
            raise NotUnderstoodError("It has `or not`. Ask the two halves apart.")
        if (
            Tag.OR in tags
            and isinstance(new, Link) != isinstance(last.parts[-1], Link)
            and _is_bare(last, run)
        ):
            raise NotUnderstoodError("It is not clear how far `or` reaches. Add brackets.")
        if Tag.OR in tags:
            runs[-listed:] = [self._merged([*runs[-listed:], run])]
            return 1
        # No gene is in two places, so `and` between places means either.
        if (is_listed and last.denied) or (is_place and not run.denied and not last.denied):
            runs[-1] = self._merged([last, run])
            return 1
        runs.append(run)
        return (
            listed + 1
            if is_listed and all(mark.text != "与" and mark.text.lower() != "and" for mark in marks)
            else 1
        )

    def _starts_a_list(self, run: _Run) -> bool:
        return is_a(self.question.before(run.last), Tag.JOIN, Tag.NOT)

    @staticmethod
    def _merged(runs: list[_Run]) -> _Run:
        return _Run([part for run in runs for part in run.parts], runs[0].denied, runs[-1].last)
