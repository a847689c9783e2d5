"""Ways to reach a pattern's first node without scanning the graph again for each row."""

from collections import defaultdict
from typing import NamedTuple

from ricekg.kg.stores.cypher import tree
from ricekg.kg.stores.cypher.evaluation import evaluate
from ricekg.kg.stores.cypher.planning import labels_of, lookup_of
from ricekg.kg.stores.cypher.scope import Scope
from ricekg.kg.stores.cypher.tree import Expression, Operator, Variable
from ricekg.kg.stores.cypher.values import NODE, RELATIONSHIP, STRING, Kind, Value, list_of


class Seek(NamedTuple):
    """A `test` that the engine answers from an index, with {} for the node, and the conditions it settles."""

    test: str
    settled: list[Expression]


def by_id(scope: Scope, node: str, conditions: list[Expression]) -> Seek | None:
    """The seek for a node that a condition gives, or gives the id of."""
    for condition in conditions:
        lookup = lookup_of(condition, node, scope.variables.keys())
        if not lookup or lookup.key not in (None, "id"):
            continue
        value = scope.keep(evaluate(scope, lookup.value))
        if lookup.is_list != (value.kind == Kind.LIST):
            continue
        if lookup.key and (ids := scope.long_list(value)):
            return Seek(f"{{}}.id = {scope.unwind(scope.constant(ids)).text}", [condition])
        if (value.type.item if lookup.is_list else value.type) == (STRING if lookup.key else NODE):
            sought = "{}.id" if lookup.key else "id({})"
            return Seek(f"{sought} {'IN' if lookup.is_list else '='} {value.text}", [condition])
    return None


def beforehand(scope: Scope, node: str, conditions: list[Expression]) -> Seek | None:
    """Search for the node once, now, where the engine would search for each row."""
    if not scope.lines and not scope.is_inner:
        return None
    fixed = [
        one
        for one in conditions
        if tree.names_in(one) == {node} and not tree.has_subquery(one) and not tree.is_random(one)
    ]
    key, wanted = _keyed(scope, node, [one for one in conditions if one not in fixed])
    if not wanted and all(labels_of(one, node) for one in fixed):
        return None
    alone, variable = Scope(scope.job), Variable(0, node)
    search = tree.Match(0, (tree.Pattern(0, None, (variable,), (), tuple(fixed), None),), None)
    scope.job.clauses(alone, tree.Query(0, ((search,),)))
    number = alone.variables[node].text
    if wanted:
        index = defaultdict(list)
        for name, one in alone.rows(f"{evaluate(alone, tree.Property(0, variable, key)).text}, {number}"):
            if isinstance(name, str):
                index[name].append(one)
        found = Value(f"{scope.constant(index, NODE).text}[{wanted.text}]", list_of(NODE))
    else:
        found = scope.constant([one for (one,) in alone.rows(number)], list_of(NODE))
    return Seek(f"id({{}}) = {scope.unwind(found).text}", fixed)


def _keyed(scope: Scope, node: str, conditions: list[Expression]) -> tuple[str, Value | None]:
    """A property, and the row's string that it must equal. Outside a subquery, the engine joins on it."""
    for condition in conditions if scope.is_inner else ():
        lookup = lookup_of(condition, node, scope.variables.keys())
        if lookup and lookup.key and not lookup.is_list:
            value = evaluate(scope, lookup.value)
            if value.type == STRING:
                return lookup.key, value
    return "", None


def ends_of_known_link(scope: Scope, hop: tree.Hop) -> list[Expression]:
    """A condition to start from, if an earlier clause gave the hop its relationship."""
    if hop.length or hop.name not in scope.variables or scope.variables[hop.name].type != RELATIONSHIP:
        return []
    link = Variable(hop.start, hop.name)
    ends = tuple(tree.Function(hop.start, end, (link,)) for end in ("startnode", "endnode"))
    return [Operator(hop.start, "IN", (Variable(hop.start, hop.left), Operator(hop.start, "LIST", ends)))]
