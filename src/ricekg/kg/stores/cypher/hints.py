"""Notes on what is valid Cypher and yet cannot match, and the nearest real name to a wrong one."""

from collections.abc import Iterable, Set
from difflib import get_close_matches

from ricekg.core.messages import OR, Message, joined, phrase
from ricekg.core.notes import note
from ricekg.kg.schema import EDGE_PROPERTIES, KINDS, NODE_PROPERTIES, RELATIONSHIPS
from ricekg.kg.stores.cypher.tree import Hop
from ricekg.kg.stores.cypher.values import Kind

LABELS = ("Entity", *KINDS)
_IN_SCHEMA = phrase("{op:schema} lists labels and properties.")


def nearest(name: str, names: Iterable[str], otherwise: Message = _IN_SCHEMA) -> Message:
    """A sentence that offers the name most like this one, whatever its case."""
    lowered = {one.lower(): one for one in names}
    found = get_close_matches(name.lower()[:100], lowered, 1)
    return phrase("Did you mean {name}?", name=lowered[found[0]]) if found else otherwise


def note_label(name: str) -> None:
    if name not in LABELS:
        # People say "trait" and "disease", which are words of a kind's meaning.
        meant = [
            kind for kind, one in KINDS.items() if name.lower() in _words(one.label) + _words(one.meaning)
        ]
        advice = nearest(name, LABELS, nearest(meant[0], meant) if meant else _IN_SCHEMA)
        note("query_unknown_label", "No node has the label {name}. {advice}", name=name, advice=advice)


def note_type(name: str) -> None:
    if name not in RELATIONSHIPS:
        advice = nearest(name, RELATIONSHIPS)
        note("query_unknown_type", "No relationship has the type {name}. {advice}", name=name, advice=advice)


def note_property(name: str, owner: Kind) -> None:
    if owner == Kind.NODE:
        advice = nearest(name, NODE_PROPERTIES)
        note("query_unknown_node_key", "No node has the property {name}. {advice}", name=name, advice=advice)
    else:
        advice = nearest(name, EDGE_PROPERTIES)
        note(
            "query_unknown_link_key",
            "No relationship has the property {name}. {advice}",
            name=name,
            advice=advice,
        )


def note_unlike(one: Kind, other: Kind) -> None:
    note(
        "query_unlike_types",
        "The query compares {one} with {other}, which never match. {op:schema} gives each property's type.",
        one=one.value,
        other=other.value,
    )


def note_hop(hop: Hop, left: Set[str], right: Set[str], *, is_from_given_node: bool) -> None:
    """Note an unknown type, or an arrow that misses links. `left` and `right` are the kinds asked for."""
    for name in hop.types:
        note_type(name)
    if not hop.arrow or len(hop.types) != 1 or not (link := RELATIONSHIPS.get(hop.types[0])):
        return
    subjects, objects = (left, right) if hop.arrow == ">" else (right, left)
    fits = all(
        not asked or asked & set(real) for asked, real in ((subjects, link.subjects), (objects, link.objects))
    )
    if link.is_symmetric and is_from_given_node:
        note(
            "query_symmetric_type",
            "{name} is stored once for each pair, either way round. "
            "Leave out the arrowhead to find them all.",
            name=link.name,
        )
    elif not fits and not hop.length:
        note(
            "query_wrong_ends",
            "{name} leads from {subjects} to {objects}, so this pattern cannot match. "
            "Check its arrow and labels.",
            name=link.name,
            subjects=joined(link.subjects, OR),
            objects=joined(link.objects, OR),
        )


def _words(message: Message) -> list[str]:
    return message.text("en").lower().replace(",", "").split()
