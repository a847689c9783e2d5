"""Terms as sources refer to them: by ontology id, or by name alone."""

from collections.abc import Iterator
from functools import cache

from ricekg.core.names import HAN, minted_id, name_key
from ricekg.kg.inputs.records import Name, Record, Term
from ricekg.nlp.lexicon import Entry, entries

KIND_OF_PREFIX = {
    "TO": "Phenotype",
    "GO": "Function",
    "PO": "Anatomy",
    "PECO": "Environment",
    "PSO": "Pathology",
    "GRO": "Stage",
    "GR_TAX": "Taxon",
}
# The first kind wins where a wording belongs to several.
_KINDS_BY_PRIORITY = ("Phenotype", "Pathology", "Environment", "Chemical", "Anatomy", "Stage")


def standard_id(term_id: str) -> str:
    """The Environment Ontology became PECO and kept its numbers."""
    prefix, _, number = term_id.partition(":")
    return f"{'PECO' if prefix.upper() == 'EO' else prefix.upper()}:{number}"


def kind_of(term_id: str) -> str | None:
    return KIND_OF_PREFIX.get(term_id.partition(":")[0])


def name_record(key: str, name: str) -> Name:
    return Name(key, name, "name_zh" if HAN.search(name) else "name")


def concept_named(name: str) -> Entry | None:
    """The lexicon's entry for a word of unknown kind."""
    found = (_lexicon_by_name().get((kind, name_key(name))) for kind in _KINDS_BY_PRIORITY)
    return next(filter(None, found), None)


def term_named(name: str, kind: str) -> tuple[str, list[Record]]:
    """The id for a name, and the records that declare it."""
    key = name_key(name)
    if entry := _lexicon_by_name().get((kind, key)):
        return entry.id, []
    term_id = minted_id(kind.lower(), key)
    return term_id, [Term(term_id, kind), name_record(term_id, name)]


def lexicon_records() -> Iterator[Record]:
    for entry in entries():
        yield Term(entry.id, entry.kind)
        yield Name(entry.id, entry.name, "name", primary=True)
        yield Name(entry.id, entry.name_zh, "name_zh")
        yield from (Name(entry.id, synonym, "synonym") for synonym in entry.synonyms)


@cache
def _lexicon_by_name() -> dict[tuple[str, str], Entry]:
    return {
        (entry.kind, name_key(name)): entry
        for entry in entries()
        for name in (*entry.synonyms, entry.name, entry.name_zh)
    }
