"""The command that writes the graph for other programs."""

from pathlib import Path
from typing import Annotated

import typer

from ricekg.cli.options import Params, Timeout, emit, parameters, workspace_of
from ricekg.files.text import read_text

app = typer.Typer()


@app.command()
def export(
    context: typer.Context,
    format: Annotated[str, typer.Argument(help="turtle, kgx, graphml, neo4j or gmt.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file; for kgx and neo4j, the folder.")
    ] = None,
    query: Annotated[
        str | None, typer.Option(help="Only what this Cypher returns; - is standard input.")
    ] = None,
    param: Params = None,
    timeout: Timeout = 60,
    without: Annotated[list[str] | None, typer.Option(help="Leave out a source, such as ricedata.")] = None,
    curated_only: Annotated[bool, typer.Option("--curated-only", help="No extracted links.")] = False,
    predictions: Annotated[bool, typer.Option("--predictions", help="Add predictions, marked.")] = False,
    base: Annotated[str | None, typer.Option(help="Start of the IRIs that no database provides.")] = None,
    msu: Annotated[bool, typer.Option("--msu", help="gmt: MSU loci in place of RAP loci.")] = False,
) -> None:
    """Write the graph, or a query's part of it, for other programs, with its sources' licences."""
    files = workspace_of(context).export(
        format,
        output,
        query=read_text(Path("-")) if query == "-" else query,
        params=parameters(param),
        without=without or (),
        curated_only=curated_only,
        predictions=predictions,
        base=base,
        msu=msu,
        timeout=timeout,
    )
    emit(files, None, None)
