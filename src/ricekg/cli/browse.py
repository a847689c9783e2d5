"""The command that opens the browser."""

import os
from typing import Annotated

import typer

from ricekg.cli.options import workspace_of

app = typer.Typer()


@app.command()
def browse(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to serve on.")] = 8501,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open a browser window.")] = True,
    host: Annotated[str, typer.Option(help="0.0.0.0 shares it on your network, read-only.")] = "127.0.0.1",
    read_only: Annotated[bool, typer.Option("--read-only", help="Allow no changes, even here.")] = False,
    allow_editing: Annotated[
        bool, typer.Option("--allow-editing", help="Allow changes after a login with RICEKG_PASSWORD.")
    ] = False,
) -> None:
    """Explore the graph in a browser. By default only this computer can open it."""
    from ricekg.ui.access import PASSWORD_VARIABLE
    from ricekg.ui.server import serve

    password = os.environ.get(PASSWORD_VARIABLE, "") if allow_editing else None
    workspace = workspace_of(context)
    if workspace.store == "neo4j" and not (workspace.exists or allow_editing):
        read_only = True  # There is no workspace to edit.
    serve(workspace, port, open_browser, host=host, read_only=read_only, password=password)
