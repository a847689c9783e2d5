"""A parsed query. Shorthands are spelled out: labels and `{id: 1}` in a pattern are conditions, for one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

# Begins the names that the parser gives to what the query leaves unnamed.
UNNAMED = "\0"


@dataclass(frozen=True)
class Part:
    """Any part of a query. Two are equal if they say the same, wherever they `start` in the text."""

    start: int = field(compare=False)


class Expression(Part):
    pass


@dataclass(frozen=True)
class Literal(Expression):
    value: str | int | float | bool | None
    # Python takes 1, 1.0 and True for equal.
    kind: type = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", type(self.value))


@dataclass(frozen=True)
class Parameter(Expression):
    name: str


@dataclass(frozen=True)
class Variable(Expression):
    name: str


@dataclass(frozen=True)
class Property(Expression):
    subject: Expression
    key: str


@dataclass(frozen=True)
class HasLabel(Expression):
    subject: Expression
    label: str


@dataclass(frozen=True)
class Operator(Expression):
    """Also `[]` (index), `[..]` (slice), `LIST` (of items) and `CASE` (tests and results, then the else)."""

    sign: str
    operands: tuple[Expression, ...]


@dataclass(frozen=True)
class Function(Expression):
    """A call. `name` is in lower case, and `count(*)` has no arguments."""

    name: str
    arguments: tuple[Expression, ...]
    is_distinct: bool = False


@dataclass(frozen=True)
class Map(Expression):
    """`{a: 1}`, or the projection `subject {.a}`, which `has_all` properties if it says `.*`."""

    keys: tuple[str, ...]
    values: tuple[Expression, ...]
    subject: Expression | None = None
    has_all: bool = False


@dataclass(frozen=True)
class Comprehension(Expression):
    name: str
    source: Expression
    where: Expression | None
    result: Expression


@dataclass(frozen=True)
class Quantifier(Expression):
    """`all`, `any`, `none` or `single`, over the truth values that `tests` gives."""

    word: str
    tests: Comprehension


@dataclass(frozen=True)
class Reduce(Expression):
    total: str
    initial: Expression
    steps: Comprehension


@dataclass(frozen=True)
class Subquery(Expression):
    """`word` is EXISTS, COUNT or COLLECT, or PATTERN for a bare pattern that serves as a condition."""

    word: str
    query: "Query"


@dataclass(frozen=True)
class Hop(Part):
    """A relationship of a pattern. `conditions` hold for each one that a variable `length` takes."""

    name: str
    left: str
    right: str
    types: tuple[str, ...]
    arrow: str  # ">", "<", or "" for either way
    length: tuple[int, int | None] | None
    conditions: tuple[Expression, ...]

    def reversed(self) -> "Hop":
        return replace(self, left=self.right, right=self.left, arrow={">": "<", "<": ">", "": ""}[self.arrow])


@dataclass(frozen=True)
class Pattern(Part):
    name: str | None
    nodes: tuple[Variable, ...]
    hops: tuple[Hop, ...]
    conditions: tuple[Expression, ...]
    shortest: str | None  # shortestPath or allShortestPaths


@dataclass(frozen=True)
class Match(Part):
    patterns: tuple[Pattern, ...]
    where: Expression | None
    is_optional: bool = False


@dataclass(frozen=True)
class Unwind(Part):
    source: Expression
    name: str


@dataclass(frozen=True)
class Projection(Part):
    """WITH or RETURN. Each of `order` is a key, and whether it descends."""

    items: tuple[tuple[str, Expression], ...]
    is_return: bool = False
    has_star: bool = False
    is_distinct: bool = False
    order: tuple[tuple[Expression, bool], ...] = ()
    skip: Expression | None = None
    limit: Expression | None = None
    where: Expression | None = None


@dataclass(frozen=True)
class Call(Part):
    """`CALL (imports) { query }`. Without the brackets `imports` is None, and a first WITH imports."""

    query: "Query"
    imports: tuple[Variable, ...] | None
    imports_all: bool
    is_optional: bool


@dataclass(frozen=True)
class Procedure(Part):
    name: str
    column: str
    alias: str


type Clause = Match | Unwind | Projection | Call | Procedure


@dataclass(frozen=True)
class Query(Part):
    """The branches of a UNION, or the only one."""

    branches: tuple[tuple[Clause, ...], ...]
    keeps_duplicates: bool = False


def children(part: Part) -> Iterator[Part]:
    waiting = list(reversed(vars(part).values()))
    while waiting:
        if isinstance(value := waiting.pop(), Part):
            yield value
        elif isinstance(value, tuple):
            waiting += reversed(value)


def walk(part: Part) -> Iterator[Part]:
    waiting = [part]
    while waiting:
        yield (current := waiting.pop())
        waiting += children(current)


def names_in(part: Part) -> set[str]:
    """The variables that it may read from outside. Those that its subqueries bind are among them."""
    match part:
        case Variable():
            return {part.name}
        case Comprehension():
            inner = names_in(part.result) | (names_in(part.where) if part.where else set())
            return names_in(part.source) | (inner - {part.name})
    own = {part.name} if isinstance(part, Hop) else set()
    return own.union(*map(names_in, children(part)))


def conjuncts(condition: Expression | None) -> list[Expression]:
    if isinstance(condition, Operator) and condition.sign == "AND":
        return [one for operand in condition.operands for one in conjuncts(operand)]
    return [condition] if condition else []


def has_subquery(part: Part) -> bool:
    return any(isinstance(one, Subquery) for one in walk(part))


def is_random(part: Part) -> bool:
    return any(isinstance(one, Function) and one.name == "rand" for one in walk(part))
