"""Questions about varieties: their traits, approvals and descent."""

from typing import Any

import polars as pl

from ricekg.analysis.ask import descent
from ricekg.analysis.ask import variety_conditions as conditions
from ricekg.analysis.ask.amounts import years
from ricekg.analysis.ask.question import Call, NotUnderstoodError, Plan, Question, is_a
from ricekg.analysis.ask.summaries import NO, YES, Summary, counting, variety_facts
from ricekg.analysis.ask.vocabulary import Tag

_VARIETIES = counting("variety", "id", "varieties")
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
    alternatives = (Tag.PROVINCE, Tag.VARIETY)
    for word in question.find(Tag.OR):
        if is_a(question.before(word), *alternatives) and is_a(question.after(word), *alternatives):
            question.use(word)
    names = descent.variety_names(question, question.find(Tag.VARIETY))
    where = [*years(question), *conditions.thresholds(question)]
    # Of a named variety these are shown, not tested: 感 answers "is it resistant" better than no rows.
    where += [] if names else [*conditions.kinds(question), *conditions.reactions(question)]
    options: dict[str, Any] = {"where": where, "region": conditions.regions(question)}
    said = where + [f"approved in {' or '.join(options['region'])}"] * bool(options["region"])
    columns = [column for word in question.find(*_COLUMNS) for column in _COLUMNS[word.tag]]
    question.take(Tag.APPROVED)
    subject = ", ".join(names) or "varieties"
    if question.take(Tag.FOUNDERS):
        call = Call("founders", names, options)
        return Plan(_reading(f"the founders of {subject}", said), call, counting("founder"))
    if genes := question.find(Tag.GENE):
        gene = question.entity(genes[0])
        question.take(Tag.CARRIES, Tag.GENES, Tag.DONORS, Tag.DESCENDANTS, Tag.FROM)
        options["gene"] = gene.id
        said.append(f"descended from a donor of {gene}")
        if len(said) == 1 and not names and not question.find(Tag.PARTNERS):
            return Plan(_reading(subject, said), Call("donor-descendants", [gene.id], {}), _by_descent)
    if question.find(Tag.GROWN):
        question.take(Tag.PARTNERS)
    if len(names) < 2 and question.take(Tag.PARTNERS):
        question.take(Tag.PARENTS, Tag.AS_PARENT)
        where += (tests := [*conditions.kinds(question), *conditions.reactions(question)])
        reading = f"the least related partners for {names[0]}" if names else "the least related pairs"
        call = Call("crosses", names, options)
        return Plan(_reading(reading, said + tests), call, counting("cross", plural="crosses"))
    if sort := conditions.order(question):
        options["sort"] = sort
        said.append(f"by {sort.lstrip('-')}, {'highest' if sort[0] == '-' else 'lowest'} first")
    if not names:
        if vague := question.find(*conditions.LABELS, Tag.COMPARED):
            raise NotUnderstoodError(
                f"Varieties cannot be chosen by {vague[0].text!r}. Give a measured trait with a number, "
                "as in 株高低于100厘米, or resistance to a disease that approvals rate, such as blast."
            )
        summary = _leader(sort.lstrip("-")) if sort else _by_descent if genes else _VARIETIES
        return Plan(_reading(subject, said), Call("varieties", [], options), summary)
    opening = _descends if genes else _fits if where or options["region"] else None
    summary = variety_facts(list(dict.fromkeys(columns + _asked(question, len(names)))), opening)
    return Plan(_reading(f"the approvals of {subject}", said), Call("varieties", names, options), summary)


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


def _reading(subject: str, said: list[str]) -> str:
    return f"{subject}: {'; '.join(said)}" if said else subject


def _fits(rows: pl.DataFrame) -> str:
    return f"{YES}: {', '.join(rows['name'].unique(maintain_order=True))}." if len(rows) else f"{NO}."


def _descends(rows: pl.DataFrame) -> str:
    names = ", ".join(rows["name"].unique(maintain_order=True))
    return f"Genotypes are not known. Descended from a donor: {names or 'none, as far as the graph records'}."


def _by_descent(rows: pl.DataFrame) -> str:
    return f"Genotypes are not known. By descent from a donor: {_VARIETIES(rows)}"


def _leader(key: str) -> Summary:
    return lambda rows: variety_facts([key], None)(rows.head(1))
