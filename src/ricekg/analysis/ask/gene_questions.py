"""Questions about genes and terms."""

import re
from itertools import pairwise

from ricekg.analysis.ask import cypher, summaries
from ricekg.analysis.ask.amounts import years
from ricekg.analysis.ask.conditions import read_conditions, term_link
from ricekg.analysis.ask.cypher import Facet, Selection
from ricekg.analysis.ask.logic import Condition, Fact, Joined, Link, combine, leaves, parts_of, written
from ricekg.analysis.ask.question import Call, NotUnderstoodError, Plan, Question, is_a
from ricekg.analysis.ask.repeats import check_verbs
from ricekg.analysis.ask.summaries import counting
from ricekg.analysis.ask.vocabulary import Tag
from ricekg.analysis.ask.words import Word

_NAMES = (Tag.GENE, Tag.TERM, Tag.VARIETY)
_VERBS = (Tag.AFFECTS, Tag.REGULATES, Tag.RELATED)
_TRAITS = Facet("traits", 'type(r) = "AFFECTS"')
_DONORS = Facet("donors", 'type(r) = "HAS_DONOR"')
_GO = Facet("GO terms", 'type(r) = "HAS_FUNCTION"')
# The stress ontology's own headings, such as "abiotic plant stress", share the kind of its diseases.
_IS_STRESS = 'o.name =~ ".*(stress|deficiency|toxicity)"'
# Curators record resistance as a trait, so the trait's name has to tell.
_DISEASES = Facet(
    "diseases and pests",
    f'o.kind = "Pathology" AND NOT ({_IS_STRESS}) '
    'OR o.kind = "Phenotype" AND o.name =~ ".*(disease|insect|hopper|virus).*"',
)
_STRESSES = Facet(
    "stresses",
    f'o.kind = "Environment" OR o.kind = "Pathology" AND {_IS_STRESS} '
    'OR o.kind = "Phenotype" AND o.name =~ ".*(stress|tolerance).*"',
)
_FACETS = {
    Tag.TRAITS: _TRAITS,
    Tag.DISEASES: _DISEASES,
    Tag.STRESSES: _STRESSES,
    Tag.CHEMICALS: Facet("chemicals", 'o.kind = "Chemical"'),
    Tag.ORGANS: Facet("organs", 'o.kind = "Anatomy"'),
    Tag.EXPRESSED: Facet("sites of expression", 'type(r) = "EXPRESSED_IN"'),
    Tag.GO: _GO,
    Tag.COMPARTMENT: Facet("GO components", 'o.namespace = "cellular_component"'),
    Tag.FAMILY: Facet("families", 'type(r) = "MEMBER_OF"'),
    Tag.DOMAINS: Facet("domains", 'type(r) = "HAS_DOMAIN"'),
    Tag.DONORS: _DONORS,
}
_OWN_FACTS = (Tag.WHERE, Tag.IDS, Tag.ABOUT)


def plan(question: Question) -> Plan:
    _drop_titles(question)
    found = _path(question) or _term(question) or _genes(question)
    check_verbs(question)
    question.take(*_VERBS, Tag.GENES, Tag.BY, Tag.CARRIES, Tag.HOW)
    # 信息 in 文献信息 asks for nothing more, but 功能 in 功能和文献 does.
    question.use(*(word for word in question.find(Tag.ABOUT) if not _is_listed(question, word)))
    return found


def _is_listed(question: Question, word: Word) -> bool:
    near = (question.before(word, (Tag.WHICH, Tag.GENE)), question.after(word, (Tag.WHICH, Tag.GENE)))
    return any(is_a(one, Tag.JOIN, Tag.AND) for one in near)


