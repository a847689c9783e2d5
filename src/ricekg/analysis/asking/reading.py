"""From a question to the command that answers it, or to the reason why there is none."""

from itertools import islice, product

from ricekg.analysis.asking import gene_questions, variety_questions
from ricekg.analysis.asking.question import NotUnderstoodError, Plan, Question, quoted
from ricekg.analysis.asking.vocabulary import Tag
from ricekg.analysis.asking.words import Word, cut, tag_for
from ricekg.analysis.graph import Graph
from ricekg.analysis.lookup import find
from ricekg.errors import RicekgError
from ricekg.names import plain

LONGEST_QUESTION = 300
EXAMPLES = (
    "哪些基因影响千粒重",
    "抗稻瘟病且在6号染色体上的基因",
    "黄华占的亲本是什么",
    "which genes affect both heading date and plant height",
    "where is SD1",
    "varieties with plant height under 100 cm",
)
_MOST_READINGS = 8
_SUGGESTED_FOR = 3
# These may be left over, as no answer depends on them.
_IDLE = {Tag.FILLER, Tag.WHICH, Tag.WHETHER, Tag.COUNT, Tag.AND, Tag.JOIN, Tag.OPEN, Tag.CLOSE}
_REFUSALS = {
    Tag.SPECIES: "the graph holds cultivated rice only, and no homologues",
    Tag.DIRECTION: "most links do not say in which direction a gene acts; ask what affects the trait",
    Tag.SEQUENCE: "the graph holds no sequences, alleles or mutant lines",
}
_OF_VARIETIES = (Tag.VARIETIES, Tag.FOUNDERS, Tag.SUBSPECIES, Tag.BREEDING, Tag.PARTNERS, Tag.APPROVED)


def read(graph: Graph, text: str) -> tuple[Plan, list[str]]:
    """The plan, and notes on the choices made."""
    if len(text) > LONGEST_QUESTION or len(text := plain(text)) > LONGEST_QUESTION:
        raise RicekgError(
            f"The question has {len(text):,} characters; the limit is {LONGEST_QUESTION}. "
            "For a long list of genes, use `ricekg genes`."
        )
    words = cut(graph, text)
    reasons = _unusable(graph, words)
    # A name of several kinds is taken as its likeliest kind, unless only another makes sense.
    for choice in islice(product(*map(_senses, words)), 0 if reasons else _MOST_READINGS):
        question = Question(graph, list(choice))
        try:
            return _plan(question), question.notes
        except NotUnderstoodError as error:
            reasons = reasons or [str(error)]
    examples = "".join(f"\n  {example}" for example in EXAMPLES)
    raise RicekgError(
        f"The question was not understood. {' '.join(reasons)}\nQuestions such as these work:{examples}"
    )


def _senses(word: Word) -> list[Word]:
    tags = [
        word.tag,
        *(tag_for(entity) for entity in word.entities if entity.field != "name" or entity.kind != "Gene"),
    ]
    return [word._replace(tag=tag) for tag in dict.fromkeys(tags)]


def _plan(question: Question) -> Plan:
    plan = (variety_questions if _is_about_varieties(question) else gene_questions).plan(question)
    if left := question.find(*set(Tag) - _IDLE):
        raise NotUnderstoodError(
            f"It would have to drop {quoted(left)}, which cannot be applied to {plan.reading}."
        )
    return plan


def _is_about_varieties(question: Question) -> bool:
    if question.find(Tag.GENE):
        # Varieties that have a gene, unless its donor is asked for.
        is_donor = question.find(Tag.DONORS, Tag.FROM, Tag.CLONED, Tag.PARENTS) and not question.find(
            Tag.DESCENDANTS, Tag.CARRIES
        )
        return not is_donor and bool(
            question.find(*_OF_VARIETIES, Tag.DESCENDANTS)
            or (question.find(Tag.VARIETY) and question.find(Tag.CARRIES))
        )
    return not question.find(Tag.GENES, Tag.DONORS) and bool(
        question.find(Tag.VARIETY, Tag.PROVINCE, *_OF_VARIETIES)
    )


def _unusable(graph: Graph, words: list[Word]) -> list[str]:
    reasons = [
        f"It would have to drop {quoted(found)}: {reason}."
        for tag, reason in _REFUSALS.items()
        if (found := [word for word in words if word.tag == tag])
    ]
    if unknown := [word for word in words if word.tag == Tag.UNKNOWN]:
        reasons.append(f"No name in the graph and no known wording fits {quoted(unknown)}.")
        names = [word.text for word in unknown if len(word.text) > 2 and "*" not in word.text]
        near = [name for found in find(graph, names[:_SUGGESTED_FOR])["suggestions"] for name in found[:3]]
        reasons += [f"Did you mean {', '.join(near)}?"] if near else []
    return reasons
