"""Translates MATCH into one small MATCH for each step of a plan, each condition as early as it can be."""

from dataclasses import replace
from typing import NamedTuple

from ricekg.core.messages import Message
from ricekg.kg.stores.cypher import hints, lookups, shortest, tree
from ricekg.kg.stores.cypher.evaluation import evaluate
from ricekg.kg.stores.cypher.hops import written
from ricekg.kg.stores.cypher.operators import equal, operate
from ricekg.kg.stores.cypher.planning import Planner, labels_of
from ricekg.kg.stores.cypher.scope import Scope
from ricekg.kg.stores.cypher.tree import Expression, Function, Hop, Variable, has_subquery
from ricekg.kg.stores.cypher.values import (
    BOOLEAN,
    INTEGER,
    NODE,
    PATH,
    RELATIONSHIP,
    Kind,
    Value,
    held,
    list_of,
)

# Keeps the engine from rearranging our steps. It would fuse two hops, and a fused hop crashes past 65,535
# rows and can ignore DISTINCT. It would also put a later condition before a look-up, and so scan instead.
_BARRIER = "WITH * SKIP 0"
_FEW_NODES = 5


class _Walked(NamedTuple):
    """A hop's relationship or list of them, and the list of nodes along it, both from left to right."""

    hop: Hop
    links: Value
    nodes: str


def match(scope: Scope, clauses: list[tree.Match]) -> None:
    """Write MATCH clauses that follow one another. They are planned as one."""
    _Matching(scope, clauses).write()


