"""Gene lists, traits, regions and enrichment."""

from ricekg.api.base import WorkspaceBase


class Genes(WorkspaceBase):
    pass
