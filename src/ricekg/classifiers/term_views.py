"""Ways of looking at a Chinese or English term. Each view turns it into a list of feature names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

# Of a longer text only the end is read, where the head of a phrase stands.
MAX_CHARACTERS = 200
_LONGEST_PART = 8
_LONGEST_USED_PART = 4
_MOST_USES = 12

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


class Lexicon(NamedTuple):
    kinds: Mapping[str, str]  # by `lexicon_key`
    uses: Mapping[str, str]  # for the beginnings and ends of known terms: features, separated by tabs


type View = Callable[[Term, Lexicon], list[str]]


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


def index_lexicon(kinds: Mapping[str, str]) -> Lexicon:
    parts = defaultdict(set)
    for key, kind in kinds.items():
        units = _units(key)
        for size in range(1, min(len(units), _LONGEST_USED_PART + 1)):
            parts["".join(units[:size])].add(f"begins {kind} {units[-1]}")
            parts["".join(units[-size:])].add(f"ends {kind}")
    return Lexicon(kinds, {part: "\t".join(sorted(found)[-_MOST_USES:]) for part, found in parts.items()})


def characters(term: Term, lexicon: Lexicon) -> list[str]:
    marked = ["^", *term.units, "$"]
    pairs = [first + second for first, second in pairwise(marked)]
    triples = [pair + third for pair, third in zip(pairs, marked[2:], strict=False)]
    endings = [unit[-size:] for unit in term.units if len(unit) > 5 for size in (4, 5)]
    return [*term.units, *pairs, *triples, *endings]


def head(term: Term, lexicon: Lexicon) -> list[str]:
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
    features += [f"{last}/{min(len(units), 4)}", "^" + units[0]]
    if len(units) > 1:
        features += ["<" + units[-2], f"{units[0]}..{last}", f"{units[0]}..{len(units)}"]
    return features


def shape(term: Term, lexicon: Lexicon) -> list[str]:
    pattern = _SHAPES.sub(lambda run: "字XAwa0"[(run.lastindex or 1) - 1], term.text)
    size = min(len(term.units), 8)
    return [f"#{pattern}", f"#^{pattern[:2]}", f"#{pattern[-2:]}$", f"#{pattern[-1:]}/{size}"]


def known_parts(term: Term, lexicon: Lexicon) -> list[str]:
    """The kinds of the known terms that begin and end this one, with what is left over.

    The whole term is never looked up, as that would hand a training term its own label.
    """
    units = term.head
    sizes = range(min(len(units) - 1, _LONGEST_PART), 0, -1)
    features = []
    first = last = "?"
    for size in sizes:
        if kind := lexicon.kinds.get("".join(units[:size])):
            first = kind
            features += [f"{kind}+{''.join(units[size:])}", f"{kind}+*{units[-1]}"]
            break
    for size in sizes:
        if kind := lexicon.kinds.get("".join(units[-size:])):
            last = kind
            features += [f"*+{kind}{min(size, 3)}", f"{units[-size - 1]}*+{kind}"]
            break
    return [*features, f"{first}+{last}"]


def uses(term: Term, lexicon: Lexicon) -> list[str]:
    """The longer known terms that this one begins or ends: what stands before 含量 is likely a chemical."""
    found = lexicon.uses.get("".join(term.head))
    return found.split("\t") if found else []


VIEWS: dict[str, View] = {
    "characters": characters,
    "head": head,
    "shape": shape,
    "lexicon": known_parts,
    "uses": uses,
}


def _units(lower: str) -> list[str]:
    return [unit if unit > "z" else unit + " " for unit in _UNIT.findall(lower)]
