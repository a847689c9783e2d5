"""Models that annotate the graph from users' tables.

A `table` is a path, a polars or pandas frame, `varieties` for the graph's, or `sample` for an example.
`settings` are the fields of `ricekg.annotators.settings.Settings`: `id`, `label`, `features`, `group`, ...
"""

from __future__ import annotations

from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ricekg.annotators.settings import Names, Settings, Table
from ricekg.api.base import PathLike, WorkspaceBase, frame, texts
from ricekg.errors import RicekgError
from ricekg.progress import say

if TYPE_CHECKING:
    import polars as pl

    from ricekg.annotators.saved import SavedModel
    from ricekg.annotators.sheet import Sheet

SAMPLE_TABLE, VARIETY_TABLE = "sample", "varieties"


class Annotators(WorkspaceBase):
    def evaluate(
        self, method: str, table: Table, *, models: Names = (), plots: PathLike | None = None, **settings: Any
    ) -> pl.DataFrame:
        """Cross-validated `model`, `metric`, `value`, `low` and `high`, for `models` or else for all."""
        from ricekg.annotators.evaluation import evaluate

        sheet, chosen = self._sheet(method, table, Settings(**settings))
        return evaluate(method, sheet, chosen, models, Path(plots).expanduser() if plots else None)

    def annotate(
        self,
        method: str,
        table: Table,
        *,
        model: str = "default",
        name: str | None = None,
        using: PathLike | None = None,
        save: PathLike | None = None,
        kind: str | None = None,
        **settings: Any,
    ) -> pl.DataFrame:
        """Predict every row, keep the result as the run `name`, build, and return `predictions`.

        `using` is an earlier run, or a file from `save`, whose model predicts the table.
        """
        from ricekg.analysis.lookup import kind_named
        from ricekg.annotators import runs
        from ricekg.annotators.annotation import annotate, apply_saved
        from ricekg.files.atomic import replacing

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

    def runs(self) -> pl.DataFrame:
        """The stored runs of annotators."""
        import polars as pl

        from ricekg.annotators.runs import read_runs

        self._folder.require()
        schema = dict.fromkeys(("name", "method", "model", "table", "label"), str)
        kinds = {**schema, "rows": int, "metric": str, "score": float, "data_hash": str, "date": str}
        rows = [[getattr(run, key) for key in kinds] for run in read_runs(self._folder)]
        return pl.DataFrame(rows, kinds, orient="row")

    def predictions(self, run: str) -> pl.DataFrame:
        """A run's rows, each with the `id` and `kind` of its node. Selection's come best first."""
        import polars as pl

        from ricekg.annotators.runs import PREDICTIONS, read_run
        from ricekg.build.predictions import subjects_by_row

        self._folder.require()
        stored, graph = read_run(self._folder, run), self._graph()
        subjects = subjects_by_row(graph.table("evidence"), stored)
        nodes = subjects.join(graph.nodes(subjects["id"], ("id", "kind")), on="id")
        rows = stored.read(self._folder, PREDICTIONS).join(nodes, on="row", how="left", maintain_order="left")
        return rows.select(pl.exclude("reason", "note", "entity"), "reason", "note", run=pl.lit(stored.name))

    def run_features(self, run: str) -> pl.DataFrame:
        """What lies behind a run: its traits' importance, its genes' stability, or its groups' means."""
        from ricekg.annotators.runs import FEATURES, read_run

        self._folder.require()
        return read_run(self._folder, run).read(self._folder, FEATURES)

    def remove_runs(self, *runs: str) -> pl.DataFrame:
        """Take runs out of the graph. They move to the workspace's `removed` folder."""
        from ricekg.annotators.runs import remove_runs

        self._folder.require()
        moved = remove_runs(self._folder, texts(runs))
        self._follow_runs()
        return frame(((name, str(path)) for name, path in moved.items()), name=str, moved_to=str)

    def _sheet(self, method: str, table: Table, settings: Settings) -> tuple[Sheet, Settings]:
        from ricekg.annotators.registry import method_named
        from ricekg.annotators.sheet import Sheet

        name = method_named(method).name
        word = table if isinstance(table, str) and not Path(table).is_file() else None
        if word == VARIETY_TABLE:
            from ricekg.analysis.varieties import approvals
            from ricekg.annotators.approvals import approval_sheet

            return approval_sheet(name, approvals(self._graph()), settings)
        if word == SAMPLE_TABLE:
            say("This table is invented. Its predictions mean nothing.")
            table = Path(str(files("ricekg.sample") / "tables" / f"invented_{name}.csv"))
        return Sheet.read(table), settings

    def _saved_model(self, source: PathLike) -> SavedModel:
        from ricekg.annotators.runs import MODEL, read_run
        from ricekg.annotators.saved import SavedModel
        from ricekg.files.text import read_bytes

        if (path := Path(source).expanduser()).is_file() or path.name != str(source):
            return SavedModel.from_bytes(read_bytes(path), str(path))
        run = read_run(self._folder, str(source))
        return SavedModel.from_bytes(run.read_bytes(self._folder, MODEL), run.name)

    def _follow_runs(self) -> None:
        from ricekg.build.pipeline import build, inputs_digest

        with self._folder.lock():
            if inputs_digest(self._folder, []) is None:
                # The last run was all that the graph held.
                (self._folder.snapshots / "CURRENT").unlink(missing_ok=True)
                return
        method: Any = self._snapshot().manifest["method"] if self.build_number else "default"
        build(self._folder, method, load_store=self.store == "embedded")
