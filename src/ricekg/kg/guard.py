"""Lets only reading Cypher through. A read-only database would still read local files with LOAD CSV."""

import re

from ricekg.errors import RicekgError

LONGEST_QUERY = 100_000
DEEPEST_NESTING = 60

# As the engine reads them: strings escape with a backslash, and comments do not nest.
TOKEN = re.compile(
    r"""//[^\r\n]*(?=\r?\n|\Z)|/\*.*?\*/|(?P<token>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|\$?\w+|/[*/]|\S)""",
    re.DOTALL,
)
_NUMBER = re.compile(r"0x[0-9a-f]+|0o[0-7]+|[0-9][0-9_]*(?:e[0-9]*)?", re.IGNORECASE)
_WRITING = {"CREATE", "MERGE", "DELETE", "DETACH", "SET", "REMOVE", "DROP", "ALTER", "INSERT", "FOREACH"}
_OPENING = {"MATCH", "OPTIONAL", "RETURN", "WITH", "UNWIND", "CALL", "EXPLAIN", "PROFILE"}
PROCEDURES = ("db.labels", "db.relationshipTypes", "db.propertyKeys")


def check_query(cypher: str) -> None:
    if len(cypher) > LONGEST_QUERY:
        raise RicekgError(
            f"The query is over the limit of {LONGEST_QUERY:,} characters. Pass lists as parameters."
        )
    tokens = [token for token in TOKEN.findall(cypher) if token]
    if not tokens:
        raise RicekgError("The query is empty. Try: MATCH (g:Gene) RETURN g.id, g.name LIMIT 5")
    depth = 0
    for place, token in enumerate(tokens):
        word, before, after = token.upper(), tokens[place - 1] if place else "", tokens[place + 1 : place + 5]
        depth += (token in "([{") - (token in ")]}")
        is_name = (before == "." and not tokens[place - 2][0].isdigit()) or after[:1] == [":"]
        if depth > DEEPEST_NESTING:
            raise RicekgError(f"The query nests deeper than the limit of {DEEPEST_NESTING}. Simplify it.")
        if token in ("'", '"', "`", "/*", "//"):
            raise RicekgError(f"The query opens {token} and does not close it.")
        if token[0].isdigit() and not _NUMBER.fullmatch(token):
            raise RicekgError(
                f"{token[:40]!r} is not a number. Put text in quotes, and a space before a keyword."
            )
        if token == ";" and after:
            raise RicekgError("Give one statement at a time: there is text after the semicolon.")
        if word == "LOAD" and "".join(after[:1]).upper() in ("CSV", "DATA"):
            raise RicekgError("A query cannot read files. Pass the values as a parameter.")
        if word in _WRITING and not is_name:
            raise RicekgError(
                f"Queries are read-only, so {word} is refused. Change the graph with `ricekg review`."
            )
        is_procedure = word == "CALL" and not is_name and after[:1] not in (["{"], ["("])
        if is_procedure and ("".join(after[:3]) not in PROCEDURES or after[3:] == ["."]):
            raise RicekgError(f"The only procedures allowed are {', '.join(PROCEDURES)}.")
    if tokens[0].upper() not in _OPENING:
        raise RicekgError(f"A query starts with MATCH, RETURN, WITH, UNWIND or CALL, not {tokens[0][:40]!r}.")
