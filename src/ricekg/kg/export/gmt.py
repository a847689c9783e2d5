"""GMT gene sets: a line for each term, with the loci linked to it or to a narrower term."""

from typing import BinaryIO

import polars as pl

from ricekg.core.messages import RicekgError
from ricekg.core.notes import note
from ricekg.kg.export.writing import Export, printable, write_lines
from ricekg.kg.graph import one_of
from ricekg.kg.hierarchy import NESTING, reach
from ricekg.kg.schema import TERM_KINDS


def write(export: Export, file: BinaryIO) -> None:
    terms = export.nodes.filter(one_of("kind", TERM_KINDS)).select(other="id", name="name")
    genes = export.nodes.filter(kind="Gene")
    links = export.edges.filter(one_of("subject", genes["id"]), one_of("object", terms["other"]))
    own = pl.when(pl.col("id").str.starts_with("Os")).then("id")
    loci = genes.select(subject="id", locus="msu" if export.msu else pl.concat_list(own))
    loci = loci.explode("locus").drop_nulls()
    steps = export.edges.filter(one_of("type", NESTING)).select(other="subject", next="object")
    sets = (
        links.select("subject", term="object")
        .join(loci, on="subject")
        .join(reach(links["object"], steps), on="term")
        .group_by("other")
        .agg(pl.col("locus").unique().sort().str.join("\t"))
        .join(terms, on="other")
        .sort("other")
    )
    system = "MSU" if export.msu else "RAP"
    if sets.is_empty():
        raise RicekgError(
            "no_gene_sets",
            "No gene with a {system} locus is linked to a term here, so there is no gene set. "
            "A query must return the genes and their terms, like `RETURN g, r, t`.",
            system=system,
        )
    name = printable(pl.col("name")).str.replace_all(r"\s+", " ")
    write_lines(file, sets, pl.col("other"), "\t", name, "\t", pl.col("locus"))
    unplaced = links.join(loci, on="subject", how="anti")["subject"].n_unique()
    note(
        "gene_sets",
        "{sets:,} gene set(s). {n:,} gene(s) have no {system} locus and are in none.",
        sets=len(sets),
        n=unplaced,
        system=system,
    )
