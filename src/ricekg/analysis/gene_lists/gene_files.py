"""Finding the genes in a user's file: a table with or without a header, or a loose list."""

import re
from pathlib import Path

import polars as pl

from ricekg.analysis.gene_lists.matching import genes_among, pieces_of
from ricekg.core.loci import is_rap, parse_locus
from ricekg.core.messages import OR, RicekgError, joined, not_one_of, phrase
from ricekg.core.notes import note
from ricekg.files.sheets import HEADER_WITHIN_ROWS, SEPARATORS, open_table
from ricekg.files.tables import loosely, read_headless, read_list, read_placed
from ricekg.kg.graph import Graph

_HEADERS = (
    *("gene", "genes", "gene id", "locus", "locus id", "RAP", "RAP locus", "RAP id", "MSU", "MSU locus"),
    *("MSU id", "id", "symbol", "gene symbol", "gene name", "name"),
    *("基因", "基因号", "基因ID", "基因符号", "基因名", "基因名称"),
)
_LOOSE_HEADERS = set(map(loosely, _HEADERS))
_CELL = re.compile(f'[^{SEPARATORS}"]+')
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?", re.IGNORECASE)
_EMPTY = ["", "-", "NA", "None"]
_ROWS_SAMPLED = 200


def read_genes(graph: Graph, path: Path, column: str | None) -> tuple[list[str], pl.DataFrame | None]:
    """The cells that name genes, and the whole table if the file is one."""
    file = open_table(path)
    lines = [line for line in file.lines() if not line.startswith("#")]
    header = column or _header_in(lines)
    try:
        placed = read_placed(file, {header: [header]} if header else {})
    except RicekgError:
        # A pasted list may be ragged. A table, which has a header or numbers, may not.
        if header or not lines or any(map(_NUMBER.fullmatch, _CELL.findall(lines[-1]))):
            raise
        return lines, None
    table = placed.cells
    if table.width == 1 and not (placed.has_several_sheets and (header or _is_header(table.columns[0]))):
        return read_list(file, [header] if header else _HEADERS), None
    holders = _gene_columns(graph, table)
    if not header and _is_headless(graph, table, holders):
        rows = read_headless(file)
        if len(holders) != 1 or len(set(map(len, rows))) > 1:
            return [cell for row in rows for cell in row if cell] if file.text is None else lines, None
        columns = (cells for cells in zip(*rows, strict=True) if any(cells))
        table = pl.DataFrame({f"column_{number}": cells for number, cells in enumerate(columns, 1)})
        return gene_column(graph, table, None), table
    placed.warn(file.name)
    genes = gene_column(graph, table, column)
    if placed.has_several_sheets:
        label = "sheet"
        while label in table.columns:
            label += "_name"
        table = table.with_columns(pl.Series(label, placed.sheets))
    return genes, table


def gene_column(graph: Graph, table: pl.DataFrame, column: str | None) -> list[str]:
    """The cells of `column`, or of the column that names most genes. Other such columns fill its gaps."""
    choices = table.columns[:30]
    if column is not None and column not in table.columns:
        raise not_one_of("column", column, choices)
    chosen = [column] if column else _gene_columns(graph, table) or [*filter(_is_header, table.columns)][:1]
    if not chosen:
        raise RicekgError(
            "no_genes",
            "No column seems to hold genes. Name one with {param:column}: {choices}.",
            choices=choices,
        )
    if table.width > 1 and not column:
        source = phrase("the column {name!r}", name=chosen[0])
        if others := list(map(repr, chosen[1:])):
            source = phrase(
                "{first}, and where it is empty from {others}", first=source, others=joined(others, OR)
            )
        note("gene_column", "Genes are read from {source}. {param:column} chooses another.", source=source)
    cells = [pl.lit(table[name].cast(pl.String)) for name in chosen]
    filled = pl.coalesce(*(one.replace(_EMPTY, None) for one in cells), cells[0], pl.lit(""))
    return pl.select(filled).to_series().to_list()


def _is_header(title: str) -> bool:
    return loosely(title) in _LOOSE_HEADERS


def _header_in(lines: list[str]) -> str | None:
    """A cell that marks the header row, which may stand under a title or be spaced as R prints it."""
    cells = [cell.strip() for line in lines[:HEADER_WITHIN_ROWS] for cell in _CELL.findall(line)]
    is_one_cell = len(lines) > 1 and len(_CELL.findall(lines[0])) == 1
    if is_one_cell and len(lines[0].split()) == len(lines[-1].split()):
        cells += lines[0].split()[:1]
    # R and pandas leave the column of row names untitled.
    is_untitled = (
        bool(cells) and lines[0].lstrip('"').startswith((",", "\t")) and not _NUMBER.fullmatch(cells[0])
    )
    return next(filter(_is_header, cells), cells[0] if is_untitled else None)


def _is_headless(graph: Graph, table: pl.DataFrame, holders: list[str]) -> bool:
    if any(map(_is_header, table.columns)):
        return False
    is_data = any(_NUMBER.fullmatch(title) or parse_locus(title) for title in table.columns)
    return is_data or table.is_empty() or bool(genes_among(graph, holders))


def _gene_columns(graph: Graph, table: pl.DataFrame) -> list[str]:
    """Columns whose cells are mostly genes. Loci go first, as symbols are often shared."""
    sample = table.gather_every(max(1, len(table) // _ROWS_SAMPLED)).select(pl.col(pl.String))
    cells = {
        column.name: {pieces[0] for cell in column.drop_nulls() if (pieces := pieces_of(cell))}
        for column in sample
    }
    known = genes_among(graph, (cell for column in cells.values() for cell in column))
    scores = {}
    for name, column in cells.items():
        genes = column & known
        loci = [locus for cell in genes if (locus := parse_locus(cell))]
        rap_loci = list(filter(is_rap, loci))
        if len(genes) > len(column) / (5 if loci or _is_header(name) else 2):
            scores[name] = len(genes) + len(loci) + len(rap_loci) / 5 + (0.5 if _is_header(name) else 0)
    best = sorted(scores, key=lambda name: -scores[name])
    return [name for name in best if scores[name] > scores[best[0]] / 10]
