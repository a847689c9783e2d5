"""Operators with Neo4j's meaning. The engine alone would take '1' for 1, and `list[-2..]` for nothing."""

import re

from ricekg.core.messages import OR, RicekgError, joined
from ricekg.kg.stores.cypher import hints
from ricekg.kg.stores.cypher.scope import Scope
from ricekg.kg.stores.cypher.values import (
    BOOLEAN,
    MIXED,
    NULL,
    NUMBER,
    NUMERIC,
    STRING,
    Failure,
    Kind,
    Type,
    Value,
    common,
    list_of,
)

NOTHING = Value("null", NULL)
_ENGINE_TYPES = {
    Kind.BOOLEAN: ["BOOLEAN"],
    Kind.INTEGER: ["INTEGER"],
    Kind.NUMBER: ["INTEGER", "FLOAT"],
    Kind.STRING: ["STRING"],
    Kind.LIST: ["LIST"],
    Kind.MAP: ["MAP"],
}
# Java writes 1.0, 1.0E7 and 1.0E-4, where the engine writes 1, 10000000 and 0.0001.
_FLOAT_AS_TEXT = (
    "CASE WHEN NOT isTyped({0}, 'FLOAT') THEN toString({0}) "
    "WHEN toString({0}) IN ['NaN', 'inf', '-inf'] THEN replace(toString({0}), 'inf', 'Infinity') "
    "WHEN {0} = 0 OR abs({0}) >= 0.001 AND abs({0}) < 10000000 "
    "THEN toString({0}) + CASE WHEN {0} = floor({0}) THEN '.0' ELSE '' END "
    "ELSE head([plain IN [toString(abs({0}))] | head([digits IN [trim(replace(plain, '.', ''), '0', 0)] | "
    "CASE WHEN {0} < 0 THEN '-' ELSE '' END + left(digits, 1) + '.' "
    "+ CASE WHEN size(digits) > 1 THEN substring(digits, 1) ELSE '0' END + 'E' "
    "+ CASE WHEN abs({0}) > 1 THEN size(split(plain, '.')[0]) - 1 ELSE size(digits) + 1 - size(plain) END"
    "])]) END"
)
# These match only ASCII in Java, and Chinese too in the engine.
_ASCII_CLASSES = {
    r"\w": "[[:word:]]", r"\W": "[[:^word:]]", r"\d": "[0-9]", r"\D": "[^0-9]",
    r"\s": "[[:space:]]", r"\S": "[[:^space:]]", r"\b": r"(?-u:\b)",
}  # fmt: skip


def expect(scope: Scope, value: Value, *kinds: Kind) -> Value:
    """The value, if it is null or of one of these kinds. What cannot be told yet is checked as it runs."""
    if value.kind in (Kind.NULL, *kinds) or (value.kind == Kind.INTEGER and Kind.NUMBER in kinds):
        return value
    names = [name for kind in kinds for name in _ENGINE_TYPES.get(kind, ())]
    if names and (value.kind == Kind.MIXED or (value.kind == Kind.NUMBER and Kind.INTEGER in kinds)):
        tests = "".join(f" OR isTyped({{0}}, '{name}')" for name in names)
        text = scope.fill(f"CASE WHEN {{0}} IS NULL{tests} THEN {{0}} ELSE {Failure.TYPE.text} END", value)
        parts: dict[str | int | None, Type] = {None: MIXED} if kinds[0] in (Kind.LIST, Kind.MAP) else {}
        return Value(text, Type(kinds[0], parts) if len(kinds) == 1 else MIXED)
    raise RicekgError(
        "query_wrong_type",
        "This needs {wanted}, and is given {found}.",
        wanted=joined((kind.value for kind in kinds), OR),
        found=value.kind.value,
    )


