"""A Chinese and English knowledge graph of rice. Start with `ricekg.Workspace`."""

from ricekg.api.workspace import Workspace
from ricekg.errors import RicekgError

__all__ = ["RicekgError", "Workspace"]
