"""The user's Neo4j server: where it is, what its errors mean, and the marks that ricekg leaves there."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Self

from neo4j import Driver, Session, exceptions

from ricekg.core.messages import RicekgError

# A digest on each node and relationship that ricekg wrote. It says whose it is, and whether it is current.
MARK = "_ricekg"
# The label of the one node that says which build the database holds, and whether all of it.
STATE = "RicekgPush"
READ_STATE = f"MATCH (s:{STATE}) RETURN properties(s) AS state"
# The label of the nodes that hold the build's files, from which analyses are answered.
CHUNK = "RicekgFile"
_TRIES = 3
_NOT_AN_ADDRESS = "NEO4J_URI is not an address like neo4j://host:7687, neo4j+s://host or bolt://host:7687."

# Python would print the driver's log, which warns of each retry and of each label not yet in use.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Server:
    uri: str = field(repr=False)
    auth: tuple[str, str] | None = field(repr=False)
    database: str | None

    @classmethod
    def from_environment(cls) -> Self:
        uri, username, password, database = (
            os.environ.get(f"NEO4J_{name}") for name in ("URI", "USERNAME", "PASSWORD", "DATABASE")
        )
        if not uri:
            raise RicekgError(
                "Set NEO4J_URI to your server, such as neo4j://localhost:7687, "
                "and set NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if "@" in uri:
            raise RicekgError("NEO4J_URI cannot hold a login. Put it in NEO4J_USERNAME and NEO4J_PASSWORD.")
        if not re.match(r"(neo4j|bolt)(\+s|\+ssc)?://", uri):
            raise RicekgError(_NOT_AN_ADDRESS)
        return cls(uri, (username or "neo4j", password) if password else None, database or None)

    def open[Made](self, make: Callable[..., Made], **options: Any) -> Made:
        """`make` is the `driver` function of `GraphDatabase` or of `AsyncGraphDatabase`."""
        try:
            return make(self.uri, auth=self.auth, telemetry_disabled=True, connection_timeout=10, **options)
        except (exceptions.ConfigurationError, ValueError):
            raise RicekgError(_NOT_AN_ADDRESS) from None

    def session(self, driver: Driver, **options: Any) -> Session:
        """A session passes on its bookmarks, so on a cluster each transaction sees those before it."""
        return driver.session(database=self.database, **options)


def transact[T](execute: Callable[..., T], work: Callable[[Any], T]) -> T:
    """`execute` is a session's `execute_read` or `execute_write`. `work` must be safe to do twice.

    The driver retries what is transient, but not a commit whose reply was lost.
    """
    for _ in range(_TRIES - 1):
        with suppress(exceptions.IncompleteCommit):
            return execute(work)
    return execute(work)


def values(execute: Callable[..., Any], cypher: str, /, **parameters: Any) -> list[list[Any]]:
    rows: list[list[Any]] = transact(
        execute, lambda transaction: transaction.run(cypher, parameters).values()
    )
    return rows


def whole_state(states: list[dict[str, Any]]) -> dict[str, Any]:
    if not states:
        raise RicekgError("This Neo4j database has no ricekg graph. Run `ricekg neo4j push`.")
    if not states[0]["complete"]:
        raise RicekgError(
            "The graph in Neo4j is incomplete: a push is running or was stopped. "
            "Wait for it, or finish it with `ricekg neo4j push`."
        )
    return states[0]


@contextmanager
def explained(work: str, advice: str) -> Iterator[None]:
    """Turns the driver's errors into ours."""
    try:
        yield
    except exceptions.AuthError as error:
        raise RicekgError("Neo4j refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD.") from error
    except exceptions.Neo4jError as error:
        if error.code == "Neo.ClientError.Database.DatabaseNotFound":
            raise RicekgError("Neo4j has no database of that name. Check NEO4J_DATABASE.") from error
        raise RicekgError(f"The {work} failed: {error.message}\n{advice}") from error
    except exceptions.DriverError as error:
        cause = str(error).partition("\n")[0]
        raise RicekgError(
            f"Neo4j does not answer ({cause}). Check NEO4J_URI and that the server runs, then try again."
        ) from error
