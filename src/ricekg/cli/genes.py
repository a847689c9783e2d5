"""Gene lists, traits, regions and enrichment."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ricekg import RicekgError
from ricekg.cli.options import Format, ListFile, Output, emit, is_for_reading, workspace_of
from ricekg.files.atomic import replacing
from ricekg.progress import say

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()
GeneNames = Annotated[
    list[str] | None, typer.Argument(help="Loci, symbols or names, with any usual separator.")
]
Column = Annotated[
    str | None, typer.Option(help="The file's column of genes. Default: guessed from its cells.")
]
_TERMS_ON_SCREEN = 30
_TERMS_NAMED = 6


@app.command()
def genes(
    context: typer.Context,
    names: GeneNames = None,
    file: ListFile = None,
    column: Column = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Convert and annotate a gene list, keeping your other columns."""
    names, file = _given(names, file, "gene")
    rows = workspace_of(context).genes(names, file=file, column=column)
    unmatched, ambiguous = (
        rows.filter(status=status)["input"].n_unique() for status in ("unmatched", "ambiguous")
    )
    if unmatched or ambiguous:
        say(f"{unmatched:,} name(s) fit no gene. {ambiguous:,} fit several, and have a row for each.")
    if is_for_reading(format, output):
        rows = _without_empty(rows.drop("strand", "families", "sources"))
    emit(rows, format, output)


@app.command()
def trait(
    context: typer.Context,
    name: Annotated[
        list[str], typer.Argument(help="A trait, disease or stress, or several with AND, OR, NOT.")
    ],
    chromosome: Annotated[str | None, typer.Option(help="Only genes on this chromosome.")] = None,
    curated_only: Annotated[bool, typer.Option("--curated-only", help="Leave out links from text.")] = False,
    format: Format = None,
    output: Output = None,
) -> None:
    """List the genes of a trait, disease or stress, with their evidence."""
    workspace, question = workspace_of(context), " ".join(name)
    _say_reading(workspace.trait_terms(question))
    rows = workspace.trait(question, chromosome=chromosome, curated_only=curated_only)
    say(f"{len(rows):,} gene(s), {len(rows.filter(tier='curated')):,} of them curated.")
    if is_for_reading(format, output):
        rows = rows.select("id", "symbol", "name_zh", "tier", "sources", rows["evidence"].list.first())
    emit(rows, format, output)


@app.command()
def path(
    context: typer.Context,
    a: Annotated[str, typer.Argument(help="A name or id, such as SD1.")],
    b: Annotated[str, typer.Argument(help="Another, such as 株高.")],
    limit: Annotated[int, typer.Option(min=1, help="Most routes to give.")] = 5,
    format: Format = None,
    output: Output = None,
) -> None:
    """Show how two entities connect, avoiding reviews and broad terms."""
    from ricekg.analysis.routes import MOST_STEPS, in_words

    rows = workspace_of(context).path_between(a, b, limit=limit)
    if rows.is_empty():
        say(f"No route of up to {MOST_STEPS} links joins them, other than through reviews or broad terms.")
    emit(in_words(rows) if is_for_reading(format, output) else rows, format, output)


@app.command()
def candidates(
    context: typer.Context,
    regions: Annotated[
        list[str] | None,
        typer.Argument(help="Such as Chr01:1523625-1770814, chr7:6.0-6.9Mb or chr3:16.7Mb±200kb."),
    ] = None,
    trait: Annotated[
        str | None,
        typer.Option(help="Rank the genes for a trait, disease or stress, or several with AND, OR, NOT."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", help="BED, a list, or a table with columns region and trait.")
    ] = None,
    gwas: Annotated[
        Path | None,
        typer.Option(help="Results of GAPIT, PLINK, EMMAX, GEMMA or TASSEL, to take the peaks of."),
    ] = None,
    max_p: Annotated[
        float | None,
        typer.Option(help="The highest P of a peak. Default: 0.05 divided by the number of SNPs."),
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, help="Keep the best genes of each region.")] = None,
    window: Annotated[
        str | None,
        typer.Option(help="Add this on each side, such as 200kb. Default: 100kb for a lone position."),
    ] = None,
    unplaced: Annotated[
        bool, typer.Option("--unplaced", help="Add all loci with no position whose ids fall in the region.")
    ] = False,
    format: Format = None,
    output: Output = None,
) -> None:
    """List the genes of regions on IRGSP-1.0 (Nipponbare), ranked for a trait."""
    from ricekg.analysis.regions import ASSEMBLY

    workspace = workspace_of(context)
    regions, file = (regions or [], file) if gwas else _given(regions, file, "region")
    if trait:
        _say_reading(workspace.trait_terms(trait))
    rows = workspace.candidates(
        regions, trait=trait, file=file, window=window, unplaced=unplaced, top=top, gwas=gwas, max_p=max_p
    )
    say(f"Positions are on {ASSEMBLY}.")
    if is_for_reading(format, output):
        same = [name for name in ("region", "trait", "placement") if rows[name].n_unique() < 2]
        detail = ["end", "description"] if rows["reason"].is_not_null().any() else []
        hidden = ("msu", "name_zh", "chromosome", "strand", "known", "path", "evidence", "papers", "assembly")
        rows = _without_empty(rows.drop(*same, *detail, *hidden))
    emit(rows, format, output)


