"""Conditions on a shortest path. Neo4j seeks the shortest that meets them; the engine seeks first."""

from ricekg.core.messages import Message
from ricekg.kg.stores.cypher import tree
from ricekg.kg.stores.cypher.evaluation import evaluate
from ricekg.kg.stores.cypher.scope import Scope
from ricekg.kg.stores.cypher.tree import Expression, Function, Operator, Variable, has_subquery
from ricekg.kg.stores.cypher.values import NODE, Kind, Value


def only_hop(scope: Scope, pattern: tree.Pattern) -> tree.Hop:
    if len(pattern.hops) != 1 or (pattern.hops[0].length or (1, 1))[0] > 1:
        problem = Message(
            "query_shortest_shape",
            "{name} takes one relationship, whose length starts at 0 or 1, as in (a)-[*..5]-(b).",
            name=pattern.shortest,
        )
        raise scope.job.placed(pattern, problem)
    return pattern.hops[0]


def tests_for_search(
    scope: Scope, pattern: tree.Pattern, conditions: list[Expression], link: Value
) -> list[str]:
    """What the conditions on the path ask of each `link` that the search may take."""
    path, links = Variable(0, pattern.name or ""), Variable(0, pattern.hops[0].name)
    own, tests = {path.name, links.name}, []
    for condition in conditions:
        if not tree.names_in(condition) & own or _limits_length(condition, path, links):
            continue
        each = _for_each(condition)
        members = {
            links: [link],
            Function(0, "relationships", (path,)): [link],
            Function(0, "nodes", (path,)): [
                Value(f"id({end}({link.element}))", NODE) for end in ("startNode", "endNode")
            ],
        }.get(each.source if each else condition)
        if not each or not members or has_subquery(each) or (tree.names_in(each.result) - {each.name}) & own:
            raise scope.job.placed(
                condition,
                Message(
                    "query_shortest_condition",
                    "The embedded store cannot seek the shortest path that meets this condition. It takes "
                    "all(...) and none(...) over nodes(p) or relationships(p), and an upper limit on "
                    "length(p). To filter the paths after they are found, write WITH * before WHERE.",
                ),
            )
        tests += [evaluate(scope.seeing({each.name: one}), each.result, Kind.BOOLEAN).text for one in members]
    return tests


def _for_each(condition: Expression) -> tree.Comprehension | None:
    """The test that every item of a list must pass, if the condition says just that."""
    match condition:
        case tree.Quantifier(word="all", tests=tests):
            return tests
        case (
            tree.Quantifier(word="none", tests=tests)
            | Operator(sign="NOT", operands=(tree.Quantifier(word="any", tests=tests),))
        ):
            return tree.Comprehension(
                tests.start, tests.name, tests.source, None, Operator(tests.start, "NOT", (tests.result,))
            )
    return None


def _limits_length(condition: Expression, path: Variable, links: Variable) -> bool:
    """Whether it is an upper limit. If the shortest path is too long, so is every other."""
    if not isinstance(condition, Operator) or condition.sign not in ("<", "<=", ">", ">="):
        return False
    small, large = condition.operands if "<" in condition.sign else reversed(condition.operands)
    lengths = (Function(0, "length", (path,)), Function(0, "size", (links,)))
    return small in lengths and not tree.names_in(large) & {path.name, links.name}
