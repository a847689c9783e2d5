"""How well a table can be predicted: several models on the same folds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ricekg.annotators.dataset import Dataset
from ricekg.annotators.folds import with_repeats_grouped
from ricekg.annotators.method import Method
from ricekg.annotators.registry import METHODS, method_named
from ricekg.annotators.settings import Names, Settings, Table, given_in, listed
from ricekg.annotators.sheet import Sheet
from ricekg.core.messages import RicekgError, check_choice, phrase
from ricekg.core.notes import note
from ricekg.core.progress import progress
from ricekg.core.remedies import Parameter

BASELINE = "majority"
SCORE_SCHEMA = {"model": str, "metric": str, "value": float, "low": float, "high": float}


def evaluate(
    method_name: str, table: Table | Sheet, settings: Settings, models: Names = (), plots: Path | None = None
) -> pl.DataFrame:
    method, data = read_for(method_name, table, settings)
    offered = method.models(data, settings)
    names = dict.fromkeys(model_named(method, offered, name) for name in listed(models) or offered)
    if not (splits := method.splits(data, settings)):
        raise RicekgError(
            "nothing_to_score",
            "With one reference per grade, nothing can be held out and scored. "
            "Grade some rows of the table, or use {op:annotate} without a score.",
        )
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
    trials = {}
    for name in names:
        with progress(phrase("Cross-validating {model}", model=name)) as report:
            trials[name] = method.cross_validate(offered[name], data, splits, report)
    by_model = {name: trial.scores for name, trial in trials.items()}
    by_model[BASELINE] = method.baseline(data, splits)
    rows = [(name, *score) for name, scores in by_model.items() for score in scores]
    scores = pl.DataFrame(rows, SCORE_SCHEMA, orient="row")
    if plots:
        from ricekg.annotators.plots import write_plots

        write_plots(plots, data, scores, trials)
    if method.caution:
        note(method.caution)
    return scores


def read_for(method_name: str, table: Table | Sheet, settings: Settings) -> tuple[Method, Dataset]:
    method = method_named(method_name)
    foreign = {name for other in METHODS.values() for name in other.own_settings} - set(method.own_settings)
    if names := [Parameter(name) for name in given_in(settings) if name in foreign]:
        raise RicekgError(
            "foreign_setting",
            "{name} means nothing to {method}. Leave it out.",
            name=names[0],
            method=method.name,
        )
    data = with_repeats_grouped(method.read(table, settings).in_standard_order())
    sizes = {"rows": len(data), "labelled": np.count_nonzero(data.is_labelled), "n": len(data.columns)}
    note(
        "table_size",
        "{name}: {rows:,} rows, {labelled:,} of them labelled; {n:,} features.",
        name=data.name,
        **sizes,
    )
    return method.suited_to(data), data


def model_named(method: Method, offered: Mapping[str, Any], name: str) -> str:
    key = name.lower().replace("+", "-").replace("_", "-").replace(" ", "-")
    key = method.published if key == "published" else key
    check_choice("model", key, ["published", *offered])
    return key
