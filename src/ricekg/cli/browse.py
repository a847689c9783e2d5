"""The command that opens the browser."""

from typing import Annotated

import typer

from ricekg.cli.options import workspace_of

app = typer.Typer(rich_help_panel="Start here")


@app.command()
def browse(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open a browser window.")] = True,
) -> None:
    """Explore the graph in a browser, on this computer only."""
    from ricekg.ui.server import serve

    serve(workspace_of(context), port, open_browser)