def _drop_titles(question: Question) -> None:
    """`gene` in "the SD1 gene" and 基因 in 基因SD1 do not ask for genes."""
    titles = set()
    for first, second in pairwise(question.words):
        if (first.tag, second.tag) == (Tag.GENE, Tag.GENES):
            _check_single(question, first, second)
            titles.add(second)
        elif (first.tag, second.tag) == (Tag.GENES, Tag.GENE) and not is_a(question.before(first), Tag.WHICH):
            titles.add(first)
    question.words = [word for word in question.words if word not in titles]


def _check_single(question: Question, name: Word, title: Word) -> None:
    """In "NBS-LRR genes" a class is meant, though one gene bears the name."""
    rest = "".join(word.text for word in question.words if word.start >= title.end)
    is_plural = title.text.lower().endswith("s") or re.fullmatch(r"一?共?有(?:哪些|多少个?|几个)\W*", rest)
    if is_plural and len(question.find(Tag.GENE)) == 1 and not question.find(Tag.INTERACTS):
        raise NotUnderstoodError(
            f"{name.text} is one gene's name, and no family's or domain's. "
            f"`ricekg search` and `ricekg genes '{name.text}*'` find genes by description and by symbol."
        )


def _path(question: Question) -> Plan | None:
    names = question.find(*_NAMES)
    is_vague = question.find(Tag.HOW, Tag.WHICH) or all(word.tag == Tag.GENE for word in names)
    is_asked = question.find(Tag.PATH) or (question.find(Tag.RELATED) and is_vague)
    if not is_asked or question.find(Tag.GENES, Tag.PAPERS, Tag.INTERACTS, Tag.REGULATES) or len(names) != 2:
        return None
    if (
        not question.take(Tag.PATH)
        and all(word.tag == Tag.TERM for word in names)
        and not question.find(Tag.HOW)
    ):
        return None
    question.take(Tag.FROM)
    ends = [
        term_link(question, word).trait or "" if word.tag == Tag.TERM else question.entity(word).id
        for word in names
    ]
    reading = f"how {names[0].meant[0]} and {names[1].meant[0]} connect"
    return Plan(reading, Call("path", ends, {}), counting("route", "route"))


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
    chosen, reading, names = _selection(question)
    is_plain_list = bool(chosen.ids) and not chosen.condition
    if is_plain_list and question.take(Tag.ENRICHED):
        question.take(Tag.GO, Tag.TRAITS)
        return Plan(f"terms enriched among {reading}", Call("enrich", chosen.ids, {}), counting("term"))
    shared = is_plain_list and len(chosen.ids) > 1 and bool(question.take(Tag.SHARED))
    if _wants_reported_genes(question):
        return _reported_genes(question, chosen, reading)
    if question.take(Tag.PAPERS):
        return _papers(question, chosen, reading, shared)
    if wanted := _facets(question, chosen, shared):
        with_place = not shared and bool(question.take(Tag.WHERE, Tag.IDS))
        what = " and ".join(facet.plural for facet in wanted)
        reading = f"the {what} {'shared by' if shared else 'of'} {reading}"
        call = cypher.facets(chosen, wanted, with_place, shared)
        return Plan(reading, call, summaries.listing(what, "name", "id"))
    asked = {word.tag for word in question.take(Tag.ALIASES, *_OWN_FACTS)}
    if Tag.ALIASES in asked:
        return Plan(f"the names of {reading}", cypher.genes(chosen, in_full=True), summaries.aliases)
    if is_plain_list:
        if len(names) > len(chosen.ids):
            question.note("Some of these names are the same gene's.")
        call = Call("genes", chosen.ids, {})
        return Plan(f"the position, ids and function of {reading}", call, summaries.gene_facts)
    if names:
        if chosen.links:
            question.note("Only direct links count here. Ask how they connect to see indirect ones.")
        return Plan(reading, cypher.genes(chosen, in_full=False), summaries.verdict(names, "id"))
    summary = summaries.gene_count(by_chromosome=Tag.WHERE in asked)
    if found := _candidates(question, chosen, reading):
        return Plan(*found, summary)
    if chosen.condition and any(isinstance(leaf, Fact) and leaf.region for leaf in leaves(chosen.condition)):
        question.note(
            "Genes with no position are left out. Ask for candidates to see those that may lie there."
        )
    in_full = Tag.ABOUT in asked
    return Plan(reading, (not in_full and _trait(chosen)) or cypher.genes(chosen, in_full), summary)


