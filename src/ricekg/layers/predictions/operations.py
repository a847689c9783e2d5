"""Models that annotate the graph from users' tables."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict, Unpack

from ricekg.annotators.settings import Names, Settings, Table
from ricekg.core import topics
from ricekg.core.messages import RicekgError
from ricekg.core.operations import Access, Help, PathLike, Rows, Texts, operation
from ricekg.core.progress import say
from ricekg.kg.workspace_base import WorkspaceBase, frame, texts

if TYPE_CHECKING:
    from ricekg.annotators.saved import SavedModel
    from ricekg.annotators.sheet import Sheet

SAMPLE_TABLE, VARIETY_TABLE = "sample", "varieties"
METHODS = ("selection", "toxicity", "expression", "quality")
Method = Annotated[str, Help("The annotator.", choices=METHODS)]
Data = Annotated[Table, Help("A CSV or Excel file, `varieties` for the graph's, or `sample` for an example.")]
RunName = Annotated[str, Help("As {op:runs} names it.")]
_PREDICTIONS = "row name label prediction probability id kind reason note run"


class TableSettings(TypedDict, total=False):
    id: Annotated[str | None, Help("The column that names each row.")]
    label: Annotated[str | None, Help("The column to predict. Default: class, label or grade.")]
    labels: Annotated[Table | None, Help("A second table that holds the labels, by id.")]
    features: Annotated[Names, Help("Columns to learn from, as a,b. Default: all others.")]
    exclude: Annotated[Names, Help("Columns not to learn from, as a,b.")]
    group: Annotated[str | None, Help("Rows with one value of this column are held out together.")]
    positive: Annotated[Names, Help("selection, toxicity: labels to look for, as a,b.")]
    references: Annotated[Table | None, Help("quality: graded rows, or each grade's means.")]
    clusters: Annotated[int | None, Help("quality: how many clusters.")]
    folds: Annotated[int | None, Help("Default: 10, or 5 for toxicity and quality.")]
    trees: Annotated[int | None, Help("Trees per forest. Default: 100; TBDForest's paper has 500.")]
    seed: Annotated[int, Help("Seeds the folds and the models.")]


class Annotators(WorkspaceBase, topic=topics.LEARNING):
    @operation("model metric value low high")
    def evaluate(
        self,
        method: Method,
        table: Data,
        *,
        models: Annotated[Names, Help("Only these, as a,b. Default: all.")] = (),
        plots: Annotated[PathLike | None, Help("A folder for the plots.")] = None,
        **settings: Unpack[TableSettings],
    ) -> Rows:
        """Score how well a table can be predicted, comparing models on the same folds."""
        from ricekg.annotators.evaluation import evaluate

        sheet, chosen = self._sheet(method, table, Settings(**settings))
        return evaluate(method, sheet, chosen, models, Path(plots).expanduser() if plots else None)

    @operation(_PREDICTIONS, access=Access.CHANGES)
    def annotate(
        self,
        method: Method,
        table: Data,
        *,
        model: Annotated[str, Help("published, or any that {op:evaluate} lists.")] = "default",
        name: Annotated[str | None, Help("Names the run, and replaces one of that name.")] = None,
        using: Annotated[PathLike | None, Help("Apply a run's model, or a file from {param:save}.")] = None,
        save: Annotated[PathLike | None, Help("Also save the model, with its training rows.")] = None,
        kind: Annotated[str | None, Help("Match rows only to this kind, such as Gene.")] = None,
        **settings: Unpack[TableSettings],
    ) -> Rows:
        """Predict every row of a table, and write the predictions into the graph.

        `table` may also be a polars or pandas frame. The result is kept as the run `name`.
        """
        from ricekg.analysis.lookup.find import kind_named
        from ricekg.annotators import runs
        from ricekg.annotators.annotation import annotate, apply_saved
        from ricekg.core.atomic import replacing

        name, kind = name and runs.checked_name(name), kind and kind_named(kind)
        target = Path(save).expanduser() if save else None
        if target and (target.is_dir() or not target.parent.is_dir()):
            raise RicekgError(f"Cannot save the model as {target}. Name a file in a folder that exists.")
        if using and model != "default":
            raise RicekgError("A saved model is already chosen. Leave out --model.")
        sheet, chosen = self._sheet(method, table, given := Settings(**settings))
        if using:
            result = apply_saved(method, sheet, given, self._saved_model(using))
        else:
            result = annotate(method, sheet, chosen, model)
        run = replace(result.run, name=name or result.run.name, kind=kind)
        parts = {
            runs.PREDICTIONS: runs.parquet_bytes(result.predictions),
            runs.FEATURES: runs.parquet_bytes(result.features),
            runs.MODEL: result.model.to_bytes(),
        }
        self._folder.prepare(sample=self.is_sample)
        former = runs.write_run(self._folder, run, parts)
        say(f"Kept as the run {run.name}." + (f" The one it replaces is in {former}." if former else ""))
        if target:
            with replacing(target) as temporary:
                temporary.write_bytes(parts[runs.MODEL])
        self._follow_runs()
        return self.predictions(run.name)

    @operation("name method model table label rows metric score data_hash date", access=Access.READS_OWN_WORK)
    def runs(self) -> Rows:
        """List the annotators' runs."""
        import polars as pl

        from ricekg.annotators.runs import read_runs

        self._folder.require()
        schema = dict.fromkeys(("name", "method", "model", "table", "label"), str)
        kinds = {**schema, "rows": int, "metric": str, "score": float, "data_hash": str, "date": str}
        rows = [[getattr(run, key) for key in kinds] for run in read_runs(self._folder)]
        return pl.DataFrame(rows, kinds, orient="row")

    @operation(_PREDICTIONS, access=Access.READS_OWN_WORK)
    def predictions(self, run: RunName) -> Rows:
        """Give a run's predictions, each with its node. Selection's come best first."""
        import polars as pl

        from ricekg.annotators.runs import PREDICTIONS, read_run
        from ricekg.layers.predictions.predicted_links import subjects_by_row

        self._folder.require()
        stored, graph = read_run(self._folder, run), self._graph()
        subjects = subjects_by_row(graph.table("evidence"), stored)
        nodes = subjects.join(graph.nodes(subjects["id"], ("id", "kind")), on="id")
        rows = stored.read(self._folder, PREDICTIONS).join(nodes, on="row", how="left", maintain_order="left")
        return rows.select(pl.exclude("reason", "note", "entity"), "reason", "note", run=pl.lit(stored.name))

    @operation("feature outcome measure value", access=Access.READS_OWN_WORK)
    def run_features(self, run: RunName) -> Rows:
        """Give a run's important traits, selected genes, or group means."""
        from ricekg.annotators.runs import FEATURES, read_run

        self._folder.require()
        return read_run(self._folder, run).read(self._folder, FEATURES)

    @operation("name moved_to", access=Access.CHANGES)
    def remove_runs(self, *runs: Annotated[Texts, Help("As {op:runs} names them.")]) -> Rows:
        """Take runs out of the graph. They move to the workspace's `removed` folder."""
        from ricekg.annotators.runs import remove_runs

        self._folder.require()
        moved = remove_runs(self._folder, texts(runs))
        self._follow_runs()
        return frame(((name, str(path)) for name, path in moved.items()), name=str, moved_to=str)

    def _sheet(self, method: str, table: Table, settings: Settings) -> tuple["Sheet", Settings]:
        from ricekg.annotators.registry import method_named
        from ricekg.annotators.sheet import Sheet

        name = method_named(method).name
        word = table if isinstance(table, str) and not Path(table).is_file() else None
        if word == VARIETY_TABLE:
            from ricekg.annotators.approvals import approval_sheet
            from ricekg.layers.varieties.approvals import approvals

            return approval_sheet(name, approvals(self._graph()), settings)
        if word == SAMPLE_TABLE:
            say("This table is invented. Its predictions mean nothing.")
            table = Path(str(files("ricekg.sample") / "tables" / f"invented_{name}.csv"))
        return Sheet.read(table), settings

    def _saved_model(self, source: PathLike) -> "SavedModel":
        from ricekg.annotators.runs import MODEL, read_run
        from ricekg.annotators.saved import SavedModel
        from ricekg.files.text import read_bytes

        if (path := Path(source).expanduser()).is_file() or path.name != str(source):
            return SavedModel.from_bytes(read_bytes(path), str(path))
        run = read_run(self._folder, str(source))
        return SavedModel.from_bytes(run.read_bytes(self._folder, MODEL), run.name)

    def _follow_runs(self) -> None:
        from ricekg.kg.assembly.pipeline import build, inputs_digest

        with self._folder.lock():
            if inputs_digest(self._folder, []) is None:
                # The last run was all that the graph held.
                (self._folder.snapshots / "CURRENT").unlink(missing_ok=True)
                return
        method: Any = self._snapshot().manifest["method"] if self.build_number else "default"
        build(self._folder, method, load_store=self.store == "embedded")
