"""Plain questions."""

from ricekg.api.base import WorkspaceBase


class Asking(WorkspaceBase):
    pass