@app.command()
def enrich(
    context: typer.Context,
    names: GeneNames = None,
    file: ListFile = None,
    column: Column = None,
    background: Annotated[
        Path | None, typer.Option(help="A list of all genes that you measured. Default: all annotated genes.")
    ] = None,
    ontology: Annotated[list[str] | None, typer.Option(help="TO, GO or PO. Default: all three.")] = None,
    extracted: Annotated[bool, typer.Option("--extracted", help="Count links from text too.")] = False,
    min_size: Annotated[int, typer.Option(min=1, help="Test only terms with at least this many genes.")] = 2,
    fdr: Annotated[float, typer.Option(min=0, max=1, help="Give only terms at or under this FDR.")] = 1.0,
    plot: Annotated[Path | None, typer.Option(help="Save a dot plot as .png, .svg or .pdf.")] = None,
    plot_terms: Annotated[int, typer.Option(min=1, max=50, help="Most terms of each ontology to plot.")] = 10,
    format: Format = None,
    output: Output = None,
) -> None:
    """Find the traits, functions and organs that are over-represented in a gene list."""
    workspace = workspace_of(context)
    names, file = _given(names, file, "gene")
    rows = workspace.enrich(
        names,
        file=file,
        column=column,
        background_file=background,
        ontologies=ontology or ("TO", "GO", "PO"),
        extracted=extracted,
        min_size=min_size,
        fdr=fdr,
    )
    if plot:
        image = workspace.dot_plot(rows, plot.suffix[1:].lower(), per_ontology=plot_terms)
        try:
            with replacing(plot) as draft:
                draft.write_bytes(image)
        except OSError as error:
            raise RicekgError(f"Cannot write {plot}: {error.strerror}. Choose another place.") from error
    if is_for_reading(format, output):
        if len(rows) > _TERMS_ON_SCREEN:
            say(f"The first {_TERMS_ON_SCREEN} of {len(rows):,} terms. --output or --format gives all.")
        rows = rows.head(_TERMS_ON_SCREEN).drop("ontology", "genes", "symbols", "terms_tested")
    emit(rows, format, output)


def _given(items: list[str] | None, file: Path | None, what: str) -> tuple[list[str], Path | None]:
    if not items and not file:
        raise RicekgError(f"Give at least one {what}, or a file of them with --file.")
    items = items or []
    return [item for item in items if item != "-"], file or (Path("-") if "-" in items else None)


def _say_reading(terms: pl.DataFrame) -> None:
    for (name,), rows in terms.group_by("trait", maintain_order=True):
        direct = rows.filter(rows["relation"] != "narrower")
        parts = [
            f"{term['name']} ({term['id']}{'' if term['relation'] == 'named' else ', ' + term['relation']})"
            for term in direct.head(_TERMS_NAMED).iter_rows(named=True)
        ]
        more = "narrower" if len(parts) == len(direct) else "more"
        under = f", with {len(rows) - len(parts):,} {more} term(s)" if len(rows) > len(parts) else ""
        say(f"{name} is read as {'; '.join(parts)}{under}.")


def _without_empty(rows: pl.DataFrame) -> pl.DataFrame:
    empty = [column.name for column in rows if all(cell in (None, []) for cell in column.to_list())]
    return rows.drop(empty if len(rows) else [])
