"""How many of a trait's landmark genes `trait` lists in its first ten rows, by English and by Chinese name.

    python benchmarks/landmarks.py WORKSPACE LANDMARKS.tsv [--misses]

The table has a row per landmark: `trait`, `trait_zh`, `gene` and `symbol`. Every other trait is held out:
it is scored, but its misses are never shown, so that no rule is made for them.
"""

import argparse
from pathlib import Path

import polars as pl

from ricekg import RicekgError, Workspace

FIRST_ROWS = 10
LANGUAGES = {"trait": "English", "trait_zh": "Chinese"}


def places(workspace: Workspace, name: str) -> dict[str, int]:
    """Each gene's row in the answer, from 1. A name that is not understood has no rows."""
    try:
        rows, _ = workspace.run(workspace.trait, name)
    except RicekgError:
        return {}
    return {gene: place for place, gene in enumerate(rows["id"], 1)}


def ranked(workspace: Workspace, landmarks: pl.DataFrame) -> pl.DataFrame:
    """The landmarks with their `half`, and their `place` in each `language`."""
    is_studied = pl.col("trait").rle_id() % 2 == 0
    asked = landmarks.with_columns(
        half=pl.when(is_studied).then(pl.lit("studied")).otherwise(pl.lit("held out"))
    )
    asked = asked.rename(LANGUAGES).unpivot(
        list(LANGUAGES.values()),
        index=["half", "gene", "symbol"],
        variable_name="language",
        value_name="name",
    )
    answers = {name: places(workspace, name) for name in asked["name"].unique()}
    found = [answers[name].get(gene) for name, gene in asked["name", "gene"].rows()]
    return asked.with_columns(place=pl.Series(found, dtype=pl.Int64))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("landmarks", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the studied half's misses")
    arguments = parser.parse_args()
    rows = ranked(Workspace(arguments.workspace), pl.read_csv(arguments.landmarks, separator="\t"))
    rows = rows.with_columns(first=(pl.col("place") <= FIRST_ROWS).fill_null(False))
    scores = (
        pl.concat([rows, rows.with_columns(half=pl.lit("all"))])
        .group_by("half", "language", maintain_order=True)
        .agg(landmarks=pl.len(), first_ten=pl.mean("first"), listed=pl.col("place").is_not_null().mean())
    )
    with pl.Config(tbl_rows=-1, float_precision=2, tbl_formatting="NOTHING", tbl_hide_column_data_types=True):
        print(scores)
        if arguments.misses:
            print(rows.filter(~pl.col("first"), half="studied").select("name", "symbol", "gene", "place"))


if __name__ == "__main__":
    main()
