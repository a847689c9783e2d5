"""Writing the graph for other programs."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

from ricekg.core import topics
from ricekg.core.messages import RicekgError
from ricekg.core.operations import Help, PathLike, Rows, Texts, operation
from ricekg.core.progress import progress, say
from ricekg.kg.layer import PREDICTED
from ricekg.kg.snapshots import current_snapshot
from ricekg.kg.stores.operations import Cypher, Params, Timeout
from ricekg.kg.workspace_base import frame, texts

if TYPE_CHECKING:
    from ricekg.kg.export.credits import Credit

_SITE = "ricedata"


class Exports(Cypher, topic=topics.SHARING):
    @operation("file bytes")
    def export(
        self,
        format: Annotated[str, Help("turtle, kgx, graphml, neo4j or gmt.")],
        output: Annotated[PathLike | None, Help("The file; for kgx and neo4j, the folder.")] = None,
        *,
        query: Annotated[str | None, Help("Only what this Cypher returns.", may_be_piped=True)] = None,
        params: Params = None,
        without: Annotated[Texts, Help("Leave out a source, such as ricedata.")] = (),
        curated_only: Annotated[bool, Help("No extracted links.")] = False,
        predictions: Annotated[bool, Help("Add predictions, marked.")] = False,
        base: Annotated[str | None, Help("Start of the IRIs that no database provides.")] = None,
        msu: Annotated[bool, Help("gmt: MSU loci in place of RAP loci.")] = False,
        timeout: Timeout = 60,
    ) -> Rows:
        """Write the graph, or a query's part of it, for other programs, with its sources' licences."""
        from ricekg.kg.assembly.edges import merge_edges
        from ricekg.kg.export import leaving_out
        from ricekg.kg.export.credits import notice, sources_in
        from ricekg.kg.export.formats import FORMATS, format_named, write_files
        from ricekg.kg.export.identifiers import checked_base
        from ricekg.kg.export.selection import Selection, in_answer, of_tiers
        from ricekg.kg.export.writing import Export

        chosen, base, known = format_named(format), checked_base(base), _credits()
        if predictions and chosen is FORMATS["gmt"]:
            raise RicekgError("A gene set cannot mark a prediction as one. Choose another format for those.")
        if msu and chosen is not FORMATS["gmt"]:
            raise RicekgError("Only gmt takes --msu. The other formats hold each gene's MSU loci anyway.")
        if params and query is None:
            raise RicekgError("Parameters need a query. Add --query.")
        left_out = _sources_named(texts([without]), known)
        if _SITE in left_out and self._is_mirrored:
            raise RicekgError(
                "Neo4j holds no inputs to build a graph without ricedata.cn from. "
                "Export from the workspace that built the graph, with --store embedded."
            )
        paths = chosen.paths(Path(output or chosen.default_name).expanduser())
        build = self._snapshot().number
        holder = self._built_without_site() if _SITE in left_out else self
        graph = holder._graph()

        with progress(f"Exporting {format}") as report:
            selection = Selection(graph.table("nodes").collect(), graph.table("edges").collect())
            if query is not None:
                rows = holder.query(query, params, timeout=timeout).iter_rows()
                selection = in_answer(selection, (cell for row in rows for cell in row))
            if left_out:
                selection = leaving_out.without(graph, selection, left_out, merge_edges)
            predicted = len(selection.edges.filter(tier=PREDICTED))
            selection = of_tiers(selection, curated_only, predictions)
            if selection.nodes.is_empty():
                raise RicekgError("Nothing is left to export. Leave fewer sources out, or add --predictions.")
            credits = {name: known[name] for name in sorted(sources_in(graph, selection) - set(left_out))}
            facts = {
                "Exported by ricekg from build": str(build),
                "Holds": "the whole graph" if query is None else "the subgraph of a query",
                "Relationships": ", ".join(selection.edges["tier"].unique().sort()),
                "Load with": chosen.usage,
            }
            write_files(chosen, Export(*selection, credits, notice(credits, facts), base, msu, report), paths)

        say(f"Exported from {len(selection.nodes):,} nodes and {len(selection.edges):,} relationships.")
        if predicted and not predictions:
            say(f"Left out {predicted:,} prediction(s), which are not findings.")
        if _SITE in credits:
            say(
                "This holds data of ricedata.cn, which reserves all rights. To share, add --without ricedata."
            )
        return frame(((str(path), path.stat().st_size) for path in paths), file=str, bytes=int)

    def _built_without_site(self) -> Self:
        """A source sways which records are merged and which names are shown. Only a build undoes that."""
        from ricekg.kg.assembly.pipeline import build, inputs_digest
        from ricekg.kg.corrections import read_corrections

        own = self._folder
        if own.is_sample or not own.pages.exists():
            return self
        twin = type(self)(own.cache / f"without-{_SITE}", store="embedded")
        folder = twin._folder
        with own.lock():
            folder.prepare()
            shutil.rmtree(folder.inputs)
            shutil.copytree(own.inputs, folder.inputs, ignore=shutil.ignore_patterns(f"{own.pages.name}*"))
            folder.corrections.unlink(missing_ok=True)
            if own.corrections.exists():
                shutil.copy(own.corrections, folder.corrections)
            if (inputs := inputs_digest(folder, read_corrections(folder))) is None:
                return self
            held = current_snapshot(folder)
            # Forced, or a build would take what the user has since removed for lost.
            force = not (held and held.is_whole and held.manifest["inputs"] == inputs)
            say("The export comes from a build of the workspace's inputs without ricedata.cn.")
            build(folder, self._snapshot().manifest["method"], force, load_store=False)
        return twin


def _credits() -> dict[str, "Credit"]:
    from ricekg.kg.export.credits import OWN_SOURCES, Credit
    from ricekg.kg.inputs.registry import SOURCES

    return {name: Credit(one.licence, one.citation) for name, one in SOURCES.items()} | OWN_SOURCES


def _sources_named(given: list[str], known: Mapping[str, "Credit"]) -> list[str]:
    """A misspelt source is refused, since it would stay in the export unnoticed."""
    names = {name.strip().lower() for item in given for name in item.split(",")}
    if unknown := sorted(names - known.keys()):
        raise RicekgError(f"There is no source called {unknown[0]!r}. Choose from: {', '.join(known)}.")
    return sorted(names)
