"""From a mention to the id of its entity."""

import re
from itertools import pairwise

from ricekg.loci import parse_locus
from ricekg.nlp.folding import fold
from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary, gene_key

_OTHER_SPECIES = re.compile(
    r"(?:拟南芥|玉米|小麦|大麦|烟草|番茄|酵母|人类|果蝇|矮牵牛|金鱼草)"
    r"(?:中的?|的)?(?:同源)?(?:基因|蛋白|突变体)? ?$"
    r"|\b(?:Arabidopsis|thaliana|maize|wheat|barley|tobacco|tomato|yeast|human) (?:gene |protein )?$"
)
_FAMILY = re.compile(
    r" ?(?:基因|蛋白|转录因子)?(?:亚?家族|类)|(?: gene| protein)? (?:sub)?family|-like|-type"
)
_ALLELE = re.compile(r"(?<=[a-z\d])-(?:\d{1,2}|D)$|\(t\)$")
_MOST_NAMESAKES_OF_A_BARE_SYMBOL = 2


def link(text: Text, spans: list[Span], vocabulary: Vocabulary) -> None:
    """Give each span that has no id the one that fits, if any does."""
    own = {_without_species(gene_key(fold(name).removesuffix("基因"))) for name in text.passage.subject_names}
    for span in spans:
        if span.type == "Gene":
            span.id = span.id or _gene(text, span, vocabulary, own)
        else:
            span.id = span.id or term_id(text, span, vocabulary)
    _share_between_aliases(text, spans)


def term_id(text: Text, span: Span, vocabulary: Vocabulary) -> str | None:
    """Tries the term as written, then with each other name of its core: Zn含量 as 锌含量."""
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
        numbered = any(map(str.isdigit, name))
        senses = vocabulary.genes(name)
        if not senses and numbered:
            senses = vocabulary.genes(name[2:] if name.lower().startswith("os") else f"Os{name}")
        if senses:
            ids = {sense.id for sense in senses}
            if text.passage.subject in ids:
                return text.passage.subject
            is_bare = not numbered and name.isupper()
            if is_bare and len(ids) > _MOST_NAMESAKES_OF_A_BARE_SYMBOL:
                return None
            return _likeliest([(sense.rank, sense.id) for sense in senses])
    return None


def _likeliest(ranked: list[tuple[int, str | None]]) -> str | None:
    best = {id_ for rank, id_ in ranked if rank == ranked[0][0]}
    return best.pop() if len(best) == 1 else None


def _without_species(key: str) -> str:
    return key.removeprefix("os").removeprefix("水稻")


def _share_between_aliases(text: Text, spans: list[Span]) -> None:
    """In `OsCKX2 (Gn1a)`, a name without an id takes that of the other, throughout the passage."""
    learnt = {}
    for first, second in pairwise(spans):
        if first.type == second.type == "Gene" and is_bracketed_after(text, first, second):
            for span, other in ((first, second), (second, first)):
                if other.id and not span.id and text.of(span).isascii() and text.of(other).isascii():
                    learnt[text.of(span)] = other.id
    for span in spans:
        span.id = span.id or learnt.get(text.of(span))


def is_bracketed_after(text: Text, first: Span, second: Span) -> bool:
    return text.folded[first.end : second.start].strip() == "(" and text.folded.startswith(")", second.end)
