"""Models that annotate the graph from users' tables."""

from collections.abc import Callable
from inspect import Signature, signature
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from ricekg.cli.options import Format, Output, Plots, emit, is_for_reading, workspace_of
from ricekg.cli.text import evaluate

_METHODS = {
    "selection": "How well can the lines worth keeping be told?",
    "toxicity": "How well can poisonous specimens be told?",
    "expression": "How well can samples' classes be told from their genes?",
    "quality": "How well can grades be told, or how stable are the groups?",
}

app = typer.Typer()
predictions = typer.Typer(help="List, show and remove annotators' runs.", no_args_is_help=True)
app.add_typer(predictions, name="predictions")

Table = Annotated[
    str, typer.Argument(help="A CSV or Excel file, `varieties` for the graph's, or `sample` for an example.")
]
RunName = Annotated[str, typer.Argument(help="As `predictions list` names it.")]


def _table_options(
    *,
    id: Annotated[str | None, Option(help="The column that names each row.")] = None,
    label: Annotated[
        str | None, Option(help="The column to predict. Default: class, label or grade.")
    ] = None,
    labels: Annotated[Path | None, Option(help="A second table that holds the labels, by id.")] = None,
    features: Annotated[
        str | None, Option(help="Columns to learn from, as a,b. Default: all others.")
    ] = None,
    exclude: Annotated[str | None, Option(help="Columns not to learn from, as a,b.")] = None,
    group: Annotated[
        str | None, Option(help="Rows with one value of this column are held out together.")
    ] = None,
    positive: Annotated[str | None, Option(help="selection, toxicity: labels to look for, as a,b.")] = None,
    references: Annotated[Path | None, Option(help="quality: graded rows, or each grade's means.")] = None,
    clusters: Annotated[int | None, Option(help="quality: how many clusters.")] = None,
    folds: Annotated[int | None, Option(help="Default: 10, or 5 for toxicity and quality.")] = None,
    trees: Annotated[
        int | None, Option(help="Trees per forest. Default: 100; TBDForest's paper has 500.")
    ] = None,
    seed: Annotated[int, Option(help="Seeds the folds and the models.")] = 0,
) -> None:
    """What `annotate` and `evaluate` share. The names are those of the API's settings."""


def _with_table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads options from a signature, so the shared ones take the place of `**settings`."""
    context, *own, _ = signature(command).parameters.values()
    parameters = sorted(
        [context, *signature(_table_options).parameters.values(), *own], key=attrgetter("kind")
    )
    vars(command)["__signature__"] = Signature(parameters)
    command.__annotations__ |= _table_options.__annotations__
    return command


@_with_table_options
def evaluate_table(
    context: typer.Context,
    table: Table,
    *,
    models: Annotated[str | None, Option("--model", help="Only these, as a,b. Default: all.")] = None,
    plots: Plots = None,
    format: Format = None,
    output: Output = None,
    **settings: Any,
) -> None:
    rows = workspace_of(context).evaluate(str(context.info_name), **_given(context))
    if is_for_reading(format, output):
        rows = rows.with_columns(rows[column].round(3) for column in ("value", "low", "high"))
    emit(rows, format, output)


for _name, _question in _METHODS.items():
    evaluate.command(_name, help=_question)(evaluate_table)


@app.command()
@_with_table_options
def annotate(
    context: typer.Context,
    method: Annotated[str, typer.Argument(help=", ".join(_METHODS))],
    table: Table,
    *,
    model: Annotated[str, Option(help="published, or any that `evaluate` lists.")] = "default",
    name: Annotated[str | None, Option(help="Names the run, and replaces one of that name.")] = None,
    using: Annotated[str | None, Option(help="Apply a run's model, or a file from --save.")] = None,
    save: Annotated[Path | None, Option(help="Also save the model, with its training rows.")] = None,
    kind: Annotated[str | None, Option(help="Match rows only to this kind, such as Gene.")] = None,
    format: Format = None,
    output: Output = None,
    **settings: Any,
) -> None:
    """Predict every row of a table, and write the predictions into the graph."""
    _emit_predictions(workspace_of(context).annotate(**_given(context)), format, output)


@predictions.command("list")
def list_runs(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """List the runs."""
    emit(workspace_of(context).runs(), format, output)


@predictions.command()
def show(context: typer.Context, run: RunName, format: Format = None, output: Output = None) -> None:
    """Give a run's predictions."""
    _emit_predictions(workspace_of(context).predictions(run), format, output)


@predictions.command("features")
def run_features(context: typer.Context, run: RunName, format: Format = None, output: Output = None) -> None:
    """Give a run's important traits, selected genes, or group means."""
    emit(workspace_of(context).run_features(run), format, output)


@predictions.command()
def remove(
    context: typer.Context,
    runs: Annotated[list[str], typer.Argument(help="As `predictions list` names them.")],
    format: Format = None,
    output: Output = None,
) -> None:
    """Take runs out of the graph."""
    emit(workspace_of(context).remove_runs(*runs), format, output)


def _given(context: typer.Context) -> dict[str, Any]:
    """The options have the names that the API's arguments have."""
    options = context.params.items()
    return {name: value for name, value in options if value is not None and name not in ("format", "output")}


def _emit_predictions(rows: Any, format: Format, output: Path | None) -> None:
    if is_for_reading(format, output):
        empty = [column.name for column in rows if column.is_null().all()]
        rows = rows.drop("id", "held_out", "run", *empty).with_columns(rows["probability"].round(2))
    emit(rows, format, output)
