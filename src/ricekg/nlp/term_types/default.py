"""The typer that works out of the box, and its cache."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from ricekg import classifiers
from ricekg.classifiers.term_views import MAX_CHARACTERS
from ricekg.core.messages import RicekgError
from ricekg.core.progress import say
from ricekg.nlp.term_types.examples import (
    Knowledge,
    lexicon_kinds,
    lexicon_labels,
    rice_label,
    sample_implied,
    spelling,
    written_terms,
)
from ricekg.nlp.term_types.training import fit_default
from ricekg.nlp.term_types.typer import Typer, load_typer

_MODELS_KEPT = 4
_STACK_MODULES = ("term_views", "linear_stack", "text_stack", "term_stack")


def default_typer(knowledge: Knowledge | None = None, cache: Path | None = None) -> Typer:
    """The default stack, fitted once for the same knowledge and then read from the folder `cache`."""
    knowledge = knowledge or Knowledge()
    kinds = lexicon_kinds()
    corrections = {spelling(term): rice_label(label) for term, label in knowledge.corrections.items()}
    examples = written_terms() | corrections
    implied = sample_implied(knowledge.implied)
    contexts = {spelling(term): text[:MAX_CHARACTERS] for term, text in sorted(knowledge.contexts.items())}

    path = (
        cache or _user_cache()
    ) / f"typer-{_content_key(examples, implied, kinds, contexts, corrections)}.npz"
    with suppress(RicekgError):  # absent or damaged
        return load_typer(path)
    stack = fit_default(examples, kinds, contexts, implied=implied)
    typer = Typer(
        "default", stack.stack_, stack.classes_.tolist(), lexicon_labels(kinds) | examples, corrections
    )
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
    stack = [Path(classifiers.__file__).with_name(f"{module}.py") for module in _STACK_MODULES]
    for source in [*stack, *sorted(Path(__file__).parent.glob("*.py"))]:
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
