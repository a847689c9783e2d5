"""Gene lists."""

from pathlib import Path
from typing import Annotated, Any

from ricekg.core import topics
from ricekg.core.notes import note
from ricekg.core.operations import Encoding, Help, Names, PathLike, Rows, operation
from ricekg.kg.workspace_base import ListFile, WorkspaceBase, is_table, texts

GeneNames = Annotated[Names, Help("Loci, symbols or names, with any usual separator.")]
Column = Annotated[str | None, Help("The file's column of genes. Default: guessed from its cells.")]


class GeneLists(WorkspaceBase, topic=topics.GENES):
    @operation(
        "input status id symbol name_zh msu chromosome start end description traits papers suggestions"
    )
    def genes(
        self, *names: GeneNames, file: ListFile = None, column: Column = None, encoding: Encoding = None
    ) -> Rows:
        """Convert and annotate a gene list, keeping your other columns.

        It takes names, pasted text, a data frame or a file. Every input gets at least one row, in order,
        with a `status` of matched, ambiguous or unmatched.
        """
        from ricekg.analysis.gene_lists.matching import annotate

        rows = annotate(self._graph(), *self._gene_list(names, file, column))
        counts = {key: rows.filter(status=key)["input"].n_unique() for key in ("unmatched", "ambiguous")}
        if any(counts.values()):
            note(
                "genes_unsure",
                "{unmatched:,} name(s) fit no gene. {ambiguous:,} fit several, and have a row for each.",
                **counts,
            )
        return rows

    def _gene_list(
        self, names: tuple[Names, ...], file: PathLike | None, column: str | None
    ) -> tuple[list[str], Rows | None]:
        import polars as pl

        from ricekg.analysis.gene_lists.gene_columns import gene_column
        from ricekg.analysis.gene_lists.gene_files import pasted_table, read_genes
        from ricekg.files.sheets import open_table

        graph = self._graph()
        if len(names) == 1 and file is None and is_table(names[0]):
            table = _with_row_names(names[0])
            return gene_column(graph, table, column), table
        given, others = texts(names), None
        if len(given) == 1 and (pasted := pasted_table(given[0])):
            given, others = read_genes(graph, pasted, None if file else column)
        if file is None:
            return given, others
        cells, others = read_genes(graph, open_table(Path(file).expanduser()), column)
        return given + cells, None if others is None else pl.concat([others.clear(len(given)), others])


def _with_row_names(table: Any) -> Rows:
    """Any data frame as ours. pandas, and so PyDESeq2, keeps genes in the index."""
    import polars as pl

    has_row_names = hasattr(table, "index") and table.index.inferred_type == "string"
    return pl.DataFrame(table.reset_index(drop=table.index.name in table.columns) if has_row_names else table)
