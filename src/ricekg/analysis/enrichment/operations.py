"""Enrichment, and its figure."""

from pathlib import Path
from typing import Annotated

from ricekg.analysis.gene_lists.operations import Column, GeneLists, GeneNames
from ricekg.core import topics
from ricekg.core.operations import Help, Names, PathLike, Rows, Texts, operation
from ricekg.kg.workspace_base import ListFile, texts


class Enrichment(GeneLists, topic=topics.GENES):
    @operation("id name name_zh ontology p_value fdr fold count list_size term_size background_size genes")
    def enrich(
        self,
        *names: GeneNames,
        file: ListFile = None,
        column: Column = None,
        background: Names | None = None,
        background_file: Annotated[
            PathLike | None, Help("A list of all genes that you measured. Default: all annotated genes.")
        ] = None,
        ontologies: Annotated[Texts, Help("TO, GO or PO. Default: all three.")] = ("TO", "GO", "PO"),
        extracted: Annotated[bool, Help("Count links from text too.")] = False,
        min_size: Annotated[int, Help("Test only terms with at least this many genes.", least=1)] = 2,
        fdr: Annotated[float, Help("Give only terms at or under this FDR.", least=0, most=1)] = 1.0,
        plot: Annotated[PathLike | None, Help("Save a dot plot as .png, .svg or .pdf.")] = None,
        plot_terms: Annotated[int, Help("Most terms of each ontology to plot.", least=1, most=50)] = 10,
    ) -> Rows:
        """Find the traits, functions and organs that are over-represented in a gene list.

        The test is hypergeometric, with Benjamini-Hochberg within each ontology. Genes and `background`
        are given as for `genes`.
        """
        from ricekg.analysis.enrichment.enriched_terms import enrich
        from ricekg.files.output import write_file

        listed, _ = self._gene_list(names, file, column)
        universe = None
        if background is not None or background_file is not None:
            universe, _ = self._gene_list(() if background is None else (background,), background_file, None)
        chosen = [name.upper() for text in texts([ontologies]) for name in text.replace(",", " ").split()]
        terms = enrich(self._graph(), listed, universe, chosen, extracted, min_size)
        terms = terms.filter(terms["fdr"] <= fdr)
        if plot:
            plot = Path(plot).expanduser()
            write_file(plot, self.dot_plot(terms, plot.suffix[1:].lower(), per_ontology=plot_terms))
        return terms

    @staticmethod
    def dot_plot(terms: Rows, format: str = "png", *, per_ontology: int = 10) -> bytes:
        """The top rows of `enrich` as a png, svg or pdf figure, with a panel for each ontology."""
        from ricekg.analysis.enrichment.dot_plot import dot_plot

        return dot_plot(terms, format, per_ontology)
