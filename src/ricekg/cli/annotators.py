"""Models that annotate the graph from users' tables."""

import typer

app = typer.Typer(rich_help_panel="Annotate from your tables")
