"""The conditions that a question puts on varieties, written as `varieties` takes them in `where`."""

import re

from ricekg.analysis.ask.amounts import LEADING, TRAILING, bounds, unit_of
from ricekg.analysis.ask.question import Question, is_a
from ricekg.analysis.ask.vocabulary import Tag, tidy, whole_numbers
from ricekg.analysis.ask.words import Word
from ricekg.core.messages import RicekgError
from ricekg.layers.varieties.notices.ratings import reaction_named
from ricekg.layers.varieties.provinces import region_named
from ricekg.layers.varieties.traits import DISEASES, GRADE, TRAITS, YIELD, key_named

HEIGHT = "plant_height_cm"
LABELS = (Tag.TERM, Tag.FIELD)
_BREEDING = {"hybrid": "杂交|hybrid", "sterile": "不育|sterile", "inbred": ""}
_BY_UNIT = {"days": "growth_days", "kg/mu": YIELD, "g": "thousand_grain_weight_g"}
_OF_HEIGHT = re.compile("(?i)tall|short|矮")
_RESISTING = re.compile(r"(?i)^抗|抗性$|[ -]resistan(?:ce|t)$|^resistan(?:ce|t) to ")
_OR_BETTER = (Tag.AT_LEAST, Tag.OR_MORE)


def column_of(word: Word | None) -> str | None:
    """The column of the approvals' table that a word stands for."""
    if not word or word.tag not in LABELS:
        return None
    by_term = {disease.term: key for key, disease in DISEASES.items()}
    named = (by_term[entity.id] for entity in word.entities if entity.id in by_term)
    name = re.sub("^rice | disease$", "", _RESISTING.sub("", word.text.lower()))
    return key_named(name) or next(named, None)


def regions(question: Question) -> list[str]:
    words = question.take(Tag.PROVINCE)
    if words:
        question.take(Tag.FROM)
    texts = [tidy(word.text) for word in words]
    return list(dict.fromkeys(region_named(text[0] if "审" in text else text).name for text in texts))


def thresholds(question: Question) -> list[str]:
    found = []
    for word in question.find(Tag.AMOUNT):
        unit, scale = unit_of(word) or (None, 1)
        found += [_measured(question, word, unit) + bound for bound in bounds(question, word, scale)]
    for word in question.take(Tag.GRADE):
        question.use(*(label for label in question.find(*LABELS) if column_of(label) == GRADE))
        # Grade 1 is the best, so 二级以上 is 2 or less.
        sign = "<=" if _take_beside(question, word, *_OR_BETTER) else "="
        found.append(f"{GRADE}{sign}{whole_numbers(word.text)[0]}")
    return found


def _measured(question: Question, amount: Word, unit: str | None) -> str:
    signs = (*LEADING, *TRAILING, Tag.FROM)
    # The last is for the second number of "over 90 and under 100".
    earlier = question.before(amount, (*signs, Tag.AMOUNT, Tag.JOIN, Tag.AND))
    for label in (question.before(amount, signs), question.after(amount, signs), earlier):
        if (key := column_of(label)) and key in TRAITS and unit in (None, TRAITS[key].unit):
            question.use(label)
            return key
    if unit == "cm" and (sign := question.before(amount)) and _OF_HEIGHT.search(sign.text):
        return HEIGHT
    if unit in _BY_UNIT and column_of(question.before(amount, signs)) not in TRAITS:
        return _BY_UNIT[unit]
    raise RicekgError(
        "amount_unclear",
        "It is not clear which trait {word!r} measures, or its unit does not fit.",
        word=amount.text,
    )


def kinds(question: Question) -> list[str]:
    """A second subspecies is left unused, and so refused: no variety is both."""
    found: dict[str, str] = {}
    for word in question.find(Tag.SUBSPECIES, Tag.BREEDING):
        text = word.text.lower()
        if word.tag == Tag.SUBSPECIES:
            column, value = "subspecies", "indica" if re.search("籼|indica", text) else "japonica"
        else:
            column, value = "breeding", next(one for one, said in _BREEDING.items() if re.search(said, text))
        if column not in found:
            question.use(word)
            found[column] = f"{column}{'!=' if _take_denial(question, word) else '='}{value}"
    return list(found.values())


def reactions(question: Question) -> list[str]:
    found, test = [], None
    for word in question.find(*LABELS):
        # In 抗稻瘟病和白叶枯病 the second disease shares the first one's test.
        if (key := column_of(word)) in DISEASES and (test := _reaction(question, word) or test):
            question.use(word)
            question.take(Tag.DISEASES)
            found.append(f"{key}{test}")
    return found


def _reaction(question: Question, disease: Word) -> str | None:
    levels = (Tag.REACTION, Tag.RESISTS)
    in_a_list = (Tag.JOIN, Tag.DISEASES, *LABELS, *_OR_BETTER)
    near = (question.before(disease, _OR_BETTER), question.after(disease, in_a_list))
    level = next((word for word in near if word in question.find(*levels)), None)
    if _RESISTING.search(disease.text) and not is_a(level, Tag.REACTION):
        level = disease
    if level is None:
        return None
    question.use(level)
    is_least = any(_take_beside(question, word, *_OR_BETTER) for word in (level, disease))
    if level.tag != Tag.REACTION:
        first = min(level, disease, key=lambda word: word.start)
        return "<中抗" if _take_denial(question, first) else ">=中抗"
    reaction = reaction_named(level.text.replace("易", "").lower().replace("resistance", "resistant"))
    return f">={reaction}" if is_least else "<=中感" if reaction == "感" else f"={reaction}"


def order(question: Question) -> str | None:
    for word in question.find(Tag.HIGHEST, Tag.LOWEST):
        labels = [one for one in question.beside(word, *LABELS) if column_of(one) in TRAITS]
        if labels or _OF_HEIGHT.search(word.text):
            question.use(word, *labels[:1])
            key = column_of(labels[0]) if labels else HEIGHT
            return f"-{key}" if word.tag == Tag.HIGHEST else key
    return None


def _take_beside(question: Question, word: Word, *tags: Tag) -> bool:
    beside = [one for one in question.beside(word, *tags) if one not in question.used]
    question.use(*beside)
    return bool(beside)


def _take_denial(question: Question, word: Word) -> bool:
    if is_denied := is_a(denial := question.before(word), Tag.NOT):
        question.use(denial)
    return is_denied