def _selection(question: Question) -> tuple[Selection, str, dict[str, set[str]]]:
    """The genes meant, the same in words, and the ids of those that are named."""
    conditions = read_conditions(question)
    named = question.find(Tag.GENE)
    question.use(*(word for word in question.find(Tag.OR) if question.before(word) in named))
    _check_denials(question)
    genes = [question.entity(word) for word in named]
    subjects = {gene.id: gene for gene in genes}
    condition = combine(question, conditions) if conditions else None
    if len(conditions) > 1:
        question.take(Tag.SHARED)
    if not subjects and not condition and not (question.find(Tag.COUNT) and question.find(Tag.GENES)):
        raise NotUnderstoodError("It names no gene, trait, region or variety.")
    chosen = Selection(list(subjects), condition, bool(question.take(Tag.CURATED)))
    reading = ", ".join(map(str, subjects.values())) or "genes"
    if condition:
        reading += f"{', if' if subjects else ''} {written(condition, lambda leaf: leaf.reading)}"
    reading += ", by curated links only" * chosen.curated_only
    return chosen, reading, {word.text: {gene.id} for word, gene in zip(named, genes, strict=True)}


def _check_denials(question: Question) -> None:
    """A denial must stand by a condition, or "genes with no papers on chr1" would deny the chromosome."""
    between = (*_VERBS, Tag.JOIN, Tag.BY, Tag.OPEN, Tag.CLOSE, Tag.WHERE, Tag.CARRIES, Tag.GENES)
    for word in question.find(Tag.NOT, Tag.NOT_AFTER):
        near = question.after(word, between) if word.tag == Tag.NOT else question.before(word, between)
        if near and near not in question.used:
            raise NotUnderstoodError(f"{word.text!r} cannot be applied to {near.text!r}.")


def _facets(question: Question, chosen: Selection, shared: bool) -> list[Facet]:
    if question.find(Tag.EXPRESSED):
        question.take(Tag.ORGANS)
        question.use(*question.find(Tag.WHERE)[-1:])
        question.note(
            "Expression is known only where a sentence states it. Ask for related organs to see more."
        )
    wanted = [_FACETS[word.tag] for word in question.take(*_FACETS)]
    origins = [word for word in question.find(Tag.PARENTS) if word.text.lower() in ("来源", "origin")]
    if origins or question.find(Tag.FROM) or _DONORS in wanted:
        question.use(*origins, *question.find(Tag.FROM, Tag.VARIETIES, Tag.WHERE, Tag.BRED, Tag.WHO))
        wanted.append(_DONORS)
    if chosen.ids and not chosen.condition:
        if question.take(Tag.RESISTS) and not {_DISEASES, _STRESSES} & set(wanted):
            wanted += [_DISEASES, _STRESSES]
        if not wanted and (shared or question.find(*_VERBS)):
            wanted.append(_TRAITS)
    if wanted and any(_is_listed(question, word) for word in question.take(Tag.ABOUT)):
        wanted += [_TRAITS, _GO]
    return list(dict.fromkeys(wanted))


def _wants_reported_genes(question: Question) -> bool:
    """2020年报道的株高基因 asks for genes, and 株高基因的报道 for papers."""
    genes, papers = question.find(Tag.GENES), question.find(Tag.PAPERS)
    if not genes or not papers:
        is_reported = any(word.text.lower() in ("reported", "published", "已报道") for word in question.words)
        return bool(genes and is_reported and question.find(Tag.YEAR))
    if papers[0].text.startswith(("哪些", "什么")):
        return False
    for word in question.find(Tag.WHICH, Tag.COUNT):
        if is_a(noun := question.after(word, set(Tag) - {Tag.GENES, Tag.PAPERS}), Tag.GENES, Tag.PAPERS):
            return noun in genes and not word.text.endswith("篇")
    if papers[0].is_chinese:
        return genes[-1].start > papers[-1].start
    return genes[0].end + 1 < papers[0].start


