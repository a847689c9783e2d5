"""Varieties, pedigrees and kinship."""

from typing import TYPE_CHECKING, Annotated

import typer

from ricekg.cli.options import Format, ListFile, Output, emit, is_for_reading, listed, workspace_of
from ricekg.progress import say

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()

Names = Annotated[list[str] | None, typer.Argument(help="Varieties, by name or id.")]
Where = Annotated[
    list[str] | None,
    typer.Option(help="A condition, such as 'plant_height_cm<100', '株高<100' or 'blast>=MR'."),
]
Region = Annotated[list[str] | None, typer.Option(help="Approved there, such as 湖南, Hunan or 国家.")]
Year = Annotated[str | None, typer.Option(help="Approved then: 2015, 2010-2015 or 2010-.")]
Resistant = Annotated[list[str] | None, typer.Option(help="Rated 中抗 or better to this, such as blast.")]
Gene = Annotated[str | None, typer.Option(help="Descended from a donor of this gene.")]

_NAME_HEADERS = ("variety", "name", "品种名称", "品种", "名称", "id")
_ROWS_ON_SCREEN = 50
_MATRIX_ON_SCREEN = 10


@app.command()
def varieties(
    context: typer.Context,
    names: Names = None,
    where: Where = None,
    region: Region = None,
    year: Year = None,
    resistant: Resistant = None,
    gene: Gene = None,
    sort: Annotated[str | None, typer.Option(help="A field; with a leading -, highest first.")] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """List approvals with their traits, one row each."""
    workspace = workspace_of(context)
    rows = workspace.varieties(
        names or (),
        where=where or (),
        region=region or (),
        year=year,
        resistant=resistant or (),
        gene=gene,
        sort=sort,
    )
    if rows.is_empty() and (total := workspace.varieties()["id"].n_unique()):
        say(
            f"None of the {total:,} varieties fits. A value that is not stated meets no condition; "
            "on text, = needs the whole value and ~ a part of it."
        )
    elif rows.is_empty():
        say("The graph has no varieties. They come from `ricekg crawl varieties` and `ricekg add varieties`.")
    elif is_for_reading(format, output):
        say(f"{len(rows):,} row(s). For every row and trait, add --output varieties.xlsx or --format csv.")
    if is_for_reading(format, output):
        rows = _in_brief(rows.head(_ROWS_ON_SCREEN), [*(where or ()), *(resistant or ()), sort or ""])
    emit(rows, format, output)


@app.command()
def pedigree(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A variety, by name or id.")],
    down: Annotated[bool, typer.Option("--down/--up", help="Descendants, or ancestors.")] = False,
    generations: Annotated[int | None, typer.Option(help="Stop after this many.")] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Trace a variety's ancestors or descendants."""
    rows = workspace_of(context).pedigree(name, down=down, generations=generations)
    if is_for_reading(format, output):
        extra = ["root_id"] * (rows["root_id"].n_unique() > 1) + ["note"] * bool(rows["note"].count())
        rows = rows.select("generation", "child", "role", "parent", *extra)
    emit(rows, format, output)


@app.command()
def kinship(
    context: typer.Context,
    names: Names = None,
    file: ListFile = None,
    matrix: Annotated[bool, typer.Option("--matrix", help="A square table, not a row per pair.")] = False,
    format: Format = None,
    output: Output = None,
) -> None:
    """Give the coancestry of two varieties, or of every pair of a list."""
    asked, on_screen = listed(names, file, _NAME_HEADERS), is_for_reading(format, output)
    matrix = matrix or (on_screen and 2 < len(asked) <= _MATRIX_ON_SCREEN)
    rows = workspace_of(context).kinship(asked, matrix=matrix)
    emit(rows.drop("a_id", "b_id") if on_screen and not matrix else rows, format, output)


@app.command()
def founders(
    context: typer.Context,
    names: Names = None,
    where: Where = None,
    region: Region = None,
    year: Year = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Rank the founders of all varieties, or of some, by their share of the genome."""
    rows = workspace_of(context).founders(names or (), where=where or (), region=region or (), year=year)
    if is_for_reading(format, output) and len(rows) > _ROWS_ON_SCREEN:
        say(f"The first {_ROWS_ON_SCREEN} of {len(rows):,}. For all, add --output or --format csv.")
        rows = rows.head(_ROWS_ON_SCREEN)
    emit(rows, format, output)


@app.command()
def crosses(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="One parent. Default: the best pairs.")] = None,
    where: Where = None,
    region: Region = None,
    year: Year = None,
    resistant: Resistant = None,
    gene: Gene = None,
    limit: Annotated[int, typer.Option(help="Most rows to give.")] = 20,
    format: Format = None,
    output: Output = None,
) -> None:
    """Find the least related parents for a cross, among the lines that meet your conditions."""
    rows = workspace_of(context).crosses(
        name,
        where=where or (),
        region=region or (),
        year=year,
        resistant=resistant or (),
        gene=gene,
        limit=limit,
    )
    if is_for_reading(format, output):
        rows = _joined_ranges(rows.drop("^[ab]_(id|treated_as|approval_no)$"))
        if name:
            rows = rows.drop("a", "a_completeness").rename(lambda column: column.removeprefix("b_"))
            rows = rows.rename({"b": "partner"})
        rows = rows.select(column for column in rows if column.count() or rows.is_empty())
    emit(rows, format, output)


@app.command()
def donor_descendants(
    context: typer.Context,
    gene: Annotated[str, typer.Argument(help="A locus or symbol.")],
    format: Format = None,
    output: Output = None,
) -> None:
    """List the varieties that descend from a donor of a gene. This is descent, not a genotype."""
    rows = workspace_of(context).donor_descendants(gene)
    hidden = ("id", "gene_id", "donor_id", "basis") if is_for_reading(format, output) else ()
    emit(rows.drop(hidden), format, output)


def _in_brief(rows: "pl.DataFrame", asked: list[str]) -> "pl.DataFrame":
    """What fits a screen: the usual traits and those asked about, each range in one column."""
    from ricekg.analysis.varieties import fields_to_show

    return _joined_ranges(rows).select("name", "approval_no", "region", "year", *fields_to_show(asked))


def _joined_ranges(rows: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    def shown(column: str) -> "pl.Expr":
        if (key := column.removesuffix("_min")) == column:
            return pl.col(column)
        low, high = (pl.col(f"{key}_{end}").cast(pl.String).str.strip_suffix(".0") for end in ("min", "max"))
        return pl.when(low == high).then(low).otherwise(low + "-" + high).alias(key)

    return rows.select(shown(column) for column in rows.columns if not column.endswith("_max"))
