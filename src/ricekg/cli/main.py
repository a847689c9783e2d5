"""The `ricekg` command."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from ricekg import RicekgError
from ricekg.cli import (
    annotators,
    asking,
    browse,
    demo,
    export,
    genes,
    inputs,
    neo4j,
    questions,
    text,
    varieties,
)
from ricekg.cli.console import prepare_console
from ricekg.cli.overview import Overview
from ricekg.progress import say

# Plain help starts twice as fast as rich's, whose boxes also break in a GBK console.
app = typer.Typer(
    cls=Overview,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    epilog="`ricekg COMMAND --help` explains a command.",
    context_settings={"max_content_width": 110},
)
for commands in (demo, browse, inputs, asking, questions, genes, varieties, text, annotators, export, neo4j):
    app.add_typer(commands.app)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"ricekg {version('ricekg')}")
        raise typer.Exit


@app.callback()
def choose_workspace(
    context: typer.Context,
    workspace: Annotated[
        Path | None,
        typer.Option(envvar="RICEKG_WORKSPACE", help="The folder for your data. Default: ./ricekg-data"),
    ] = None,
    store: Annotated[
        str | None,
        typer.Option(
            envvar="RICEKG_STORE",
            metavar="<embedded|neo4j>",
            help="Whose graph commands and the browser use: the workspace's (the default) or a server's.",
        ),
    ] = None,
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A Chinese and English knowledge graph of rice, where every link shows its evidence."""
    context.obj = workspace
    context.meta["store"] = store


def _interrupt(*_: object) -> None:
    """Libraries turn an interruption into errors of their own, or swallow it; none of that is news."""
    sys.excepthook = sys.unraisablehook = _end_interrupted
    raise KeyboardInterrupt


def _end_interrupted(*_: object) -> None:
    os._exit(128 + signal.SIGINT)


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    prepare_console()
    try:
        # Windows has no shell expansion, and the library's stand-in would turn TPS* into file names.
        app(windows_expand_args=False)
    except RicekgError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        place = f" ({os.fsdecode(error.filename)})" if isinstance(error.filename, str | os.PathLike) else ""
        say(f"Error: {error.strerror or error}{place}. Check the path, permissions and free disk space.")
        sys.exit(2)
