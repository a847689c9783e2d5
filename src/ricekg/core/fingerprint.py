"""Digests that tell whether a cached result still holds, and whether a stored one is intact."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

_CANNOT_CHANGE_A_GRAPH = {"analysis", "cli", "ui"}


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return hashed.hexdigest()[:24]


def sealed(entry: dict[str, Any]) -> dict[str, Any]:
    """`entry` with a `seal`, by which `unsealed` notices any change after a trip through JSON."""
    return entry | {"seal": digest(json.dumps(entry))}


def unsealed(stored: dict[str, Any]) -> dict[str, Any]:
    """Raises ValueError if it has changed. What the first release stored has no seal, and passes."""
    entry = {key: stored[key] for key in stored if key != "seal"}
    if "seal" in stored and sealed(entry)["seal"] != stored["seal"]:
        raise ValueError("its checksum does not match")
    return entry


@cache
def code_digest() -> str:
    """Changes when an upgrade changes the code or the lexicon that a graph is built with."""
    package = Path(__file__).parents[1]
    files = (path for path in sorted(package.rglob("*")) if path.suffix in (".py", ".tsv", ".txt", ".toml"))
    return digest(
        *(
            path.read_bytes()
            for path in files
            if path.relative_to(package).parts[0] not in _CANNOT_CHANGE_A_GRAPH
        )
    )
