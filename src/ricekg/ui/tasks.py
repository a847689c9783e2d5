"""Long work on the workspace. It runs beside the pages, so leaving or reloading one does not lose it."""

import threading
import traceback
from collections.abc import Callable

import polars as pl

from ricekg import RicekgError
from ricekg.ui.remarks import listening

_one_start_at_a_time = threading.Lock()
_latest: "Task | None" = None


class _Stopped(BaseException):
    """Unwinds the work as Ctrl+C would."""


class Task(threading.Thread):
    def __init__(self, label: tuple[str, str], work: Callable[[], pl.DataFrame | None]) -> None:
        super().__init__(daemon=True)
        self.label, self._work = label, work
        self.step = ""
        self.remarks: list[str] = []
        self.rows: pl.DataFrame | None = None
        self.error: Exception | None = None
        self.is_stopping = self.was_stopped = False

    def run(self) -> None:
        try:
            with listening(self._advance) as self.remarks:
                self.rows = self._work()
        except _Stopped:
            self.was_stopped = True
        except Exception as error:
            self.error = error
            if not isinstance(error, RicekgError):
                traceback.print_exc()

    def stop(self) -> None:
        """Takes effect at the work's next report of progress."""
        self.is_stopping = True

    def _advance(self, step: str) -> None:
        self.step = step
        if self.is_stopping and not self.was_stopped:
            self.was_stopped = True
            raise _Stopped


def start(label: tuple[str, str], work: Callable[[], pl.DataFrame | None]) -> None:
    """Does nothing while another task runs; the page then shows that one."""
    global _latest
    with _one_start_at_a_time:
        if not is_busy():
            _latest = Task(label, work)
            _latest.start()


def latest() -> Task | None:
    return _latest


def is_busy() -> bool:
    return _latest is not None and _latest.is_alive()
