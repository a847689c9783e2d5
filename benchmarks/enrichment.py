"""How often do random gene lists get a significant term, and how often is a planted term found?

    RICEKG_REAL_DATA=... python benchmarks/enrichment.py WORKSPACE

Lists are drawn from RAP loci, MSU loci, and the genes with a mean count of 10 or more in two experiments.
"""

import gzip
import os
import random
import sys
from pathlib import Path

import polars as pl

from ricekg import Workspace
from ricekg.analysis.enrichment.enriched_terms import ONTOLOGIES, Background, enrich
from ricekg.core.notes import collecting

DATA = Path(os.environ["RICEKG_REAL_DATA"], "genomics")
LISTS, SIZES, FDR, LEAST_COUNT = 20, (200, 2_000), 0.05, 10
PLANTED_GENES, PLANTED_AMONG, PLANTED_TERM_SIZES = 10, 200, (50, 200)


def rows_of(name: str) -> list[list[str]]:
    with gzip.open(DATA / name, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t") for line in lines][1:]


def expressed(name: str) -> list[str]:
    rows = rows_of(f"expression/{name}")
    return [gene for gene, *counts in rows if sum(map(float, counts)) >= LEAST_COUNT * len(counts)]


def main(workspace: Workspace) -> None:
    pools = {
        "RAP loci": [row[0] for row in rows_of("ids/rapdb_msu7_descriptions_20190412.txt.gz")],
        "MSU loci": [row[0] for row in rows_of("ids/msu7_locus_coordinates.tsv.gz")],
        "Zhai 2013": expressed("zhai2013_root_counts.tsv.gz"),
        "Reynoso 2019": expressed("reynoso2019_submergence_Os-counts.txt.gz"),
    }

    def significant(genes: list[str], background: Background) -> pl.Series:
        terms = enrich(workspace._graph(), {None: pl.Series(genes)}, background, ONTOLOGIES, False, 2)
        return terms.filter(pl.col("fdr") <= FDR)["id"]

    for name, names in pools.items():
        genes = workspace.genes(sorted(set(names)))["id"].drop_nulls().unique().sort()
        pool = genes.to_list()
        terms = workspace.enrich(pool, whole_genome=True).filter(
            pl.col("count").is_between(*PLANTED_TERM_SIZES)
        )
        for background in (Background("genome"), Background("unknown"), Background("tested", genes)):
            chance = random.Random(0)
            false = [
                len(significant(chance.sample(pool, size), background))
                for size in SIZES
                for _ in range(LISTS)
            ]
            found = [
                term
                in significant(
                    chance.sample(own, PLANTED_GENES) + chance.sample(pool, PLANTED_AMONG), background
                )
                for term, own in chance.sample(terms.sort("id")["id", "genes"].rows(), LISTS)
            ]
            print(
                f"{name:13} {background.kind:8} "
                f"lists with a false term: {len(false) - false.count(0)}/{len(false)}; "
                f"mean {sum(false) / len(false):.1f}; planted terms found: {found.count(True)}/{LISTS}",
                flush=True,
            )


if __name__ == "__main__":
    with collecting():
        main(Workspace(sys.argv[1]))
