"""Translates WITH and RETURN, as separate steps: group, project, sort, page and filter."""

from collections.abc import Iterator

from ricekg.core.messages import Message, RicekgError
from ricekg.kg.stores.cypher import tree
from ricekg.kg.stores.cypher.evaluation import evaluate, is_aggregate
from ricekg.kg.stores.cypher.functions import wrong_count
from ricekg.kg.stores.cypher.scope import Scope
from ricekg.kg.stores.cypher.tree import UNNAMED, Expression, Variable
from ricekg.kg.stores.cypher.values import INTEGER, NUMBER, Kind, Value, common, held, list_of


def project(scope: Scope, clause: tree.Projection) -> dict[str, Value]:
    """Write the clause, leave only its columns in scope, and return them."""
    items = _items(scope, clause)
    later = [*(key for key, _ in clause.order), *filter(None, [clause.where])]
    is_grouped = any(any(_aggregates(value)) for value in items.values())
    if is_grouped:
        _group(scope, list(items.values()), [key for key, _ in clause.order])
    values = [evaluate(scope, value) for value in items.values()]
    # ORDER BY and WHERE may read what the clause itself leaves out.
    looks_back = not clause.is_distinct and any(
        tree.names_in(one) - items.keys() or any(_aggregates(one)) for one in later
    )
    values = scope.project(
        values, "WITH DISTINCT" if clause.is_distinct else "WITH *," if looks_back else "WITH"
    )
    columns = dict(zip(items, values, strict=True))
    if not looks_back:
        scope.variables, scope.computed = dict(scope.imported), {}
    if clause.is_distinct:
        scope.computed = dict(zip(items.values(), values, strict=True))
    if looks_back and not is_grouped:
        scope.computed = {}
    scope.variables |= columns
    _sort_and_page(scope, clause)
    if clause.where:
        scope.where(evaluate(scope, clause.where, Kind.BOOLEAN).text)
    scope.variables, scope.computed = scope.imported | columns, {}
    return columns


def _items(scope: Scope, clause: tree.Projection) -> dict[str, Expression]:
    named: dict[str, Expression] = {}
    for name, value in clause.items:
        if name in named:
            problem = Message(
                "query_column_twice", "Two columns are called {name}. Rename one with AS.", name=name
            )
            raise scope.job.placed(value, problem)
        named[name] = value
    starred = sorted(name for name in scope.variables if clause.has_star and UNNAMED not in name)
    if clause.is_return:
        starred = [name for name in starred if name not in scope.imported]
        if not starred and not named:
            raise RicekgError(
                "query_nothing_to_return", "RETURN * needs a variable. Name a node, as in (g:Gene)."
            )
    return {name: Variable(clause.start, name) for name in starred if name not in named} | named


def _aggregates(part: tree.Part) -> Iterator[tree.Function]:
    """The aggregates that belong to this clause, and not to a subquery in it."""
    if isinstance(part, tree.Function) and is_aggregate(part):
        yield part
    elif isinstance(part, tree.Comprehension):
        yield from _aggregates(part.source)
    elif not isinstance(part, tree.Subquery):
        for child in tree.children(part):
            yield from _aggregates(child)


def _group(scope: Scope, items: list[Expression], order: list[Expression]) -> None:
    """Write the grouping, and leave its keys and aggregates as all that is `computed`."""
    keys = [item for item in items if not any(_aggregates(item))]
    # `g {.id, traits: count(t)}` groups by g.
    keys += [
        item.subject for item in items if isinstance(item, tree.Map) and item.subject and item not in keys
    ]
    calls = list(dict.fromkeys(call for one in (*items, *order) for call in _aggregates(one)))
    key_values = [evaluate(scope, key) for key in keys]
    aggregated = [_aggregate(scope, call) for call in calls]
    if keys:
        # The engine names a key by its text, and loses one that holds a parameter.
        key_values = scope.project(key_values)
    names = [scope.new_name() for _ in (*keys, *calls)]
    texts = [*(value.element or value.text for value in key_values), *(value.text for value in aggregated)]
    scope.lines.append(
        "WITH " + ", ".join(f"{text} AS {name}" for text, name in zip(texts, names, strict=True))
    )
    scope.computed = {
        key: held(name, value.type) for key, value, name in zip(keys, key_values, names, strict=False)
    }
    for call, value, name in zip(calls, aggregated, names[len(keys) :], strict=True):
        scope.computed[call] = _finished(scope, call, Value(name, value.type))
    grouped = {key.name: scope.computed[key] for key in keys if isinstance(key, Variable)}
    scope.variables = scope.imported | grouped


