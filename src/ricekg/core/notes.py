"""Notes that go with an operation's rows: warnings, caveats, and what was done."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ricekg.core.messages import Message

type Listener = Callable[[Message], None]


def on_standard_error(message: Message) -> None:
    print(message, file=sys.stderr, flush=True)


_listener: ContextVar[Listener] = ContextVar("listener", default=on_standard_error)


def note(id: str | Message, template: str = "", /, **parameters: Any) -> None:
    """Tell whoever called the operation. It takes a message, or what makes one."""
    _listener.get()(id if isinstance(id, Message) else Message(id, template, **parameters))


@contextmanager
def collecting(*, passed_on: bool = False) -> Iterator[list[Message]]:
    """Yield this thread's notes, each once. With `passed_on`, the caller also gets them as they come."""
    notes: list[Message] = []
    seen, outer = set(), _listener.get()

    def keep(message: Message) -> None:
        if message not in seen:
            seen.add(message)
            notes.append(message.as_said())
            if passed_on:
                outer(message)

    token = _listener.set(keep)
    try:
        yield notes
    finally:
        _listener.reset(token)
