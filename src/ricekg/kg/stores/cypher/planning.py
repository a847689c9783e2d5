"""Chooses where to start a pattern and in what order to walk it, however the query wrote it.

The estimates only decide the order. No row depends on them, or on the ends that a type declares.
"""

from collections.abc import Set
from math import prod
from typing import NamedTuple

from ricekg.kg.schema import KINDS, RELATIONSHIPS
from ricekg.kg.stores.cypher import tree
from ricekg.kg.stores.cypher.scope import Graph
from ricekg.kg.stores.cypher.tree import Expression, Hop, Operator, Variable

_ASSUMED_LIST_LENGTH = 20
_ASSUMED_DEPTH = 5
# The share of nodes that pass a test.
_SELECTIVITY = {"=": 0.1, "IN": 0.05, "CONTAINS": 0.01, "STARTS WITH": 0.02, "ENDS WITH": 0.02, "=~": 0.01}
_OTHER_SELECTIVITY = 0.5
_NAMING_PROPERTIES = ("name", "name_zh", "symbol", "aliases", "msu", "pmid", "doi", "approval_no")
# Of a plan's starts, only the most promising are tried, which keeps planning quick for a long pattern.
_STARTS_TRIED = 6


class Step(NamedTuple):
    """Reach `node`: along `hop` from its other end, or else by looking it up."""

    node: str
    hop: Hop | None = None


class Lookup(NamedTuple):
    """A condition that gives a node, or its `key` property, as `value`, or as one of the list `value`."""

    key: str | None
    value: Expression
    is_list: bool


def lookup_of(condition: Expression, node: str, known: Set[str]) -> Lookup | None:
    """How the condition picks out `node` from the `known` variables, if it does."""
    if isinstance(condition, Operator) and condition.sign in ("=", "IN"):
        left, right = condition.operands
        for own, value in [(left, right), (right, left)] if condition.sign == "=" else [(left, right)]:
            key, subject = (own.key, own.subject) if isinstance(own, tree.Property) else (None, own)
            if subject == Variable(0, node) and tree.names_in(value) <= known:
                return Lookup(key, value, condition.sign == "IN")
    return None


def labels_of(condition: Expression, node: str) -> set[str]:
    """The labels of which the condition says no more than that `node` has one."""
    choices = (
        condition.operands if isinstance(condition, Operator) and condition.sign == "OR" else (condition,)
    )
    labels = [
        one.label for one in choices if isinstance(one, tree.HasLabel) and one.subject == Variable(0, node)
    ]
    return set(labels) if len(labels) == len(choices) else set()


