"""Commands that ask the graph."""

from pathlib import Path
from typing import Annotated

import typer

from ricekg import Workspace
from ricekg.cli.options import (
    Format,
    Kind,
    ListFile,
    Output,
    Params,
    Timeout,
    emit,
    is_for_reading,
    listed,
    parameters,
    workspace_of,
)
from ricekg.files.text import read_text
from ricekg.progress import say

app = typer.Typer()
_NAME_HEADERS = ("name", "gene", "id", "symbol", "locus", "RAP_Locus", "基因", "基因符号", "名称")


@app.command()
def find(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(help="Loci, symbols, names, ids or patterns.")] = None,
    file: ListFile = None,
    kind: Kind = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Find the entities that bear a name, best first."""
    rows = workspace_of(context).find(listed(names, file, _NAME_HEADERS), kind=kind)
    if missed := rows["id"].null_count():
        say(f"{missed:,} name(s) fit nothing. `ricekg search` looks in descriptions too.")
    if is_for_reading(format, output):
        rows = rows.drop("rank", "candidates", "field", *([] if missed else ["suggestions"]))
    emit(rows, format, output)


@app.command()
def search(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(help="What to look for.")],
    kind: Kind = None,
    limit: Annotated[int, typer.Option(min=1, help="Most rows to give.")] = 50,
    format: Format = None,
    output: Output = None,
) -> None:
    """Search names and descriptions, in Chinese or English."""
    emit(workspace_of(context).search(" ".join(words), kind=kind, limit=limit), format, output)


@app.command()
def show(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A locus, symbol, name or id.")],
    kind: Kind = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Show an entity in full, with the evidence for each link."""
    workspace = workspace_of(context)
    if is_for_reading(format, output):
        from ricekg.cli.card import print_card

        print_card(workspace.show(name, kind=kind))
    elif (format or (output and output.suffix[1:].lower())) == "json":
        emit(workspace.show(name, kind=kind), format, output)
    else:
        emit(workspace.evidence(name, kind=kind), format, output)


@app.command()
def query(
    context: typer.Context,
    cypher: Annotated[str, typer.Argument(help="Read-only Cypher; - is standard input.")],
    param: Params = None,
    timeout: Timeout = 60,
    format: Format = None,
    output: Output = None,
) -> None:
    """Run a Cypher query."""
    text = read_text(Path("-")) if cypher == "-" else cypher
    emit(workspace_of(context).query(text, parameters(param), timeout=timeout), format, output)


@app.command()
def schema(format: Format = None, output: Output = None) -> None:
    """List the labels, relationship types and properties."""
    emit(Workspace.schema(), format, output)
