"""The strength of each gene's evidence for a trait, over all the terms that the trait stands for."""

import polars as pl

from ricekg.analysis.lookup.strength import PART, trait_strengths
from ricekg.analysis.traits.trait_senses import related, senses_of_terms, terms_meaning
from ricekg.analysis.traits.trait_terms import NARROWER
from ricekg.kg.graph import Graph

# What evidence on a trait that is studied with it counts for, such as grain size for grain width.
_NEAR = 0.5


def gene_strengths(graph: Graph, terms: pl.DataFrame, genes: pl.Series) -> pl.DataFrame:
    """`trait_strengths` for rows of `trait_terms`."""
    is_narrower = pl.col("relation") == NARROWER
    near = terms_meaning(graph, related(senses_of_terms(graph, terms.filter(~is_narrower)), "near"))
    weighted = pl.concat(
        [
            terms.select("trait", term="id", weight=pl.when(is_narrower).then(PART).otherwise(1.0)),
            near.select("trait", term="id", weight=_NEAR),
        ]
    )
    return trait_strengths(graph, genes, weighted.unique(["trait", "term"], keep="first"))
