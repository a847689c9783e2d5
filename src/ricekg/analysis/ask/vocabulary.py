"""The words of a question that are not names, and their tags. Their patterns are in cues.toml."""

import re
from enum import Enum, auto
from string import Template

from ricekg.core.packaged import packaged
from ricekg.layers.varieties.naming import as_digits
from ricekg.layers.varieties.provinces import REGIONS


class Tag(Enum):
    # Names, which come from the graph, and what is left.
    GENE = auto()
    TERM = auto()
    VARIETY = auto()
    FIELD = auto()
    PROTEIN = auto()
    UNKNOWN = auto()

    # Places and amounts.
    CHROMOSOME = auto()
    YEAR = auto()
    INTERVAL = auto()
    LENGTH = auto()
    GENERATIONS = auto()
    GRADE = auto()
    AMOUNT = auto()

    # What the graph cannot test.
    SPECIES = auto()
    HOMOLOGUE = auto()
    SEQUENCE = auto()

    # Direction, and what was done to the gene.
    RAISES = auto()
    LOWERS = auto()
    DELAYS = auto()
    HASTENS = auto()
    LOSS = auto()
    GAIN = auto()

    # The form of the question.
    COUNT = auto()
    WHETHER = auto()
    WHICH = auto()
    EACH = auto()
    GENES = auto()
    AND = auto()
    JOIN = auto()
    OR = auto()
    NOT = auto()
    NOT_AFTER = auto()
    OPEN = auto()
    CLOSE = auto()

    # What a gene does.
    AFFECTS = auto()
    RELATED = auto()
    RESISTS = auto()
    ENDING = auto()
    REGULATES = auto()
    TARGETS = auto()
    REGULATORS = auto()
    INTERACTS = auto()
    BY = auto()
    EXPRESSED = auto()
    CLONED = auto()
    UNCLONED = auto()
    CURATED = auto()
    CANDIDATES = auto()
    NEAR = auto()

    # What is wanted of a gene or a term.
    COMPARTMENT = auto()
    WHERE = auto()
    IDS = auto()
    ALIASES = auto()
    GO = auto()
    ABOUT = auto()
    TRAITS = auto()
    DISEASES = auto()
    STRESSES = auto()
    CHEMICALS = auto()
    ORGANS = auto()
    PAPERS = auto()
    DONORS = auto()
    RECENT = auto()
    SAME_FAMILY = auto()
    FAMILY = auto()
    DOMAINS = auto()
    NARROWER = auto()
    BROADER = auto()
    ENRICHED = auto()
    SHARED = auto()
    PATH = auto()
    HOW = auto()

    # Varieties.
    VARIETIES = auto()
    AS_PARENT = auto()
    MOTHER = auto()
    FATHER = auto()
    PARENTS = auto()
    FOUNDERS = auto()
    ANCESTORS = auto()
    CHILDREN = auto()
    DESCENDANTS = auto()
    FROM = auto()
    BREEDER = auto()
    WHO = auto()
    GROWN = auto()
    TALL = auto()
    BRED = auto()
    KINSHIP = auto()
    PARTNERS = auto()
    CARRIES = auto()
    APPROVED = auto()
    PROVINCE = auto()
    SUBSPECIES = auto()
    BREEDING = auto()
    REACTION = auto()
    AT_MOST = auto()
    AT_LEAST = auto()
    LESS = auto()
    MORE = auto()
    OR_LESS = auto()
    OR_MORE = auto()
    EARLIER = auto()
    LATER = auto()
    HIGHEST = auto()
    COMPARED = auto()
    LOWEST = auto()

    # Words that change nothing.
    FILLER = auto()


def _expanded(patterns: dict[str, str]) -> dict[str, str]:
    known = {"PLACES": "|".join(f"{one.name}|{one.english.lower()}|{one.signs}审稻?" for one in REGIONS)}
    for name, pattern in patterns.items():
        known[name] = Template(pattern.replace("\n", "")).safe_substitute(known)
    return known


_WORDS = packaged(__file__, "cues.toml")
_PATTERNS = _expanded(_WORDS["parts"] | _WORDS["cues"])
NUMERAL, NUMBER, TO, UNIT = (_PATTERNS[name] for name in ("NUMERAL", "NUMBER", "TO", "UNIT"))
UNITS: dict[str, tuple[str, float]] = {words: tuple(unit) for words, unit in _WORDS["units"].items()}
_IN_ENGLISH = "{ORDINALS}|{CARDINALS}".format_map(_PATTERNS)
_CUE = re.compile("|".join(f"(?P<{name}>{_PATTERNS[name]})" for name in _WORDS["cues"]))
_SPACE_BY_HAN = re.compile(r" (?=[^\x00-\x7f])|(?<=[^\x00-\x7f]) ")


def tidy(words: str) -> str:
    return _SPACE_BY_HAN.sub("", words.lower())


def tag_of(words: str) -> Tag | None:
    match = _CUE.fullmatch(tidy(words))
    return Tag[match.lastgroup] if match and match.lastgroup else None


def whole_numbers(words: str) -> list[int]:
    """Each number in `words`, whether written 6, 六, six or sixth."""
    return [_value(one) for one in re.findall(rf"{NUMERAL}|\b(?:{_IN_ENGLISH})\b", words.lower())]


def _value(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    if numeral.isascii():
        return _IN_ENGLISH.split("|").index(numeral) % 12 + 1
    return int(as_digits(numeral.replace("两", "二")))
