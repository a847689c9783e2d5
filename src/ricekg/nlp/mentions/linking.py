"""From a mention to the id of its entity."""

import re
from itertools import pairwise
from string import digits

from ricekg.core.loci import parse_locus
from ricekg.nlp.folding import fold, has_han
from ricekg.nlp.mentions.abstract_genes import link_within_abstract
from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary, gene_key
from ricekg.nlp.mentions.words import LISTS

_OTHER_SPECIES = re.compile(
    r"(?:拟南芥|玉米|小麦|大麦|烟草|番茄|酵母|人类|果蝇|矮牵牛|金鱼草)"
    r"(?:中的?|的)?(?:同源)?(?:基因|蛋白|突变体)? ?$"
    r"|\b(?:Arabidopsis|thaliana|maize|wheat|barley|tobacco|tomato|yeast|human) (?:gene |protein )?$"
)
_FAMILY = re.compile(
    r" ?(?:基因|蛋白|转录因子)?(?:亚?家族|类)|(?: gene| protein)? (?:sub)?family|-like|-type"
)
_ALLELE = re.compile(r"(?<=[a-z\d])-(?:\d{1,2}D?|D)$|\(t\)$")
# A line or an allele that carries the symbol: OsSSI2-kd, la1-ZF802, AA-pi21, qTGW6.
_LINE = re.compile(r"(?:[A-Z]{1,3}-|q)?([A-Za-z]{2,}-?\d{1,3}[a-z]?)(?:-[A-Za-z][A-Za-z\d]{0,7})?")
_MUTANT_AFTER = re.compile(r"\)? ?的?(?:突变体|植株)")
_SHORTEST_MISSPELT = 4
_MOST_NAMESAKES_OF_A_BARE_SYMBOL = 2


def link(text: Text, spans: list[Span], vocabulary: Vocabulary) -> None:
    """Give each span that has no id the one that fits, if any does."""
    own = {
        _without_species(gene_key(part.removesuffix("基因")))
        for name in map(fold, text.passage.subject_names)
        for part in (name, *(part for part in name.split("/") if part[-1:].isdigit()))
    }
    for span in spans:
        if span.type == "Gene":
            span.id = span.id or _gene(text, span, vocabulary, own)
        else:
            span.id = span.id or term_id(text, span, vocabulary)
    _share_between_aliases(text, spans)
    if not has_han(text.folded):
        link_within_abstract(text, spans, vocabulary)


def term_id(text: Text, span: Span, vocabulary: Vocabulary) -> str | None:
    """A term's id, as it is written or with another name of its core: Zn含量 as 锌含量."""
    if id_ := vocabulary.term(text.of(span), span.type):
        return id_
    core = span.core
    while core:
        before, after = text.folded[span.start : core.start], text.folded[core.end : span.end].lstrip()
        for name in vocabulary.names_of(core.id):
            if id_ := vocabulary.term(before + name + (" " * name.isascii() + after).rstrip(), span.type):
                return id_
        if core.type == span.type != "Anatomy" and core.id and not before:
            return core.id  # 低温胁迫 is 低温
        core = core.core
    return None


def _gene(text: Text, span: Span, vocabulary: Vocabulary, own: set[str]) -> str | None:
    written = text.of(span)
    if locus := parse_locus(written):
        senses = vocabulary.genes(locus)
        return _likeliest([(sense.rank, sense.id) for sense in senses]) if senses else locus
    if _OTHER_SPECIES.search(text.before(span.start)) and not written.lower().startswith("os"):
        return None
    if _FAMILY.match(text.folded, span.end):
        return None
    for name in dict.fromkeys((written, _ALLELE.sub("", written))):
        if text.passage.subject and _without_species(gene_key(name)) in own:
            return text.passage.subject
        if not name.isascii():
            return None  # 蔗糖合酶 names an activity, which other genes have too
        if name in LISTS["families"]:
            return None
        numbered = any(map(str.isdigit, name))
        senses = vocabulary.genes(name)
        if not senses and numbered:
            senses = vocabulary.genes(name[2:] if name.lower().startswith("os") else f"Os{name}")
        if senses:
            ids = {sense.id for sense in senses}
            if text.passage.subject in ids:
                return text.passage.subject
            if len(filed := ids.intersection(text.passage.genes)) == 1:
                return filed.pop()
            is_bare = not numbered and name.isupper()
            if is_bare and len(ids) > _MOST_NAMESAKES_OF_A_BARE_SYMBOL:
                return None
            return _likeliest([(sense.rank, sense.id) for sense in senses])
    return (
        text.passage.subject
        if _stands_for_own_gene(text, span, vocabulary, own)
        else _gene_of_line(written, vocabulary)
    )


def _stands_for_own_gene(text: Text, span: Span, vocabulary: Vocabulary, own: set[str]) -> bool:
    """Whether a symbol that no source knows is the page's gene: its mutant, its line or a misspelling."""
    written = text.of(span)
    key = _without_species(gene_key(written))
    if (line := _LINE.fullmatch(written)) and _without_species(gene_key(line[1])) in own:
        return True
    is_mutant = _MUTANT_AFTER.match(text.folded, span.end) or text.before(span.start, 4).rstrip().endswith(
        "突变体"
    )
    if written.islower() and is_mutant and "拟南芥" not in text.before(span.start):
        stem = key.rstrip(digits)
        has_own_stem = any(name.rstrip(digits) == stem for name in own)
        # nrl is the mutant of NRL1, but nrl2 is a sibling's, and fzp2 belongs with FZP.
        if has_own_stem if stem == key else not (has_own_stem or vocabulary.genes(stem)):
            return True
    return any(_is_slip(key, name) for name in own)


def _is_slip(key: str, name: str) -> bool:
    """Whether two letters are swapped. A changed letter or digit makes a relative: PIN1a and PIN1b."""
    return (
        len(key) >= _SHORTEST_MISSPELT
        and sorted(key) == sorted(name)
        and re.findall(r"\d+", key) == re.findall(r"\d+", name)
        and sum(1 for first, second in zip(key, name, strict=True) if first != second) == 2
    )


def _gene_of_line(written: str, vocabulary: Vocabulary) -> str | None:
    line = _LINE.fullmatch(written)
    if not line or line[1] == written or vocabulary.genes(written.rpartition("-")[2]):
        return None
    return _likeliest([(sense.rank, sense.id) for sense in vocabulary.genes(line[1])])


def _likeliest(ranked: list[tuple[int, str | None]]) -> str | None:
    best = {id_ for rank, id_ in ranked if rank == ranked[0][0]}
    return best.pop() if len(best) == 1 else None


def _without_species(key: str) -> str:
    return key.removeprefix("os").removeprefix("水稻")


def _share_between_aliases(text: Text, spans: list[Span]) -> None:
    """In `OsCKX2 (Gn1a)`, a name without an id takes that of the other, throughout the passage."""
    # So does a mutant's symbol that was once tied to the page's gene.
    learnt = {
        text.of(span): span.id
        for span in spans
        if span.id and span.id == text.passage.subject and text.of(span).islower()
    }
    for first, second in pairwise(spans):
        if first.type == second.type == "Gene" and is_bracketed_after(text, first, second):
            for span, other in ((first, second), (second, first)):
                if other.id and not span.id and text.of(span).isascii() and text.of(other).isascii():
                    learnt[text.of(span)] = other.id
    for span in spans:
        span.id = span.id or learnt.get(text.of(span))


def is_bracketed_after(text: Text, first: Span, second: Span) -> bool:
    return text.folded[first.end : second.start].strip() == "(" and text.folded.startswith(")", second.end)
