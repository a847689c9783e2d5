"""Models that annotate the graph from users' tables."""

from ricekg.api.base import WorkspaceBase


class Annotators(WorkspaceBase):
    pass
