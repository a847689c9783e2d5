"""What a reading query could do on Neo4j and not in the embedded store."""

import re

from ricekg.core.messages import RicekgError
from ricekg.kg.stores.cypher.tokens import SERVER_WORDS, tokens_of
from ricekg.kg.stores.guard import PROCEDURES, check_query

_BUILT_IN = re.compile(
    r"(date|(local)?(date)?time|duration|point)\.\w+|vector\.similarity\.(cosine|euclidean)", re.IGNORECASE
)


def check_neo4j_query(cypher: str) -> str:
    """The text to run."""
    checked = check_query(cypher)
    # Neo4j expands these before it parses, so one could close a string or spell a keyword.
    if "\\u" in cypher.replace("\\\\", ""):
        raise RicekgError(
            "query_unicode_escape",
            "Write the character itself in place of a \\u escape, or pass it as a parameter.",
        )
    tokens = list(tokens_of(cypher))
    texts = ["", "", *(token.text for token in tokens), ""]
    for place, token in enumerate(tokens, 2):
        if token.keyword in SERVER_WORDS:
            raise RicekgError(
                "query_server_command",
                "A query reads only the graph, so {word} is refused. If it is a name, put it in backticks.",
                word=token.keyword,
            )
        # Plug-ins' functions, such as APOC's, can run any Cypher. All have a dot in their name.
        name = _name_ending_at(texts, place) if texts[place + 1] == "(" else ""
        if "." in name and name not in PROCEDURES and not _BUILT_IN.fullmatch(name):
            raise RicekgError(
                "query_plugin_function",
                "Only Cypher's built-in functions are allowed, not {name}.",
                name=name[:60],
            )
    return checked


def _name_ending_at(tokens: list[str], end: int) -> str:
    start = end
    # Two dots are a range, as in names[1..size(names)].
    while tokens[start - 1] == "." and tokens[start - 2] != ".":
        start -= 2
    return "".join(tokens[start : end + 1])
