"""Short shortest paths between many pairs. The engine searches afresh for each pair, which takes minutes."""

from dataclasses import replace
from math import prod

from ricekg.kg.stores.cypher import shortest, tree
from ricekg.kg.stores.cypher.evaluation import evaluate
from ricekg.kg.stores.cypher.matching import match
from ricekg.kg.stores.cypher.planning import Planner
from ricekg.kg.stores.cypher.scope import Scope
from ricekg.kg.stores.cypher.values import Value

# Beyond this length, walking every path costs more than the searches.
_LONGEST = 3
_MANY_PAIRS = 50


def fanning_pattern(scope: Scope, clauses: list[tree.Match]) -> tree.Pattern | None:
    """The shortest path of clauses that match nothing else, if it is short and has many pairs of ends."""
    patterns = [pattern for clause in clauses for pattern in clause.patterns]
    linked = [pattern for pattern in patterns if pattern.hops]
    if len(linked) != 1 or not linked[0].shortest:
        return None
    hop = shortest.only_hop(scope, linked[0])
    ends = [hop.left, hop.right]
    if not hop.length or hop.length[1] is None or hop.length[1] > _LONGEST:
        return None
    if any(node.name not in ends for pattern in patterns for node in pattern.nodes):
        return None
    conditions = [one for pattern in patterns for one in pattern.conditions]
    conditions += [one for clause in clauses for one in tree.conjuncts(clause.where)]
    planner, known = Planner(scope.job.graph, ends, [], conditions), scope.variables.keys()
    pairs = prod(planner.size(end, known) for end in ends if end not in known)
    return linked[0] if pairs > _MANY_PAIRS else None


def fan_out(scope: Scope, clauses: list[tree.Match], pattern: tree.Pattern) -> None:
    """Match every path, and keep the shortest for each pair of ends."""
    path = tree.Variable(pattern.start, pattern.name or f"{tree.UNNAMED}path{pattern.start}")
    plain = replace(pattern, name=path.name, shortest=None)
    inner = scope.inner(scope.variables)
    match(
        inner,
        [
            replace(clause, patterns=tuple(plain if one is pattern else one for one in clause.patterns))
            for clause in clauses
        ],
    )
    left, right = (inner.variables[node.name].text for node in pattern.nodes)
    if (pattern.hops[0].length or (1,))[0]:
        inner.where(f"{left} <> {right}")
    found, length = inner.named_beyond(scope), evaluate(inner, tree.Function(0, "length", (path,))).text
    first, second, least, rows, row = (scope.new_name() for _ in range(5))
    texts, item = ", ".join([length, *(value.text for value in found.values())]), scope.item_name()
    inner.lines += [
        f"WITH {left} AS {first}, {right} AS {second}, "
        f"min({length}) AS {least}, collect([{texts}]) AS {rows}",
        f"UNWIND [{item} IN {rows} WHERE {item}[0] = {least} | {item}]"
        f"{'[0..1]' if pattern.shortest == 'shortestPath' else ''} AS {row}",
    ]
    scope.call(inner, f"{inner.text}\nRETURN {row}")
    values = [Value(f"{row}[{place}]", value.type) for place, value in enumerate(found.values(), 1)]
    scope.variables |= dict(zip(found, scope.project(values), strict=True))
