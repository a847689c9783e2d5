"""A proxy on loopback that drops one connection at a chosen point of a transaction."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

COMMIT = b"\x00\x02\xb0\x12\x00\x00"


@contextmanager
def dropping(uri, statement, lost):
    """`lost` is the `request` that holds `statement`, its `commit`, or the `reply to the commit`."""
    target = urlsplit(uri)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection((target.hostname, target.port or 7687)) as far:
                is_seen = False
                while data := (source := select.select([self.request, far], [], [])[0][0]).recv(2**16):
                    is_seen |= source is self.request and statement in data and not proxy.has_dropped
                    if is_seen and (lost == "request" or data == COMMIT):
                        proxy.has_dropped = True
                        if lost == "reply to the commit":
                            far.sendall(data)
                            far.recv(2**16)
                        return
                    (far if source is self.request else self.request).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads, proxy.has_dropped = True, False
        proxy.uri = f"bolt://127.0.0.1:{proxy.server_address[1]}"
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        yield proxy
        proxy.shutdown()
