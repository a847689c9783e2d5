"""What the whole of an English text tells of its genes: their other names, mutants and lines."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary, gene_key

_SAME_GENE = re.compile(
    r" ?[/(] ?|,? \(?(?:also )?(?:known as|called|named|designated|termed|renamed)(?: as)? "
)
_GREEK = str.maketrans({"α": "alpha", "β": "beta", "γ": "gamma"})
_OTHER_SPECIES = re.compile(r"(?:At|Zm|Hv|Ta|Nt|Nb|Sl|Gm|Sb|Bd|Mo|Avr|AVR)-?[A-Z]|avr")
_NOT_A_GENE_AFTER = re.compile(r"(?: gene| protein)? (?:sub)?family|-like|-type")
_LEAST_USES = 3


def link_within_abstract(text: Text, spans: list[Span], vocabulary: Vocabulary) -> None:
    """Give all spellings of a symbol one gene, and link the symbols that only this text explains."""
    genes = [
        span for span in spans if span.type == "Gene" and not _NOT_A_GENE_AFTER.match(text.folded, span.end)
    ]
    spellings: dict[str, list[Span]] = defaultdict(list)
    for span in genes:
        spellings[_key(text.of(span))].append(span)
    meant = {key: _meant(text, uses, vocabulary) for key, uses in spellings.items()}
    for first, second in pairwise(genes):
        if _SAME_GENE.fullmatch(text.folded, first.end, second.start):
            _agree(text, first, second, meant, vocabulary)
    for key in [key for key, id_ in meant.items() if not id_]:
        # An allele or a line: nac6-1, NAC6-OE3, NAC6ox.
        stem = re.sub(
            r"(?:-[a-z]*\d*[a-z]?|(?<=\d)(?:oe|ox|ri|ko|kd|s))$", "", text.of(spellings[key][0]).lower()
        )
        meant[key] = meant.get(_key(stem))
    _link_filed_gene(text, spellings, meant)
    for key, uses in spellings.items():
        for span in uses:
            is_foreign = not span.id and any(use.id for use in uses)  # `Arabidopsis GI`, beside OsGI
            span.id = (
                None if is_foreign and text.of(span).isupper() and _has_prefix(text, uses) else meant[key]
            )


def _key(symbol: str) -> str:
    return gene_key(symbol.translate(_GREEK)).removeprefix("os")


def _has_prefix(text: Text, uses: list[Span]) -> bool:
    return any(text.of(use).startswith("Os") for use in uses)


def _meant(text: Text, uses: list[Span], vocabulary: Vocabulary) -> str | None:
    """The gene of a symbol's spellings: one that curators filed the text under, else that of OsX before X."""
    written = text.of(uses[0]).translate(_GREEK)
    senses = [
        *vocabulary.genes(written),
        *vocabulary.genes(f"Os{_key(written)}"),
        *vocabulary.genes(_key(written)),
    ]
    if len(filed := {sense.id for sense in senses}.intersection(text.passage.genes)) == 1:
        return filed.pop()
    linked = sorted(
        (use for use in uses if use.id), key=lambda use: not text.of(use).lower().startswith("os")
    )
    if linked:
        return linked[0].id
    return senses[0].id if senses and not text.of(uses[0]).isascii() and written.isascii() else None


def _agree(
    text: Text, first: Span, second: Span, meant: dict[str, str | None], vocabulary: Vocabulary
) -> None:
    """Let two names of one gene settle each other: `GS2/OsGRF4`, `DWARF 3 (D3)`."""
    keys = _key(text.of(first)), _key(text.of(second))
    one, other = ({sense.id for sense in vocabulary.genes(text.of(span))} for span in (first, second))
    if len(shared := one & other) == 1:
        meant.update(dict.fromkeys(keys, shared.pop()))
    elif text.folded[first.end] != "/":
        for key, partner, span in ((*keys, first), (*keys[::-1], second)):
            if not meant[key] and not _OTHER_SPECIES.match(text.of(span)):
                meant[key] = meant[partner]


def _link_filed_gene(text: Text, spellings: dict[str, list[Span]], meant: dict[str, str | None]) -> None:
    """Take the commonest symbol, if no source knows it, for the filed gene that goes unnamed."""
    unnamed = set(text.passage.genes) - set(meant.values())
    uses = Counter({key: len(spans) for key, spans in spellings.items()})
    if len(text.passage.genes) == len(unnamed) == 1 and uses:
        key, count = uses.most_common(1)[0]
        if count >= _LEAST_USES and not meant[key] and not _OTHER_SPECIES.match(text.of(spellings[key][0])):
            meant[key] = unnamed.pop()
