"""The graph's schema: what all nodes and links have, and what the layers add."""

from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules

from ricekg import layers
from ricekg.kg.layer import ANY_TERM, Layer, Property

LAYERS: list[Layer] = sorted(
    (import_module(f"{layers.__name__}.{module.name}").LAYER for module in iter_modules(layers.__path__)),
    key=lambda layer: (layer.order, layer.name),
)
KINDS = {kind.name: kind for layer in LAYERS for kind in layer.kinds}
TERM_KINDS = tuple(kind.name for kind in KINDS.values() if kind.is_term)


def _kinds_at(end: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(kind for name in end for kind in (TERM_KINDS if name == ANY_TERM else (name,)))


RELATIONSHIPS = {
    link.name: replace(link, subjects=_kinds_at(link.subjects), objects=_kinds_at(link.objects))
    for layer in LAYERS
    for link in layer.relationships
}
SYMMETRIC = tuple(link.name for link in RELATIONSHIPS.values() if link.is_symmetric)
SIDE_TABLES = {name: holds for layer in LAYERS for name, holds in layer.side_tables.items()}
NODE_PROPERTIES = {
    "id": Property("text", "RAP locus, else MSU locus, else `source:number`; a term's ontology id; `PMID:n`"),
    "kind": Property("text", "the node's label other than `Entity`"),
    "name": Property("text", "usual symbol, English name or title"),
    "name_zh": Property("text", "Chinese name"),
    "aliases": Property("list", "every other name and id"),
    "detail": Property("text", "descriptions and definitions from all sources"),
    "sources": Property("list", "the sources that know it"),
    "chromosome": Property("integer", "1 to 12"),
    "start": Property("integer", "first base on IRGSP-1.0"),
    "end": Property("integer", "last base on IRGSP-1.0"),
    "strand": Property("text", "`+` or `-`"),
    **{name: one for layer in LAYERS for name, one in layer.node_properties.items()},
}
EDGE_PROPERTIES = {
    "tier": Property("text", "`curated` if a curator stated it, `extracted` from text, or `predicted`"),
    "sources": Property("list", "the sources that state it"),
    "evidence": Property("list", "one entry per statement: source, address, paper and sentence"),
    "papers": Property("list", "ids of the papers named in the evidence"),
    "effects": Property("list", "as sentences say it, such as `decreases (mutant)`"),
    "hedged": Property("boolean", "true if every statement says may or might"),
    "score": Property(
        "number", "the highest that a source or the reading of a sentence gives; a model's score"
    ),
    "sign": Property("text", "what the working gene does: `+`, `-`, or `mixed` if papers disagree"),
    **{name: one for layer in LAYERS for name, one in layer.edge_properties.items()},
}
