"""Can the graph of 2021 find the genes that were linked to a trait by 2024?

    RICEKG_REAL_DATA=... python benchmarks/candidates.py WORKSPACE

WORKSPACE is built from the 2021 inputs if it has no graph yet. Cases are split by a hash of the gene: designs
were chosen on one half, and the other was held out.
"""

import hashlib
import os
import shutil
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

from ricekg import Workspace

INPUTS = {
    "rapdb": "sources_2021/rapdb",
    "oryzabase": "sources_2021/oryzabase",
    "funricegenes": "sources_2021/funricegenes",
    "ontology": "sources/ontologies",
    "ricedata": "ricedata/gene_pages",
}
TOP = 5


def with_baselines(workspace: Workspace, rows: pl.DataFrame) -> tuple[pl.DataFrame, float]:
    """Adds chance, the number of annotations, and one logistic regression per trait, with the last's time."""
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.linear_model import LogisticRegression

    from ricekg.analysis.candidates.profiles import features, gene_profiles

    graph = workspace._graph()
    ids = gene_profiles(graph)["id"]
    pairs = features(graph).filter(pl.col("kind") != "Phenotype").with_row_index().explode("genes")
    has = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.select("genes", "index").to_numpy().T)))
    has.resize(len(ids), has.shape[1])
    weighted = TfidfTransformer().fit_transform(has)
    described = has.sum(axis=1) > 0
    parts, seconds = [], 0.0
    for (trait,), part in rows.group_by("trait"):
        linked = ids.is_in(workspace.trait(trait)["id"].implode()).to_numpy()[described]
        places = ids.search_sorted(part["id"]).to_numpy()
        start, scores = time.process_time(), np.zeros(len(part))
        if linked.any():
            model = LogisticRegression(alpha=1 / 0.3, class_weight="balanced").fit(
                weighted[described], linked
            )
            scores = model.decision_function(weighted[places])
        seconds += time.process_time() - start
        parts.append(part.with_columns(regression=scores))
    counts = graph.table("edges").group_by(id="subject").len("annotations").collect()
    scored = pl.concat(parts).join(counts, on="id", how="left")
    return scored.with_columns(pl.col("annotations").fill_null(0), chance=0), seconds


def share_in_top(rows: pl.DataFrame, ranker: str) -> pl.DataFrame:
    """Ties are shared evenly."""
    score = pl.col(ranker)
    right = score.filter(pl.col("id") == pl.col("gene")).first()
    hit = ((TOP - (score > right).sum().cast(pl.Int64)) / (score == right).sum()).clip(0, 1).fill_nan(0)
    cases = rows.group_by("case", "half", "had_traits").agg(hit=hit)
    return (
        pl.concat([cases, cases.with_columns(half=pl.lit("all"))])
        .group_by("half")
        .agg(cases=pl.len(), top_5=pl.mean("hit"), no_known_trait=pl.col("hit").filter(had_traits=0).mean())
        .select(pl.lit(ranker).alias("ranker"), pl.all())
        .sort("half")
    )


def main() -> None:
    data, workspace = Path(os.environ["RICEKG_REAL_DATA"]), Workspace(sys.argv[1])
    if workspace.build_number is None:
        for kind, folder in INPUTS.items():
            workspace.add(kind, data / folder)
        workspace.add("funricegenes", data / "literature/funricegenes")  # its papers end in March 2021
        workspace.build()
    file = data / "gold/candidates.tsv"
    cases = pl.read_csv(file, separator="\t").with_row_index("case")
    halves = [("design", "held out")[hashlib.sha256(gene.encode()).digest()[0] % 2] for gene in cases["gene"]]
    cases = cases.with_columns(half=pl.Series(halves), ignore=pl.col("ignore").fill_null("").str.split(","))

    shutil.rmtree(workspace.path / "cache/derived", ignore_errors=True)
    start = time.process_time()
    ranked = workspace.candidates(file=file)
    seconds = time.process_time() - start
    rows = cases.join(
        ranked.drop_nulls("rank").select("region", "trait", "id", ricekg=-pl.col("rank")),
        on=["region", "trait"],
    ).filter(~pl.col("id").is_in("ignore"))
    rows, regression_seconds = with_baselines(workspace, rows)
    with pl.Config(
        tbl_rows=-1, float_precision=3, tbl_formatting="MARKDOWN", tbl_hide_column_data_types=True
    ):
        print(
            pl.concat(share_in_top(rows, name) for name in ("ricekg", "regression", "annotations", "chance"))
        )
    print(
        f"CPU time: {seconds:.1f} s for all cases with their reasons, from an empty cache; "
        f"{regression_seconds / seconds:.1f} times that for the regressions alone."
    )


if __name__ == "__main__":
    main()
