"""Lets only reading Cypher through. A read-only database would still read local files with LOAD CSV."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ricekg.core.messages import RicekgError

LONGEST_QUERY = 100_000
DEEPEST_NESTING = 60
NESTING = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)

# As the engine reads them: strings escape with a backslash, and comments do not nest.
_TOKEN = re.compile(
    r"""//[^\r\n]*(?=\r?\n|\Z)|/\*.*?\*/|(?P<token>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|\$?\w+|/[*/]|\S)""",
    re.DOTALL,
)
_NUMBER = re.compile(r"0x[0-9a-f]+|0o[0-7]+|[0-9][0-9_]*(?:e[0-9]*)?", re.IGNORECASE)
_WRITING = {"CREATE", "MERGE", "DELETE", "DETACH", "SET", "REMOVE", "DROP", "ALTER", "INSERT", "FOREACH"}
SERVER_WORDS = {"USE", "SHOW", "TERMINATE"}
GUARDED = {*_WRITING, *SERVER_WORDS, "CALL"}
_OPENING = {"MATCH", "OPTIONAL", "RETURN", "WITH", "UNWIND", "CALL", "EXPLAIN", "PROFILE"}
PROCEDURES = ("db.labels", "db.relationshipTypes", "db.propertyKeys")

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


def check_query(cypher: str) -> str:
    """The text to run. Keywords that serve as names are in backticks, so no engine can take one otherwise."""
    if len(cypher) > LONGEST_QUERY:
        raise RicekgError(
            "query_too_long",
            "The query is over the limit of {most:,} characters. Pass lists as parameters.",
            most=LONGEST_QUERY,
        )
    tokens = list(tokens_of(cypher))
    if not tokens:
        raise RicekgError(
            "query_empty", "The query is empty. Try: MATCH (g:Gene) RETURN g.id, g.name LIMIT 5"
        )
    depth = 0
    for place, token in enumerate(tokens):
        text, word, after = token.text, token.keyword, [one.text for one in tokens[place + 1 : place + 5]]
        depth += NESTING.get(text, 0)
        if depth > DEEPEST_NESTING:
            raise RicekgError(
                "query_too_deep",
                "The query nests deeper than the limit of {most}. Simplify it.",
                most=DEEPEST_NESTING,
            )
        if text in ("'", '"', "`", "/*", "//"):
            raise RicekgError("query_unclosed", "The query opens {sign} and does not close it.", sign=text)
        if text.lstrip("$")[:1].isdigit() and not _NUMBER.fullmatch(text.lstrip("$")):
            raise RicekgError(
                "query_bad_number",
                "{text!r} is not a number. Put text in quotes, and a space before a keyword.",
                text=text[:40],
            )
        if text == ";" and after:
            raise RicekgError(
                "query_two_statements", "Give one statement at a time: there is text after the semicolon."
            )
        if text.upper().endswith("LOAD") and "".join(after[:1]).upper() in ("CSV", "DATA"):
            raise RicekgError(
                "query_reads_file", "A query cannot read files. Pass the values as a parameter."
            )
        if word in _WRITING:
            raise RicekgError(
                "query_writes",
                "Queries are read-only, so {word} is refused. Change the graph with {op:correct}.",
                word=word,
            )
        is_procedure = word == "CALL" and after[:1] not in (["{"], ["("])
        if is_procedure and ("".join(after[:3]) not in PROCEDURES or after[3:] == ["."]):
            raise RicekgError("query_procedure", "The only procedures allowed are {names}.", names=PROCEDURES)
    if tokens[0].text.upper() not in _OPENING:
        raise RicekgError(
            "query_bad_start",
            "A query starts with MATCH, RETURN, WITH, UNWIND or CALL, not {word!r}.",
            word=tokens[0].text[:40],
        )
    names = (token for token in tokens if token.is_name or token.text[0] == "$")
    quoted = {
        token: re.sub(r"\w+", r"`\g<0>`", token.text)
        for token in names
        if token.text.lstrip("$").upper() in GUARDED
    }
    return with_replaced(cypher, quoted)


def with_replaced(cypher: str, changes: dict[Token, str]) -> str:
    """The text with some tokens replaced. `changes` are in the order of the text."""
    parts, done = [], 0
    for token, text in changes.items():
        parts += [cypher[done : token.start], text]
        done = token.end
    return "".join([*parts, cypher[done:]])
