"""Digests that tell whether a cached result still holds."""

import hashlib
from functools import cache
from pathlib import Path

_CANNOT_CHANGE_A_GRAPH = {"analysis", "cli", "ui"}


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hashed.hexdigest()[:24]


@cache
def code_digest() -> str:
    """Changes when an upgrade changes the code or the lexicon that a graph is built with."""
    package = Path(__file__).parent
    files = (path for path in sorted(package.rglob("*")) if path.suffix in (".py", ".tsv", ".txt", ".toml"))
    return digest(
        *(
            path.read_bytes()
            for path in files
            if path.relative_to(package).parts[0] not in _CANNOT_CHANGE_A_GRAPH
        )
    )
