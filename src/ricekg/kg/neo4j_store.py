"""Answers Cypher from Neo4j, in the shapes that the embedded store gives."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from neo4j import AsyncGraphDatabase, AsyncManagedTransaction, unit_of_work
from neo4j.graph import Node, Path, Relationship

from ricekg.errors import RicekgError
from ricekg.kg.embedded import TIMEOUT_SECONDS, Answer
from ricekg.kg.engine import MOST_ROWS
from ricekg.kg.neo4j_guard import check_neo4j_query
from ricekg.kg.neo4j_server import MARK, READ_STATE, Server, explained
from ricekg.kg.snapshots import Snapshot
from ricekg.progress import say

_IDS = "UNWIND $ends AS wanted MATCH (n) WHERE elementId(n) = wanted RETURN wanted, n.id"


class Neo4jStore:
    def __init__(self, server: Server, local: Snapshot | None) -> None:
        self._server, self._local = server, local

    def query(self, cypher: str, parameters: Mapping[str, Any], timeout: float = TIMEOUT_SECONDS) -> Answer:
        check_neo4j_query(cypher)
        if not 0 < timeout <= 86_400:
            raise RicekgError(f"The time-out must be between 0 and 86,400 seconds, not {timeout}.")
        # Only the asynchronous driver can abandon a query. A thread keeps it off a notebook's own loop.
        thread = ThreadPoolExecutor(1)
        try:
            with explained("query", "`ricekg schema` lists labels and properties."):
                answer, state = thread.submit(asyncio.run, self._ask(cypher, parameters, timeout)).result()
        except TimeoutError:
            raise RicekgError(
                f"The query was stopped after {timeout:g} s. Start from a node given by id, "
                "bound any path length, or add LIMIT. Or raise --timeout."
            ) from None
        except (TypeError, ValueError, OverflowError) as error:
            raise RicekgError(f"Parameters must be text, numbers, lists or maps: {error}.") from error
        finally:
            thread.shutdown(wait=False)
        if self._local and self._local.manifest["content"] != state["content"]:
            say("Neo4j holds another build than this workspace. `ricekg neo4j push` sends this one.")
        return answer

    async def _ask(
        self, cypher: str, parameters: Mapping[str, Any], timeout: float
    ) -> tuple[Answer, dict[str, Any]]:
        async with self._server.open(AsyncGraphDatabase.driver) as driver, asyncio.timeout(timeout):
            await driver.verify_connectivity()
            async with driver.session(database=self._server.database) as session:
                # The server's own limit ends the query even if this program is killed.
                work = unit_of_work(timeout=timeout + 1)(_answer)
                return await session.execute_read(work, cypher, dict(parameters))


async def _answer(
    transaction: AsyncManagedTransaction, cypher: str, parameters: dict[str, Any]
) -> tuple[Answer, dict[str, Any]]:
    state = await _whole_state(transaction)
    result = await transaction.run(cypher, parameters)
    columns, records = list(result.keys()), await result.fetch(MOST_ROWS + 1)
    if len(records) > MOST_ROWS:
        raise RicekgError(f"The query gives more rows than the limit of {MOST_ROWS:,}. Add LIMIT.")
    ends: list[tuple[dict[str, Any], str, str]] = []
    rows = [[_public(value, ends) for value in record] for record in records]
    if ends:
        found = await transaction.run(_IDS, ends=list({element for _, _, element in ends}))
        ids = {record[0]: record[1] async for record in found}
        for relationship, end, element in ends:
            relationship[end] = ids.get(element)
    if await _whole_state(transaction) != state:
        raise RicekgError("A push changed the graph in Neo4j during the query. Ask again.")
    return Answer(columns, rows), state


async def _whole_state(transaction: AsyncManagedTransaction) -> dict[str, Any]:
    states: list[dict[str, Any]] = await (await transaction.run(READ_STATE)).value()
    if not states:
        raise RicekgError("This Neo4j database has no ricekg graph. Run `ricekg neo4j push`.")
    if not states[0]["complete"]:
        raise RicekgError(
            "The graph in Neo4j is incomplete: a push is running or was stopped. "
            "Wait for it, or finish it with `ricekg neo4j push`."
        )
    return states[0]


def _public(value: Any, ends: list[tuple[dict[str, Any], str, str]]) -> Any:
    """A relationship can come without its nodes' properties. `ends` gathers the ids still to look up."""
    if isinstance(value, list):
        return [_public(item, ends) for item in value]
    if isinstance(value, Path):
        return _public({"nodes": list(value.nodes), "edges": list(value.relationships)}, ends)
    if not isinstance(value, dict | Node | Relationship):
        return value if isinstance(value, str | int | float | None) else str(value)
    public: dict[str, Any] = {}
    if isinstance(value, Relationship):
        public |= {"subject": None, "type": value.type, "object": None}
        for end, node in zip(("subject", "object"), value.nodes, strict=True):
            assert node is not None
            public[end] = node.get("id")
            if public[end] is None:
                ends.append((public, end, node.element_id))
    public |= {key: _public(item, ends) for key, item in sorted(value.items()) if key != MARK}
    return public
