"""What goes into an extractor, and what comes out."""

from typing import Any, Literal, NamedTuple

MENTION_TYPES = ("Gene", "Phenotype", "Chemical", "Environment", "Pathology", "Anatomy", "Variety")

type Effect = Literal["increases", "decreases"]
type Perturbation = Literal["mutant", "overexpression"]


class Passage(NamedTuple):
    """A text. If it is from a gene's page, `subject` is that gene's id and `section` the heading."""

    text: str
    subject: str | None = None
    subject_names: tuple[str, ...] = ()
    section: str = ""


class Mention(NamedTuple):
    """A typed span. `id` is None where no entity fits, or where several do and nothing decides."""

    start: int
    end: int
    text: str
    type: str
    id: str | None
    probability: float


class Relation(NamedTuple):
    """A link in the sentence from `start` to `end`. `effect` is as said, not inverted for a mutant."""

    subject: Mention
    type: str
    object: Mention
    start: int
    end: int
    effect: Effect | None
    perturbation: Perturbation | None
    hedged: bool


class Reading(NamedTuple):
    mentions: list[Mention]
    relations: list[Relation]
    doubtful: list[Mention]


def decode_reading(lists: list[Any]) -> Reading:
    """Restore a reading from the nested lists that JSON makes of it."""
    mentions, relations, doubtful = lists
    return Reading(
        [Mention(*fields) for fields in mentions],
        [
            Relation(Mention(*first), type_, Mention(*second), *rest)
            for first, type_, second, *rest in relations
        ],
        [Mention(*fields) for fields in doubtful],
    )
