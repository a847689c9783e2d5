"""Plain questions."""

import typer

app = typer.Typer(rich_help_panel="Ask the graph")
