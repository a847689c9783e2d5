"""The parser's place in a query's tokens, and the reading of names, numbers and strings."""

import re
from collections.abc import Callable

from ricekg.core.messages import Message, RicekgError, phrase
from ricekg.kg.stores.cypher.tokens import NESTING, marked, tokens_of

_NUMBER = re.compile(r"0x[0-9a-f]+|0o[0-7]+|(?:[0-9][0-9_]*(?:\.[0-9]+)?|\.[0-9]+)(?:e[+-]?[0-9]+)?", re.I)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f", "'": "'", '"': '"', "\\": "\\"}


class Cursor:
    def __init__(self, cypher: str) -> None:
        self.cypher, self.tokens, self.place = cypher, list(tokens_of(cypher)), 0
        self._words = [token.text.upper() for token in self.tokens]

    @property
    def start(self) -> int:
        return self.tokens[self.place].start if self.peek() else self.end

    @property
    def end(self) -> int:
        """Where the last token read ends."""
        return self.tokens[self.place - 1].end if self.place else 0

    def peek(self, ahead: int = 0) -> str:
        """A token in upper case, or "" past the end."""
        place = self.place + ahead
        return self._words[place] if place < len(self._words) else ""

    def at(self, words: str, ahead: int = 0) -> bool:
        """Whether these tokens come next. They are written with spaces between, as `ORDER BY` or `< =`."""
        wanted = words.split()
        return self._words[self.place + ahead : self.place + ahead + len(wanted)] == wanted

    def accept(self, *choices: str) -> str:
        """Read the first of the choices that comes next, and return it; or return ""."""
        for words in choices:
            if self.at(words):
                self.place += len(words.split())
                return words
        return ""

    def expect(self, words: str) -> None:
        if not self.accept(words):
            raise self.expected(words)

    def expected(self, wanted: object) -> RicekgError:
        if not self.peek():
            return self.error(
                Message("query_ends_early", "The query ends where {wanted} should follow.", wanted=wanted)
            )
        found = self.tokens[self.place].text[:40]
        return self.error(
            Message("query_syntax", "Expected {wanted} here, not {found}.", wanted=wanted, found=found)
        )

    def error(self, problem: Message, start: int | None = None) -> RicekgError:
        return marked(self.cypher, self.start if start is None else start, problem)

    def separated[Item](self, read: Callable[[], Item], closing: str = "") -> tuple[Item, ...]:
        """Items between commas. With a `closing` bracket, which is read too, there may be none."""
        if closing and self.accept(closing):
            return ()
        items = [read()]
        while self.accept(","):
            items.append(read())
        if closing:
            self.expect(closing)
        return tuple(items)

    def past_brackets(self, ahead: int) -> int:
        """How far ahead the token is that follows the brackets which open at `ahead`."""
        depth = 0
        while word := self.peek(ahead):
            ahead += 1
            if not (depth := depth + NESTING.get(word, 0)):
                break
        return ahead

    def at_name(self, ahead: int = 0) -> bool:
        return self.peek(ahead).isidentifier() or self.peek(ahead).startswith("`")

    def name(self) -> str:
        if not self.at_name():
            raise self.expected(phrase("a name"))
        return self.take().strip("`")

    def take(self) -> str:
        self.place += 1
        return self.tokens[self.place - 1].text

    def number(self) -> int | float | None:
        if not (self.peek() and (found := _NUMBER.match(self.cypher, self.start))):
            return None
        while self.peek() and self.tokens[self.place].end <= found.end():
            self.place += 1
        text = found[0].lower().replace("_", "")
        if text.startswith(("0x", "0o")):
            return int(text, 0)
        # Python refuses to read thousands of digits as an integer.
        return int(text[:100]) if text.isdecimal() else float(text)

    def string(self) -> str:
        def unescaped(escape: re.Match[str]) -> str:
            return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _ESCAPED.get(escape[1], escape[0])

        # Two \u escapes may spell the halves of one character.
        halves = _ESCAPE.sub(unescaped, self.take()[1:-1]).encode("utf-16", "surrogatepass")
        return halves.decode("utf-16", "replace")