def operate(scope: Scope, sign: str, operands: list[Value]) -> Value:
    match sign, *operands:
        case ("AND" | "OR" | "XOR", *_):
            return Value(
                _balanced(sign, [expect(scope, one, Kind.BOOLEAN).text for one in operands]), BOOLEAN
            )
        case ("LIST", *_):
            parts: dict[str | int | None, Type] = {place: one.type for place, one in enumerate(operands)}
            return Value(f"[{', '.join(one.text for one in operands)}]", Type(Kind.LIST, parts))
        case ("CASE", *_):
            return _case(scope, operands)
        case "NOT", Value() as one:
            return Value(f"(NOT {expect(scope, one, Kind.BOOLEAN).text})", BOOLEAN)
        case (("IS NULL" | "IS NOT NULL"), Value() as one):
            return Value(f"({one.text} {sign})", BOOLEAN)
        case "[..]", Value() as whole, Value() as first, Value() as last:
            return _slice(scope, whole, first, last)
    left, right = operands
    match sign:
        case "=":
            return equal(scope, left, right)
        case "<>":
            return Value(f"(NOT {equal(scope, left, right).text})", BOOLEAN)
        case "<" | "<=" | ">" | ">=":
            return _ordered(scope, sign, left, right)
        case "IN":
            return _among(scope, left, expect(scope, right, Kind.LIST))
        case "STARTS WITH" | "ENDS WITH" | "CONTAINS" | "=~":
            return _on_strings(scope, sign, left, right)
        case "+" if not {left.kind, right.kind} <= set(NUMERIC):
            return _concatenated(scope, left, right)
    left, right = (expect(scope, one, Kind.NUMBER) for one in operands)
    type = NUMBER if sign == "^" else common([left.type, right.type])
    return Value(f"({left.text} {sign} {right.text})", type)


def equal(scope: Scope, left: Value, right: Value) -> Value:
    kinds = {left.kind, right.kind}
    if Kind.NULL in kinds:
        return NOTHING
    if kinds == {Kind.MAP}:
        raise RicekgError(
            "query_map_equality", "The embedded store cannot compare maps. Compare their values."
        )
    if kinds == {Kind.LIST}:
        place = scope.item_name()
        first, second = scope.item_name(), scope.item_name()
        items = equal(
            scope, Value(f"{first}[{place}]", left.type.item), Value(f"{second}[{place}]", right.type.item)
        )
        same = f"NOT false IN [{place} IN range(0, size({first}) - 1) | {items.text}]"
        inner = f"size({first}) = size({second}) AND ({first} IS NULL OR {second} IS NULL OR {same})"
        return Value(
            f"head([{first} IN [{left.text}] | head([{second} IN [{right.text}] | {inner}])])", BOOLEAN
        )
    if Kind.MIXED in kinds and not (left.type.holds_elements or right.type.holds_elements):
        template = (
            "({0} = {1} AND ({0} IS NULL OR {1} IS NULL OR isTyped({0}, 'STRING') = isTyped({1}, 'STRING')))"
        )
    elif _are_alike(left.type, right.type):
        template = "({0} = {1})"
    else:
        hints.note_unlike(left.kind, right.kind)
        template = "CASE WHEN {0} IS NOT NULL AND {1} IS NOT NULL THEN false END"
    return Value(scope.fill(template, left, right), BOOLEAN)


def as_text(scope: Scope, value: Value) -> Value:
    if value.kind != Kind.DATE:
        value = expect(scope, value, Kind.STRING, Kind.NUMBER, Kind.BOOLEAN)
    if value.kind in (Kind.NUMBER, Kind.MIXED):
        return Value(scope.fill(_FLOAT_AS_TEXT, value), STRING)
    return value if value.kind == Kind.STRING else Value(f"toString({value.text})", STRING)


def _are_alike(one: Type, other: Type) -> bool:
    return one.kind == other.kind or {one.kind, other.kind} == set(NUMERIC)


def _balanced(word: str, texts: list[str]) -> str:
    """Joined as a balanced tree, since the engine limits how deep an expression goes."""
    if len(texts) == 1:
        return texts[0]
    middle = len(texts) // 2
    return f"({_balanced(word, texts[:middle])} {word} {_balanced(word, texts[middle:])})"


def _case(scope: Scope, operands: list[Value]) -> Value:
    tests, results, otherwise = operands[:-1:2], operands[1::2], operands[-1]
    choices = " ".join(
        f"WHEN {expect(scope, test, Kind.BOOLEAN).text} THEN {result.text}"
        for test, result in zip(tests, results, strict=True)
    )
    return Value(
        f"CASE {choices} ELSE {otherwise.text} END", common(one.type for one in (*results, otherwise))
    )


