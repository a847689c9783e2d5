"""A query's tokens, for the guards and the parser, and the marking of a place in its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import east_asian_width

from ricekg.core.messages import Message, RicekgError

MARKED = "query_mistake"
_CONTEXT = 50
NESTING = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
WRITING = {"CREATE", "MERGE", "DELETE", "DETACH", "SET", "REMOVE", "DROP", "ALTER", "INSERT", "FOREACH"}
SERVER_WORDS = {"USE", "SHOW", "TERMINATE"}
GUARDED = {*WRITING, *SERVER_WORDS, "CALL"}

# Strings escape with a backslash, and comments do not nest.
_TOKEN = re.compile(
    r"""//[^\r\n]*(?=\r?\n|\Z)|/\*.*?\*/|(?P<token>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|\$?\w+|/[*/]|\S)""",
    re.DOTALL,
)

# A value or a name must follow each of these, so no clause can.
_LEADING_WORDS = {
    *("AS", "AND", "OR", "XOR", "IN", "IS", "WHEN", "THEN", "ELSE", "CONTAINS", "WHERE", "RETURN", "WITH"),
    *("UNWIND", "BY", "LIMIT", "SKIP", "OFFSET", "YIELD", "FILTER", "LET"),
}
_LEADING_SIGNS = set("([,:=<-/%^.~")
# These stand where a value would, and may also be variables.
_PREFIXES = {"NOT", "DISTINCT", "CASE", "ALL"}
# A clause can end with these, as `WITH *` does.
_DOUBTFUL_SIGNS = set("*+>|&!")
# No clause goes on with these after its keyword.
_FOLLOWING_SIGNS = {*",:)]}=<>*/%^|;", ""}


class Token(NamedTuple):
    """`is_name` says that a word stands where no clause can begin, whatever it spells."""

    text: str
    start: int
    is_name: bool

    @property
    def keyword(self) -> str:
        return "" if self.is_name else self.text.upper()

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokens_of(cypher: str) -> Iterator[Token]:
    found = [match for match in _TOKEN.finditer(cypher) if match["token"]]
    texts = ["", *(match[0].upper() for match in found), "", ""]
    awaits_value: bool | None = False
    for place, match in enumerate(found):
        before, word, after, later = texts[place : place + 4]
        is_word = word.isidentifier()
        is_prefix = word in _PREFIXES and before not in ("AS", ".", ":")
        is_followed = after in _FOLLOWING_SIGNS - {"*"} or (after == "*" and word in GUARDED)
        is_followed |= (after == "." and not later[:1].isdigit()) or (after, later) == ("ORDER", "BY")
        is_name = is_word and (is_followed or (bool(awaits_value) and not is_prefix))
        yield Token(match[0], match.start(), is_name)
        if is_name:
            awaits_value = False
        elif is_prefix or word in _DOUBTFUL_SIGNS or (word == "." and before[:1].isdigit()):
            awaits_value = None
        elif word in _LEADING_WORDS:
            awaits_value = None if awaits_value is None else True
        else:
            awaits_value = word in _LEADING_SIGNS


def with_replaced(cypher: str, changes: dict[Token, str]) -> str:
    """The text with some tokens replaced. `changes` are in the order of the text."""
    parts, done = [], 0
    for token, text in changes.items():
        parts += [cypher[done : token.start], text]
        done = token.end
    return "".join([*parts, cypher[done:]])


def marked(cypher: str, start: int, problem: Message) -> RicekgError:
    """The error that shows `problem` with its line of the query, and a caret under `start`."""
    before = cypher[:start].rpartition("\n")[2]
    shown = re.sub(r"\s", " ", before[-_CONTEXT:])
    after = cypher[start : start + _CONTEXT].partition("\n")[0].rstrip()
    indent = "".join("  " if east_asian_width(character) in "WF" else " " for character in shown)
    return RicekgError(
        "query_mistake",
        "{problem}\nLine {line}, column {column}:\n{excerpt}",
        problem=problem,
        line=cypher.count("\n", 0, start) + 1,
        column=len(before) + 1,
        excerpt=f"    {shown}{after}\n    {indent}^",
    )
