"""A prediction for every row of a table, from its labelled rows or from a saved model."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import polars as pl

from ricekg.annotators.dataset import Dataset, read_dataset
from ricekg.annotators.evaluation import model_named, read_for
from ricekg.annotators.method import Method, Trial, with_level
from ricekg.annotators.registry import method_named
from ricekg.annotators.runs import DEVIATION, Run, default_name
from ricekg.annotators.saved import SavedModel
from ricekg.annotators.scores import Score
from ricekg.annotators.settings import Settings, Table, given_in
from ricekg.annotators.sheet import Sheet
from ricekg.core.messages import SEMICOLONS, RicekgError, joined, phrase
from ricekg.core.notes import note
from ricekg.core.progress import progress
from ricekg.core.remedies import Parameter

_TOLD = ("row", "prediction", "probability", "reason")
_STORED = ("row", "name", "label", "prediction", "probability", "held_out", "reason", "note", "entity")
_TRAITS_IN_A_SUMMARY = 4


@dataclass(frozen=True)
class Annotation:
    run: Run
    predictions: pl.DataFrame
    features: pl.DataFrame
    model: SavedModel


def annotate(method_name: str, table: Table | Sheet, settings: Settings, model_name: str) -> Annotation:
    """Predict each labelled row by the fold that held it out, and the rest by a fit to them all."""
    method, data = read_for(method_name, table, settings)
    offered = method.models(data, settings)
    name = model_named(method, offered, model_name)
    splits = method.splits(data, settings)
    with progress(phrase("Cross-validating {model}", model=name)) as report:
        trial = method.cross_validate(offered[name], data, splits, report, explain=True)
    fitted = method.fit(offered[name], data)
    parts = [] if trial.held_out is None else [trial.held_out.select(*_TOLD, held_out=True)]
    rest = np.setdiff1d(np.arange(len(data)), parts[0]["row"].to_numpy() if parts else [])
    if len(rest):
        predicted = method.apply(fitted, data.take(rest), data).with_columns(row=rest)
        parts.append(predicted.select(*_TOLD, held_out=False))
    score = _headline(method, trial, method.baseline(data, splits) if splits else [])
    features = method.describe(fitted, data, trial)
    model = SavedModel(method.name, name, settings, data, score, features)
    annotation = _annotation(method, model, data, pl.concat(parts).sort("row"), features)
    _summarise(annotation.predictions, features)
    return annotation


def apply_saved(method_name: str, table: Table | Sheet, settings: Settings, saved: SavedModel) -> Annotation:
    """Predict every row with a saved model. The table's own labels, if it has any, are not used."""
    training = saved.training
    if method_named(method_name).name != saved.method:
        raise RicekgError(
            "model_of_other_method",
            "{name} is a model for {method}. Use that method, or another model.",
            name=training.name,
            method=saved.method,
        )
    if unused := [Parameter(name) for name in given_in(settings) if name != "id"]:
        raise RicekgError(
            "model_has_settings", "A saved model has its own settings. Leave out {names}.", names=unused
        )
    method = method_named(saved.method).suited_to(training)
    sheet = Sheet.read(table)
    reading = Settings(
        id=settings.get("id") or sheet.find(saved.settings.get("id") or ""),
        features=[column.name for column in training.columns],
        exclude=[training.label],
    )
    data = read_dataset(sheet, reading, genes=method.genes, like=training.columns)
    data = replace(data, labels=np.full(len(data), "", object)).with_rows_in_standard_order()
    learnt = {row.tobytes() for row in training.X[training.is_labelled]}
    if repeats := sum(1 for row in data.X if row.tobytes() in learnt):
        note(
            "rows_learnt",
            "{n:,} rows equal rows that the model learnt from, so they are no test of it.",
            n=repeats,
        )
    offered = method.models(training, saved.settings)
    with progress(phrase("Fitting {model}", model=saved.model)):
        fitted = method.fit(offered[model_named(method, offered, saved.model)], training)
    told = method.apply(fitted, data, training).with_columns(row=np.arange(len(data)))
    return _annotation(method, saved, data, told.select(*_TOLD, held_out=False), saved.features)


def _annotation(
    method: Method, model: SavedModel, data: Dataset, told: pl.DataFrame, features: pl.DataFrame
) -> Annotation:
    training, is_own = model.training, ~data.is_reference
    given = {"name": data.ids, "label": data.labels, "note": data.notes, "entity": data.entities}
    own = told.with_columns(pl.Series(name, values.tolist(), pl.String) for name, values in given.items())
    rows = own.filter(is_own).with_columns(pl.col("probability").round(6), row=data.numbers[is_own])
    rows = rows.select(_STORED).with_columns(pl.col(pl.String).replace("", None))
    if method.ranks:
        rows = rows.sort("probability", descending=True, maintain_order=True).with_row_index("rank", 1)
    else:
        rows = rows.sort("row")
    if method.caution:
        note(method.caution)
    run = Run(
        name=default_name(method.name, data.name),
        method=method.name,
        model=model.model,
        table=Path(data.name).name,
        label=training.label,
        positive=training.positive,
        rows=len(rows),
        metric=method.metric,
        score=model.score,
        data_hash=data.digest,
        date=datetime.now(UTC).date().isoformat(),
    )
    return Annotation(run, rows, features, model)


def _headline(method: Method, trial: Trial, baseline: list[Score]) -> float | None:
    """Note and return the score that the predictions will carry."""
    own, majority = (
        next((score for score in scores if score.metric == method.metric), None)
        for scores in (trial.scores, baseline)
    )
    if own is None:
        note(
            "no_score",
            "With one reference per grade nothing can be held out, so these predictions have no score.",
        )
        return None
    note("score", "Cross-validated {metric}: {value:.3f} ({low:.3f} to {high:.3f}).", **own._asdict())
    if majority:
        note("baseline_score", "The majority baseline gets {value:.3f}.", value=majority.value)
    scores = {score.metric: score for score in trial.scores}
    has_ranking = "auc" in scores and (scores["auc"].low or 0) > 0.5
    if majority and not has_ranking and (method.ranks or (own.low or 0) <= majority.value):
        note(
            "no_better_than_guessing",
            "That is not clearly better than guessing. Do not rely on these predictions.",
        )
    return own.value


def _summarise(predictions: pl.DataFrame, features: pl.DataFrame) -> None:
    deviations = features.filter(measure=DEVIATION).sort(-pl.col("value").abs(), maintain_order=True)
    for outcome, count in predictions["prediction"].value_counts().sort("prediction").iter_rows():
        marks = deviations.filter(pl.col("value").abs() >= 0.3, outcome=outcome).head(_TRAITS_IN_A_SUMMARY)
        traits = [with_level(name, value) for name, value in marks.select("feature", "value").rows()]
        size = phrase("  {outcome}: {n:,} row(s)", outcome=outcome, n=count)
        note("outcome", "{summary}", summary=joined([size, *traits], SEMICOLONS))
