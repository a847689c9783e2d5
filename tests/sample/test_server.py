import socket
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from ricekg.sample.server import GENE_LIST, serve

PAGES = {
    "/gene/list/900001.htm": "株高".encode("gbk"),
    "/robots.txt": b"",
    f"{GENE_LIST}?p=1": b"first",
    f"{GENE_LIST}?p=2": b"second",
}
fetch = build_opener(ProxyHandler({})).open


@pytest.fixture(scope="module")
def base():
    with serve(PAGES) as url:
        yield url


@pytest.mark.parametrize(
    ("target", "body", "content_type"),
    [
        ("/gene/list/900001.htm", "株高".encode("gbk"), "text/html"),
        ("/robots.txt", b"", "text/plain"),
        (GENE_LIST, b"first", "text/html"),
        (f"{GENE_LIST}?para=&cloned=true", b"first", "text/html"),
        (f"{GENE_LIST}?cloned=true&p=2&chro=1", b"second", "text/html"),
    ],
)
def test_serves_the_bytes_with_no_charset(base, target, body, content_type):
    with fetch(base + target) as response:
        assert (response.read(), response.headers["Content-Type"]) == (body, content_type)


@pytest.mark.parametrize("target", ["/", "/gene/list/1.htm", f"{GENE_LIST}?p=3", f"{GENE_LIST}?p=two"])
def test_anything_else_is_a_quiet_404(base, target, capfd):
    with pytest.raises(HTTPError) as raised:
        fetch(base + target)
    with raised.value as response:
        assert (response.code, response.headers["Content-Type"]) == (404, "text/html")
    assert capfd.readouterr() == ("", "")


def test_pages_can_change_while_served():
    pages = {"/a.htm": b"old"}
    with serve(pages) as url:
        pages["/a.htm"] = b"new"
        with fetch(f"{url}/a.htm") as response:
            assert response.read() == b"new"


def test_takes_its_own_loopback_port_and_frees_it(base):
    with serve(PAGES) as url:
        assert url != base
        host, port = url.removeprefix("http://").split(":")
    assert host == "127.0.0.1"
    socket.create_server((host, int(port))).close()
