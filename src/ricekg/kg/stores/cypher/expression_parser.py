"""Parses expressions, with the precedence of Cypher 5."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from ricekg.core.messages import Message, phrase
from ricekg.kg.schema import KINDS, RELATIONSHIPS
from ricekg.kg.stores.cypher import tree
from ricekg.kg.stores.cypher.cursor import Cursor
from ricekg.kg.stores.cypher.tree import Expression, Literal, Operator, Variable

_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}
_COMPARISONS = ("< >", "< =", "> =", "=", "<", ">")
_PREDICATES = ("STARTS WITH", "ENDS WITH", "CONTAINS", "IN", "= ~")
_ARITHMETIC = (("+", "-", "| |"), ("*", "/", "%"), ("^",))
_ARROWS = ("- [", "- - (", "- - >", "< - [", "< - -")
_CLAUSE_WORDS = ("MATCH", "RETURN", "WHERE", "WITH", "UNWIND")


class ExpressionParser(Cursor, ABC):
    @abstractmethod
    def pattern(self) -> tree.Pattern: ...

    @abstractmethod
    def subquery(self) -> tree.Query: ...

    def expression(self) -> Expression:
        return self._joined("OR", lambda: self._joined("XOR", lambda: self._joined("AND", self._negation)))

    def where(self) -> Expression | None:
        return self.expression() if self.accept("WHERE") else None

    def labels(self, subject: Expression, *, in_pattern: bool) -> Expression:
        """What follows a colon, as a condition on `subject`."""

        def one() -> Expression:
            start = self.start
            if self.accept("!"):
                return Operator(start, "NOT", (one(),))
            if self.accept("%"):
                return Literal(start, True)
            if not self.accept("("):
                return tree.HasLabel(start, subject, self.name())
            inner = self.labels(subject, in_pattern=True)
            self.expect(")")
            return inner

        choices: list[Expression] = []
        while not choices or ((in_pattern or self._at_another_label()) and self.accept("| :", "|")):
            required = [one()]
            while self.accept("&", ":"):
                required.append(one())
            choices.append(_combined("AND", required))
        return _combined("OR", choices)

    def _at_another_label(self) -> bool:
        """Tells `n:Gene|Paper` from the bar of `[n IN nodes WHERE n:Gene | n.id]`."""
        return self.at_name(1) and self.tokens[self.place + 1].text in {"Entity", *KINDS, *RELATIONSHIPS}

    def _joined(self, word: str, read: Callable[[], Expression]) -> Expression:
        operands = [read()]
        while self.accept(word):
            operands.append(read())
        return _combined(word, operands)

    def _negation(self) -> Expression:
        start = self.start
        if self.accept("NOT"):
            return Operator(start, "NOT", (self._negation(),))
        left = self._predicate(self._arithmetic())
        return self._comparisons(left) or left

    def _comparisons(self, left: Expression) -> Expression | None:
        """`a < b < c` is `a < b AND b < c`."""
        tests: list[Expression] = []
        if self.at("! ="):
            raise self.error(Message("query_not_equal", "Cypher writes “not equal” as <>."))
        while sign := self.accept(*_COMPARISONS):
            right = self._predicate(self._arithmetic())
            tests.append(Operator(left.start, sign.replace(" ", ""), (left, right)))
            left = right
        return _combined("AND", tests) if tests else None

    def _predicate(self, left: Expression) -> Expression:
        while True:
            if test := self.accept("IS NULL", "IS NOT NULL"):
                left = Operator(left.start, test, (left,))
            elif sign := self.accept(*_PREDICATES):
                left = Operator(left.start, sign.replace("= ~", "=~"), (left, self._arithmetic()))
            elif self.at("NOT IN"):
                raise self.error(Message("query_not_in", "Put NOT first, as in NOT x IN [1, 2]."))
            elif self.accept("IS"):
                raise self.expected("NULL / NOT NULL")
            else:
                return left

    def _arithmetic(self, level: int = 0) -> Expression:
        if level == len(_ARITHMETIC):
            return self._signed()
        left = self._arithmetic(level + 1)
        while sign := self.accept(*_ARITHMETIC[level]):
            left = Operator(left.start, sign.replace("| |", "+"), (left, self._arithmetic(level + 1)))
        return left

    def _signed(self) -> Expression:
        start = self.start
        if sign := self.accept("-", "+"):
            if sign == "-" and (number := self.number()) is not None:
                return Literal(start, -number)
            return Operator(start, "*", (Literal(start, -1 if sign == "-" else 1), self._signed()))
        subject = self._atom()
        while True:
            if not self.at(". .") and self.accept("."):
                subject = tree.Property(self.start, subject, self.name())
            elif self.accept("["):
                subject = self._index(subject)
            elif self.accept(":"):
                return self.labels(subject, in_pattern=False)
            else:
                return subject

    def _index(self, subject: Expression) -> Expression:
        start = self.start
        first = Literal(start, 0) if self.at(". .") else self.expression()
        if not self.accept(". ."):
            self.expect("]")
            return Operator(start, "[]", (subject, first))
        last = Literal(start, 2**62) if self.at("]") else self.expression()
        self.expect("]")
        return Operator(start, "[..]", (subject, first, last))

    def _atom(self) -> Expression:
        start, word = self.start, self.peek()
        if (number := self.number()) is not None:
            return Literal(start, number)
        if word.startswith(("'", '"')):
            return Literal(start, self.string())
        if word.startswith("$"):
            return tree.Parameter(start, self.take()[1:] or self.name())
        if self.accept(*_CONSTANTS):
            return Literal(start, _CONSTANTS[word])
        if self._at_pattern():
            return tree.Subquery(start, "PATTERN", tree.Query(start, ((self._match(has_where=False),),)))
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self.accept("["):
            return self._list(start)
        if self.at("{"):
            return self.map()
        if not self.at_name() or (word in _CLAUSE_WORDS and self.at_name(1)):
            raise self.expected(phrase("a value"))
        if self.accept("CASE"):
            return self._case(start)
        if self.accept("EXISTS {", "COUNT {", "COLLECT {"):
            return tree.Subquery(start, word, self.subquery())
        if name := self._function_name():
            return self._function(start, name)
        variable = Variable(start, self.name())
        return self.map(variable) if self.at("{") else variable

    def _at_pattern(self, ahead: int = 0) -> bool:
        if not self.at("(", ahead):
            return False
        inside = ahead + 2 if self.at_name(ahead + 1) else ahead + 1
        if self.peek(inside) not in (")", ":", "{", "WHERE"):
            return False
        return any(self.at(arrow, self.past_brackets(ahead)) for arrow in _ARROWS)

    def _match(self, *, has_where: bool) -> tree.Match:
        return tree.Match(self.start, (self.pattern(),), self.where() if has_where else None)

    def _list(self, start: int) -> Expression:
        is_iteration = self.at_name() and self.at("IN", 1) and self.peek() not in _CONSTANTS
        if is_iteration:
            name, source = self._iteration()
            where = self.where()
            result = self.expression() if self.accept("|") else Variable(start, name)
            self.expect("]")
            return tree.Comprehension(start, name, source, where, result)
        if self._at_pattern(2 if self.at("=", 1) else 0):
            match = self._match(has_where=True)
            self.expect("|")
            returned = tree.Projection(start, (("item", self.expression()),), is_return=True)
            self.expect("]")
            return tree.Subquery(start, "COLLECT", tree.Query(start, ((match, returned),)))
        return Operator(start, "LIST", self.separated(self.expression, "]"))

    def _iteration(self) -> tuple[str, Expression]:
        name = self.name()
        self.expect("IN")
        return name, self.expression()

    def map(self, subject: Variable | None = None) -> tree.Map:
        def entry() -> tuple[str, Expression] | None:
            start = self.start
            if subject and self.accept(". *"):
                return None
            if subject and self.accept("."):
                return (key := self.name()), tree.Property(start, subject, key)
            key = self.name()
            if subject and not self.at(":"):
                return key, Variable(start, key)
            self.expect(":")
            return key, self.expression()

        start = self.start
        self.expect("{")
        entries = self.separated(entry, "}")
        named = dict(filter(None, entries))
        return tree.Map(start, tuple(named), tuple(named.values()), subject, None in entries)

    def _case(self, start: int) -> Expression:
        subject = None if self.at("WHEN") else self.expression()

        def test() -> Expression:
            if subject is None:
                return self.expression()
            if (tested := self._comparisons(subject) or self._predicate(subject)) is not subject:
                return tested
            return Operator(self.start, "=", (subject, self.expression()))

        operands: list[Expression] = []
        self.expect("WHEN")
        while not operands or self.accept("WHEN"):
            operands.append(_combined("OR", list(self.separated(test))))
            self.expect("THEN")
            operands.append(self.expression())
        operands.append(self.expression() if self.accept("ELSE") else Literal(start, None))
        self.expect("END")
        return Operator(start, "CASE", tuple(operands))

    def _function_name(self) -> str:
        """Read a dotted name and its opening bracket, if these come next."""
        ahead = 1
        while self.at(".", ahead) and self.at_name(ahead + 1):
            ahead += 2
        if not self.at("(", ahead):
            return ""
        return "".join(self.take() for _ in range(ahead + 1))[:-1].replace("`", "").lower()

    def _function(self, start: int, name: str) -> Expression:
        called: Expression
        if name in ("all", "any", "none", "single"):
            item, source = self._iteration()
            self.expect("WHERE")
            tests = tree.Comprehension(start, item, source, None, self.expression())
            called = tree.Quantifier(start, name, tests)
        elif name == "reduce":
            total = self.name()
            self.expect("=")
            initial = self.expression()
            self.expect(",")
            item, source = self._iteration()
            self.expect("|")
            steps = tree.Comprehension(start, item, source, None, self.expression())
            called = tree.Reduce(start, total, initial, steps)
        elif name == "exists":
            tested = self.expression()
            called = (
                tested if isinstance(tested, tree.Subquery) else Operator(start, "IS NOT NULL", (tested,))
            )
        elif name in ("shortestpath", "allshortestpaths"):
            problem = Message(
                "query_shortest_as_value",
                "Put a shortest path in a MATCH, as in MATCH p = shortestPath(...).",
            )
            raise self.error(problem, start)
        elif name == "count" and self.accept("*"):
            called = tree.Function(start, name, ())
        else:
            is_distinct = bool(self.accept("DISTINCT"))
            return tree.Function(start, name, self.separated(self.expression, ")"), is_distinct)
        self.expect(")")
        return called


def _combined(word: str, operands: list[Expression]) -> Expression:
    return Operator(operands[0].start, word, tuple(operands)) if len(operands) > 1 else operands[0]
