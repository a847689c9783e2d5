"""What a message tells its reader to use. Each interface has its own way to name it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple


class Call(NamedTuple):
    """An operation, with any arguments by their Python names."""

    operation: str
    arguments: dict[str, Any]


class Parameter(NamedTuple):
    """A parameter of the operation in hand, or of `Workspace`, with any value that it should have."""

    name: str
    value: str | None = None


type Remedy = Call | Parameter
type Spelling = Callable[[Remedy], str]


def in_python(remedy: Remedy) -> str:
    if isinstance(remedy, Call):
        arguments = ", ".join(f"{name}={value!r}" for name, value in remedy.arguments.items())
        return f"`{remedy.operation}({arguments})`"
    name = "path" if remedy.name == "workspace" else remedy.name
    return f"`{name}`" if remedy.value is None else f"`{name}={remedy.value!r}`"


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=in_python)


def spelled(remedy: Remedy) -> str:
    return _spelling.get()(remedy)


@contextmanager
def spelling(of_interface: Spelling) -> Iterator[None]:
    """Name remedies as an interface does, on this thread."""
    token = _spelling.set(of_interface)
    try:
        yield
    finally:
        _spelling.reset(token)
