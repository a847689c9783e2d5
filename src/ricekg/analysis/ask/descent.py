"""Questions about parents, descendants and kinship."""

import re
from itertools import pairwise

import polars as pl

from ricekg.analysis.ask import cypher
from ricekg.analysis.ask.question import Plan, Question, is_a
from ricekg.analysis.ask.repeats import POSSESSIVES, is_nested, two_steps
from ricekg.analysis.ask.summaries import Among, counting, listing
from ricekg.analysis.ask.vocabulary import Tag, whole_numbers
from ricekg.analysis.ask.words import Word
from ricekg.core.messages import AND, OR, RicekgError, _, joined, phrase
from ricekg.core.remedies import Call

UP = (Tag.PARENTS, Tag.MOTHER, Tag.FATHER, Tag.ANCESTORS)
DOWN = (Tag.CHILDREN, Tag.DESCENDANTS, Tag.AS_PARENT)
_ROLES = {"female": "母本|mother|female|maternal|seed", "male": r"父本|father|\bmale|paternal|pollen"}
_STEPS = {
    Tag.PARENTS: phrase("parents"),
    Tag.MOTHER: phrase("mother"),
    Tag.FATHER: phrase("father"),
    Tag.CHILDREN: phrase("children"),
}
_MOST_STEPS = 4
_LINKING_WORDS = ("of", "for", "to")


def variety_names(question: Question, words: list[Word]) -> list[str]:
    for word in words:
        question.use(word)
        question.note_others(word, word.meant)
    return list(dict.fromkeys(word.meant[0].matched for word in words))


def kinship(question: Question) -> Plan | None:
    words = question.find(Tag.VARIETY)
    is_implied = len(words) > 1 and not question.find(*UP, *DOWN) and question.take(Tag.PATH, Tag.RELATED)
    if not question.take(Tag.KINSHIP) and not is_implied:
        return None
    if len(names := variety_names(question, words)) < 2:
        raise RicekgError("kinship_of_one", "Kinship needs two varieties or more.")

    def summary(rows: pl.DataFrame) -> str:
        if len(rows) == 1:
            return _("Coancestry is {value:.3f}.", value=rows["coancestry"][0])
        return counting(_("pair(s)"))(rows)

    return Plan(_("the coancestry of {names}", names=names), Call("kinship", {"names": names}), summary)


def pedigree(question: Question) -> Plan | None:
    words, stated = question.find(Tag.VARIETY), question.find(*UP, *DOWN)
    cues = stated or question.find(Tag.FROM, Tag.BY) or question.find(Tag.BRED)
    if not words or not cues or question.find(Tag.PARTNERS, Tag.FOUNDERS, Tag.GENE):
        return None
    if not stated and question.find(Tag.WHO, Tag.BREEDER, Tag.APPROVED, Tag.WHERE):
        return None
    if chain := _chain(question, words, stated):
        return chain
    _check_one_step(question)
    question.take(Tag.FROM, Tag.WHO)
    cues = question.take(*(UP if cues[0].tag in UP else DOWN)) or cues
    owner = _owner(question, cues[0])
    owners = [word for word in words if owner in words and _are_listed(question, word, owner)]
    # With no named owner the question is turned round: "whose parent is X" asks for X's children.
    down = (cues[0].tag in UP) != bool(owners)
    others = [word for word in words if word not in owners] if owners else []
    owners = owners or words
    names, depth, role = variety_names(question, owners), _depth(question, cues), _role(cues)
    variety_names(question, others)
    near, far = (_("children"), _("descendants")) if down else (_("parents"), _("ancestors"))
    what = near if depth == 1 else far
    is_joint = bool(question.take(Tag.SHARED)) or (down and not question.find(Tag.OR))
    if len(names) > 1:
        question.take(Tag.OR)
    reading = _("the {what} of {whose}", what=what, whose=joined(names, AND if is_joint else OR))
    if role or len(names) > 1:
        if depth != 1:
            raise RicekgError(
                "deep_descent", "Several generations are traced for one variety, through both parents."
            )
        ids = [entity.id for word in owners for entity in word.meant]
        call = cypher.parents(ids, down, role, len(names) if is_joint else 1)
        if role:
            parent = _STEPS[Tag.MOTHER if role == "female" else Tag.FATHER]
            reading = _("{relatives}, where the parent is the {role}", relatives=reading, role=parent)
        name, key = "name", "id"
    else:
        call = Call("pedigree", {"name": names[0], "down": down, "generations": depth})
        if depth and depth > 1:
            reading = _("{relatives}, for {n} generations", relatives=reading, n=depth)
        name, key = ("child", "child_id") if down else ("parent", "parent_id")
    if others:
        asked = {word.text: {entity.id for entity in word.meant} for word in others}
        reading = _("whether {names} is among {relatives}", names=list(asked), relatives=reading)
        return Plan(reading, call, Among(asked, key))
    return Plan(reading, call, listing(what, name, key))


