"""Questions about varieties: their traits, approvals and descent."""

from typing import Any

import polars as pl

from ricekg.analysis.ask import descent
from ricekg.analysis.ask import variety_conditions as conditions
from ricekg.analysis.ask.amounts import years
from ricekg.analysis.ask.question import Plan, Question
from ricekg.analysis.ask.summaries import Summary, counting, in_words, narrowed, variety_facts
from ricekg.analysis.ask.vocabulary import Tag
from ricekg.core.messages import OR, Message, RicekgError, _, joined, phrase
from ricekg.core.remedies import Call

_COLUMNS = {
    Tag.WHO: ["breeder"],
    Tag.BREEDER: ["breeder"],
    Tag.APPROVED: ["approval_no", "year", "region"],
    Tag.WHERE: ["region", "area"],
    Tag.GROWN: ["area"],
    Tag.TALL: [conditions.HEIGHT],
}


def plan(question: Question) -> Plan:
    found = descent.kinship(question) or descent.pedigree(question) or _table(question)
    question.take(Tag.VARIETIES, Tag.BRED, Tag.BY, Tag.HOW, Tag.ABOUT)
    return found


def _table(question: Question) -> Plan:
    for word in question.find(Tag.OR):
        if len(question.beside(word, Tag.PROVINCE, Tag.VARIETY)) == 2:
            question.use(word)
    names = descent.variety_names(question, question.find(Tag.VARIETY))
    where = [*years(question), *conditions.thresholds(question)]
    # Of a named variety these are shown, not tested: 感 answers "is it resistant" better than no rows.
    where += [] if names else [*conditions.kinds(question), *conditions.reactions(question)]
    options: dict[str, Any] = {"where": where, "region": conditions.regions(question)}
    said: list[str | Message] = [*where]
    if options["region"]:
        said.append(phrase("approved in {regions}", regions=joined(options["region"], OR)))
    columns = [column for word in question.find(*_COLUMNS) for column in _COLUMNS[word.tag]]
    question.take(Tag.APPROVED)
    subject = str(joined(names or [_("varieties")]))
    if question.take(Tag.FOUNDERS):
        reading = narrowed(_("the founders of {varieties}", varieties=subject), said)
        return Plan(reading, Call("founders", {"names": names, **options}), counting(_("founder(s)")))
    if genes := question.find(Tag.GENE):
        gene = question.entity(genes[0])
        question.take(Tag.CARRIES, Tag.GENES, Tag.DONORS, Tag.DESCENDANTS, Tag.FROM)
        options["gene"] = gene.id
        said.append(phrase("descended from a donor of {gene}", gene=gene))
        if len(said) == 1 and not names and not question.find(Tag.PARTNERS):
            return Plan(narrowed(subject, said), Call("donor_descendants", {"gene": gene.id}), _by_descent)
    if question.find(Tag.GROWN):
        question.take(Tag.PARTNERS)
    if len(names) < 2 and question.take(Tag.PARTNERS):
        question.take(Tag.PARENTS, Tag.AS_PARENT)
        where += (tests := [*conditions.kinds(question), *conditions.reactions(question)])
        reading = _("the least related pairs")
        if names:
            reading, options["name"] = _("the least related partners for {name}", name=subject), names[0]
        return Plan(narrowed(reading, [*said, *tests]), Call("crosses", options), counting(_("cross(es)")))
    if sort := conditions.order(question):
        options["sort"] = sort
        key = in_words(sort.lstrip("-"))
        falling = phrase("by {key}, highest first", key=key)
        said.append(falling if sort[0] == "-" else phrase("by {key}, lowest first", key=key))
    if not names:
        if vague := question.find(*conditions.LABELS, Tag.COMPARED):
            raise RicekgError(
                "vague_condition",
                "Varieties cannot be chosen by {word!r}. Give a measured trait with a number, "
                "as in 株高低于100厘米, or resistance to a disease that approvals rate, such as blast.",
                word=vague[0].text,
            )
        summary = _leader(sort.lstrip("-")) if sort else _by_descent if genes else _varieties
        return Plan(narrowed(subject, said), Call("varieties", options), summary)
    opening = _descends if genes else _fits if where or options["region"] else None
    summary = variety_facts(list(dict.fromkeys(columns + _asked(question, len(names)))), opening)
    reading = narrowed(_("the approvals of {varieties}", varieties=subject), said)
    return Plan(reading, Call("varieties", {"names": names, **options}), summary)


def _asked(question: Question, varieties: int) -> list[str]:
    """The columns wanted of named varieties."""
    labels = {word: key for word in question.find(*conditions.LABELS) if (key := conditions.column_of(word))}
    question.use(*labels)
    question.take(*_COLUMNS, Tag.TRAITS, Tag.DISEASES, Tag.IDS, Tag.FROM)
    if labels or not question.find(*conditions.LABELS):
        question.take(Tag.RESISTS, Tag.REACTION)
    if varieties > 1 or labels:
        question.take(Tag.COMPARED)
    if question.take(Tag.SUBSPECIES, Tag.BREEDING):
        question.take(Tag.OR)
        return [*labels.values(), "subspecies", "breeding"]
    return list(labels.values())


def _varieties(rows: pl.DataFrame) -> str:
    return counting(_("variety(ies)"), "id")(rows)


def _fits(rows: pl.DataFrame) -> str:
    names = rows["name"].unique(maintain_order=True).to_list()
    return _("Yes: {names}.", names=names) if names else _("No, not as far as the graph records.")


def _descends(rows: pl.DataFrame) -> str:
    if names := rows["name"].unique(maintain_order=True).to_list():
        return _("Descended from a donor: {names}.", names=names)
    return _("Genotypes are not known, and no descent from a donor is recorded.")


def _by_descent(rows: pl.DataFrame) -> str:
    return _("By descent from a donor: {count}", count=_varieties(rows)) if len(rows) else _descends(rows)


def _leader(key: str) -> Summary:
    return lambda rows: variety_facts([key], None)(rows.head(1))
