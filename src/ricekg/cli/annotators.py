"""Models that annotate the graph from users' tables."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ricekg.cli.options import Format, Output, emit, is_for_reading, workspace_of
from ricekg.cli.text import evaluate

_PANEL = "Annotate from your tables"
_METHODS = {
    "selection": "How well can the lines worth keeping be told?",
    "toxicity": "How well can poisonous specimens be told?",
    "expression": "How well can samples' classes be told from their genes?",
    "quality": "How well can grades be told, or how stable are the groups?",
}

app = typer.Typer(rich_help_panel=_PANEL)
predictions = typer.Typer(help="List, show and remove annotators' runs.", no_args_is_help=True)
app.add_typer(predictions, name="predictions", rich_help_panel=_PANEL)

Table = Annotated[
    str, typer.Argument(help="A CSV or Excel file, `varieties` for the graph's, or `sample` for an example.")
]
Id = Annotated[str | None, typer.Option(help="The column that names each row.")]
Label = Annotated[str | None, typer.Option(help="The column to predict. Default: class, label or grade.")]
Labels = Annotated[Path | None, typer.Option(help="A second table that holds the labels, by id.")]
Features = Annotated[str | None, typer.Option(help="Columns to learn from, as a,b. Default: all others.")]
Exclude = Annotated[str | None, typer.Option(help="Columns not to learn from, as a,b.")]
Group = Annotated[str | None, typer.Option(help="Rows that share this column's value are held out together.")]
Positive = Annotated[str | None, typer.Option(help="selection, toxicity: the labels to look for, as a,b.")]
References = Annotated[Path | None, typer.Option(help="quality: graded rows, or each grade's means.")]
Clusters = Annotated[int | None, typer.Option(help="quality: how many clusters.")]
Folds = Annotated[int | None, typer.Option(help="Default: 10, or 5 for toxicity and quality.")]
Trees = Annotated[int | None, typer.Option(help="Trees per forest. Default: 100; TBDForest's paper has 500.")]
Seed = Annotated[int, typer.Option(help="Seeds the folds and the models.")]
RunName = Annotated[str, typer.Argument(help="As `predictions list` names it.")]


def evaluate_table(
    context: typer.Context,
    table: Table,
    id: Id = None,
    label: Label = None,
    labels: Labels = None,
    features: Features = None,
    exclude: Exclude = None,
    group: Group = None,
    positive: Positive = None,
    references: References = None,
    clusters: Clusters = None,
    models: Annotated[str | None, typer.Option("--model", help="Only these, as a,b. Default: all.")] = None,
    folds: Folds = None,
    trees: Trees = None,
    seed: Seed = 0,
    plots: Annotated[Path | None, typer.Option(help="A folder for the plots.")] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    rows = workspace_of(context).evaluate(str(context.info_name), **_given(context))
    if is_for_reading(format, output):
        rows = rows.with_columns(rows[column].round(3) for column in ("value", "low", "high"))
    emit(rows, format, output)


for _name, _question in _METHODS.items():
    evaluate.command(_name, help=_question)(evaluate_table)


@app.command()
def annotate(
    context: typer.Context,
    method: Annotated[str, typer.Argument(help=", ".join(_METHODS))],
    table: Table,
    id: Id = None,
    label: Label = None,
    labels: Labels = None,
    features: Features = None,
    exclude: Exclude = None,
    group: Group = None,
    positive: Positive = None,
    references: References = None,
    clusters: Clusters = None,
    model: Annotated[str, typer.Option(help="published, or any that `evaluate` lists.")] = "default",
    name: Annotated[str | None, typer.Option(help="Names the run, and replaces one of that name.")] = None,
    using: Annotated[str | None, typer.Option(help="Apply a run's model, or a file from --save.")] = None,
    save: Annotated[Path | None, typer.Option(help="Also save the model, with its training rows.")] = None,
    kind: Annotated[str | None, typer.Option(help="Match rows only to this kind, such as Gene.")] = None,
    folds: Folds = None,
    trees: Trees = None,
    seed: Seed = 0,
    format: Format = None,
    output: Output = None,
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
def remove(context: typer.Context, runs: list[str], format: Format = None, output: Output = None) -> None:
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