class Planner:
    def __init__(self, graph: Graph, nodes: list[str], hops: list[Hop], conditions: list[Expression]) -> None:
        self._graph, self._nodes, self._hops = graph, nodes, hops
        self._conditions: dict[str, list[tuple[Expression, set[str]]]] = {node: [] for node in nodes}
        for condition in conditions:
            for node in (names := tree.names_in(condition)) & set(nodes):
                self._conditions[node].append((condition, names))
        self._populations = {node: self._count(self._likely_kinds(node)) for node in nodes}

    def kinds(self, node: str) -> set[str]:
        """The kinds that the conditions allow a node, or none if they name none."""
        named = (labels_of(condition, node) & KINDS.keys() for condition, _ in self._conditions[node])
        return min(filter(None, named), key=len, default=set())

    def size(self, node: str, known: Set[str]) -> float:
        """How many nodes pass the conditions that can be tested once `known` are."""
        if given := self._given(node, known):
            return given
        size: float = self._populations[node]
        for condition, names in self._conditions[node]:
            if names - {node} <= known and not labels_of(condition, node):
                size *= _selectivity(condition, self._populations[node])
        return max(size, 1)

    def plan(self, known: Set[str]) -> list[Step]:
        """The cheapest of the greedy walks from the nodes that are `known` and from each likely start."""
        starts = sorted(
            (node for node in self._nodes if node not in known), key=lambda node: self.size(node, known)
        )
        firsts: list[str | None] = [None] if known & set(self._nodes) or not starts else []
        plans = (self._walk(first, set(known)) for first in [*firsts, *starts[:_STARTS_TRIED]])
        return min(plans, key=lambda plan: plan[0])[1]

    def _walk(self, first: str | None, known: set[str]) -> tuple[float, list[Step]]:
        steps: list[Step] = []
        hops, rows, cost = list(self._hops), 1.0, 0.0
        while hops or not known.issuperset(self._nodes):
            choices = [Step(end, hop) for hop in hops for origin, end in _ways(hop) if origin in known]
            if first and not steps:
                choices = [Step(first)]
            choices = choices or [Step(node) for node in self._nodes if node not in known]
            (kept, read), step = min(
                ((self._rows(step, known), step) for step in choices), key=lambda one: one[0]
            )
            cost, rows = cost + rows * read, rows * kept
            steps.append(step)
            known.add(step.node)
            hops = [hop for hop in hops if hop is not step.hop]
        return cost, steps

    def _rows(self, step: Step, known: Set[str]) -> tuple[float, float]:
        """How many rows the step keeps, and how many it reads, for each row that it starts from."""
        size = 1 if step.node in known else self.size(step.node, known)
        if not step.hop:
            return size, self._given(step.node, known) or self._count(self.kinds(step.node)) / 2 + size
        hop = step.hop
        origin = hop.left if step.node == hop.right else hop.right
        degree = sum(self._graph.links.get(type, 0) for type in hop.types or self._graph.links)
        degree_of_origin = degree / self._populations[origin] * (1 if hop.arrow else 2)
        read = degree_of_origin
        if hop.length:
            # A hierarchy has few terms above each term, and a great many below the terms that are asked for.
            is_upward = hop.arrow == (">" if origin == hop.left else "<")
            spread = 1.5 if is_upward else 4
            read = spread ** min(hop.length[1] or _ASSUMED_DEPTH, _ASSUMED_DEPTH)
        passing = prod(_selectivity(condition, 1) for condition in hop.conditions)
        return read * passing * min(size / self._populations[step.node], 1), read + 1

    def _given(self, node: str, known: Set[str]) -> int:
        """How many nodes the conditions give by id, or 0 if they do not."""
        for condition, _ in self._conditions[node]:
            if (lookup := lookup_of(condition, node, known)) and lookup.key in (None, "id"):
                is_written = isinstance(lookup.value, Operator) and lookup.value.sign == "LIST"
                length = len(list(tree.children(lookup.value))) if is_written else _ASSUMED_LIST_LENGTH
                return max(length, 1) if lookup.is_list else 1
        return 0

    def _likely_kinds(self, node: str) -> set[str]:
        likely = [self.kinds(node)]
        for hop in self._hops:
            if hop.arrow and node in (hop.left, hop.right):
                is_subject = (node == hop.left) == (hop.arrow == ">")
                links = [RELATIONSHIPS[type] for type in hop.types if type in RELATIONSHIPS]
                likely.append(
                    {kind for link in links for kind in (link.subjects if is_subject else link.objects)}
                )
        return min(filter(None, likely), key=self._count, default=set())

    def _count(self, kinds: set[str]) -> int:
        return max(sum(self._graph.nodes.get(kind, 0) for kind in kinds or ["Entity"]), 1)


def _ways(hop: Hop) -> list[tuple[str, str]]:
    return [(hop.left, hop.right), (hop.right, hop.left)]


def _selectivity(condition: Expression, population: int) -> float:
    if not isinstance(condition, Operator):
        return _OTHER_SELECTIVITY
    if condition.sign == "OR":
        return min(sum(_selectivity(one, population) for one in condition.operands), 1)
    keys = {part.key for part in tree.walk(condition) if isinstance(part, tree.Property)}
    if condition.sign in ("=", "IN") and keys and keys <= {"id", *_NAMING_PROPERTIES}:
        return min(3 / population, 1)
    return _SELECTIVITY.get(condition.sign, _OTHER_SELECTIVITY)
