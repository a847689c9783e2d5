"""The network around some genes or of a trait, as rows."""

import polars as pl

from ricekg.analysis.network.links import AGREEING, BETWEEN_GENES, TO_TRAITS, among, stated_links, touching
from ricekg.analysis.network.pathway import Link, backbone, coherent, core_genes, inside, with_relays_weighed
from ricekg.analysis.network.scope import Trait
from ricekg.kg.assembly.edges import EDGE
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.hierarchy import findings


def network(
    graph: Graph, seeds: list[str], trait: Trait | None, steps: int, min_papers: int, size: int, reduced: bool
) -> pl.DataFrame:
    """All its links. Those of the pathway, which has up to `size` genes, come first; then the best supported.

    Around `seeds`, the links of the seeds themselves go before all others.
    """
    genes = _reached(graph, seeds, trait, steps, min_papers) if seeds else trait.genes if trait else []
    is_supported = pl.col("papers") >= min_papers
    between = stated_links(graph, BETWEEN_GENES & among(genes)).filter(is_supported)
    if trait:
        to_trait = one_of("subject", genes) & one_of("object", trait.terms["id"])
        effects = stated_links(graph, TO_TRAITS & to_trait).filter(is_supported)
        ends = _main_terms(effects, trait.terms)
    else:
        effects = stated_links(graph, TO_TRAITS & one_of("subject", genes)).filter(is_supported)
        effects = effects.filter(pl.col("sign").is_not_null())
        ends = _main_trait(effects.filter(one_of("subject", seeds)))
        effects = effects.filter(one_of("subject", seeds) | one_of("object", ends))
    gene_links, trait_links = (
        _links(between),
        _links(effects.filter(one_of("object", ends)).with_columns(papers=AGREEING)),
    )
    if reduced:
        gene_links = coherent(gene_links, [link for link in trait_links if link.object in ends[:1]])
    gene_links = with_relays_weighed(gene_links)
    core = core_genes(gene_links, seeds, trait.genes if trait else [], size)
    gene_links, trait_links = inside(gene_links, core), inside(trait_links, core + ends)
    drawn = backbone(gene_links, trait_links, seeds) if reduced else gene_links + trait_links
    keys = pl.DataFrame([link[:3] for link in drawn], dict.fromkeys(EDGE, pl.String), orient="row")
    # Genes that only have the trait are the answer of `trait`, and no part of a network.
    linked = [*core, *between["subject"], *between["object"]]
    rows = pl.concat([between, effects.filter(one_of("subject", linked))])
    rows = rows.join(keys.with_columns(in_pathway=True), on=EDGE, how="left")
    rows = rows.with_columns(pl.col("in_pathway").fill_null(False))
    rows = rows.sort(~touching(seeds), ~pl.col("in_pathway"), "hedged", TO_TRAITS, -pl.col("weight"), *EDGE)
    return _named(graph, rows)


def _reached(graph: Graph, seeds: list[str], trait: Trait | None, steps: int, min_papers: int) -> list[str]:
    """The seeds, and the genes up to `steps` links from one. Given a trait, only its genes are reached."""
    genes = seeds
    for _step in range(steps):
        if min_papers > 1:
            links = stated_links(graph, BETWEEN_GENES & touching(genes)).filter(
                pl.col("papers") >= min_papers
            )
        else:
            links = findings(graph).filter(BETWEEN_GENES, touching(genes)).select(EDGE).collect()
        partners = {*links["subject"], *links["object"]}
        genes = sorted({*genes, *(partners.intersection(trait.genes) if trait else partners)})
    return genes


def _links(rows: pl.DataFrame) -> list[Link]:
    """What a paper only guesses is no part of a pathway."""
    return [Link(*row) for row in rows.filter(~pl.col("hedged")).select(Link._fields).rows()]


def _main_terms(effects: pl.DataFrame, terms: pl.DataFrame) -> list[str]:
    """For each name asked, its term with the most signed findings. Its terms need not share one scale."""
    weights = effects.group_by(id="object").agg(
        pl.sum("weight"), signed=pl.col("weight").filter(pl.col("sign").is_not_null()).sum()
    )
    ranked = terms.join(weights, on="id").sort(-pl.col("signed").round(3), -pl.col("weight").round(3), "id")
    return ranked.unique("trait", keep="first", maintain_order=True)["id"].to_list()


def _main_trait(effects: pl.DataFrame) -> list[str]:
    """The trait with the most signed findings, if there is any."""
    traits = effects.group_by("object").agg(pl.sum("weight").round(3)).sort(-pl.col("weight"), "object")
    return traits["object"].head(1).to_list()


def _named(graph: Graph, rows: pl.DataFrame) -> pl.DataFrame:
    names = dict(graph.nodes(pl.concat([rows["subject"], rows["object"]]), ("id", "name")).rows())
    subject, other = (pl.col(end).replace(names) for end in ("subject", "object"))
    return rows.select(
        subject, "type", other, "sign", "papers", "papers_positive", "papers_negative", "experiment",
        "sentence", "paper", "source", "address", "tier", "hedged", "in_pathway", "evidence",
        subject_id="subject", object_id="object",
    )  # fmt: skip
