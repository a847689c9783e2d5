"""Commands that fill a workspace and build its graph."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ricekg import RicekgError
from ricekg.api.inputs import FRESH_DAYS
from ricekg.cli.options import (
    Format,
    FormatName,
    Method,
    MethodOption,
    Output,
    Scheduler,
    emit,
    is_for_reading,
    pairs,
    workspace_of,
)
from ricekg.crawler.site import BASE_URL
from ricekg.progress import say
from ricekg.sources.registry import DOWNLOADABLE, RAP_RELEASE, SOURCES

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()
Pages = StrEnum("Pages", ["genes", "varieties"])

BaseUrl = Annotated[str, typer.Option(help="The site to crawl.")]
Delay = Annotated[float, typer.Option(help="Seconds between requests.")]
Release = Annotated[str, typer.Option(help="The date in RAP-DB's file names.")]
Mirror = Annotated[
    str | None, typer.Option(envvar="RICEKG_MIRROR", help="Download the same paths from this host.")
]
SourceName = Annotated[str, typer.Argument(metavar="KIND", help=", ".join(SOURCES))]


@app.command()
def update(
    context: typer.Context,
    base_url: BaseUrl = BASE_URL,
    delay: Delay = 1.0,
    rap_release: Release = RAP_RELEASE,
    mirror: Mirror = None,
    scheduler: Scheduler = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Fetch the open databases and build, then crawl ricedata.cn and build again."""
    workspace = workspace_of(context)
    status = workspace.update(base_url, delay, rap_release=rap_release, mirror=mirror, scheduler=scheduler)
    _report(status, format, output)


@app.command()
def fetch(
    context: typer.Context,
    sources: Annotated[list[str] | None, typer.Argument(help=f"Default: {', '.join(DOWNLOADABLE)}.")] = None,
    rap_release: Release = RAP_RELEASE,
    mirror: Mirror = None,
    url: Annotated[list[str] | None, typer.Option(help="One file's address, as rapdb.map=URL.")] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Download the open databases."""
    rows = workspace_of(context).fetch(
        *sources or (), rap_release=rap_release, mirror=mirror, urls=pairs(url, "--url")
    )
    emit(rows, format, output)
    if failed := rows["records"].null_count():
        raise RicekgError(
            f"{failed} of {len(rows)} downloads failed; the lines above say why and what to do."
        )
    say("Run `ricekg build` to use them.")


@app.command()
def crawl(
    context: typer.Context,
    pages: Annotated[Pages, typer.Argument(help="Which pages.")],
    base_url: BaseUrl = BASE_URL,
    delay: Delay = 1.0,
    max_age: Annotated[float, typer.Option(help="Fetch again pages older than this many days.")] = FRESH_DAYS,
    all_genes: Annotated[bool, typer.Option("--all", help="Uncloned genes too: about 70,000 pages.")] = False,
    region: Annotated[
        list[str] | None, typer.Option(help="Varieties: only this region's, such as 湖南.")
    ] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Crawl ricedata.cn into the page archive. A stopped crawl resumes."""
    workspace, is_genes = workspace_of(context), pages == "genes"
    if region if is_genes else all_genes:
        raise RicekgError("--all is for genes, and --region for varieties. Leave out the other one.")
    if is_genes:
        counts = workspace.crawl_genes(base_url, delay, max_age=max_age, cloned_only=not all_genes)
    else:
        counts = workspace.crawl_varieties(base_url, delay, max_age=max_age, regions=region or ())
    emit(counts, format, output)


@app.command()
def add(
    context: typer.Context,
    kind: SourceName,
    paths: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    format: Format = None,
    output: Output = None,
) -> None:
    """Take in local files or folders."""
    emit(workspace_of(context).add(kind, paths), format, output)
    say("Run `ricekg build` to use them.")


@app.command()
def sources(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """List the inputs with their versions, licences and citations."""
    rows = workspace_of(context).sources()
    if not is_for_reading(format, output):
        return emit(rows, format, output)
    emit(rows.drop("licence", "citation", "origin"), format, output)
    print()
    return emit(rows.select("source", "licence", "citation").unique(maintain_order=True), format, output)


@app.command()
def remove(
    context: typer.Context,
    kind: SourceName,
    files: Annotated[list[str] | None, typer.Argument(help="Parts or file names. Default: all.")] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Drop inputs. They move to the workspace's `removed` folder."""
    emit(
        workspace_of(context).remove(kind, *files or ()).select("source", "part", "file", "records"),
        format,
        output,
    )
    say("Run `ricekg build` to take them out of the graph.")


@app.command()
def build(
    context: typer.Context,
    force: Annotated[bool, typer.Option("--force", help="Build even if nothing has changed.")] = False,
    method: MethodOption = Method.default,
    scheduler: Scheduler = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Make the graph from the inputs. The previous graph stays in use until it is done."""
    _report(
        workspace_of(context).build(force=force, method=method.value, scheduler=scheduler), format, output
    )


@app.command()
def status(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """Describe the graph in use."""
    _report(workspace_of(context).status(), format, output)


@app.command()
def changes(
    context: typer.Context,
    since: Annotated[int | None, typer.Option(help="A build's number. Default: the one before.")] = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Show what the last build added, removed and altered."""
    rows = workspace_of(context).changes(since)
    if is_for_reading(format, output) and len(rows) > 50:
        say(f"{len(rows):,} changes, counted here. List them all with --output changes.xlsx or --format tsv.")
        rows = rows.group_by("change", "what", "kind", maintain_order=True).len("count")
    emit(rows, format, output)


@app.command()
def skipped(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """List the records that the build left out, with reasons."""
    emit(workspace_of(context).skipped(), format, output)


@app.command()
def conflicts(context: typer.Context, format: Format = None, output: Output = None) -> None:
    """List where sources disagree."""
    emit(workspace_of(context).conflicts(), format, output)


def _report(status: "pl.DataFrame", format: FormatName | None, output: Path | None) -> None:
    if not is_for_reading(format, output):
        return emit(status, format, output)
    for (group,), rows in status.group_by("group", maintain_order=True):
        print(str(group).capitalize())
        for _, item, count, value in rows.iter_rows():
            print(f"  {item:>9}  {value}" if count is None else f"  {count:9,}  {item}")
    return None
