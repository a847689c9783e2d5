"""A Chinese and English knowledge graph of rice. Start with `ricekg.Workspace`."""

from ricekg.core.messages import RicekgError

__all__ = ["RicekgError", "Workspace"]

TYPE_CHECKING = False  # importing it from typing would delay the command's handling of Ctrl-C
if TYPE_CHECKING:
    from ricekg.workspace import Workspace
else:
    # On first use, so that the command and worker processes do not start by importing the whole API.
    def __getattr__(name):
        if name != "Workspace":
            raise AttributeError(f"module 'ricekg' has no attribute {name!r}")
        from ricekg.workspace import Workspace

        return Workspace

    def __dir__():
        return [*globals(), "Workspace"]