def _ordered(scope: Scope, sign: str, left: Value, right: Value) -> Value:
    kinds = {left.kind, right.kind}
    if Kind.NULL in kinds:
        return NOTHING
    if Kind.MIXED not in kinds and not _are_alike(left.type, right.type):
        hints.note_unlike(left.kind, right.kind)
        return NOTHING
    if kinds & {Kind.LIST, Kind.MAP, Kind.PATH, Kind.MIXED}:
        raise RicekgError(
            "query_not_ordered",
            "The embedded store cannot use {sign} on {found}. Compare numbers or strings.",
            sign=sign,
            found=(right if left.kind in (*NUMERIC, Kind.STRING) else left).kind.value,
        )
    template = (
        f"(toInteger({{0}}) {sign} toInteger({{1}}))" if Kind.BOOLEAN in kinds else f"({{0}} {sign} {{1}})"
    )
    return Value(scope.fill(template, left, right), BOOLEAN)


def _among(scope: Scope, value: Value, items: Value) -> Value:
    if value.kind == Kind.STRING and (strings := scope.long_list(items)):
        members = scope.constant(dict.fromkeys(strings, True), BOOLEAN)
        return Value(
            scope.fill("CASE WHEN {0} IS NOT NULL THEN coalesce({1}[{0}], false) END", value, members),
            BOOLEAN,
        )
    item = items.type.item
    if _are_alike(value.type, item) and item.kind not in (Kind.LIST, Kind.MAP, Kind.MIXED):
        return Value(scope.fill("({0} IN {1} AND coalesce(size({1}) > 0, true))", value, items), BOOLEAN)
    each = Value(scope.item_name(), item)
    return Value(f"(true IN [{each.text} IN {items.text} | {equal(scope, value, each).text}])", BOOLEAN)


def _on_strings(scope: Scope, sign: str, left: Value, right: Value) -> Value:
    if unlike := {left.kind, right.kind} - {Kind.STRING, Kind.MIXED, Kind.NULL}:
        hints.note_unlike(Kind.STRING, unlike.pop())
        return NOTHING
    if sign != "=~":
        return Value(f"({left.text} {sign} {right.text})", BOOLEAN)
    if isinstance(pattern := scope.job.constants.get(right.text[1:]), str):
        right = scope.constant(re.sub(r"\\.", lambda found: _ASCII_CLASSES.get(found[0], found[0]), pattern))
    else:
        # An escaped backslash is set aside first, so that what follows it is not taken for a class.
        for old, new in {"\\\\": r"\x5C", **_ASCII_CLASSES}.items():
            text = f"replace({right.text}, {scope.constant(old).text}, {scope.constant(new).text})"
            right = Value(text, STRING)
    invalid = f"CASE WHEN isTyped({{0}}, 'STRING') AND {{1}} IS NOT NULL THEN {Failure.REGEX.text} END"
    return Value(scope.fill(f"coalesce({{0}} =~ {{1}}, {invalid})", left, right), BOOLEAN)


def _concatenated(scope: Scope, left: Value, right: Value) -> Value:
    kinds = {left.kind, right.kind}
    if Kind.NULL in kinds:
        return NOTHING
    if Kind.MIXED in kinds:
        raise RicekgError(
            "query_mixed_sum",
            "The embedded store cannot use + on values of several types. "
            "Convert them with toString or toFloat.",
        )
    if Kind.LIST in kinds:
        lists = [one if one.kind == Kind.LIST else _alone(scope, one) for one in (left, right)]
        return Value(f"({lists[0].text} + {lists[1].text})", list_of(common(one.type.item for one in lists)))
    if Kind.STRING in kinds:
        return Value(f"({as_text(scope, left).text} + {as_text(scope, right).text})", STRING)
    return expect(scope, right if left.kind in NUMERIC else left, Kind.NUMBER, Kind.STRING, Kind.LIST)


def _alone(scope: Scope, value: Value) -> Value:
    return Value(scope.fill("CASE WHEN {0} IS NOT NULL THEN [{0}] END", value), list_of(value.type))


def _slice(scope: Scope, whole: Value, first: Value, last: Value) -> Value:
    whole = expect(scope, whole, Kind.LIST)
    template = "{0}[{1}..{2}]"
    if not (first.text.isdecimal() and last.text.isdecimal()):
        start, end = (
            f"CASE WHEN {bound} >= 0 THEN {bound} WHEN size({{0}}) + {bound} > 0 THEN size({{0}}) + {bound} "
            "ELSE 0 END"
            for bound in ("{1}", "{2}")
        )
        template = f"CASE WHEN {{1}} IS NOT NULL AND {{2}} IS NOT NULL THEN {{0}}[({start})..({end})] END"
    bounds = (expect(scope, bound, Kind.INTEGER) for bound in (first, last))
    return Value(scope.fill(template.replace("{0}[", "({0})["), whole, *bounds), list_of(whole.type.item))
