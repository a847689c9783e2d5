"""A relation asked of its own answer, as in "the donors of the donors", must not be read as asked once."""

from itertools import pairwise

from ricekg.analysis.ask.question import Question, is_a
from ricekg.analysis.ask.vocabulary import Tag
from ricekg.analysis.ask.words import Word
from ricekg.core.messages import RicekgError

POSSESSIVES = ("的", "之", "of", "'s", "’s")
_CONJUNCTIONS = (Tag.JOIN, Tag.AND, Tag.OR, Tag.NOT)
_COPULAS = ("是", "为", "属于", "is", "are")
_RELATIONS = (
    *(Tag.PAPERS, Tag.DONORS, Tag.FAMILY, Tag.SAME_FAMILY, Tag.DOMAINS, Tag.ALIASES, Tag.NEAR, Tag.FROM),
    *(Tag.NARROWER, Tag.BROADER, Tag.ENRICHED, Tag.PATH, Tag.TRAITS, Tag.DISEASES, Tag.ORGANS, Tag.GO),
    *(Tag.FOUNDERS, Tag.KINSHIP, Tag.PARTNERS, Tag.BREEDER, Tag.GENERATIONS, Tag.CARRIES),
)
_BETWEEN_GENES = (Tag.REGULATES, Tag.AFFECTS, Tag.RELATED, Tag.TARGETS, Tag.REGULATORS, Tag.INTERACTS)
_OBJECTS = (Tag.TERM, Tag.TRAITS, Tag.DISEASES, Tag.STRESSES, Tag.CHEMICALS, Tag.ORGANS, Tag.GO)


def is_nested(question: Question, first: Word, second: Word) -> bool:
    """父本的父本 is, but 父本和母本 lists two things and 文献报道 says one thing twice."""
    words = question.between(first, second)
    return not any(word.tag in _CONJUNCTIONS for word in words) and (
        first.text.lower() == second.text.lower()
        or any(word.text.lower() in POSSESSIVES or word.tag in (Tag.GENES, Tag.VARIETIES) for word in words)
    )


def two_steps(first: Word, second: Word) -> RicekgError:
    return RicekgError(
        "two_steps",
        "{a!r} and {b!r} are two steps, and one would be dropped. Ask them one at a time.",
        a=first.text,
        b=second.text,
    )


def check_relations(question: Question) -> None:
    for tag in _RELATIONS:
        for first, second in pairwise(word for word in question.words if word.tag == tag):
            if is_nested(question, first, second):
                raise two_steps(first, second)


def check_verbs(question: Question) -> None:
    """A verb that joins no named genes must lead to a term, and not to further genes."""
    used = [word for word in question.words if word.tag in _BETWEEN_GENES and word in question.used]
    has_object = any(word.tag in _OBJECTS for word in question.words)
    for verb in question.find(Tag.REGULATES, Tag.AFFECTS):
        # 参与调控 is one verb.
        is_auxiliary = verb.tag == Tag.AFFECTS and is_a(question.after(verb), Tag.REGULATES, Tag.INTERACTS)
        if used and not has_object and not is_auxiliary:
            raise two_steps(used[0], verb)
        for first, second in pairwise(word for word in question.words if word.tag == Tag.GENES):
            words = question.between(first, second)
            is_apart = any(word.tag in _CONJUNCTIONS or word.text.lower() in _COPULAS for word in words)
            if verb in words and not is_apart:
                raise RicekgError(
                    "two_sets",
                    "{word!r} joins two sets of genes. Ask for one set, then name its genes.",
                    word=verb.text,
                )
