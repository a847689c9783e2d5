"""What both stores answer with: rows, or the error for a query that fails or passes a limit."""

from typing import Any, NamedTuple

from ricekg.core.messages import RicekgError

TIMEOUT_SECONDS = 60.0
MEMORY_BYTES = 4 * 2**30
MOST_ROWS = 1_000_000


class Answer(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]


def check_timeout(timeout: float) -> None:
    if not 0 < timeout <= 86_400:
        raise RicekgError(
            "timeout_out_of_range",
            "The time-out must be between 0 and 86,400 seconds, not {timeout}.",
            timeout=timeout,
        )


def timed_out(timeout: float) -> RicekgError:
    return RicekgError(
        "query_timed_out",
        "The query was stopped after {timeout:g} s. Start from a node given by id, bound any path length, "
        "or raise {param:timeout}.",
        timeout=timeout,
    )


def bad_parameters(cause: Exception) -> RicekgError:
    return RicekgError(
        "query_parameter_type", "Parameters must be text, numbers, lists or maps: {cause}.", cause=cause
    )


def failed(cause: str | None) -> RicekgError:
    return RicekgError(
        "query_failed", "The query failed: {cause}\n{op:schema} lists labels and properties.", cause=cause
    )


def too_many_rows() -> RicekgError:
    return RicekgError(
        "answer_too_long",
        "The answer has more than {most:,} rows, so none is given. "
        "Page through it with ORDER BY, SKIP and LIMIT.",
        most=MOST_ROWS,
    )
