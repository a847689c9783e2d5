"""Serves a mapping of paths to pages on loopback, the way ricedata.cn addresses them."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

GENE_LIST = "/gene/accessions_switch.aspx"


@contextmanager
def serve(pages: Mapping[str, bytes]) -> Iterator[str]:
    """Yields the base URL, with no trailing slash. `pages` is read at each request, so it may change."""

    class Handler(BaseHTTPRequestHandler):
        error_content_type = "text/html"

        def do_GET(self) -> None:
            key = _key(self.path)
            page = pages.get(key)
            if page is None:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            # No charset: the site mixes encodings, and a header would overrule each page's own.
            self.send_header("Content-Type", "text/plain" if key.endswith(".txt") else "text/html")
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()


def _key(target: str) -> str:
    url = urlsplit(target)
    if url.path == GENE_LIST:
        return f"{GENE_LIST}?p={parse_qs(url.query).get('p', ['1'])[0]}"
    return url.path