def _chain(question: Question, named: list[Word], cues: list[Word]) -> Plan | None:
    """`X的母本的父本` and `the father of the mother of X`: one generation for each cue, nearest first."""
    if len(named) > 1 or not 1 < len(cues) <= _MOST_STEPS or any(cue.tag not in _STEPS for cue in cues):
        return None
    owner = named[0]
    for first, second in pairwise(sorted([owner, *cues], key=lambda word: word.start)):
        link = [word.text.lower() for word in question.between(first, second) if word.text.lower() != "the"]
        is_possessive = len(link) == 1 and link[0] in (*POSSESSIVES, "'", "’")
        is_linked = is_possessive and (link == ["of"]) == (first.start < owner.start)
        if not is_linked and (link or first != owner):
            return None
    steps = [cue for cue in cues if cue.start > owner.start]
    steps += [cue for cue in reversed(cues) if cue.start < owner.start]
    question.use(*cues, *question.find(Tag.WHO))
    what = str(_STEPS[steps[0].tag])
    for cue in steps[1:]:
        what = _("{relative} of the {nearer}", relative=_STEPS[cue.tag], nearer=what)
    call = cypher.relatives(
        [entity.id for entity in owner.meant], [(cue.tag in DOWN, _role([cue])) for cue in steps]
    )
    reading = _("the {what} of {whose}", what=what, whose=variety_names(question, named)[0])
    return Plan(reading, call, listing(what, "name", "id"))


def _check_one_step(question: Question) -> None:
    for first, second in pairwise(question.find(*UP, *DOWN, Tag.FROM)):
        tags = {word.tag for word in question.between(first, second)}
        if Tag.FROM in (first.tag, second.tag):
            is_second_step = second.tag == Tag.FROM and first.tag in UP and Tag.VARIETIES in tags
        else:
            # 以X为亲本的后代 and X衍生的后代 are one step.
            is_verb = first.tag == Tag.AS_PARENT or first.text.startswith("衍生")
            is_one_step = is_verb and Tag.VARIETIES not in tags
            is_second_step = Tag.VARIETY in tags or (not is_one_step and is_nested(question, first, second))
        if is_second_step:
            raise two_steps(first, second)


def _owner(question: Question, cue: Word) -> Word | None:
    """Whose parents or descendants are meant: `X的亲本`, `parents of X`, `bred from X`, `X as a parent`."""
    skipped = set(Tag) - {Tag.VARIETY, Tag.WHICH, Tag.COUNT}
    following = question.words[question.words.index(cue) + 1 :]
    if cue.tag in (Tag.FROM, Tag.BY) or (following and following[0].text.lower() in _LINKING_WORDS):
        return question.after(cue, skipped)
    named = question.find(Tag.VARIETY)
    if any(word.text.lower() == "whose" for word in question.words):
        return None
    if cue.tag == Tag.BRED:
        # X是怎么选育的 asks for parents, and A和B杂交出什么 for children.
        return named[0] if len(named) > 1 or (cue.is_chinese and not question.find(Tag.HOW)) else None
    # In X有哪些后代 the question word belongs to the cue; in X是哪些品种的亲本 it does not.
    if is_a(question.before(cue), Tag.VARIETIES):
        return question.before(cue, skipped)
    return question.before(cue, set(Tag) - {Tag.VARIETY}) or named[0]


def _are_listed(question: Question, one: Word, other: Word) -> bool:
    words = question.between(*sorted((one, other), key=lambda word: word.start))
    return all(word.tag in (Tag.JOIN, Tag.OR, Tag.VARIETY) or word.text in "×x" for word in words)


def _depth(question: Question, cues: list[Word]) -> int | None:
    if stated := question.find(Tag.GENERATIONS):
        question.use(stated[0])
        return whole_numbers(stated[0].text)[0] or 1
    verbs = [word.text.lower() for word in question.find(Tag.BRED)]
    is_open = any(cue.tag in (Tag.ANCESTORS, Tag.DESCENDANTS) for cue in cues)
    return None if is_open or any(verb.startswith(("deriv", "descend")) for verb in verbs) else 1


def _role(cues: list[Word]) -> str | None:
    said = " ".join(cue.text.lower() for cue in cues if cue.tag != Tag.PARENTS)
    roles = [role for role, words in _ROLES.items() if re.search(words, said)]
    return roles[0] if len(roles) == 1 else None
