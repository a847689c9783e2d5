"""Questions about genes and terms."""

from collections.abc import Callable

import polars as pl

from ricekg.analysis.asking import cypher
from ricekg.analysis.asking.amounts import years
from ricekg.analysis.asking.conditions import read_conditions, term_link
from ricekg.analysis.asking.cypher import Facet, Selection
from ricekg.analysis.asking.logic import Condition, Fact, Joined, Link, combine, leaves, parts_of, written
from ricekg.analysis.asking.question import Call, NotUnderstoodError, Plan, Question, counting, is_a
from ricekg.analysis.asking.vocabulary import Tag
from ricekg.analysis.asking.words import Entity

_NAMES = (Tag.GENE, Tag.TERM, Tag.VARIETY)
_VERBS = (Tag.AFFECTS, Tag.REGULATES, Tag.RELATED)
_TRAITS = Facet("trait", ("AFFECTS",))
_DONORS = Facet("donor", ("HAS_DONOR",))
_DISEASES = Facet("disease or pest", test='o.kind = "Pathology"')
_FACETS = {
    Tag.TRAITS: _TRAITS,
    Tag.DISEASES: _DISEASES,
    Tag.STRESSES: Facet("stress", test='o.kind = "Environment"'),
    Tag.CHEMICALS: Facet("chemical", test='o.kind = "Chemical"'),
    Tag.ORGANS: Facet("organ", test='o.kind = "Anatomy"'),
    Tag.EXPRESSED: Facet("site of expression", ("EXPRESSED_IN",)),
    Tag.GO: Facet("GO term", ("HAS_FUNCTION",)),
    Tag.COMPARTMENT: Facet("GO component", ("HAS_FUNCTION",), 'o.namespace = "cellular_component"'),
    Tag.FAMILY: Facet("family", ("MEMBER_OF",)),
    Tag.DOMAINS: Facet("domain", ("HAS_DOMAIN",)),
    Tag.DONORS: _DONORS,
}


def plan(question: Question) -> Plan:
    _drop_titles(question)
    found = _path(question) or _term(question) or _genes(question)
    question.take(*_VERBS, Tag.GENES, Tag.BY, Tag.CARRIES, Tag.HOW, Tag.WHERE, Tag.IDS, Tag.ABOUT)
    return found


def _drop_titles(question: Question) -> None:
    """`gene` in "the SD1 gene" does not ask for genes."""
    words = question.words
    titles = {
        word
        for one, other in zip(words, words[1:], strict=False)
        for word, name in ((one, other), (other, one))
        if word.tag == Tag.GENES
        and name.tag == Tag.GENE
        and (word == other or not word.is_chinese or one == words[0])
        and not (word == one and word.text.lower().endswith("s") and is_a(question.before(word), Tag.WHICH))
    }
    question.words = [word for word in words if word not in titles]


def _path(question: Question) -> Plan | None:
    names = question.find(*_NAMES)
    is_between_genes = all(word.tag == Tag.GENE for word in names)
    is_asked = question.find(Tag.PATH) or (
        question.find(Tag.RELATED) and (question.find(Tag.HOW) or is_between_genes)
    )
    if not is_asked or question.find(Tag.GENES, Tag.PAPERS, Tag.INTERACTS, Tag.REGULATES) or len(names) != 2:
        return None
    question.take(Tag.PATH, Tag.FROM)
    ends = [
        (term_link(question, word).trait or "", word.text)
        if word.tag == Tag.TERM
        else ((one := question.entity(word)).id, str(one))
        for word in names
    ]
    call = Call("path", [name for name, _ in ends], {})
    return Plan(f"how {ends[0][1]} and {ends[1][1]} connect", call, counting("route", "route"))


def _term(question: Question) -> Plan | None:
    """What a term means, what else it is called, and what lies above or under it."""
    names = question.find(*_NAMES)
    if (
        not names
        or any(word.tag != Tag.TERM for word in names)
        or question.find(Tag.GENES, *_VERBS, Tag.PAPERS)
    ):
        return None
    if question.take(Tag.NARROWER):
        what, step = "the terms directly under", "<-[:IS_A|PART_OF]-"
    elif question.take(Tag.BROADER):
        what, step = "the terms directly above", "-[:IS_A|PART_OF]->"
    elif question.take(Tag.ABOUT, Tag.ALIASES, Tag.IDS) or (
        len(question.find(*set(Tag) - {Tag.FILLER})) == 2
        and any(word.text.lower() in ("what", "什么", "啥") for word in question.find(Tag.WHICH))
        and names[0].meant[0].kind not in ("GeneFamily", "Domain")
    ):
        what, step = "the definition and names of", ""
    else:
        return None
    links = [term_link(question, word) for word in names]
    reading = f"{what} {', '.join(link.reading.removeprefix('linked to ') for link in links)}"
    return Plan(
        reading, cypher.terms((id for link in links for id in link.ids), step), counting("term", "id")
    )


