"""Fetching from a loopback server that answers as Europe PMC's search does."""

import json
import socket
from urllib.parse import urlsplit

import pytest
from websites import website

from ricekg import Workspace
from ricekg.layers.literature import europepmc_search
from ricekg.layers.literature.europepmc_harvest import RICE_GENES, harvest

PATH = urlsplit(europepmc_search.ADDRESS).path


def page(numbers, cursor=None, hits=3, **fields):
    results = [
        {
            "id": str(n),
            "source": "MED",
            "pmid": str(n),
            "title": f"Paper {n} on <i>SD1</i>",
            "abstractText": "<h4>Results</h4>SD1 affects grain length.",
            "pubYear": "2026",
            "affiliation": "li@example.org",
            **fields,
        }
        for n in numbers
    ]
    return (
        200,
        {},
        json.dumps({"hitCount": hits, "nextCursorMark": cursor, "resultList": {"result": results}}).encode(),
    )


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(europepmc_search._get.retry, "sleep", lambda _: None)
    workspace = Workspace(tmp_path / "workspace")
    workspace._folder.prepare()
    return workspace


def fetched(workspace, *replies, query=None, delay=0):
    """The first row, and the requests."""
    with website({}) as site:
        site.faults[PATH] = list(replies)
        return harvest(workspace._folder, query, site.url + PATH, delay)[0], site.log


def cursors(log):
    return [request["query"]["cursorMark"][0] for request in log]


def test_pages_come_politely_and_then_only_what_is_new(workspace):
    row, log = fetched(
        workspace, page([1, 2], "a+/="), page([], "b"), page([3], "c"), page([], "c"), delay=0.05
    )
    assert (row.records, cursors(log)) == (3, ["*", "a+/=", "b", "c"])
    assert log[1]["time"] - log[0]["time"] >= 0.05 and log[0]["agent"].startswith("ricekg/")
    assert log[0]["query"]["query"] == [RICE_GENES]
    row, log = fetched(workspace, page([3, 4], hits=2))
    assert row.records == 1 and "FIRST_IDATE:[" in log[0]["query"]["query"][0]
    assert fetched(workspace, page([], hits=0))[0].outcome == "unchanged"
    assert not any(b"@" in file.read_bytes() for file in workspace._folder.inputs.glob("europepmc/*/*"))


def test_a_failed_search_keeps_its_pages_and_resumes(workspace):
    row, log = fetched(workspace, page([1, 2], "a"), *[(503, {})] * 3)
    assert (row.outcome, len(log), workspace.sources()["records"].item()) == ("failed: HTTP 503.", 4, 2)
    row, log = fetched(workspace, (429, {"Retry-After": 1}), page([3]), page([], hits=0))
    assert (row.records, cursors(log)) == (1, ["a", "a", "*"])


@pytest.mark.parametrize("expired", [(400, {}), (200, {}, b'{"errCode": 404}'), page([], "a")])
def test_a_search_whose_cursor_expires_starts_again_once(workspace, expired):
    row, log = fetched(workspace, page([1, 2], "a"), expired, page([1, 2], "b"), page([3]))
    assert (row.records, cursors(log)) == (3, ["*", "a", "*", "b"])
    assert fetched(workspace, *[page([4], "a"), expired] * 2)[0].outcome.startswith("failed")


def test_a_users_query_is_kept_current_unless_it_is_too_wide(workspace):
    assert "Narrow it" in fetched(workspace, page([1], "a", hits=10**6), query="rice")[0].outcome
    assert fetched(workspace, page([1], hits=1), query="Ghd7")[1][0]["query"]["query"] == ["Ghd7"]
    _, log = fetched(workspace, page([2], hits=1), page([], hits=0))
    assert log[1]["query"]["query"][0].startswith("(Ghd7) AND (FIRST_IDATE")


def test_a_silent_server_is_asked_once(workspace, monkeypatch):
    monkeypatch.setattr(europepmc_search, "_SECONDS_OF_SILENCE", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as server:
        rows = workspace.fetch("europepmc", mirror=f"http://127.0.0.1:{server.getsockname()[1]}")
    assert rows["outcome"].item() == "failed: the server did not answer in time."
    assert europepmc_search._get.statistics["attempt_number"] == 1


def test_abstracts_give_links_until_they_are_retracted(small_copy):
    fetched(small_copy, page([1, 2], hits=2))
    fetched(small_copy, page([2], hits=1, pubTypeList={"pubType": ["Retracted Publication"]}))
    small_copy.build()
    evidence = small_copy._snapshot().scan("evidence").filter(source="europepmc").collect()
    assert evidence.select("subject", "type", "paper").rows() == [("Os01g0883800", "AFFECTS", "PMID:1")]
