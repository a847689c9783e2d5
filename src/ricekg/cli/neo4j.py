"""Commands for a Neo4j server."""

import typer

from ricekg.cli.options import Format, Output, emit, workspace_of

app = typer.Typer()
_neo4j = typer.Typer(no_args_is_help=True, help="Share the graph through a Neo4j server.")
app.add_typer(_neo4j, name="neo4j")


@_neo4j.command()
def push(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """Send the graph to Neo4j, or what has changed in it.

    Set NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD and, if need be, NEO4J_DATABASE.
    """
    emit(workspace_of(context).neo4j_push(), format, output)
