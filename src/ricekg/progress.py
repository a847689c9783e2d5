"""Progress of long work, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

type Report = Callable[[float, float | None], None]

_SECONDS_BETWEEN_LOG_LINES = 10


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(label: str) -> Iterator[Report]:
    """Yield `report(done, total)`. A terminal gets a bar; a log gets a line now and then."""
    if not sys.stderr.isatty():
        say(f"{label} ...")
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
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _log_lines(label: str) -> Report:
    last_line = time.monotonic()

    def report(done: float, total: float | None) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            say(f"{label}: {done:,.0f}" + (f" of {total:,.0f}" if total else ""))

    return report
