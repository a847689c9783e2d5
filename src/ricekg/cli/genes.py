"""Gene lists, traits, regions and enrichment."""

import typer

app = typer.Typer(rich_help_panel="Genes and regions")
