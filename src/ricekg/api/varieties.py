"""Varieties, pedigrees and kinship."""

from ricekg.api.base import WorkspaceBase


class Varieties(WorkspaceBase):
    pass
