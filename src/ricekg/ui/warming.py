"""Asks the slow first questions of each new graph in the background, so that no visitor waits for them."""

import threading
from contextlib import suppress

from ricekg import RicekgError, Workspace
from ricekg.core.notes import collecting
from ricekg.core.progress import watching

_GENES, _TRAIT = ("Os01g0883800", "Os05g0333200"), "TO:0000207"
_FIRST_QUESTIONS = (
    lambda workspace: workspace.ask("哪些基因影响株高"),
    lambda workspace: workspace.candidates("chr1:38-39Mb", trait=_TRAIT),
    lambda workspace: workspace.path_between(*_GENES),
    lambda workspace: workspace.enrich(_GENES),
)
_lock = threading.Lock()
_warmed: str | None = None


def warm(workspace: Workspace) -> None:
    global _warmed
    with _lock, suppress(RicekgError):
        if (build := workspace.build_id) and build != _warmed:
            _warmed = build
            threading.Thread(target=_ask, args=[workspace], daemon=True).start()


def _ask(workspace: Workspace) -> None:
    for question in _FIRST_QUESTIONS:
        with collecting(), watching(lambda *step: None), suppress(RicekgError):
            question(workspace)
