"""How well a table can be predicted: several models on the same folds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from ricekg.annotators.dataset import Dataset
from ricekg.annotators.method import Method
from ricekg.annotators.registry import METHODS, method_named
from ricekg.annotators.settings import Names, Settings, Table, listed
from ricekg.annotators.sheet import Sheet
from ricekg.core.messages import RicekgError
from ricekg.core.progress import progress, say

BASELINE = "majority"
SCORE_SCHEMA = {
    "model": pl.String,
    "metric": pl.String,
    **dict.fromkeys(("value", "low", "high"), pl.Float64),
}


def evaluate(
    method_name: str, table: Table | Sheet, settings: Settings, models: Names = (), plots: Path | None = None
) -> pl.DataFrame:
    method, data = read_for(method_name, table, settings)
    offered = method.models(data, settings)
    names = dict.fromkeys(model_named(method, offered, name) for name in listed(models) or offered)
    if not (splits := method.splits(data, settings)):
        raise RicekgError(
            "With one reference per grade, nothing can be held out and scored. "
            "Grade some rows of the table, or run `ricekg annotate` without a score."
        )
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    trials = {}
    for name in names:
        with progress(f"Cross-validating {name}") as report:
            trials[name] = method.cross_validate(offered[name], data, splits, report)
    by_model = {name: trial.scores for name, trial in trials.items()} | {
        BASELINE: method.baseline(data, splits)
    }
    rows = [(name, *score) for name, scores in by_model.items() for score in scores]
    scores = pl.DataFrame(rows, SCORE_SCHEMA, orient="row")
    if plots:
        from ricekg.annotators.plots import write_plots

        write_plots(plots, data, scores, trials)
    if method.caution:
        say(method.caution)
    return scores


def read_for(method_name: str, table: Table | Sheet, settings: Settings) -> tuple[Method, Dataset]:
    method = method_named(method_name)
    for other in METHODS.values():
        for name in set(other.own_settings) - set(method.own_settings):
            if not isinstance(value := getattr(settings, name), tuple | None) or value:
                raise RicekgError(f"--{name} means nothing to {method.name}. Leave it out.")
    data = method.read(table, settings)
    labelled = int(data.is_labelled.sum())
    say(f"{data.name}: {len(data):,} rows, {labelled:,} of them labelled; {len(data.columns):,} features.")
    return method.suited_to(data), data


def model_named(method: Method, offered: Mapping[str, Any], name: str) -> str:
    key = name.lower().replace("+", "-").replace("_", "-").replace(" ", "-")
    key = method.published if key == "published" else key
    if key not in offered:
        raise RicekgError(
            f"{method.name} has no model {name!r}. Choose from: published, {', '.join(offered)}."
        )
    return key
