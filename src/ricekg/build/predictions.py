"""Annotators' stored predictions, joined to the graph."""

import polars as pl

from ricekg.folder import Folder


def add_predictions(folder: Folder, tables: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    return tables
