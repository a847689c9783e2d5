"""Users' gene lists: pasted or in files, matched to genes, and annotated."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from ricekg.analysis.graph import Graph, one_of
from ricekg.analysis.hierarchy import annotations
from ricekg.analysis.lookup import LONGEST_NAME, MOST_NAMES, find
from ricekg.analysis.traits import GENE_COLUMNS
from ricekg.errors import RicekgError
from ricekg.files.documents import OLE_MAGIC, ZIP_MAGIC, source_name
from ricekg.files.tables import loosely, read_list, read_table
from ricekg.files.text import read_bytes, read_text
from ricekg.loci import parse_locus
from ricekg.names import name_key, plain
from ricekg.progress import say

MATCHED, AMBIGUOUS, UNMATCHED = "matched", "ambiguous", "unmatched"
_HEADERS = (
    *("gene", "genes", "gene id", "locus", "locus id", "RAP", "RAP locus", "RAP id", "MSU", "MSU locus"),
    *("MSU id", "id", "symbol", "gene symbol", "gene name", "name"),
    *("基因", "基因号", "基因ID", "基因符号", "基因名", "基因名称"),
)
_LOOSE_HEADERS = set(map(loosely, _HEADERS))
# Between digits these are part of a name: OsPIP2;1, beta-1,3-glucanase.
_SEPARATOR = re.compile(r"[\t\r\n、|]|(?<!\d)[,;，；]|[,;，；](?!\d)")
_ROWS_SAMPLED = 200


def match_genes(graph: Graph, texts: Sequence[str]) -> pl.DataFrame:
    """A row for each gene that each name in `texts` may mean, best first. `row` is the place in `texts`."""
    rows, names = _split(graph, texts)
    found = find(graph, names, "Gene").with_columns(item=(pl.col("rank").fill_null(1) == 1).cum_sum() - 1)
    # sd1 does not also mean "S D1", and a locus id means that locus whoever else quotes it.
    looseness = (
        pl.when(pl.col("field") == "id")
        .then(0)
        .otherwise(1 + (pl.col("match") == "spelling") + 2 * (pl.col("field") == "related"))
        .fill_null(0)
    )
    is_pattern = pl.col("match") == "pattern"
    status = (
        pl.when(pl.col("id").is_null())
        .then(pl.lit(UNMATCHED))
        .when((pl.len().over("item") > 1) & ~is_pattern)
        .then(pl.lit(AMBIGUOUS))
        .otherwise(pl.lit(MATCHED))
    )
    return found.filter(is_pattern | (looseness == looseness.min().over("item"))).select(
        "item",
        "input",
        "id",
        "suggestions",
        status=status,
        row=pl.lit(pl.Series(rows, dtype=pl.UInt32)).gather(pl.col("item")),
    )


def annotate(graph: Graph, texts: Sequence[str], others: pl.DataFrame | None = None) -> pl.DataFrame:
    """`others` has a row for each of `texts`. Its columns follow ours, as `your_id` where the names clash."""
    matches = match_genes(graph, texts)
    ids = matches["id"].drop_nulls().unique()
    links = (
        annotations(graph, curated_only=True)
        .filter(one_of("subject", ids), one_of("type", ["AFFECTS", "MEMBER_OF", "DESCRIBED_IN"]))
        .select("type", "object", id="subject")
        .collect()
    )
    terms = graph.nodes(links.filter(pl.col("type") != "DESCRIBED_IN")["object"].unique(), ("id", "name"))
    summary = (
        links.join(terms, left_on="object", right_on="id", how="left")
        .sort("name")
        .group_by("id")
        .agg(
            traits=pl.col("name").filter(type="AFFECTS"),
            families=pl.col("name").filter(type="MEMBER_OF"),
            papers=(pl.col("type") == "DESCRIBED_IN").sum(),
        )
    )
    genes = graph.nodes(ids, (*GENE_COLUMNS, "sources")).join(descriptions(graph, ids), on="id", how="left")
    genes = genes.join(summary, on="id", how="left").with_columns(pl.col("papers").fill_null(0))
    result = (
        matches.join(genes, on="id", how="left", maintain_order="left")
        .with_columns(pl.col("msu", "traits", "families", "sources").fill_null([]))
        .select(
            "input",
            "status",
            *GENE_COLUMNS,
            "description",
            "traits",
            "families",
            "papers",
            "sources",
            "suggestions",
        )
    )
    for column in () if others is None else others.get_columns():
        name = column.name
        while name in result.columns:
            name = f"your_{name}"
        result = result.with_columns(column.gather(matches["row"]).alias(name))
    return result


def descriptions(graph: Graph, ids: pl.Series) -> pl.DataFrame:
    """One short `description` for each gene that has any. RAP-DB's say what the protein is."""
    return (
        graph.table("descriptions")
        .filter(one_of("id", ids))
        .sort(pl.col("source") != "rapdb", maintain_order=True)
        .group_by("id")
        .agg(description=pl.first("text").str.replace(r"(?s)^(.{200}).+", "${1}…"))
        .collect()
    )