class _Matching:
    def __init__(self, scope: Scope, clauses: list[tree.Match]) -> None:
        self._scope = scope
        self._patterns = [pattern for clause in clauses for pattern in clause.patterns]
        self._nodes = {node.name: node for pattern in self._patterns for node in pattern.nodes}
        self._own = {*self._nodes, *(hop.name for pattern in self._patterns for hop in pattern.hops)}
        self._own |= {pattern.name for pattern in self._patterns if pattern.name}
        # A MATCH uses no relationship twice, though the next MATCH may. Shortest paths are exempt.
        self._clause_of = {
            hop.start: clause.start
            for clause in clauses
            for pattern in clause.patterns
            for hop in pattern.hops
            if not pattern.shortest
        }
        self._hops = [hop for pattern in self._patterns for hop in pattern.hops if not pattern.shortest]
        self._waiting = [one for pattern in self._patterns for one in pattern.conditions]
        self._waiting += [one for clause in clauses for one in tree.conjuncts(clause.where)]
        self._waiting += [one for hop in self._hops for one in lookups.ends_of_known_link(scope, hop)]
        self._planner = Planner(scope.job.graph, list(self._nodes), self._hops, self._waiting)
        self._walked: dict[int, _Walked] = {}

    def write(self) -> None:
        scope, planner = self._scope, self._planner
        given = [node for node in self._nodes.values() if node.name in scope.variables]
        for node in given:
            scope.variables[node.name] = scope.keep(
                Value(*evaluate(scope, node, Kind.NODE))._replace(type=NODE)
            )
        for hop in self._hops:
            fewest = min(planner.size(end, scope.variables.keys()) for end in (hop.left, hop.right))
            kinds = planner.kinds(hop.left), planner.kinds(hop.right)
            hints.note_hop(hop, *kinds, is_from_given_node=fewest < _FEW_NODES)
        self._filter([f"({scope.variables[node.name].text} IS NOT NULL)" for node in given])
        for step in planner.plan(scope.variables.keys()):
            self._filter(self._expand(step.hop, step.node) if step.hop else self._look_up(step.node))
            scope.lines.append(_BARRIER)
        for pattern in self._patterns:
            if pattern.shortest:
                self._filter(self._search(pattern))
            if pattern.name:
                self._name_path(pattern, pattern.name)
        self._filter([], is_last=True)

    def _is_ready(self, condition: Expression) -> bool:
        needed = tree.names_in(condition) & self._own
        return needed <= self._scope.variables.keys() and not tree.is_random(condition)

    def _filter(self, tests: list[str], *, is_last: bool = False) -> None:
        """Write `tests`, and the conditions whose variables are now all known: those with subqueries last."""
        scope, ready = self._scope, [one for one in self._waiting if is_last or self._is_ready(one)]
        self._drop(ready)
        tests += [evaluate(scope, one, Kind.BOOLEAN).text for one in ready if not has_subquery(one)]
        if tests:
            scope.where(operate(scope, "AND", [Value(test, BOOLEAN) for test in tests]).text)
        for condition in filter(has_subquery, ready):
            scope.lines.append(_BARRIER)
            scope.where(evaluate(scope, condition, Kind.BOOLEAN).text)

    def _drop(self, conditions: list[Expression]) -> None:
        done = set(map(id, conditions))
        self._waiting = [one for one in self._waiting if id(one) not in done]

    def _new_node(self, node: str) -> tuple[Value, str]:
        """A variable for the node, and its pattern, which takes over a condition on its label."""
        name = self._scope.new_name()
        for condition in self._waiting:
            if len(labels := labels_of(condition, node)) == 1 and labels <= self._planner.kinds(node):
                self._drop([condition])
                return held(name, NODE), f"({name}:`{labels.pop()}`)"
        return held(name, NODE), f"({name})"

    def _look_up(self, node: str) -> list[str]:
        scope = self._scope
        seek = lookups.by_id(scope, node, self._waiting) or lookups.beforehand(scope, node, self._waiting)
        self._drop(seek.settled if seek else [])
        scope.variables[node], pattern = self._new_node(node)
        scope.lines.append(f"MATCH {pattern}")
        if seek:
            scope.where(seek.test.format(scope.variables[node].element))
            scope.lines.append(_BARRIER)
        return []

    def _expand(self, hop: Hop, node: str) -> list[str]:
        scope = self._scope
        way = hop if node == hop.right else hop.reversed()
        end, target = self._new_node(node)
        link, path = held(scope.new_name(), RELATIONSHIP), scope.new_name()
        is_in_path = hop.length and any(pattern.name and hop in pattern.hops for pattern in self._patterns)
        # A condition on each of many relationships prunes the walk, unless it needs what comes later.
        early = [one for one in hop.conditions if hop.length and self._can_prune(hop, one)]
        tests = [evaluate(scope.seeing({hop.name: link}), one, Kind.BOOLEAN).text for one in early]
        pattern = f"({scope.variables[way.left].element}){written(way, link.element, tests)}{target}"
        scope.lines.append(f"MATCH {path} = {pattern}" if is_in_path else f"MATCH {pattern}")
        self._waiting += [
            _for_all(hop, one) if hop.length else one for one in hop.conditions if one not in early
        ]
        order = "{}" if way is hop else "reverse({})"
        links = scope.numbers_of(order.format(link.element), RELATIONSHIP) if hop.length else link
        tests = [
            *self._bind(node, end, hop),
            *self._bind(hop.name, links, hop),
            *self._unlike_others(hop, links),
        ]
        self._walked[hop.start] = _Walked(
            hop, links, order.format(scope.numbers_of(f"nodes({path})", NODE).text)
        )
        return tests

    def _can_prune(self, hop: Hop, condition: Expression) -> bool:
        others = (tree.names_in(condition) - {hop.name}) & self._own
        return others <= self._scope.variables.keys() and not has_subquery(condition)

    def _bind(self, name: str, value: Value, hop: Hop) -> list[str]:
        """Give the variable its value, or if it has one, return the test that they are the same."""
        if name not in self._scope.variables:
            self._scope.variables[name] = value
            return []
        return [equal(self._scope, evaluate(self._scope, Variable(hop.start, name), value.kind), value).text]

    def _unlike_others(self, hop: Hop, links: Value) -> list[str]:
        tests = []
        for other, theirs, _ in self._walked.values():
            may_share = not hop.types or not other.types or set(hop.types) & set(other.types)
            if not may_share or self._clause_of[other.start] != self._clause_of[hop.start]:
                continue
            if hop.length and other.length:
                name = self._scope.item_name()
                tests.append(f"none({name} IN {links.text} WHERE {name} IN {theirs.text})")
            elif hop.length or other.length:
                one, many = (theirs, links) if hop.length else (links, theirs)
                tests.append(f"(NOT {one.text} IN {many.text})")
            else:
                tests.append(f"({links.text} <> {theirs.text})")
        return tests

    def _search(self, pattern: tree.Pattern) -> list[str]:
        scope = self._scope
        hop = shortest.only_hop(scope, pattern)
        hints.note_hop(hop, set(), set(), is_from_given_node=True)
        link, path = held(scope.new_name(), RELATIONSHIP), scope.new_name()
        conditions = [*self._waiting, *(_for_all(hop, one) for one in hop.conditions)]
        tests = shortest.tests_for_search(scope, pattern, conditions, link)
        left, right = scope.variables[hop.left], scope.variables[hop.right]
        length = hop.length or (1, 1)
        if length[0]:
            scope.where(f"{left.text} <> {right.text}")
        searched = replace(hop, length=length)
        between = f"({left.element}){written(searched, link.element, tests)}({right.element})"
        scope.lines.append(f"MATCH {path} = {pattern.shortest}({between})")
        links = scope.numbers_of(f"relationships({path})", RELATIONSHIP)
        self._walked[hop.start] = _Walked(searched, links, scope.numbers_of(f"nodes({path})", NODE).text)
        return self._bind(hop.name, links if hop.length else Value(f"head({links.text})", RELATIONSHIP), hop)

    def _name_path(self, pattern: tree.Pattern, name: str) -> None:
        scope = self._scope
        if name in scope.variables:
            raise scope.job.placed(pattern, already_defined(name))
        node_lists, link_lists = [f"[{scope.variables[pattern.nodes[0].name].text}]"], ["[]"]
        for hop, value, along in (self._walked[hop.start] for hop in pattern.hops):
            node_lists.append(f"tail({along})" if hop.length else f"[{scope.variables[hop.right].text}]")
            link_lists.append(value.text if hop.length else f"[{value.text}]")
        nodes, links = (f"({' + '.join(lists)})" for lists in (node_lists, link_lists))
        scope.variables[name] = Value(f"[{nodes}, {links}]", PATH)
        # So that asking for one half of the path does not work out the other.
        for function, part in [
            ("nodes", Value(nodes, list_of(NODE))),
            ("relationships", Value(links, list_of(RELATIONSHIP))),
            ("length", Value(f"size({links})", INTEGER)),
        ]:
            scope.computed[Function(0, function, (Variable(0, name),))] = part


def already_defined(name: str) -> Message:
    return Message(
        "query_variable_twice", "The variable {name} is already defined. Choose another name.", name=name
    )


def _for_all(hop: Hop, condition: Expression) -> Expression:
    each = tree.Comprehension(hop.start, hop.name, Variable(hop.start, hop.name), None, condition)
    return tree.Quantifier(hop.start, "all", each)
