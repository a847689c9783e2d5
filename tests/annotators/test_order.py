"""The order of a table's rows and columns decides nothing."""

import numpy as np
import polars as pl
import pytest

from ricekg.annotators.annotation import annotate, apply_saved
from ricekg.annotators.evaluation import evaluate
from ricekg.core.notes import collecting

QUICK = {"folds": 2, "trees": 5}


def trial(rows=60):
    """With ties in every sense: equal rows, and as many of one unit and spelling as of another."""
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, 5)).round(1)
    values[1] = values[0]
    is_good = np.argsort(np.argsort(values[:, 0] + random.normal(size=rows))) >= rows / 2
    spelt = np.where(np.cumsum(is_good) % 2, "toxic", "Toxic")
    return (
        pl.DataFrame(values)
        .with_columns(
            name=pl.format("line {}", pl.int_range(rows)),
            label=pl.Series(np.where(is_good, spelt, "edible")),
            size=pl.Series([f"{row + 50} cm" if row % 2 else f"{row / 50} m" for row in range(rows)]),
        )
        .rename(lambda name: name.replace("column_", "trait "))
    )


def told(annotation):
    return annotation.predictions.drop("row").sort("name").rows(), annotation.features.rows(), annotation.run


@pytest.mark.parametrize(
    ("method", "model", "dropped"),
    [
        ("selection", "default", []),
        ("selection", "published", []),
        ("toxicity", "default", []),
        ("expression", "default", []),
        ("expression", "published", []),
        ("quality", "default", []),
        ("quality", "default", ["label"]),
    ],
)
def test_reversed_rows_and_columns_give_the_same_run(method, model, dropped):
    table = trial().drop(dropped)
    turned = table.reverse().select(table.columns[::-1])
    first, second = (annotate(method, one, QUICK, model) for one in (table, turned))
    assert told(first) == told(second)
    assert second.predictions.sort("row")["name"].equals(turned["name"])
    assert method == "selection" or second.predictions["row"].is_sorted()
    assert told(apply_saved(method, turned, {}, first.model)) == told(
        apply_saved(method, table, {}, first.model)
    )


@pytest.mark.parametrize("names", ["repeated", "distinct"])
def test_repeated_rows_are_held_out_together_by_default(names):
    random = np.random.default_rng(0)
    noise = (
        pl.DataFrame(random.normal(size=(60, 4)))
        .with_columns(
            label=pl.Series(random.choice(["toxic", "edible"], 60)),
            name=pl.format("line {}", pl.int_range(60)),
        )
        .rename(lambda name: name.replace("column_", "trait "))
    )
    copies = pl.concat([noise] * 3)
    if names == "distinct":
        copies = copies.with_columns(name=pl.format("plot {}", pl.int_range(180)))
    else:
        copies = copies.with_columns(pl.col(pl.Float64) + pl.int_range(180) / 1e5)
    with collecting() as notes:
        scores = evaluate("toxicity", copies, {"trees": 10}, "default")
    assert "repeats_grouped" in [note.id for note in notes]
    assert scores.filter(model="default", metric="accuracy")["value"].item() < 0.7
