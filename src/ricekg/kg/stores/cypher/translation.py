"""Translates a query, clause by clause."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ricekg.core.messages import Message, RicekgError
from ricekg.kg.stores.cypher import tree
from ricekg.kg.stores.cypher.evaluation import evaluate
from ricekg.kg.stores.cypher.fanning import fan_out, fanning_pattern
from ricekg.kg.stores.cypher.matching import already_defined, match
from ricekg.kg.stores.cypher.parser import parse
from ricekg.kg.stores.cypher.projection import project
from ricekg.kg.stores.cypher.scope import Graph, Job, Scope
from ricekg.kg.stores.cypher.values import MIXED, STRING, Kind, Type, Value, common, list_of

type Columns = dict[str, Value]


class Translation(NamedTuple):
    """The query for the engine, its parameters, and the user's columns with their types."""

    cypher: str
    parameters: dict[str, Any]
    columns: dict[str, Type]


def translate(cypher: str, parameters: Mapping[str, Any], graph: Graph, most_rows: int) -> Translation:
    mode, query = parse(cypher)
    scope = Scope(Job(cypher, parameters, graph, _query))
    columns = _query(scope, query)
    returned = _returned(columns, [scope.new_name() for _ in columns])
    text = f"{mode} {scope.text}\nRETURN {returned} LIMIT {most_rows}"
    types = {"plan": STRING} if mode else {name: value.type for name, value in columns.items()}
    return Translation(text.strip(), scope.job.constants, types)


def _query(scope: Scope, query: tree.Query) -> Columns:
    if len(query.branches) == 1:
        return _branch(scope, query.branches[0])
    return _called(scope, query, lambda _clauses: scope.inner(scope.imported))


def _branch(scope: Scope, clauses: tuple[tree.Clause, ...]) -> Columns:
    columns: Columns = {}
    matches: list[tree.Match] = []
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        try:
            if isinstance(clause, tree.Match) and not clause.is_optional:
                matches.append(clause)
                if not _can_join(clause, following):
                    _match(scope, matches)
                    matches = []
            elif isinstance(clause, tree.Projection):
                projected = project(scope, clause)
                columns = projected if clause.is_return else {}
            else:
                for name, value in _new_variables(scope, clause).items():
                    if name in scope.variables:
                        raise RicekgError(already_defined(name))
                    scope.variables[name] = scope.keep(value)
        except RicekgError as error:
            raise scope.job.placed(clause, error.message) from None
    return columns


def _match(scope: Scope, clauses: list[tree.Match]) -> None:
    if pattern := fanning_pattern(scope, clauses):
        fan_out(scope, clauses, pattern)
    else:
        match(scope, clauses)


def _can_join(clause: tree.Match, following: tree.Clause | None) -> bool:
    """Whether two clauses mean the same as one. A later condition does not steer a shortest path."""
    if not isinstance(following, tree.Match) or following.is_optional:
        return False
    parts = list(tree.walk(clause))
    return not any(
        isinstance(one, tree.Subquery) or (isinstance(one, tree.Pattern) and one.shortest) for one in parts
    )


def _new_variables(scope: Scope, clause: tree.Match | tree.Unwind | tree.Call | tree.Procedure) -> Columns:
    match clause:
        case tree.Unwind():
            return {clause.name: scope.unwind(_as_list(scope, evaluate(scope, clause.source)))}
        case tree.Procedure():
            scope.lines.append(f"CALL {clause.name}() YIELD {clause.column} AS {(name := scope.new_name())}")
            return {clause.alias: Value(name, STRING)}
        case tree.Call(is_optional=False):
            return _called(scope, clause.query, lambda clauses: _importing(scope, clause, clauses))
    # The engine's own OPTIONAL MATCH may match the whole graph before it looks at the row.
    inner = scope.inner(scope.variables)
    if isinstance(clause, tree.Call):
        found = _called(inner, clause.query, lambda clauses: _importing(inner, clause, clauses))
    else:
        _match(inner, [clause])
        found = inner.named_beyond(scope)
    rows, row = scope.new_name(), scope.new_name()
    scope.call(
        inner, f"{inner.text}\nRETURN collect([{', '.join(one.text for one in found.values())}]) AS {rows}"
    )
    scope.lines.append(f"UNWIND CASE WHEN size({rows}) = 0 THEN [[]] ELSE {rows} END AS {row}")
    values = [Value(f"{row}[{place}]", one.type) for place, one in enumerate(found.values())]
    return dict(zip(found, scope.project(values), strict=True))


def _as_list(scope: Scope, value: Value) -> Value:
    """What UNWIND makes rows of. Anything but a list or null makes one row."""
    if value.kind == Kind.LIST:
        return value
    is_list = "isTyped({0}, 'LIST') OR " if value.type == MIXED else ""
    return Value(
        scope.fill(f"CASE WHEN {is_list}{{0}} IS NULL THEN {{0}} ELSE [{{0}}] END", value),
        list_of(value.type),
    )


def _importing(scope: Scope, call: tree.Call, clauses: tuple[tree.Clause, ...]) -> Scope:
    """The scope in which a branch of the CALL starts."""
    if call.imports_all or call.imports is not None:
        named = {one.name: evaluate(scope, one) for one in call.imports or ()}
        return scope.inner(scope.variables if call.imports_all else named)
    inner = scope.inner({})
    if isinstance(clauses[0], tree.Projection) and not clauses[0].is_return:
        inner.variables = dict(scope.variables)
    return inner


def _called(scope: Scope, query: tree.Query, start: Callable[[tuple[tree.Clause, ...]], Scope]) -> Columns:
    """Write the query as a CALL, with its branches in the scopes that `start` gives."""
    scopes = [start(clauses) for clauses in query.branches]
    branches = [_branch(inner, clauses) for inner, clauses in zip(scopes, query.branches, strict=True)]
    first = branches[0]
    for columns, clauses in zip(branches, query.branches, strict=True):
        if columns.keys() != first.keys():
            problem = Message(
                "query_union_columns",
                "Each part of a UNION must return the same columns: {names}.",
                names=list(first),
            )
            raise scope.job.placed(clauses[-1], problem)
    names = [scope.new_name() for _ in first or [None]]
    texts = (
        f"{inner.text}\nRETURN {_returned({name: columns[name] for name in first}, names)}"
        for inner, columns in zip(scopes, branches, strict=True)
    )
    scope.call(
        scopes[0], ("\nUNION ALL\n" if query.keeps_duplicates or not first else "\nUNION\n").join(texts)
    )
    return {
        column: Value(name, common(columns[column].type for columns in branches))
        for column, name in zip(first, names, strict=False)
    }


def _returned(columns: Columns, names: list[str]) -> str:
    texts = [value.text for value in columns.values()] or ["1"]
    return ", ".join(f"{text} AS {name}" for text, name in zip(texts, names, strict=True))
