"""Ways of looking at a Chinese or English term. Each view turns it into a list of feature names."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

# Of a longer text only the end is read, where the head of a phrase stands.
MAX_CHARACTERS = 200
_LONGEST_PART = 8

_HAN = "\u3400-\u9fff"
_UNIT = re.compile(r"[a-z]+|[0-9]+|[^\s_-]")
_AFTER_HEAD = re.compile(r"(?<=\w)(?: (?:of|to|in|for|at|on|with|per|under|by|against|from) .*| ?\([^(]*\)$)")
_SERIAL = re.compile(
    rf"(?<=[{_HAN}]{{2}})[ -]?[a-z0-9α-ω][a-z0-9α-ω.;-]*$|(?<=[a-z]{{4}})[ -](?:[a-z]?\d+[a-z]?|[a-z])$"
)
_SHAPES = re.compile(rf"([{_HAN}]+)|([A-Z]{{2,}})|([A-Z])|([a-z]{{4,}})|([a-z]+)|([0-9]+)")


class Term(NamedTuple):
    text: str
    units: list[str]  # Han characters, and Latin words and numbers with a space after each
    head: list[str]  # the units up to the head of the phrase


type View = Callable[[Term, Mapping[str, str]], list[str]]


def tidy(text: str) -> str:
    """One spelling for full-width and half-width forms and for any spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def parse(text: str) -> Term:
    text = tidy(text)[-MAX_CHARACTERS:]
    lower = text.lower()
    units = _units(lower)
    to_head = _SERIAL.sub("", _AFTER_HEAD.sub("", lower))
    return Term(text, units, units if to_head == lower else _units(to_head))


def lexicon_key(text: str) -> str:
    return "".join(_units(tidy(text).lower()))


def characters(term: Term, lexicon: Mapping[str, str]) -> list[str]:
    marked = ["^", *term.units, "$"]
    pairs = [first + second for first, second in pairwise(marked)]
    triples = [pair + third for pair, third in zip(pairs, marked[2:], strict=False)]
    endings = [unit[-size:] for unit in term.units if len(unit) > 5 for size in (4, 5)]
    return [*term.units, *pairs, *triples, *endings]


def head(term: Term, lexicon: Mapping[str, str]) -> list[str]:
    units = term.head
    if not units:
        return []
    last = units[-1]
    features = ["=" + "".join(units[-size:]) for size in range(1, min(len(units), 4) + 1)]
    if len(last) > 1:
        features += ["~" + last[-size:] for size in (3, 4, 5, 6)]
    else:
        features.append(f"@@{ord(last) >> 8}")
    # Unicode orders Han characters by radical, so neighbours share one: insects, metals, diseases.
    features += [f"@{ord(unit) >> 6}" for unit in units[-3:] if len(unit) == 1]
    if len(units) > 1:
        features += ["<" + units[-2], f"{units[0]}..{last}", f"{units[0]}..{len(units)}"]
    return features


def shape(term: Term, lexicon: Mapping[str, str]) -> list[str]:
    pattern = _SHAPES.sub(lambda run: "字XAwa0"[(run.lastindex or 1) - 1], term.text)
    size = min(len(term.units), 8)
    return [f"#{pattern}", f"#^{pattern[:2]}", f"#{pattern[-2:]}$", f"#{pattern[-1:]}/{size}"]


def known_parts(term: Term, lexicon: Mapping[str, str]) -> list[str]:
    """The kinds of the known terms that begin and end this one, with what is left over.

    The whole term is never looked up, as that would hand a training term its own label.
    """
    units = term.head
    sizes = range(min(len(units) - 1, _LONGEST_PART), 0, -1)
    features = []
    first = last = "?"
    for size in sizes:
        if kind := lexicon.get("".join(units[:size])):
            first = kind
            features += [f"{kind}+{''.join(units[size:])}", f"{kind}+*{units[-1]}"]
            break
    for size in sizes:
        if kind := lexicon.get("".join(units[-size:])):
            last = kind
            features += [f"*+{kind}{min(size, 3)}", f"{units[-size - 1]}*+{kind}"]
            break
    return [*features, f"{first}+{last}"]


VIEWS: dict[str, View] = {"characters": characters, "head": head, "shape": shape, "lexicon": known_parts}


def _units(lower: str) -> list[str]:
    return [unit if unit > "z" else unit + " " for unit in _UNIT.findall(lower)]
