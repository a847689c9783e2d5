"""The formats, and putting their files in place."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ricekg.core.atomic import replacing
from ricekg.core.messages import RicekgError
from ricekg.kg.export import gmt, graphml, kgx, neo4j_csv, turtle
from ricekg.kg.export.writing import Export


class Format(NamedTuple):
    """One file, or a folder of `files`. `usage` goes into the notice."""

    write: Callable[..., None]
    default_name: str
    files: tuple[str, ...] = ()
    usage: str = ""

    def paths(self, output: Path) -> list[Path]:
        """The data files, then the notice of licences."""
        if str(output) == "-":
            raise RicekgError("An export comes with a file of licences, so it cannot be piped. Name a file.")
        if not output.parent.is_dir():
            raise RicekgError(f"The folder {output.parent} does not exist. Make it, or choose another.")
        if self.files and output.exists() and not output.is_dir():
            raise RicekgError(f"This format is several files, and {output} is not a folder. Name a folder.")
        if self.files:
            paths = [output / name for name in (*self.files, "licences.txt")]
        else:
            output = output / self.default_name if output.is_dir() else output
            paths = [output, output.with_name(f"{output.name}.licences.txt")]
        for path in paths:
            if path.exists() and not path.is_file():
                raise RicekgError(f"{path} is not a regular file, so it cannot be replaced. Name another.")
        return paths


FORMATS = {
    "turtle": Format(turtle.write, "ricekg.ttl"),
    "kgx": Format(kgx.write, "ricekg-kgx", ("nodes.tsv", "edges.tsv")),
    "graphml": Format(graphml.write, "ricekg.graphml"),
    "neo4j": Format(neo4j_csv.write, "ricekg-neo4j", ("nodes.csv", "relationships.csv"), neo4j_csv.COMMAND),
    "gmt": Format(gmt.write, "ricekg.gmt"),
}
_OTHER_NAMES = {"rdf": "turtle", "ttl": "turtle", "csv": "neo4j", "neo4j-csv": "neo4j"}


def format_named(name: str) -> Format:
    if format := FORMATS.get(_OTHER_NAMES.get(name.lower(), name.lower())):
        return format
    raise RicekgError(f"There is no export format called {name!r}. Choose from: {', '.join(FORMATS)}.")


def write_files(format: Format, export: Export, paths: list[Path]) -> None:
    """No file takes its place until all are written."""
    try:
        paths[0].parent.mkdir(exist_ok=True)
        with ExitStack() as drafts, ExitStack() as opened:
            temporary = [drafts.enter_context(replacing(path.resolve())) for path in paths]
            *files, notice = (opened.enter_context(path.open("wb")) for path in temporary)
            format.write(export, *files)
            notice.write(export.notice.encode())
    except OSError as error:
        raise RicekgError(
            f"Cannot write {paths[0]}: {error.strerror or error}. Check the permissions and free disk space."
        ) from error
