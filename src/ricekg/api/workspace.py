"""The one entry point."""

from importlib.resources import files
from pathlib import Path
from typing import Self

from ricekg.api.annotators import Annotators
from ricekg.api.asking import Asking
from ricekg.api.base import PathLike
from ricekg.api.explore import Explore
from ricekg.api.export import Exports
from ricekg.api.genes import Genes
from ricekg.api.inputs import Inputs
from ricekg.api.neo4j import Neo4j
from ricekg.api.questions import Questions
from ricekg.api.text import Text
from ricekg.api.varieties import Varieties

SAMPLE_WORKSPACE = "ricekg-demo"


class Workspace(Inputs, Exports, Questions, Genes, Varieties, Text, Annotators, Explore, Asking, Neo4j):
    """A folder of inputs and the graph built from them. Methods return polars data frames."""

    @classmethod
    def sample(cls, path: PathLike = SAMPLE_WORKSPACE) -> Self:
        """Crawl the bundled sample site on loopback, and build it in a workspace of its own."""
        from ricekg.sample.server import serve
        from ricekg.sample.site import sample_pages
        from ricekg.sample.varieties import regions_listed, variety_pages
        from ricekg.sources.intake import add_files
        from ricekg.sources.registry import SOURCES

        workspace = cls(path, store="embedded")
        workspace._folder.prepare(sample=True)
        with serve(sample_pages() | variety_pages()) as base_url:
            workspace._crawl(base_url, delay=0, max_age=0)
            workspace._crawl_varieties(base_url, delay=0, max_age=0, codes=regions_listed())
        databases = Path(str(files("ricekg.sample") / "databases"))
        add_files(workspace._folder, SOURCES["rapdb"], [databases / "sample_locus.gff"])
        add_files(workspace._folder, SOURCES["ontology"], [databases / "sample_traits.obo"])
        workspace.build()
        return workspace