def _aggregate(scope: Scope, call: tree.Function) -> Value:
    name, distinct = call.name, "DISTINCT " if call.is_distinct else ""
    if name == "count" and not call.arguments:
        return Value("count(*)", INTEGER)
    is_percentile = name.startswith("percentile")
    if len(call.arguments) != (2 if is_percentile else 1):
        raise scope.job.placed(call, wrong_count(name, len(call.arguments)).message)
    kinds = () if name in ("count", "collect", "min", "max") else (Kind.NUMBER,)
    value = evaluate(scope, call.arguments[0], *kinds)
    if name == "count":
        return Value(f"count({distinct}{value.element or value.text})", INTEGER)
    if name == "collect" or is_percentile:
        return Value(f"collect({distinct}{value.text})", list_of(value.type))
    type = common([value.type, INTEGER]) if name == "sum" else NUMBER if kinds else value.type
    return Value(f"{name}({distinct}{value.text})", type)


def _finished(scope: Scope, call: tree.Function, value: Value) -> Value:
    """Neo4j's result, from that of the engine's aggregate."""
    if of_nothing := {"sum": "0", "stdev": "0.0", "stdevp": "0.0"}.get(call.name):
        return Value(f"coalesce({value.text}, {of_nothing})", value.type)
    if not call.name.startswith("percentile"):
        return value
    share = _constant(scope, call.arguments[1])
    if not isinstance(share, int | float) or not 0 <= share <= 1:
        raise scope.job.placed(call, Message("query_percentile", "A percentile is a number from 0 to 1."))
    inner, name = scope.inner({}), scope.new_name()
    item, at = inner.unwind(value).text, scope.constant(float(share)).text
    if call.name == "percentilecont":
        scope.call(inner, f"{inner.text}\nRETURN percentileCont({item}, {share:.17f}) AS {name}")
        return Value(name, NUMBER)
    # The engine's percentileDisc rounds the rank down.
    scope.call(inner, f"{inner.text}\nWITH {item} ORDER BY {item}\nRETURN collect({item}) AS {name}")
    return Value(f"{name}[{f'toInteger(ceil({at} * size({name}))) - 1' if share else 0}]", value.type.item)


def _sort_and_page(scope: Scope, clause: tree.Projection) -> None:
    keys = [(scope.keep(evaluate(scope, key)), descends) for key, descends in clause.order]
    keys = [
        (scope.project([Value(key.text, INTEGER)])[0] if key.element else key, down) for key, down in keys
    ]
    words = (
        ["ORDER BY " + ", ".join(f"{key.text} {'DESC' if down else 'ASC'}" for key, down in keys)]
        if keys
        else []
    )
    for word, amount in (("SKIP", clause.skip), ("LIMIT", clause.limit)):
        if amount:
            count = _constant(scope, amount)
            if type(count) is not int or count < 0:
                problem = Message("query_bad_count", "{word} takes a whole number, 0 or more.", word=word)
                raise scope.job.placed(amount, problem)
            words.append(f"{word} {count}")
    if words:
        scope.lines.append(f"WITH * {' '.join(words)}")


def _constant(scope: Scope, expression: Expression) -> object:
    """The value of an expression that reads no variable."""
    alone = Scope(scope.job)
    return alone.rows(evaluate(alone, expression).text)[0][0]
