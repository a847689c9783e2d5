"""The known genes of a trait, with their directions, experiments and references."""

from typing import NamedTuple

import polars as pl

from ricekg.analysis.lookup.gene_papers import ranked_papers
from ricekg.analysis.lookup.protein import protein_claims
from ricekg.analysis.lookup.strength import CAUSAL, REASONS
from ricekg.analysis.lookup.wording import effect
from ricekg.analysis.reading.papers import finding_papers
from ricekg.analysis.traits.trait_genes import terms_asked, trait_genes
from ricekg.core.frames import frame
from ricekg.core.messages import SENTENCES, Message, RicekgError, _, joined, phrase
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.inputs.registry import source_label

_EXPERIMENTS = (phrase("mutant"), phrase("knock-down"), phrase("overexpression"), phrase("natural variation"))


class Report(NamedTuple):
    """`genes` cite the rows of `references` by their number, counted from 1."""

    title: str
    paragraphs: list[str]
    genes: pl.DataFrame
    references: pl.DataFrame


def known_genes(graph: Graph, trait: str, limit: int) -> Report:
    terms = terms_asked(graph, trait)
    if terms["trait"].n_unique() > 1:
        raise RicekgError(
            "one_trait_per_report", "A report covers one trait, and {text!r} names several.", text=trait
        )
    term = terms.select("name", "name_zh", "kind").row(0)
    linked = trait_genes(graph, trait, None, False)
    causal = linked.filter(one_of("why", CAUSAL))
    if causal.is_empty():
        raise RicekgError(
            "nothing_to_report",
            "No gene has a finding on {trait!r}. {op:trait} lists the {n:,} that respond or are only listed.",
            trait=trait,
            n=len(linked),
        )
    genes = causal.head(limit)
    papers = ranked_papers(graph, genes["id"]).filter(~pl.col("retracted"))
    # A gene's best paper on the trait is cited, and the best for each kind of experiment.
    on_trait = papers.join(finding_papers(graph, genes), on=["gene", "id"], maintain_order="left").filter(
        pl.col("gene").is_first_distinct()
        | (pl.struct("gene", "experiment").is_first_distinct() & pl.col("experiment").is_not_null())
    )
    nodes = {node["id"]: node for node in graph.nodes(genes["id"], ("id", "name", "aliases")).to_dicts()}
    numbers: dict[str, int] = {}

    def cite(ids: list[str], sources: list[str]) -> str:
        cited = sorted({numbers.setdefault(id, len(numbers) + 1) for id in ids})
        return f"[{', '.join(map(str, cited or map(source_label, sources)))}]"

    rows = []
    for gene in genes.to_dicts():
        id, sign = gene["id"], gene["sign"]
        products = [
            f"{claim.text} {cite([claim.paper] if claim.paper else [], [claim.source or ''])}"
            for claim in protein_claims(graph, nodes[id], papers.filter(gene=id))[:1]
        ]
        cited = cite(on_trait.filter(gene=id)["id"].to_list(), gene["sources"])
        direction = str(effect(sign, *term) if sign else phrase("not stated"))
        experiment = _experiment(gene["experiment"], gene["why"])
        rows.append(
            (id, nodes[id]["name"], next(iter(products), None), sign, direction, str(experiment), cited)
        )
    columns = dict.fromkeys(("id", "symbol", "product", "sign", "direction", "experiment", "references"), str)
    table = frame(rows, **columns)
    references = frame(([id] for id in numbers), id=str).join(
        papers.unique("id"), on="id", maintain_order="left"
    )
    paragraphs = [_overview(trait, table, len(causal), len(linked)), _method(graph)]
    return Report(_("Known genes for {trait}", trait=trait), list(map(str, paragraphs)), table, references)


def _experiment(experiments: str | None, why: str) -> Message:
    done = [one for one in _EXPERIMENTS if one.template in (experiments or "")]
    return joined(done) if done else REASONS[why]


def _overview(trait: str, table: pl.DataFrame, causal: int, linked: int) -> Message:
    sentences = [
        phrase(
            "{causal:,} rice genes have a reported finding on {trait}, and {others:,} more only respond or "
            "are listed by a database. The table gives the {n} with the strongest evidence.",
            causal=causal,
            trait=trait,
            others=linked - causal,
            n=len(table),
        )
    ]
    for group in table.drop_nulls("sign").sort("sign", maintain_order=True).partition_by("sign"):
        cited = [f"{symbol} {references}" for symbol, references in group["symbol", "references"].rows()]
        sentences.append(
            phrase("For {genes}, the working gene {effect}.", genes=cited, effect=group["direction"][0])
        )
    return joined(sentences, SENTENCES)


def _method(graph: Graph) -> Message:
    return phrase(
        "ricekg read the directions and experiments from abstracts and gene pages, in a graph built on "
        "{date}. Check them against the papers before you cite them.",
        date=graph.snapshot.manifest["built"][:10],
    )
