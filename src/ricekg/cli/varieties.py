"""Varieties, pedigrees and kinship."""

import typer

app = typer.Typer(rich_help_panel="Varieties")
