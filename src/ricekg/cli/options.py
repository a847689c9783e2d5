"""Options and printing that the commands share."""

from __future__ import annotations

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ricekg import RicekgError, Workspace

if TYPE_CHECKING:
    import polars as pl

FormatName = StrEnum("FormatName", ["table", "csv", "tsv", "json", "xlsx"])

Format = Annotated[
    FormatName | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        metavar="<format>",
        help="table, csv, tsv, json or xlsx. Default: the output's suffix, or table.",
    ),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")]
Kind = Annotated[str | None, typer.Option(help="Only this kind, such as Gene or Phenotype.")]
ListFile = Annotated[
    Path | None, typer.Option("--file", help="A text, CSV or Excel list; - is standard input.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(envvar="RICEKG_SCHEDULER", metavar="ADDRESS", help="Read text on this Dask cluster."),
]
Timeout = Annotated[float, typer.Option(help="Seconds before the query is stopped.")]
Params = Annotated[
    list[str] | None, typer.Option(help="NAME=VALUE for the query's $NAME. JSON if it parses, else text.")
]
Plots = Annotated[Path | None, typer.Option(help="A folder for the plots.")]


class Method(StrEnum):
    default = "default"
    noun_rule = "noun-rule"


MethodOption = Annotated[Method, typer.Option("--method", help="noun-rule is the published baseline.")]


def workspace_of(context: typer.Context) -> Workspace:
    return Workspace(context.obj, store=context.meta.get("store"))


def is_for_reading(format: FormatName | None, output: Path | None) -> bool:
    """Whether a person reads the result on screen, so that a shorter form serves better."""
    return format in (None, FormatName.table) and output is None


def emit(rows: pl.DataFrame, format: FormatName | None, output: Path | None) -> None:
    from ricekg.files import output as writer

    writer.write_rows(rows, writer.Format(format) if format else None, output)


def pairs(items: list[str] | None, option: str) -> dict[str, str]:
    for item in items or ():
        if "=" not in item[1:]:
            raise RicekgError(f"{option} takes NAME=VALUE, not {item!r}.")
    return dict(item.split("=", 1) for item in items or ())


def listed(items: list[str] | None, file: Path | None, headers: tuple[str, ...]) -> list[str]:
    """The arguments, then the items of `file`."""
    given = [item for item in items or () if item != "-"]
    if source := file or (Path("-") if "-" in (items or ()) else None):
        from ricekg.files.tables import read_list

        given += read_list(source, headers)
    if not given:
        raise RicekgError(f"Give at least one {headers[0]}, or a list with --file.")
    return given


def parameters(items: list[str] | None) -> dict[str, Any]:
    """Cypher parameters, each read as JSON if it parses and as text if not."""
    return {name: _value(text) for name, text in pairs(items, "--param").items()}


def _value(text: str) -> Any:
    try:
        # Nan is a gene, not a number.
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text