def _reported_genes(question: Question, chosen: Selection, reading: str) -> Plan:
    if chosen.ids or chosen.curated_only or not isinstance(chosen.condition, Link):
        raise NotUnderstoodError(
            "Genes are chosen by their papers for one trait at a time, with no other condition."
        )
    question.take(Tag.PAPERS)
    when = years(question)
    question.note("Only papers cited for the link itself count. A gene may have been reported earlier too.")
    reading = ", ".join([f"{reading} by a paper", *when])
    return Plan(reading, cypher.reported_genes(chosen.condition, when), counting("gene"))


def _papers(question: Question, chosen: Selection, reading: str, shared: bool) -> Plan:
    when = years(question)
    question.take(Tag.RECENT)
    if (
        isinstance(chosen.condition, Link)
        and not any(word.tag in (Tag.GENES, Tag.FAMILY, Tag.DOMAINS) for word in question.words)
        and not shared
        and not chosen.curated_only
    ):
        call = cypher.papers_of_links(chosen.ids, chosen.condition, when)
        reading = f"papers cited as evidence for {reading.replace(', if', ' being', 1)}"
    else:
        call = cypher.papers_of_genes(chosen, when, shared)
        reading = f"papers on {'all of ' * shared}{reading}"
    return Plan(", ".join([reading, *when]), call, counting("paper"))


def _candidates(question: Question, chosen: Selection, reading: str) -> tuple[str, Call] | None:
    parts = parts_of(chosen.condition, "AND") if chosen.condition else ()
    traits = [part for part in parts if isinstance(part, Link) and part.trait]
    others = [part for part in parts if part not in traits]
    is_asked = bool(question.find(Tag.CANDIDATES))
    if len(others) != 1 or len(traits) > is_asked or chosen.curated_only:
        return None
    places = [part for part in parts_of(others[0], "OR") if isinstance(part, Fact)]
    regions = [
        one.region or f"chr{one.chromosome}" for one in places if one.region or (is_asked and one.chromosome)
    ]
    if len(regions) < len(parts_of(others[0], "OR")):
        return None
    question.take(Tag.CANDIDATES)
    if traits:
        where = " OR ".join(place.reading for place in places)
        reading = f"all genes {where}, ranked by how likely they are {traits[0].reading}"
    return reading, Call("candidates", regions, {"trait": traits[0].trait if traits else None})


def _trait(chosen: Selection) -> Call | None:
    """The `trait` command gives more evidence than Cypher and needs no engine, so it is used if it can be."""
    parts = parts_of(chosen.condition, "AND") if chosen.condition else ()
    places = [part for part in parts if isinstance(part, Fact) and part.chromosome]
    traits = Joined("AND", tuple(sorted((part for part in parts if part not in places), key=_is_denial)))
    if len(places) > 1 or not all(isinstance(leaf, Link) and leaf.trait for leaf in leaves(traits)):
        return None
    whole = traits.parts[0] if len(traits.parts) == 1 else traits
    name = written(whole, lambda leaf: (isinstance(leaf, Link) and leaf.trait) or "")
    # It takes NOT only after AND.
    if not name or name.count("NOT ") != name.count("AND NOT "):
        return None
    options = {"chromosome": places[0].chromosome if places else None, "curated_only": chosen.curated_only}
    return Call("trait", [name], options)


def _is_denial(condition: Condition) -> bool:
    return isinstance(condition, Joined) and condition.operator == "NOT"
