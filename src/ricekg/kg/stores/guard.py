"""Lets only reading Cypher through. A read-only database would still read local files with LOAD CSV."""

import re

from ricekg.core.messages import Message, RicekgError
from ricekg.kg.stores.cypher.tokens import GUARDED, NESTING, WRITING, Token, marked, tokens_of, with_replaced

LONGEST_QUERY = 100_000
DEEPEST_NESTING = 60
TOO_DEEP = Message(
    "query_too_deep", "The query nests deeper than the limit of {most}. Simplify it.", most=DEEPEST_NESTING
)

_NUMBER = re.compile(r"0x[0-9a-f]+|0o[0-7]+|[0-9][0-9_]*(?:e[0-9]*)?", re.IGNORECASE)
_OPENING = {"MATCH", "OPTIONAL", "RETURN", "WITH", "UNWIND", "CALL", "EXPLAIN", "PROFILE"}
PROCEDURES = ("db.labels", "db.relationshipTypes", "db.propertyKeys")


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
        depth += NESTING.get(token.text, 0)
        if depth > DEEPEST_NESTING:
            raise RicekgError(TOO_DEEP)
        if problem := _problem(token, [one.text for one in tokens[place + 1 : place + 5]]):
            raise marked(cypher, token.start, problem)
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


def _problem(token: Token, after: list[str]) -> Message | None:
    text, word = token.text, token.keyword
    if text in ("'", '"', "`", "/*", "//"):
        return Message("query_unclosed", "The query opens {sign} and does not close it.", sign=text)
    if text.lstrip("$")[:1].isdigit() and not _NUMBER.fullmatch(text.lstrip("$")):
        return Message(
            "query_bad_number",
            "{text!r} is not a number. Put text in quotes, and a space before a keyword.",
            text=text[:40],
        )
    if text == ";" and after:
        return Message(
            "query_two_statements", "Give one statement at a time: there is text after the semicolon."
        )
    if text.upper().endswith("LOAD") and "".join(after[:1]).upper() in ("CSV", "DATA"):
        return Message("query_reads_file", "A query cannot read files. Pass the values as a parameter.")
    if word in WRITING:
        return Message(
            "query_writes",
            "Queries are read-only, so {word} is refused. Change the graph with {op:correct}.",
            word=word,
        )
    is_procedure = word == "CALL" and after[:1] not in (["{"], ["("])
    if is_procedure and ("".join(after[:3]) not in PROCEDURES or after[3:] == ["."]):
        return Message("query_procedure", "The only procedures allowed are {names}.", names=PROCEDURES)
    return None
