"""A real Bolt server on loopback: ArcadeDB, in a process that ends when its input closes."""

import os
import secrets
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def bolt_server(folder, password=None):
    """Yields the NEO4J_* variables that lead to it. With its `password`, a folder is served again."""
    with socket.create_server(("127.0.0.1", 0)) as bolt, socket.create_server(("127.0.0.1", 0)) as http:
        ports = [str(one.getsockname()[1]) for one in (bolt, http)]
    settings = {
        "NEO4J_URI": f"bolt://127.0.0.1:{ports[0]}",
        "NEO4J_USERNAME": "root",
        "NEO4J_PASSWORD": password or secrets.token_hex(12),
        "NEO4J_DATABASE": "neo4j",
    }
    with subprocess.Popen(
        [sys.executable, __file__, *ports],
        cwd=folder,
        env=os.environ | settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            assert any(line.strip() == b"ready" for line in process.stdout), "the Bolt server did not start"
            yield settings
        finally:
            process.kill()


def _serve(bolt_port, http_port):
    from arcadedb_embedded import ArcadeDBServer

    config = {
        "host": "127.0.0.1",
        "http_port": int(http_port),
        "bolt_host": "127.0.0.1",
        "bolt_port": int(bolt_port),
        "bolt_defaultDatabase": "neo4j",
        "server_plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
    }
    server = ArcadeDBServer(root_path="server", root_password=os.environ["NEO4J_PASSWORD"], config=config)
    server.start()
    if not Path("server/databases/neo4j").exists():
        server.create_database("neo4j")
    print("\nready", flush=True)
    # Nobody reads the log, and a full pipe would stop the server.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
