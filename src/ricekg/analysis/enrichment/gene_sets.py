"""From a user's names to the lists to test, and their background."""

from collections.abc import Sequence

import polars as pl

from ricekg.analysis.enrichment.enriched_terms import Background
from ricekg.analysis.enrichment.results_tables import Results
from ricekg.analysis.gene_lists.matching import AMBIGUOUS, UNMATCHED, match_genes
from ricekg.core.messages import Message, RicekgError, phrase
from ricekg.core.notes import note
from ricekg.kg.graph import Graph

type Lists = dict[str | None, pl.Series]

_NAMED_IN_NOTE = 10


def gene_sets(
    graph: Graph, cells: list[str], results: Results | None, measured: list[str] | None, whole_genome: bool
) -> tuple[Lists, Background]:
    """The genes of each direction, or of the one list, and those that they are to be compared with."""
    if measured is not None and whole_genome:
        raise RicekgError(
            "two_backgrounds", "Give {param:background_file} or {param:whole_genome}, not both."
        )
    lists: Lists
    if results is None:
        genes = _genes(graph, cells, phrase("list"))
        lists = {None: genes["id"].unique()}
    else:
        genes = _genes(graph, results.tested["cell"].to_list(), phrase("results table"))
        chosen = genes.with_columns(results.tested["direction"].gather(genes["row"])).drop_nulls()
        lists = {
            str(key): rows["id"].unique()
            for (key,), rows in chosen.sort("direction").group_by("direction", maintain_order=True)
        }
        if not lists:
            raise RicekgError(
                "no_changed_gene", "No row that passes is a known gene. Check them with {op:genes}."
            )
    if measured is not None:
        universe = _genes(graph, measured, phrase("background"))["id"].unique()
        _check_within(pl.concat(lists.values()), universe)
        return lists, Background("given", universe)
    if whole_genome:
        return lists, Background("genome")
    if results and results.is_whole:
        return lists, Background("tested", genes["id"].unique())
    note(
        "cautious_test",
        "With no background the test is cautious, and may miss weak enrichment. Give a whole results table "
        "or {param:background_file}; or {param:whole_genome}, if any gene could have made the list.",
    )
    return lists, Background("unknown")


def _check_within(listed: pl.Series, universe: pl.Series) -> None:
    outside = len(set(listed) - set(universe))
    if outside == listed.n_unique():
        raise RicekgError(
            "list_outside_background",
            "No gene of the list is in the background. The background should hold the list.",
        )
    if outside:
        note("off_background", "{n:,} listed gene(s) are not in the background, and are left out.", n=outside)


def _genes(graph: Graph, texts: Sequence[str], what: Message) -> pl.DataFrame:
    """The `id` of each gene that `texts` name, with its `row` among them."""
    matches = match_genes(graph, texts).filter(pl.col("input") != "")
    first = matches.filter(pl.col("item").is_first_distinct())
    is_passed_over = (pl.col("status") == AMBIGUOUS) & ~pl.col("item").is_first_distinct()
    genes = matches.filter(~is_passed_over).select("row", "id").drop_nulls()
    if genes.is_empty():
        raise RicekgError(
            "no_gene_in_list", "No name in the {what} is a known gene. Check it with {op:genes}.", what=what
        )
    counts = {status: len(first.filter(status=status)) for status in (UNMATCHED, AMBIGUOUS)}
    note(
        "list_matched",
        "The {what}: {names:,} name(s) give {genes:,} gene(s); {unmatched:,} unmatched, {ambiguous:,} "
        "ambiguous (the likeliest gene is taken).",
        what=what,
        names=len(first),
        genes=genes["id"].n_unique(),
        **counts,
    )
    unmatched = first.filter(status=UNMATCHED)["input"].unique(maintain_order=True)
    if names := [name[:40] for name in unmatched.head(_NAMED_IN_NOTE)]:
        note(
            "unmatched_in_list",
            "Among the unmatched: {names}. {op:genes} shows how each is read.",
            names=names,
        )
    taken = first.filter(status=AMBIGUOUS).unique("input", maintain_order=True).head(_NAMED_IN_NOTE)
    if pairs := [f"{name[:40]} → {gene}" for name, gene in taken["input", "id"].rows()]:
        note("ambiguous_taken", "Among the ambiguous: {pairs}. Give a locus to choose another.", pairs=pairs)
    return genes
