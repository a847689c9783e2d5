"""The user's Neo4j server: where it is, what its errors mean, and the marks that ricekg leaves there."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Self

from neo4j import exceptions

from ricekg.errors import RicekgError

# A digest on each node and relationship that ricekg wrote. It says whose it is, and whether it is current.
MARK = "_ricekg"
# The label of the one node that says which build the database holds, and whether all of it.
STATE = "RicekgPush"
READ_STATE = f"MATCH (s:{STATE}) RETURN properties(s) AS state"
_NOT_AN_ADDRESS = "NEO4J_URI is not an address like neo4j://host:7687, neo4j+s://host or bolt://host:7687."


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

    def open[Driver](self, make: Callable[..., Driver]) -> Driver:
        """`make` is the `driver` function of `GraphDatabase` or of `AsyncGraphDatabase`."""
        try:
            return make(self.uri, auth=self.auth, telemetry_disabled=True, connection_timeout=10)
        except (exceptions.ConfigurationError, ValueError):
            raise RicekgError(_NOT_AN_ADDRESS) from None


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