def _genes(question: Question) -> Plan:
    conditions = read_conditions(question)
    for word in question.find(Tag.OR, Tag.OPEN, Tag.CLOSE):
        # Marks between the genes asked about join no conditions.
        if (near := question.before(word)) and near in question.find(Tag.GENE) and word.tag == Tag.OR:
            question.use(word)
    for word in question.find(Tag.NOT, Tag.NOT_AFTER):
        near = question.after(word) if word.tag == Tag.NOT else question.before(word)
        if (
            near
            and near.tag not in (*_VERBS, Tag.JOIN, Tag.BY)
            and near not in question.used
            and near.tag not in (Tag.OPEN, Tag.CLOSE, Tag.WHERE, Tag.CARRIES)
        ):
            raise NotUnderstoodError(f"{word.text!r} cannot be applied to {near.text!r}.")
    subjects = list(dict.fromkeys(question.entity(word) for word in question.find(Tag.GENE)))
    condition = combine(question, conditions) if conditions else None
    if not subjects and not condition and not (question.find(Tag.COUNT) and question.find(Tag.GENES)):
        raise NotUnderstoodError("It names no gene, trait, region or variety.")
    chosen = Selection([gene.id for gene in subjects], condition, bool(question.take(Tag.CURATED)))
    reading = ", ".join(map(str, subjects)) or "genes"
    if condition:
        reading += f"{', if' if subjects else ''} {written(condition, lambda leaf: leaf.reading)}"
    reading += ", by curated links only" * chosen.curated_only
    if subjects and not condition and question.take(Tag.ENRICHED):
        question.take(Tag.GO, Tag.TRAITS)
        return Plan(f"terms enriched among {reading}", Call("enrich", chosen.ids, {}), counting("term"))
    shared = len(subjects) > 1 and bool(question.take(Tag.SHARED))
    if question.take(Tag.PAPERS):
        return _papers(question, chosen, reading, shared)
    if wanted := _facets(question, chosen, shared):
        call = cypher.facets(chosen, wanted, bool(question.find(Tag.WHERE, Tag.IDS)), shared)
        nouns = " and ".join(facet.noun for facet in wanted)
        return Plan(f"each {nouns} {'shared by' if shared else 'of'} {reading}", call, counting("link"))
    with_names = bool(question.take(Tag.ALIASES))
    if subjects and condition:
        return Plan(reading, cypher.genes(chosen, with_names), _verdict(subjects))
    if subjects and not with_names:
        return Plan(f"the position, ids and function of {reading}", Call("genes", chosen.ids, {}), _described)
    if (
        not with_names
        and condition
        and (found := _candidates(question, chosen, reading) or _trait(chosen, reading))
    ):
        return found
    if condition and any(isinstance(leaf, Fact) and leaf.region for leaf in leaves(condition)):
        question.note(
            "Genes with no position are left out. Ask for candidates to see those that may lie there."
        )
    call = cypher.genes(chosen, with_names or bool(question.find(Tag.IDS)))
    return Plan("the names of " * with_names + reading, call, counting("gene"))


def _facets(question: Question, chosen: Selection, shared: bool) -> list[Facet]:
    if question.find(Tag.EXPRESSED):
        question.take(Tag.WHERE, Tag.ORGANS)
        question.note(
            "Expression is known only where a sentence states it. Ask for related organs to see more."
        )
    wanted = [_FACETS[word.tag] for word in question.take(*_FACETS)]
    if question.find(Tag.FROM, Tag.PARENTS) or (question.find(Tag.VARIETIES) and not chosen.condition):
        wanted.append(_DONORS)
    if _DONORS in wanted:
        question.take(Tag.FROM, Tag.VARIETIES, Tag.WHERE, Tag.BRED)
        question.use(
            *(word for word in question.find(Tag.PARENTS) if word.text.lower() in ("来源", "origin"))
        )
    if chosen.ids and not chosen.condition:
        if question.take(Tag.RESISTS) or _DISEASES in wanted:
            # Curators record resistance as a trait.
            wanted += [
                _DISEASES,
                Facet("resistance trait", ("AFFECTS",), 'o.name =~ ".*(disease|resist|toleran|hopper).*"'),
            ]
        if not wanted and (shared or question.find(*_VERBS)):
            wanted.append(_TRAITS)
    return list(dict.fromkeys(wanted))