def gene_column(graph: Graph, table: pl.DataFrame, column: str | None) -> list[str]:
    """The cells of `column`, or of the column that names most genes. Other such columns fill its gaps."""
    if column is not None:
        if column not in table.columns:
            raise RicekgError(f"There is no column {column!r}. Choose from: {', '.join(table.columns)}.")
        return table[column].cast(pl.String).fill_null("").to_list()
    chosen = (
        _gene_columns(graph, table) or [name for name in table.columns if loosely(name) in _LOOSE_HEADERS][:1]
    )
    if not chosen:
        raise RicekgError(
            f"No column seems to hold genes. Name one with --column: {', '.join(table.columns[:30])}."
        )
    if table.width > 1:
        gaps = f", and where it is empty from {' or '.join(map(repr, chosen[1:]))}" if chosen[1:] else ""
        say(f"Genes are read from the column {chosen[0]!r}{gaps}. --column chooses another.")
    cells = (pl.col(name).cast(pl.String).replace(["", "-", "NA", "None"], None) for name in chosen)
    return (
        table.select(pl.coalesce(*cells, pl.col(chosen[0]).cast(pl.String)).fill_null(""))
        .to_series()
        .to_list()
    )


def read_genes(graph: Graph, path: Path, column: str | None) -> tuple[list[str], pl.DataFrame | None]:
    """The cells that name genes, and the whole table if the file is one."""
    if column is not None:
        table = read_table(path, {column: [column]})
        return gene_column(graph, table, column), table
    is_workbook = read_bytes(path).startswith((ZIP_MAGIC, OLE_MAGIC))
    lines = [] if is_workbook else read_text(path).replace("\ufeff", "").splitlines()
    rows = [
        _SEPARATOR.split(line) if "\t" not in line else line.split("\t") for line in lines if line.strip()
    ]
    try:
        table = read_table(path, {})
    except RicekgError:
        # Pasted lists are ragged, but a table with a header must not be.
        if not rows or "\0" in lines[0] or any(loosely(cell) in _LOOSE_HEADERS for cell in rows[0]):
            raise
        return _without_comments(lines), None
    if table.width == 1:
        return read_list(path, _HEADERS), None
    holders = _gene_columns(graph, table)
    title = (
        holders[0]
        if holders
        else next((name for name in table.columns if _is_header(name)), table.columns[0])
    )
    if _is_header(title) or not (
        _genes_among(graph, [title]) or parse_locus(title) or re.search(r"\d", title)
    ):
        return gene_column(graph, table, None), table
    if is_workbook:
        return read_list(path, _HEADERS), None
    if len(holders) == 1 and len(table) > 1:
        separator = next(mark for mark in "\t,;|，；" if mark in lines[-1] + "；")
        cells = [line.split(separator) for line in _without_comments(lines)]
        if {len(row) for row in cells} == {table.width}:
            names = [f"column_{number}" for number in range(1, table.width + 1)]
            table = pl.DataFrame(cells, schema=names, orient="row").select(pl.all().str.strip_chars(' "'))
            return gene_column(graph, table, None), table
    if not (lines := _without_comments(lines)):
        raise RicekgError(f"{source_name(path)} holds no genes.")
    return lines, None


def _is_header(title: str) -> bool:
    return loosely(title) in _LOOSE_HEADERS or title.startswith("column_")


def _without_comments(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip(" \t,;") and not line.startswith("#")]


def _gene_columns(graph: Graph, table: pl.DataFrame) -> list[str]:
    """Columns whose cells are mostly genes. Loci go first, as symbols are often shared."""
    sample = table.gather_every(max(1, len(table) // _ROWS_SAMPLED)).select(pl.col(pl.String))
    cells = {
        column.name: [pieces[0] for cell in column.drop_nulls() if (pieces := _pieces(cell))]
        for column in sample
    }
    known = _genes_among(graph, (cell for column in cells.values() for cell in column))
    scores = {}
    for name, column in cells.items():
        genes = {cell for cell in column if cell in known}
        loci = [locus for cell in genes if (locus := parse_locus(cell))]
        if len(genes) > len(set(column)) / (5 if loci or _is_header(name) else 2):
            is_rap = any(locus.startswith("Os") for locus in loci)
            scores[name] = len(genes) + len(loci) * (1.2 if is_rap else 1) + _is_header(name) / 2
    best = sorted(scores, key=lambda name: -scores[name])
    return [name for name in best if name == best[0] or scores[name] > scores[best[0]] / 10]


def _pieces(text: str) -> list[str]:
    return [piece for raw in _SEPARATOR.split(text) if (piece := raw.strip().strip("\"'“”"))]


def _split(graph: Graph, texts: Sequence[str]) -> tuple[list[int], list[str]]:
    """Spaces and slashes separate names too, unless the whole is a name or few of its words are."""
    pieces = [(row, piece) for row, text in enumerate(texts) for piece in _pieces(text) or [text]]
    if len(pieces) > MOST_NAMES:
        raise RicekgError(f"{len(pieces):,} names are over the limit of {MOST_NAMES:,}. Split the list.")
    words = {piece: parts for _, piece in pieces if len(parts := piece.replace("/", " ").split()) > 1}
    known = (
        _genes_among(graph, [*words, *(word for parts in words.values() for word in parts)])
        if words
        else set()
    )
    lists = {
        piece: parts
        for piece, parts in words.items()
        if piece not in known
        and (
            len(piece) > LONGEST_NAME
            or 2 * sum(word in known or bool(parse_locus(word)) for word in parts) >= len(parts)
        )
    }
    items = [(row, name) for row, piece in pieces for name in lists.get(piece, [piece])]
    return [row for row, _ in items], [name for _, name in items]


def _genes_among(graph: Graph, texts: Iterable[str]) -> set[str]:
    keys = {
        text: name_key(parse_locus(plain(text)) or text) for text in set(texts) if len(text) <= LONGEST_NAME
    }
    names = graph.table("names").filter(one_of("key", list(keys.values())), kind="Gene")
    known = set(names.select("key").collect()["key"])
    return {text for text, key in keys.items() if key in known and not key.isdigit()}
