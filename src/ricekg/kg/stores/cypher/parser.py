"""Parses the reading clauses and the patterns of Cypher 5."""

from dataclasses import replace

from ricekg.core.messages import Message, phrase
from ricekg.kg.stores.cypher import tree
from ricekg.kg.stores.cypher.expression_parser import ExpressionParser
from ricekg.kg.stores.cypher.tree import UNNAMED, Expression, Operator, Projection, Variable

_YIELDED = {
    "db.labels": "label",
    "db.relationshipTypes": "relationshipType",
    "db.propertyKeys": "propertyKey",
}
_SHORTEST = {"SHORTESTPATH (": "shortestPath", "ALLSHORTESTPATHS (": "allShortestPaths"}
_PAGING = ("ORDER BY", "SKIP", "OFFSET", "LIMIT")
type Length = tuple[int, int | None]


def parse(cypher: str) -> tuple[str, tree.Query]:
    """EXPLAIN, PROFILE or "", and the query that follows."""
    parser = _Parser(cypher)
    mode, query = parser.accept("EXPLAIN", "PROFILE"), parser.query(must_return=True)
    parser.accept(";")
    if parser.peek():
        raise parser.expected(phrase("the end of the query"))
    return mode, query


class _Parser(ExpressionParser):
    def query(self, *, must_return: bool) -> tree.Query:
        start, branches, unions = self.start, [self._branch(must_return)], set()
        while union := self.accept("UNION ALL", "UNION DISTINCT", "UNION"):
            unions.add(union == "UNION ALL")
            if len(unions) > 1:
                problem = Message("query_mixed_union", "Use either UNION or UNION ALL throughout a query.")
                raise self.error(problem)
            branches.append(self._branch(must_return))
        return tree.Query(start, tuple(branches), True in unions)

    def subquery(self) -> tree.Query:
        start = self.start
        if self.at("(") or self.at("=", 1):
            query = tree.Query(start, ((tree.Match(start, self.separated(self.pattern), self.where()),),))
        else:
            query = self.query(must_return=False)
        self.expect("}")
        return query

    def _branch(self, must_return: bool) -> tuple[tree.Clause, ...]:
        clauses: list[tree.Clause] = []
        while True:
            start = self.start
            if word := self.accept("MATCH", "OPTIONAL MATCH"):
                clauses.append(tree.Match(start, self.separated(self.pattern), self.where(), word != "MATCH"))
            elif self.accept("UNWIND"):
                source = self.expression()
                self.expect("AS")
                clauses.append(tree.Unwind(start, source, self.name()))
            elif self.accept("WITH"):
                clauses.append(replace(self._projection(is_return=False), where=self.where()))
            elif clauses and any(map(self.at, _PAGING)):
                clauses.append(self._paged(Projection(start, (), has_star=True)))
            elif word := self.accept("CALL", "OPTIONAL CALL"):
                clauses += [self._call(word != "CALL")] if self.peek() in ("(", "{") else self._procedure()
            elif self.accept("RETURN"):
                return (*clauses, self._projection(is_return=True))
            elif clauses and isinstance(clauses[0], tree.Procedure) and self.peek() in ("", ";"):
                return (*clauses, Projection(start, (), is_return=True, has_star=True))
            elif clauses and not must_return and self.peek() in ("}", "UNION"):
                return tuple(clauses)
            else:
                raise self.expected(phrase("RETURN or another clause"))

    def _projection(self, *, is_return: bool) -> Projection:
        def item() -> tuple[str, Expression]:
            start, value = self.start, self.expression()
            if self.accept("AS"):
                return self.name(), value
            if isinstance(value, Variable):
                return value.name, value
            if isinstance(value, tree.Map) and isinstance(value.subject, Variable):
                return value.subject.name, value
            if not is_return:
                raise self.error(Message("query_needs_alias", "Give this value a name with AS."), start)
            return self.cypher[start : self.end], value

        start, is_distinct, has_star = self.start, bool(self.accept("DISTINCT")), bool(self.accept("*"))
        items = self.separated(item) if not has_star or self.accept(",") else ()
        return self._paged(Projection(start, items, is_return, has_star, is_distinct))

    def _paged(self, projection: Projection) -> Projection:
        def key() -> tuple[Expression, bool]:
            return self.expression(), self.accept("ASC", "ASCENDING", "DESC", "DESCENDING").startswith("DESC")

        return replace(
            projection,
            order=self.separated(key) if self.accept("ORDER BY") else (),
            skip=self.expression() if self.accept("SKIP", "OFFSET") else None,
            limit=self.expression() if self.accept("LIMIT") else None,
        )

    def _call(self, is_optional: bool) -> tree.Call:
        start, imports_all = self.start, bool(self.accept("( * )"))
        imports = self.separated(lambda: Variable(self.start, self.name()), ")") if self.accept("(") else None
        self.expect("{")
        query = self.query(must_return=True)
        self.expect("}")
        return tree.Call(start, query, imports, imports_all, is_optional)

    def _procedure(self) -> list[tree.Clause]:
        start, name = self.start, self.name()
        self.expect(".")
        name += f".{self.name()}"
        if name not in _YIELDED:
            raise self.expected(" / ".join(_YIELDED))
        self.accept("( )")
        column = alias = _YIELDED[name]
        if self.accept("YIELD") and not self.accept("*"):
            if not self.accept(column.upper()):
                raise self.expected(column)
            alias = self.name() if self.accept("AS") else column
        filtered = Projection(start, (), has_star=True, where=self.where())
        return [tree.Procedure(start, name, column, alias), filtered]

    def pattern(self) -> tree.Pattern:
        start, name = self.start, None
        if self.at("=", 1):
            name = self.name()
            self.expect("=")
        if self.peek() in ("SHORTEST", "ANY", "ALL"):
            raise self.error(
                Message(
                    "query_path_selector",
                    "The embedded store lacks SHORTEST, ANY and ALL before a pattern. "
                    "Write shortestPath((a)-[*..5]-(b)) or allShortestPaths((a)-[*..5]-(b)).",
                )
            )
        shortest = _SHORTEST.get(self.accept(*_SHORTEST))
        conditions: list[Expression] = []
        nodes, hops = [self._node(conditions)], []
        while self.at("-") or self.at("< -"):
            hop = self._hop(nodes[-1].name)
            nodes.append(self._node(conditions))
            hops.append(replace(hop, right=nodes[-1].name))
        self._refuse_group(0)
        if shortest:
            self.expect(")")
        return tree.Pattern(start, name, tuple(nodes), tuple(hops), tuple(conditions), shortest)

    def _refuse_group(self, ahead: int) -> None:
        if self.at("( (", ahead):
            raise self.error(
                Message(
                    "query_quantified_group",
                    "The embedded store lacks patterns in brackets, such as ((a)-[:IS_A]->(b))+. "
                    "Repeat one relationship instead, as in (a)-[:IS_A*1..5]->(b).",
                )
            )

    def _variable(self) -> Variable:
        is_named = self.at_name() and not (self.at("WHERE") and self.peek(1) not in (")", "]", ":", "{"))
        return Variable(self.start, self.name() if is_named else f"{UNNAMED}{self.start}")

    def _node(self, conditions: list[Expression]) -> Variable:
        self._refuse_group(0)
        self.expect("(")
        node = self._variable()
        if self.accept(":", "IS"):
            conditions += tree.conjuncts(self.labels(node, in_pattern=True))
        conditions += self._inline_conditions(node)
        self.expect(")")
        return node

    def _inline_conditions(self, element: Variable) -> list[Expression]:
        wanted = self.map() if self.at("{") else tree.Map(self.start, (), ())
        return [
            Operator(value.start, "=", (tree.Property(value.start, element, key), value))
            for key, value in zip(wanted.keys, wanted.values, strict=True)
        ] + tree.conjuncts(self.where())

    def _hop(self, left: str) -> tree.Hop:
        start, points_left = self.start, self.accept("< -", "-") == "< -"
        link, length = Variable(start, f"{UNNAMED}{start}"), None
        types: tuple[str, ...] = ()
        conditions: list[Expression] = []
        if self.accept("["):
            link = self._variable()
            if self.accept(":", "IS"):
                test = self.labels(link, in_pattern=True)
                choices = test.operands if isinstance(test, Operator) and test.sign == "OR" else (test,)
                named = [choice.label for choice in choices if isinstance(choice, tree.HasLabel)]
                if len(named) == len(choices):
                    types = tuple(dict.fromkeys(named))
                else:
                    conditions.append(test)
            length = self._length(". .", 1) if self.accept("*") else None
            conditions += self._inline_conditions(link)
            self.expect("]")
        self.expect("-")
        points_right = bool(self.accept(">"))
        arrow = "" if points_left == points_right else "<" if points_left else ">"
        return tree.Hop(
            start, link.name, left, "", types, arrow, length or self._repeats(), tuple(conditions)
        )

    def _repeats(self) -> Length | None:
        """The quantifier after a relationship: `+`, `*` or `{1,3}`."""
        if sign := self.accept("+", "*"):
            return (1 if sign == "+" else 0), None
        if not self.accept("{"):
            return None
        length = self._length(",", 0)
        self.expect("}")
        return length

    def _length(self, between: str, default_least: int) -> Length:
        def bound() -> int | None:
            return int(self.take()) if self.peek().isdecimal() and len(self.peek()) < 10 else None

        least = bound()
        most = bound() if self.accept(between) else least
        return default_least if least is None else least, most