def _papers(question: Question, chosen: Selection, reading: str, shared: bool) -> Plan:
    when = years(question)
    if (
        isinstance(chosen.condition, Link)
        and not question.find(Tag.GENES)
        and not shared
        and not chosen.curated_only
    ):
        call = cypher.papers_of_links(chosen.ids, chosen.condition, when)
        reading = f"papers cited as evidence for {reading.replace(', if', ' being', 1)}"
    else:
        call = cypher.papers_of_genes(chosen, when, shared)
        reading = f"papers on {'all of ' * shared}{reading}"
    return Plan(", ".join([reading, *when]), call, counting("paper"))


def _candidates(question: Question, chosen: Selection, reading: str) -> Plan | None:
    parts = parts_of(chosen.condition, "AND") if chosen.condition else ()
    traits = [part for part in parts if isinstance(part, Link) and part.trait]
    places = [parts_of(part, "OR") for part in parts if part not in traits]
    if len(places) != 1 or len(traits) > 1 or chosen.curated_only:
        return None
    is_asked = bool(question.find(Tag.CANDIDATES))
    regions = [
        part.region or (part.chromosome and is_asked and f"chr{part.chromosome}")
        if isinstance(part, Fact)
        else None
        for part in places[0]
    ]
    if not all(regions) or (traits and not is_asked):
        return None
    question.take(Tag.CANDIDATES)
    if traits:
        where = " OR ".join(part.reading for part in places[0] if isinstance(part, Fact))
        reading = f"all genes {where}, ranked by how likely they are {traits[0].reading}"
    call = Call(
        "candidates", [str(region) for region in regions], {"trait": traits[0].trait if traits else None}
    )
    return Plan(reading, call, lambda rows: counting("gene", "id")(rows.drop_nulls("rank")))


def _trait(chosen: Selection, reading: str) -> Plan | None:
    """The `trait` command gives more evidence than Cypher, and needs no engine, so it is used if it can be."""
    parts = list(parts_of(chosen.condition, "AND")) if chosen.condition else []
    places = [part for part in parts if isinstance(part, Fact) and part.chromosome]
    traits = sorted((part for part in parts if part not in places), key=_is_denial)
    if len(places) > 1 or not traits or _is_denial(traits[0]):
        return None
    whole = Joined("AND", tuple(traits)) if traits[1:] else traits[0]
    name = written(whole, lambda leaf: (isinstance(leaf, Link) and leaf.trait) or "")
    if (
        not all(isinstance(leaf, Link) and leaf.trait for leaf in leaves(whole))
        or "(NOT" in name
        or "OR NOT" in name
    ):
        return None
    options = {"chromosome": places[0].chromosome if places else None, "curated_only": chosen.curated_only}

    def summary(rows: pl.DataFrame) -> str:
        curated = f" {len(rows.filter(tier='curated')):,} curated, the rest from text." if len(rows) else ""
        return counting("gene")(rows) + curated

    return Plan(reading, Call("trait", [name], options), summary)


def _is_denial(condition: Condition) -> bool:
    return isinstance(condition, Joined) and condition.operator == "NOT"


def _verdict(genes: list[Entity]) -> Callable[[pl.DataFrame], str]:
    def summary(rows: pl.DataFrame) -> str:
        fitting = set(rows["id"])
        yes, no = (
            ", ".join(gene.name for gene in genes if (gene.id in fitting) == fits) for fits in (True, False)
        )
        return " ".join(
            [f"Yes: {yes}."] * bool(yes) + [f"No, not as far as the graph records: {no}."] * bool(no)
        )

    return summary


def _described(rows: pl.DataFrame) -> str:
    def place(gene: dict[str, object]) -> str:
        if gene["start"] is not None:
            return f"is at chr{gene['chromosome']}:{gene['start']:,}-{gene['end']:,} (IRGSP-1.0)"
        return (
            f"is on chromosome {gene['chromosome']}, with no position"
            if gene["chromosome"]
            else "has no position"
        )

    return " ".join(f"{gene['symbol'] or gene['id']} {place(gene)}." for gene in rows.iter_rows(named=True))
