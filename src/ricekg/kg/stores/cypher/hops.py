"""A single relationship of a pattern, as text for the engine."""

from dataclasses import replace

from ricekg.kg.schema import KINDS, RELATIONSHIPS
from ricekg.kg.stores.cypher import hints, tree
from ricekg.kg.stores.cypher.scope import Scope
from ricekg.kg.stores.cypher.values import NODE


def written(hop: tree.Hop, name: str | None, tests: list[str]) -> str:
    if hop.length and hop.length[1] is not None and hop.length[0] > hop.length[1]:
        # Bounds that cross match nothing, which the engine overlooks.
        hop = replace(hop, types=("",), length=(1, 1))
    # An undeclared type matches nothing, and its name is the user's text.
    types = "|".join(f"`{type if type in RELATIONSHIPS else '_'}`" for type in hop.types)
    length = f"*{hop.length[0]}..{'' if hop.length[1] is None else hop.length[1]}" if hop.length else ""
    where = f" WHERE {' AND '.join(tests)}" if tests else ""
    inside = f"[{name or ''}{':' if types else ''}{types}{length}{where}]"
    return {">": f"-{inside}->", "<": f"<-{inside}-", "": f"-{inside}-"}[hop.arrow]


def lone_hop(scope: Scope, query: tree.Query) -> str | None:
    """The query's pattern, if it is one plain hop from a known node, which the engine counts very quickly."""
    (clause, *others), *unions = query.branches
    if others or unions or not isinstance(clause, tree.Match) or clause.where or clause.is_optional:
        return None
    pattern, *more = clause.patterns
    if more or pattern.shortest or len(pattern.hops) != 1 or len(pattern.conditions) > 1:
        return None
    hop = pattern.hops[0] if pattern.hops[0].left in scope.variables else pattern.hops[0].reversed()
    if hop.length or hop.conditions or hop.left == hop.right or not hop.name.startswith(tree.UNNAMED):
        return None
    origin, target, kinds = _node_variable(scope, hop.left), _node_variable(scope, hop.right), set()
    match pattern.conditions:
        case () if hop.right.startswith(tree.UNNAMED):
            target = ""
        case (tree.HasLabel(subject=tree.Variable(name=name), label=label),) if label in KINDS:
            is_own = name == hop.right and name.startswith(tree.UNNAMED)
            target, kinds = (f":`{label}`" if is_own else None), {label}
        case (_,):
            return None
    if origin is None or target is None:
        return None
    hints.note_hop(hop, set(), kinds, is_from_given_node=True)
    return f"({origin}){written(hop, None, [])}({target})"


def _node_variable(scope: Scope, name: str) -> str | None:
    value = scope.variables.get(name)
    return value.element if value and value.type == NODE else None
