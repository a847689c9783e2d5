"""Commands that read text, type terms and take corrections."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ricekg import Workspace
from ricekg.cli.options import (
    Format,
    ListFile,
    Method,
    MethodOption,
    Output,
    Plots,
    Scheduler,
    emit,
    is_for_reading,
    listed,
    workspace_of,
)
from ricekg.progress import say

app = typer.Typer()
review = typer.Typer(help="Correct terms and extracted links.", no_args_is_help=True)
train = typer.Typer(help="Train the term classifier on your own labels.", no_args_is_help=True)
evaluate = typer.Typer(
    help="Score how well a table can be predicted, comparing models on the same folds.", no_args_is_help=True
)
for name, group in (("review", review), ("train", train), ("evaluate", evaluate)):
    app.add_typer(group, name=name)

Model = StrEnum("Model", ["default", "published"])
About = Annotated[list[str], typer.Argument(metavar="TERM | SUBJECT TYPE OBJECT", help="A term, or a link.")]
Labelled = Annotated[Path | None, typer.Argument(help="Columns term and type. Default: the shipped terms.")]
GridSearch = Annotated[bool, typer.Option("--grid-search", help="Tune the settings; far slower.")]


@app.command()
def extract(
    context: typer.Context,
    files: Annotated[
        list[Path], typer.Argument(help="Text, Markdown, HTML, JSON Lines, PDF or Word; - is standard input.")
    ],
    links: Annotated[bool, typer.Option("--links", help="Give relations instead of mentions.")] = False,
    method: MethodOption = Method.default,
    scheduler: Scheduler = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Find genes, traits, diseases and more in documents."""
    rows = workspace_of(context).extract(files, links=links, method=method.value, scheduler=scheduler)
    emit(rows, format, output)


@app.command()
def classify(
    context: typer.Context,
    terms: Annotated[list[str] | None, typer.Argument(help="In Chinese or English.")] = None,
    file: ListFile = None,
    model: Annotated[Path | None, typer.Option(help="A file from `train typing`.")] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Type terms as Gene, Phenotype, Chemical, Environment, Pathology or Other."""
    emit(
        workspace_of(context).classify(listed(terms, file, ("term", "术语", "name", "名称")), model=model),
        format,
        output,
    )


@train.command("typing")
def train_typing(
    context: typer.Context,
    table: Labelled = None,
    save: Annotated[
        Path | None, typer.Option(help="Save here, instead of using it in the workspace.")
    ] = None,
    model: Annotated[Model, typer.Option(help="published is the paper's stack.")] = Model.default,
    grid_search: GridSearch = False,
    format: Format = None,
    output: Output = None,
) -> None:
    """Train the term classifier."""
    emit(
        workspace_of(context).train_typing(table, save, model=model, grid_search=grid_search), format, output
    )


@evaluate.command("typing")
def evaluate_typing(
    table: Labelled = None,
    model: Annotated[Model | None, typer.Option(help="Only this stack. published takes minutes.")] = None,
    split: Annotated[str, typer.Option(help="cv, or the paper's 7:3.")] = "cv",
    folds: Annotated[int, typer.Option(help="How many folds, with --split cv.")] = 5,
    grid_search: GridSearch = False,
    plots: Plots = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Compare both stacks with each of their base learners."""
    rows = Workspace.evaluate_typing(
        table,
        models=[model] if model else list(Model),
        split=split,
        folds=folds,
        grid_search=grid_search,
        plots=plots,
    )
    if is_for_reading(format, output):
        rows = rows.with_columns(rows["label"].fill_null("all"), rows["value"].round(3)).pivot(
            "metric", values="value"
        )
    emit(rows, format, output)


@review.command()
def terms(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """List doubtful terms, most useful first."""
    emit(workspace_of(context).review_terms(), format, output)


@review.command()
def links(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """List extracted links that nobody has confirmed, weakest first."""
    emit(workspace_of(context).review_links(), format, output)


@review.command()
def accept(context: typer.Context, about: About) -> None:
    """Keep a term with its proposed type, or confirm a link."""
    _correct(context, "accept", about)


@review.command()
def retype(
    context: typer.Context, about: About, to: Annotated[str, typer.Option("--as", help="The right type.")]
) -> None:
    """Give a term or a link another type."""
    _correct(context, "retype", about, to)


@review.command()
def merge(
    context: typer.Context, about: About, to: Annotated[str, typer.Option("--into", help="An entity.")]
) -> None:
    """Make a term a name of an entity, or point a link at another entity."""
    _correct(context, "merge", about, to)


@review.command()
def reject(context: typer.Context, about: About) -> None:
    """Keep a term or a link out of the graph."""
    _correct(context, "reject", about)


@review.command("list")
def list_corrections(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """List your corrections."""
    emit(workspace_of(context).corrections(), format, output)


@review.command()
def undo(
    context: typer.Context,
    about: Annotated[list[str] | None, typer.Argument(help="Default: the latest.")] = None,
) -> None:
    """Take a correction back."""
    emit(workspace_of(context).undo(about), None, None)
    say("Undone. Run `ricekg build` to apply it.")


def _correct(context: typer.Context, action: str, about: list[str], to: str | None = None) -> None:
    emit(workspace_of(context).correct(action, about, to), None, None)
    say("Saved. Run `ricekg build` to apply it.")
