"""The annotators' scores and CPU times on the public tables, which are development sets.

RICEKG_REAL_DATA=... OMP_NUM_THREADS=1 python benchmarks/annotators.py PART [--model a,b] [--seeds 4,5,6]

The defaults were designed on the folds of seeds 0 to 3, and that of expression on seeds 0 to 9.
"""

import argparse
import os
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from ricekg import Workspace
from ricekg.annotators.annotation import annotate
from ricekg.annotators.settings import Settings
from ricekg.classifiers.clustering import AutoencoderKMeans, TiedMixture, TraitKMeans
from ricekg.files.tables import read_table

TABLES = Path(os.environ["RICEKG_REAL_DATA"]) / "tables"
ROWS_PER_SPECIES = 353


def scores(method, name, table, models, seeds, **settings):
    """One row per model, averaged over the seeds. Seconds include reading the table."""
    parts = []
    for model in models or [()]:
        for seed in seeds:
            start = time.process_time()
            rows = Workspace().evaluate(method, table, models=model, seed=seed, **settings)
            seconds = time.process_time() - start
            parts.append(rows.pivot("metric", index="model", values="value").with_columns(seconds=seconds))
    means = pl.concat(parts, how="diagonal").group_by("model", maintain_order=True).mean()
    is_timed = (pl.col("model") != "majority") & bool(models)
    means = means.with_columns(pl.when(is_timed).then("seconds"))
    print(name, means, sep="\n", flush=True)
    return means


def mean_over(method, folder, models, seeds):
    each = [scores(method, path.name, path, models, seeds) for path in sorted((TABLES / folder).iterdir())]
    print("mean", pl.concat(each).group_by("model", maintain_order=True).mean(), sep="\n")


def selection(models, seeds):
    wheat = TABLES / "wheat_illinois/first_stage_2022.csv"
    scores("selection", "wheat", wheat, models, seeds, label="retested_plus2")
    mean_over("selection", "keel_imbalanced", models, seeds)


def toxicity(models, seeds):
    scores("toxicity", "UCI", TABLES / "mushroom/agaricus-lepiota.data", models, seeds)


def species(models, seeds):
    table = read_table(TABLES / "secondary_mushroom/secondary_data.csv", {})
    scores("toxicity", "random rows", table, models, seeds)
    table = table.with_columns(species=pl.int_range(pl.len()) // ROWS_PER_SPECIES)
    scores("toxicity", "unseen species", table, models, seeds, group="species")


def expression(models, seeds):
    mean_over("expression", "microarray", models, seeds)


def tissues(models, seeds):
    table = TABLES / "rice_expression/shin2021_tissue_tpm.csv.gz"
    scores("expression", "rice", table, models, seeds)
    print(
        annotate("expression", table, Settings(), "default").features.filter(
            pl.col("value") >= 0.7, measure="stability"
        )
    )


def wines():
    return pl.concat(
        read_table(TABLES / f"wine_quality/winequality-{colour}.csv", {}).with_columns(colour=pl.lit(colour))
        for colour in ("red", "white")
    )


def quality(models, seeds):
    table = wines().with_columns(wine=pl.concat_str(pl.exclude("quality", "colour"), separator=" "))
    # A sixth of the rows are repeats, which must be held out together.
    for label, other in (("colour", "quality"), ("quality", "colour")):
        scores("quality", label, table, models, seeds, label=label, exclude=other, group="wine")


def clusters(models, seeds):
    """The paper's own measure: all wines are clustered, and no label is seen."""
    table = wines()
    X, is_red = table[:, :11].cast(pl.Float64).to_numpy(), (table["colour"] == "red").to_numpy()
    for clusterer in (TraitKMeans(standardise=False), TraitKMeans(), AutoencoderKMeans(), TiedMixture()):
        agreed = [
            np.mean(clone(clusterer).set_params(random_state=seed).fit_predict(X) == is_red) for seed in seeds
        ]
        print(clusterer, *(f"{max(share, 1 - share):.4f}" for share in agreed), flush=True)


def panel(models, seeds):
    folder = TABLES / "rice_diversity_panel"
    traits = read_table(folder / "RiceDiversity_44K_Phenotypes_34traits_PLINK.txt", {})
    origins = read_table(folder / "ricediversity.44k.germplasm3.csv", {})
    known = dict(origins.select("NSFTV.ID", "Sub-population").rows())
    result = annotate("quality", traits, Settings(id="NSFTVID", exclude="HybID"), "default")
    rows = result.predictions.with_columns(origin=pl.col("name").replace_strict(known, default="?"))
    print(rows.pivot("origin", index="prediction", values="row", aggregate_function="len").sort("prediction"))
    print("adjusted Rand index with subpopulations", adjusted_rand_score(rows["origin"], rows["prediction"]))
    means = result.features.filter(
        pl.col("feature").str.contains("Amylose|Protein|Brown.*ratio"), measure="mean"
    )
    print(means.pivot("feature", index="outcome", values="value"))


def size(models, seeds):
    """14,000 wines with 7 traits, drawn with a little noise; 1,011 are graded, as in the paper."""
    table = wines().sample(14_000, with_replacement=True, shuffle=True, seed=0)
    traits = table[:, :7].cast(pl.Float64)
    traits = pl.DataFrame(
        traits.to_numpy() * np.random.default_rng(0).normal(1, 0.02, traits.shape), list("abcdefg")
    )
    for graded in (0, 1011, 14_000):
        rows = traits.with_columns(grade=pl.when(pl.int_range(pl.len()) < graded).then(table["colour"]))
        for model in models or ("default", "ssae-kmeans"):
            start = time.process_time()
            annotate("quality", rows, Settings(), model)
            print(f"{graded} graded, {model}: {time.process_time() - start:.1f} s", flush=True)


def main():
    parts = (selection, toxicity, species, expression, tissues, quality, clusters, panel, size)
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=by_name)
    parser.add_argument("--model", default="", help="Only these, each timed.")
    parser.add_argument("--seeds", default="4,5,6")
    given = parser.parse_args()
    with pl.Config(
        tbl_rows=-1, tbl_cols=-1, tbl_width_chars=160, float_precision=4, tbl_formatting="NOTHING"
    ):
        pl.Config.set_tbl_hide_column_data_types().set_tbl_hide_dataframe_shape()
        by_name[given.part](
            list(filter(None, given.model.split(","))), list(map(int, given.seeds.split(",")))
        )


if __name__ == "__main__":
    main()
