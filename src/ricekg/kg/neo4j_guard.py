"""What a reading query could do on Neo4j and not in the embedded store."""

import re

from ricekg.errors import RicekgError
from ricekg.kg.guard import PROCEDURES, TOKEN, check_query

_SERVER_WORDS = {"USE", "SHOW", "TERMINATE"}
_BUILT_IN = re.compile(
    r"(date|(local)?(date)?time|duration|point)\.\w+|vector\.similarity\.(cosine|euclidean)", re.IGNORECASE
)


def check_neo4j_query(cypher: str) -> None:
    check_query(cypher)
    # Neo4j expands these before it parses, so one could close a string or spell a keyword.
    if "\\u" in cypher.replace("\\\\", ""):
        raise RicekgError("Write the character itself in place of a \\u escape, or pass it as a parameter.")
    tokens = ["", "", *filter(None, TOKEN.findall(cypher)), ""]
    for place, token in enumerate(tokens[:-1]):
        before, after = tokens[place - 1], tokens[place + 1]
        if token.upper() in _SERVER_WORDS and before != "." and after != ":":
            raise RicekgError(
                f"A query reads only the graph, so {token.upper()} is refused. "
                "If it is a name, put it in backticks."
            )
        # Plug-ins' functions, such as APOC's, can run any Cypher. All have a dot in their name.
        name = _name_ending_at(tokens, place) if after == "(" else ""
        if "." in name and name not in PROCEDURES and not _BUILT_IN.fullmatch(name):
            raise RicekgError(f"Only Cypher's built-in functions are allowed, not {name[:60]}.")


def _name_ending_at(tokens: list[str], end: int) -> str:
    start = end
    # Two dots are a range, as in names[1..size(names)].
    while tokens[start - 1] == "." and tokens[start - 2] != ".":
        start -= 2
    return "".join(tokens[start : end + 1])
