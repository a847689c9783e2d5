"""The typer that works out of the box, and its cache."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from ricekg import classifiers
from ricekg.classifiers.term_views import MAX_CHARACTERS
from ricekg.errors import RicekgError
from ricekg.nlp.term_types.examples import (
    Knowledge,
    lexicon_kinds,
    rice_label,
    sample_implied,
    shipped_terms,
    spelling,
)
from ricekg.nlp.term_types.training import fit_default
from ricekg.nlp.term_types.typer import Typer, load_typer
from ricekg.progress import say

_MODELS_KEPT = 4


def default_typer(knowledge: Knowledge | None = None, cache: Path | None = None) -> Typer:
    """The default stack, fitted once for the same knowledge and then read from the folder `cache`."""
    knowledge = knowledge or Knowledge()
    kinds = lexicon_kinds()
    corrections = {spelling(term): rice_label(label) for term, label in knowledge.corrections.items()}
    shipped = shipped_terms(kinds)
    examples = sample_implied(knowledge.implied) | shipped | corrections
    contexts = {spelling(term): text[:MAX_CHARACTERS] for term, text in sorted(knowledge.contexts.items())}

    path = (
        cache or _user_cache()
    ) / f"typer-{_content_key(examples, shipped, kinds, contexts, corrections)}.npz"
    with suppress(RicekgError):  # absent or damaged
        return load_typer(path)
    stack = fit_default(examples, kinds, contexts)
    typer = Typer("default", stack.stack_, stack.classes_.tolist(), shipped, corrections)
    try:
        _store(typer, path)
    except (OSError, RicekgError):
        say(f"Cannot keep the typing model in {path.parent}, so it will be fitted again next time.")
    return typer


def _user_cache() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("ricekg") / "typing"


def _content_key(*inputs: dict[str, str]) -> str:
    """Covers the code too, so that an upgrade never meets a stale model."""
    digest = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode())
    for package in (classifiers.__file__, __file__):
        for source in sorted(Path(package).parent.glob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _store(typer: Typer, path: Path) -> None:
    # No lock: processes that fit at once write the same model, and each write is atomic.
    path.parent.mkdir(parents=True, exist_ok=True)
    typer.save(path)
    with suppress(FileNotFoundError):  # another process is clearing up too
        for old in sorted(path.parent.glob("typer-*.npz"), key=lambda file: file.stat().st_mtime)[
            :-_MODELS_KEPT
        ]:
            old.unlink()
