"""What ricekg tells its users: an id, an English template and parameters, worded only when shown.

A template is a `str.format` string. `{op:build force}` or `{op:add kind=varieties}` names an operation, and
`{param:max_p}` or `{param:store=embedded}` a parameter; those are the message's remedy. A parameter's value
may be a message, a remedy, or a list of values.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator, KeysView
from string import Formatter
from typing import TYPE_CHECKING, Any, NamedTuple

from ricekg.core.language import current_language, speaking, translation
from ricekg.core.remedies import Call, Parameter, Remedy, spelled

if TYPE_CHECKING:
    import polars as pl

_PACKED = '{"Message": '


class Message:
    """An error, note, reason or caveat. `str` words it in the current language, and `text` in any."""

    def __init__(self, id: str, template: str, /, **parameters: Any) -> None:
        self.id, self.template, self.parameters = id, template, parameters
        self._language: str | None = None

    def __str__(self) -> str:
        return self.text(self._language)

    def __repr__(self) -> str:
        return f"Message({self.id!r}, {str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.packed() == other.packed()

    def __hash__(self) -> int:
        return hash(self.packed())

    def text(self, language: str | None = None) -> str:
        with speaking(language):
            return "".join(piece if isinstance(piece, str) else spelled(piece) for piece in self.pieces())

    def as_said(self) -> Message:
        """A copy that keeps the current language, for whoever reads it after the operation has ended."""
        said = Message(self.id, self.template, **self.parameters)
        said._language = current_language()
        return said

    @property
    def remedy(self) -> list[Remedy]:
        """The operations and parameters that it tells the reader to use."""
        return [piece for piece in self.pieces() if isinstance(piece, Call | Parameter)]

    def pieces(self) -> Iterator[str | Remedy]:
        """Its words, with each remedy left for the interface to name or to link."""
        template = translation(self.id, self.template)
        for words, field, spec, conversion in Formatter().parse(template):
            yield words
            if field == "op":
                operation, *arguments = (spec or "").split()
                pairs = (argument.partition("=") for argument in arguments)
                yield Call(operation, {name: value or True for name, _, value in pairs})
            elif field == "param":
                yield Parameter(*(spec or "").split("=", 1))
            elif field is not None:
                yield from _pieces(self.parameters[field], spec or "", conversion)

    def column(self) -> pl.Expr:
        """The message for each row, where parameters are polars expressions. A null one makes it null."""
        import polars as pl

        pieces = (spelled(piece) if isinstance(piece, Call | Parameter) else piece for piece in self.pieces())
        return pl.concat_str(pl.lit(piece) if isinstance(piece, str) else piece for piece in pieces)

    def packed(self) -> str:
        """As JSON, to be stored or sent to another process and worded later."""
        return json.dumps(_plain(self), ensure_ascii=False)


def phrase(template: str, /, **parameters: Any) -> Message:
    """A label or a part of a message, which needs no id."""
    return Message("", template, **parameters)


def _(template: str, /, **parameters: Any) -> str:
    """A phrase worded at once. Not for constants, which are made before a language is chosen."""
    return str(Message("", template, **parameters))


def verbatim(text: str) -> Message:
    """Text that is nobody's to translate: a user's, a library's or an earlier release's."""
    return Message("", "{text}", text=text)


COMMAS, SEMICOLONS, SENTENCES = phrase("{a}, {b}"), phrase("{a}; {b}"), phrase("{a} {b}")
OR, AND = phrase("{a} or {b}"), phrase("{a} and {b}")


class _Series(NamedTuple):
    items: list[Any]
    joint: Message


def joined(items: Iterable[Any], joint: Message = COMMAS) -> Message:
    """Values or messages in a row. `joint` shows how two of them, `a` and `b`, are joined."""
    return Message("", "{series}", series=_Series(list(items), joint))


def packed_cell(cell: str | Message) -> str:
    return cell.packed() if isinstance(cell, Message) else cell


def unpacked(stored: str) -> Message:
    """The message that `packed` gave. Other text is shown as it stands."""
    if not stored.startswith(_PACKED):
        return verbatim(stored)
    message: Message = _restored(json.loads(stored))
    return message


def worded(column: pl.Series) -> pl.Series:
    """A column of packed messages, as text."""
    return column.replace({stored: str(unpacked(stored)) for stored in column.drop_nulls().unique()})


class RicekgError(Exception):
    """Something the user can put right. Its `message` names the cause and the remedy.

    The command line prints it without a traceback and exits with status 2.
    """

    def __init__(self, id: str | Message, template: str = "", /, **parameters: Any) -> None:
        self.message = (id if isinstance(id, Message) else Message(id, template, **parameters)).as_said()
        super().__init__(self.message)

    def __str__(self) -> str:
        return str(self.message)


def not_one_of(name: str, value: str, choices: Iterable[str]) -> RicekgError:
    *others, last = choices
    listing = joined([others, last], OR) if others else last
    given = {"name": Parameter(name), "choices": listing, "value": value}
    return RicekgError("not_a_choice", "{name} takes {choices}, not {value!r}.", **given)


def unknown_name(what: Message, name: str, known: Iterable[str]) -> RicekgError:
    given = {"what": what, "name": name, "known": list(known)}
    return RicekgError("unknown_name", "There is no {what} called {name!r}. Choose from: {known}.", **given)


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise not_one_of(name, value, choices)


def _pieces(value: Any, spec: str, conversion: str | None) -> Iterator[Any]:
    if isinstance(value, RicekgError):
        value = value.message
    if isinstance(value, Message):
        yield from value.pieces()
    elif isinstance(value, Call | Parameter) or hasattr(value, "_pyexpr"):
        yield value
    elif isinstance(value, list | tuple | KeysView):
        items, joint = value if isinstance(value, _Series) else (value, COMMAS)
        between = translation(joint.id, joint.template).format(a="", b="")
        for place, item in enumerate(items):
            yield between if place else ""
            yield from _pieces(item, spec, conversion)
    else:
        yield format(repr(value) if conversion else value, spec)


def _plain(value: Any) -> Any:
    match value:
        case RicekgError():
            return _plain(value.message)
        case Message():
            return {"Message": [value.id, value.template, _plain(value.parameters)]}
        case Call() | Parameter() | _Series():
            return {type(value).__name__: list(map(_plain, value))}
        case dict():
            return {"dict": {name: _plain(item) for name, item in value.items()}}
        case list() | tuple() | KeysView():
            return list(map(_plain, value))
        case None | str() | int() | float():
            return value
    return value.item() if hasattr(value, "item") else str(value)


def _restored(value: Any) -> Any:
    match value:
        case {"Message": [id, template, parameters]}:
            return Message(id, template, **_restored(parameters))
        case {"dict": items}:
            return {name: _restored(item) for name, item in items.items()}
        case dict():
            ((kind, fields),) = value.items()
            return {"Call": Call, "Parameter": Parameter, "_Series": _Series}[kind](*map(_restored, fields))
        case list():
            return list(map(_restored, value))
    return value
