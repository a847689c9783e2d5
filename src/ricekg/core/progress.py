"""Progress of long work: on standard error, or to whoever watches this thread."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from ricekg.core.messages import Message, phrase
from ricekg.core.notes import on_standard_error

type Report = Callable[[float, float | None], None]
type Watcher = Callable[[Message, float, float | None], None]

_SECONDS_BETWEEN_LOG_LINES = 10
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Send each step's label, what is done and the total to `watcher`, which may raise to stop the work."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def progress(label: Message) -> Iterator[Report]:
    """Yield `report(done, total)`. A terminal gets a bar; a log gets a line now and then."""
    if watcher := _watcher.get():
        watcher(label, 0, None)
        yield partial(watcher, label)
        return
    if not sys.stderr.isatty():
        on_standard_error(phrase("{label} ...", label=label))
        yield _log_lines(label)
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(str(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def how_far(label: Message, done: float, total: float | None) -> Message:
    if total:
        return phrase("{label}: {done:,.0f} of {total:,.0f}", label=label, done=done, total=total)
    return phrase("{label}: {done:,.0f}", label=label, done=done)


def _log_lines(label: Message) -> Report:
    last_line = time.monotonic()

    def report(done: float, total: float | None) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            on_standard_error(how_far(label, done, total))

    return report
