"""Translated expressions, each with the type that it is known to have before the query runs.

The engine forgets that a value is a node once it has been through a list or a CASE. So in our queries a
node or a relationship is its number, a path is two lists of numbers, and the type says which is which.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import reduce
from typing import Any, NamedTuple

from ricekg.core.messages import Message, RicekgError, phrase


class Kind(Enum):
    """NUMBER is an integer or a float. MIXED is any value that holds no node or relationship."""

    NULL = phrase("null")
    BOOLEAN = phrase("true or false")
    INTEGER = phrase("an integer")
    NUMBER = phrase("a number")
    STRING = phrase("a string")
    DATE = phrase("a date")
    LIST = phrase("a list")
    MAP = phrase("a map")
    NODE = phrase("a node")
    RELATIONSHIP = phrase("a relationship")
    PATH = phrase("a path")
    MIXED = phrase("values of several types")


NUMERIC = (Kind.INTEGER, Kind.NUMBER)
ELEMENTS = (Kind.NODE, Kind.RELATIONSHIP)


@dataclass(frozen=True)
class Type:
    """`parts` are a map's types by key, or a list's by position; under None is that of any position."""

    kind: Kind
    parts: Mapping[str | int | None, "Type"] = field(default_factory=dict)

    @property
    def item(self) -> "Type":
        return common(self.parts.values())

    @property
    def holds_elements(self) -> bool:
        return self.kind in (*ELEMENTS, Kind.PATH) or any(part.holds_elements for part in self.parts.values())

    def part(self, key: str | int | None) -> "Type":
        return self.parts.get(key) or self.parts.get(None, NULL)


NULL, BOOLEAN, INTEGER, NUMBER = Type(Kind.NULL), Type(Kind.BOOLEAN), Type(Kind.INTEGER), Type(Kind.NUMBER)
STRING, NODE, RELATIONSHIP = Type(Kind.STRING), Type(Kind.NODE), Type(Kind.RELATIONSHIP)
DATE, PATH, MIXED = Type(Kind.DATE), Type(Kind.PATH), Type(Kind.MIXED)


def list_of(item: Type) -> Type:
    return Type(Kind.LIST, {None: item})


class Value(NamedTuple):
    """Text for the engine. `element` is the engine's variable, if one holds this node or relationship."""

    text: str
    type: Type
    element: str | None = None

    @property
    def kind(self) -> Kind:
        return self.type.kind


def held(name: str, type: Type) -> Value:
    """The value of one of the engine's variables."""
    return Value(f"id({name})", type, name) if type.kind in ELEMENTS else Value(name, type)


def common(types: Iterable[Type]) -> Type:
    """The type of a value that may have any of these."""
    return reduce(_either, types, NULL)


def _either(one: Type, other: Type) -> Type:
    if one == other or NULL in (one, other):
        return other if one == NULL else one
    if one.kind in NUMERIC and other.kind in NUMERIC:
        return NUMBER
    if one.kind == other.kind == Kind.LIST and one.parts.keys() != other.parts.keys():
        return list_of(_either(one.item, other.item))
    if one.kind == other.kind:
        keys = {**one.parts, **other.parts}
        return Type(one.kind, {key: _either(one.part(key), other.part(key)) for key in keys})
    if one.holds_elements or other.holds_elements:
        raise RicekgError(
            "query_mixed_elements",
            "The embedded store cannot mix {one} and {other} in one value. "
            "Keep them in separate columns, or take a property of each, such as its id.",
            one=one.kind.value,
            other=other.kind.value,
        )
    return MIXED


def type_of(value: Any) -> Type:
    """The type of a literal or a parameter."""
    match value:
        case list():
            return list_of(common(map(type_of, value)))
        case dict():
            return Type(Kind.MAP, {key: type_of(item) for key, item in value.items()})
        case int() if not -(2**63) <= value < 2**63:
            raise RicekgError("query_integer_too_large", "An integer is too large for Cypher's 64 bits.")
    return {bool: BOOLEAN, int: INTEGER, float: NUMBER, str: STRING}.get(type(value), NULL)


class Failure(Enum):
    """What can be found wrong only as the query runs.

    The engine gives null where Neo4j stops, and has no way to raise an error but to divide by zero. Its
    error shows the dividend, so each failure has a number of its own.
    """

    TYPE = Message(
        "query_type_at_run",
        "A value has a type that its function or operator does not take. "
        "Convert it with toString, toInteger or toFloat.",
    )
    RANGE = Message(
        "query_argument_range", "A length or a position in a string is negative, or a range has a step of 0."
    )
    REGEX = Message(
        "query_regex",
        "A regular expression is invalid, or uses look-around or back-references, which the embedded store "
        "lacks. Join simpler ones with AND and NOT.",
    )

    @property
    def number(self) -> int:
        return 7_310_582_946_000 + list(Failure).index(self)

    @property
    def text(self) -> str:
        return f"({self.number} / 0)"
