"""What a layer declares. Cards, the schema page, routes, the ranker, Cypher and exports follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ricekg.core.messages import Message
from ricekg.kg.inputs.source import Source

CURATED, EXTRACTED, PREDICTED = "curated", "extracted", "predicted"
GENE = ("Gene",)
ANY_TERM = "any term"  # at a relationship's end: every kind that `is_term`


class Property(NamedTuple):
    """`type` is text, integer, number, boolean or list."""

    type: str
    english: str

    @property
    def meaning(self) -> Message:
        return Message("", self.english)


@dataclass(frozen=True)
class Kind:
    """A label of nodes. Terms are the vocabulary that genes are annotated with, and may nest."""

    name: str
    label: Message
    meaning: Message
    biolink: str = "NamedThing"
    colour: str = "#a8b0aa"
    is_term: bool = False
    has_position: bool = False


@dataclass(frozen=True)
class Relationship:
    """A type of link. `label` reads from the subject, and `inverse` from the object.

    A symmetric one is stored once, whichever way its sources state it. Routes use it only if it has a
    `route_cost`, which adds to that of a step, and the ranker only if it `ranks`.
    """

    name: str
    subjects: tuple[str, ...]
    objects: tuple[str, ...]
    meaning: Message
    label: Message
    inverse: Message | None = None
    biolink: str = "related_to"
    is_symmetric: bool = False
    properties: tuple[str, ...] = ()
    route_cost: float | None = None
    ranks: bool = False


@dataclass(frozen=True)
class Layer:
    """One subject's share of the graph. Layers are listed by `order`, then by name.

    `side_tables` names the tables that it keeps beside the graph, with what each holds.
    """

    name: str
    order: int = 50
    sources: tuple[Source, ...] = ()
    kinds: tuple[Kind, ...] = ()
    relationships: tuple[Relationship, ...] = ()
    node_properties: Mapping[str, Property] = field(default_factory=dict)
    edge_properties: Mapping[str, Property] = field(default_factory=dict)
    side_tables: Mapping[str, Message] = field(default_factory=dict)
