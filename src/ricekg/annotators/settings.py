"""What a user says about a table and its evaluation. Imports nothing heavy."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ricekg.core.messages import RicekgError

if TYPE_CHECKING:
    import polars as pl

type Table = str | os.PathLike[str] | pl.DataFrame
type Names = str | Sequence[str]

_RANGES = {"folds": (2, 1000), "seed": (0, 2**31 - 1), "trees": (20, 5000), "clusters": (2, 50)}


@dataclass(frozen=True)
class Settings:
    id: str | None = None  # the column that names each row
    label: str | None = None  # the column to predict
    labels: Table | None = None  # a second table that holds the labels, by id
    features: Names = ()
    exclude: Names = ()
    group: str | None = None  # rows that share its value are held out together
    positive: Names = ()  # selection and toxicity: the labels that mean selected, or poisonous
    references: Table | None = None  # quality: graded rows, or one row of means per grade
    clusters: int | None = None  # quality
    folds: int | None = None
    trees: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise RicekgError(f"--{name} must be from {least} to {most:,}, not {value}.")


def listed(names: Names) -> list[str]:
    """Text is a list with commas."""
    items = names.replace("，", ",").replace("、", ",").split(",") if isinstance(names, str) else names
    return [text for item in items if (text := str(item).strip())]
