"""Numbers with their comparisons: 低于100厘米, 2015年以后, between 25 and 30 g."""

import re

from ricekg.analysis.ask.question import Question, is_a
from ricekg.analysis.ask.vocabulary import NUMBER, UNIT, UNITS, Tag
from ricekg.analysis.ask.words import Word
from ricekg.core.messages import RicekgError

LEADING = {Tag.LESS: "<", Tag.MORE: ">", Tag.AT_MOST: "<=", Tag.AT_LEAST: ">="}
TRAILING = {Tag.OR_LESS: "<=", Tag.OR_MORE: ">=", Tag.EARLIER: "<", Tag.LATER: ">"}


def sign_of(question: Question, word: Word) -> str | None:
    """The comparison before or after a number, which is thereby used."""
    for near, signs in ((question.before(word), LEADING), (question.after(word), TRAILING)):
        if near and near.tag in signs and near not in question.used:
            question.use(near)
            return signs[near.tag]
    return None


def bounds(question: Question, word: Word, scale: float = 1) -> list[str]:
    """Such as `<100`, or `>=25` and `<=30` for a range."""
    question.use(word)
    numbers = [f"{number * scale:g}" for number in sorted(map(float, re.findall(NUMBER, word.text)))]
    if is_a(opening := question.before(word), Tag.FROM):
        question.use(opening)
    if len(numbers) > 1:
        return [f">={numbers[0]}", f"<={numbers[-1]}"]
    return [(sign_of(question, word) or "=") + numbers[0]]


def years(question: Question) -> list[str]:
    found = [f"year{bound}" for word in question.find(Tag.YEAR) for bound in bounds(question, word)]
    if len(found) > 1 and any(bound.startswith("year=") for bound in found):
        raise RicekgError("several_years", "It names several years. Give one, or a span such as 2010-2015.")
    return found


def unit_of(word: Word) -> tuple[str, float] | None:
    given = re.search(f"(?:{UNIT})$", word.text.lower())
    return next((unit for words, unit in UNITS.items() if given and re.fullmatch(words, given[0])), None)
