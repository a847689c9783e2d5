"""The genes and the trait that a question about a network names."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from ricekg.analysis.gene_lists.matching import AMBIGUOUS, match_genes
from ricekg.analysis.lookup.find import candidates_for
from ricekg.analysis.traits.trait_genes import terms_asked, trait_genes
from ricekg.core.messages import RicekgError
from ricekg.core.notes import note
from ricekg.kg.graph import Graph

_NAMED = 10


class Trait(NamedTuple):
    """`genes` come in the order of `trait`, the best known first."""

    terms: pl.DataFrame
    genes: list[str]


def read_trait(graph: Graph, question: str) -> Trait:
    genes = trait_genes(graph, question, chromosome=None, curated_only=False)
    return Trait(terms_asked(graph, question, wanted_only=True), genes["id"].to_list())


def read_genes(graph: Graph, names: Sequence[str]) -> list[str]:
    """The id of each gene named. A symbol that genes share stands for the likeliest, and a note says so."""
    matches = match_genes(graph, names)
    unknown = matches.filter(pl.col("id").is_null())["input"].unique(maintain_order=True).to_list()
    if not matches["id"].count():
        if candidates_for(graph, unknown[0])["kind"][0] == "Phenotype":
            raise RicekgError(
                "trait_as_gene", "{name} is a trait. Give it with {param:trait}.", name=unknown[0]
            )
        raise RicekgError("not_a_gene", "No gene in the graph is called {name!r}.", name=unknown[0])
    if unknown:
        note(
            "genes_left_out",
            "{n:,} name(s) fit no gene and are left out: {names}.",
            n=len(unknown),
            names=unknown[:_NAMED],
        )
    is_shared = pl.col("status") == AMBIGUOUS
    shared = matches.filter(is_shared).group_by("input", maintain_order=True).agg("id")
    for name, (taken, *others) in shared.head(_NAMED).rows():
        note(
            "gene_taken",
            "{name} is taken for {id}. It is also a name of {others}: give an id to choose.",
            name=name,
            id=taken,
            others=others[:_NAMED],
        )
    taken = matches.filter(~is_shared | pl.col("item").is_first_distinct())
    return taken["id"].drop_nulls().unique(maintain_order=True).to_list()
