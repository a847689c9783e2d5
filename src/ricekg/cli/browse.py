"""The command that opens the browser."""

import os

import click

from ricekg.cli.commands import workspace_of
from ricekg.cli.usage import Command
from ricekg.core.messages import _


def browse_command() -> Command:
    editing = _("Allow changes after a login with RICEKG_PASSWORD.")
    return Command(
        "browse",
        callback=_browse,
        help=_("Explore the graph in a browser. By default only this computer can open it."),
        params=[
            click.Option(["--port"], type=click.IntRange(1, 65535), default=8501, help=_("Default: 8501.")),
            click.Option(["--open/--no-open", "opens"], default=True, help=_("Open a browser window.")),
            click.Option(
                ["--host"], default="127.0.0.1", help=_("0.0.0.0 shares it on your network, read-only.")
            ),
            click.Option(["--read-only"], is_flag=True, help=_("Allow no changes, even here.")),
            click.Option(["--allow-editing"], is_flag=True, help=editing),
        ],
    )


def _browse(port: int, opens: bool, host: str, read_only: bool, allow_editing: bool) -> None:
    from ricekg.ui.access import PASSWORD_VARIABLE
    from ricekg.ui.server import serve

    password = os.environ.get(PASSWORD_VARIABLE, "") if allow_editing else None
    workspace = workspace_of(click.get_current_context())
    if workspace.store == "neo4j" and not (workspace.exists or allow_editing):
        read_only = True  # There is no workspace to edit.
    serve(workspace, port, opens, host=host, read_only=read_only, password=password)
