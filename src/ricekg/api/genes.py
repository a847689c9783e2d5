"""Gene lists, traits, regions and enrichment."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ricekg.api.base import PathLike, WorkspaceBase, texts
from ricekg.errors import RicekgError

if TYPE_CHECKING:
    import polars as pl

type Names = str | Iterable[str] | pl.DataFrame


class Genes(WorkspaceBase):
    def genes(self, *names: Names, file: PathLike | None = None, column: str | None = None) -> pl.DataFrame:
        """Convert and annotate names, pasted text, a data frame or a file.

        Every input gets at least one row, in order, with a `status` of matched, ambiguous or unmatched.
        A table's own columns are kept. `column` says which holds the genes, if the guess is wrong.
        """
        from ricekg.analysis.gene_lists import annotate

        return annotate(self._graph(), *self._gene_list(names, file, column))

    def trait(
        self, name: str, *, chromosome: int | str | None = None, curated_only: bool = False
    ) -> pl.DataFrame:
        """The genes of a trait, disease or stress and its narrower terms, curated first, with evidence.

        `name` may join several: `(drought OR salt) AND 株高 NOT TO:0000303`.
        """
        from ricekg.analysis.traits import trait_genes

        return trait_genes(self._graph(), texts([name])[0], chromosome, curated_only)

    def trait_terms(self, name: str) -> pl.DataFrame:
        """Each term that `trait` and `candidates` use for `name`, with its `relation` to the name."""
        from ricekg.analysis.traits import terms_asked

        return terms_asked(self._graph(), texts([name])[0])

    def path_between(self, a: str, b: str, *, limit: int = 5) -> pl.DataFrame:
        """The most telling routes from `a` to `b`: a row for each `step` of each `route`, from step 0."""
        from ricekg.analysis.routes import routes

        start, end = texts([a, b])
        return routes(self._graph(), start, end, limit)

    def candidates(
        self,
        *regions: Names,
        trait: str | None = None,
        file: PathLike | None = None,
        window: int | str | None = None,
        unplaced: bool = False,
        top: int | None = None,
        gwas: PathLike | None = None,
        max_p: float | None = None,
    ) -> pl.DataFrame:
        """The genes of each region on IRGSP-1.0, by position, or ranked for a trait with a `reason` each.

        A data frame or file may give each `region` its own `trait`. `window` widens regions and peaks on both
        sides. The trait's genes that have no position follow with no `rank`; `unplaced` adds all other loci
        whose ids fall in the region. `top` keeps a shortlist of each region. `gwas` is a file of association
        results: its SNPs with P up to `max_p` are grouped into peaks, and these are the regions.
        """
        import polars as pl

        from ricekg.analysis.candidates import candidates
        from ricekg.analysis.region_files import read_regions
        from ricekg.analysis.regions import PEAK_WINDOW, parse_length

        graph = self._graph()
        tables = [
            pl.DataFrame(one) if _is_table(one) else pl.DataFrame({"region": texts([one])}) for one in regions
        ]
        if file is not None:
            tables.append(read_regions(Path(file).expanduser()))
        flank = None if window is None else parse_length(str(window))
        if gwas is not None:
            from ricekg.analysis.gwas import peak_genes

            if any(map(len, tables)):
                raise RicekgError("Give either regions or --gwas, not both.")
            reach = PEAK_WINDOW if flank is None else flank
            return peak_genes(graph, Path(gwas).expanduser(), max_p, trait, reach, unplaced, top)
        if max_p is not None:
            raise RicekgError("--max-p chooses among the SNPs of --gwas. Give the results with --gwas FILE.")
        if any("region" not in table.columns for table in tables):
            raise RicekgError("A data frame of regions needs a column `region`, and may have `trait`.")
        asked = (
            (row["region"] or "", row.get("trait") or trait, row.get("name"))
            for table in tables
            for row in table.iter_rows(named=True)
        )
        return candidates(graph, asked, flank, unplaced, top)

    def enrich(
        self,
        *names: Names,
        file: PathLike | None = None,
        column: str | None = None,
        background: Names | None = None,
        background_file: PathLike | None = None,
        ontologies: str | Iterable[str] = ("TO", "GO", "PO"),
        extracted: bool = False,
        min_size: int = 2,
        fdr: float = 1.0,
    ) -> pl.DataFrame:
        """Over-represented terms, by the hypergeometric test with Benjamini-Hochberg within each ontology.

        Genes are given as for `genes`. The background is all annotated genes, or those among yours.
        `extracted` counts links from text too. Terms with under `min_size` genes are not tested.
        """
        from ricekg.analysis.enrichment import enrich

        listed, _ = self._gene_list(names, file, column)
        universe = None
        if background is not None or background_file is not None:
            universe, _ = self._gene_list(() if background is None else (background,), background_file, None)
        chosen = [name.upper() for text in texts([ontologies]) for name in text.replace(",", " ").split()]
        terms = enrich(self._graph(), listed, universe, chosen, extracted, min_size)
        return terms.filter(terms["fdr"] <= fdr)

    @staticmethod
    def dot_plot(terms: pl.DataFrame, format: str = "png", *, per_ontology: int = 10) -> bytes:
        """The top rows of `enrich` as a png, svg or pdf figure, with a panel for each ontology."""
        from ricekg.analysis.enrichment_plot import dot_plot

        return dot_plot(terms, format, per_ontology)

    def _gene_list(
        self, names: tuple[Names, ...], file: PathLike | None, column: str | None
    ) -> tuple[list[str], pl.DataFrame | None]:
        import polars as pl

        from ricekg.analysis.gene_files import gene_column, read_genes

        graph = self._graph()
        if len(names) == 1 and file is None and _is_table(names[0]):
            table = pl.DataFrame(names[0])
            return gene_column(graph, table, column), table
        if file is None:
            return texts(names), None
        cells, others = read_genes(graph, Path(file).expanduser(), column)
        given = texts(names)
        return given + cells, None if others is None else pl.concat([others.clear(len(given)), others])


def _is_table(given: Names) -> bool:
    """True for pandas' frames too, which would otherwise be read as a list of their headers."""
    return hasattr(given, "columns")
