"""Why a gene is a candidate for a trait: its score, a reason in words, a path and the path's evidence."""

from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from ricekg.analysis.candidates.profiles import PARTNER, SYMBOL, WORD, gene_keywords, ranking_links, words_of
from ricekg.analysis.lookup.find import shown_name
from ricekg.analysis.traits.trait_genes import answer_each
from ricekg.analysis.traits.trait_terms import NARROWER
from ricekg.core.messages import _, phrase
from ricekg.kg.derived import once_per_graph
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.layer import CURATED

if TYPE_CHECKING:
    from ricekg.analysis.candidates.ranker import Ranker

_WHY = pl.Schema({"trait": str, "id": str, "score": float, "reason": str, "path": str, "evidence": list[str]})
_HAS = {
    "Domain": phrase("Has the domain"),
    "Function": phrase("Has the GO term"),
    "GeneFamily": phrase("Is in the family"),
    "Keyword": phrase("Occurs in a paper with the keyword"),
    "Paper": phrase("Is described in"),
    WORD: phrase("Is described with the word"),
    SYMBOL: phrase("Has a symbol that starts with"),
}


class Traits(NamedTuple):
    known: pl.DataFrame
    hinted: pl.DataFrame
    words: dict[str, list[str]]


@once_per_graph
def read_traits(graph: Graph, names: tuple[str, ...]) -> Traits:
    """Find the traits' genes and words. Kept, as people ask about one trait for many regions."""
    terms, links = answer_each(graph, names)
    hinted = (
        gene_keywords(graph)
        .join(terms.lazy().select("trait", term="id"), on="term")
        .select("trait", "id")
        .collect()
    )
    return Traits(_known_genes(_with_sources_of_tier(graph, links)), hinted, _words(graph, terms))


def _with_sources_of_tier(graph: Graph, links: pl.DataFrame) -> pl.DataFrame:
    """Keep the sources that state each link at its tier: one that has it only in text did not curate it."""
    stating = (
        graph.table("evidence")
        .filter(one_of("object", links["term_id"].unique()))
        .group_by("type", "tier", id="subject", term_id="object")
        .agg(stating=pl.col("source").unique())
        .collect()
    )
    joined = links.join(stating, on=["type", "tier", "id", "term_id"], how="left", maintain_order="left")
    sources = pl.col("sources").list.set_intersection(pl.coalesce("stating", "sources"))
    return joined.with_columns(sources).drop("stating")


def _known_genes(links: pl.DataFrame) -> pl.DataFrame:
    """Each gene's strongest link to each trait, the best supported genes first."""
    cited = pl.col("papers").explode().drop_nulls().unique(maintain_order=True)
    return (
        links.unique(["trait", "id"], keep="first", maintain_order=True)
        .drop("papers")
        .join(links.group_by("trait", "id").agg(cited), on=["trait", "id"])
        .sort("tier", pl.col("evidence").list.len(), "id", descending=[False, True, False])
        .select(
            "trait",
            "id",
            "papers",
            "term_id",
            "sources",
            known="tier",
            support=pl.col("evidence").list.len().cast(pl.Int64),
            link=pl.format("-{}-> {}", "type", "term_id"),
            proof=pl.col("evidence").list.first(),
        )
    )


def weigh(graph: Graph, traits: Traits, asked: pl.DataFrame) -> pl.DataFrame:
    """A row for each `trait` and `id` in `asked`."""
    pairs = asked.select("trait", "id").drop_nulls().unique()
    if pairs.is_empty():
        return pl.DataFrame(schema=_WHY)
    ranker, (known, hinted, words) = _ranker(graph), traits
    scored = pl.concat(
        ranker.score(
            known.filter(trait=pl.lit(trait))["id"],
            hinted.filter(trait=pl.lit(trait))["id"],
            words.get(trait, []),
            rows["id"],
        ).with_columns(trait=pl.lit(trait))
        for (trait,), rows in pairs.group_by("trait")
    )
    shared = ranker.features.select("kind", "name", feature_id="feature")
    examples = known.join(ranker.genes.select("id", "name"), on="id").select(
        "trait", example="id", example_name="name", example_link="link", example_proof="proof"
    )
    rows = (
        scored.hstack(shared.select(pl.all().gather(scored["feature"])))
        .join(examples, on=["trait", "example"], how="left")
        .join(known, on=["trait", "id"], how="left")
    )
    # A link between two genes is a feature of just those two, so its other end is the example.
    rows = rows.with_columns(feature_id=pl.when(kind=PARTNER).then("example").otherwise("feature_id"))
    arrows = _arrows(graph, rows)
    rows = rows.join(arrows, on=["id", "feature_id"], how="left").join(
        arrows.select("feature_id", example="id", back="back", back_proof="own_proof"),
        on=["example", "feature_id"],
        how="left",
    )
    terms = graph.nodes(pl.concat([rows["term_id"], rows["feature_id"]]).drop_nulls().unique())
    names = dict(terms.select("id", shown_name()).iter_rows())
    return rows.select("trait", "id", "score", reason=_reason(names), path=_path(), evidence=_evidence())


@once_per_graph
def _ranker(graph: Graph) -> "Ranker":
    from ricekg.analysis.candidates.ranker import Ranker

    return Ranker(graph)


def _words(graph: Graph, terms: pl.DataFrame) -> dict[str, list[str]]:
    """The words of each trait's names, with repeats."""
    direct = terms.filter(pl.col("relation") != NARROWER).select("trait", "id")
    names = graph.table("names").filter(one_of("id", direct["id"]), one_of("field", ["name", "synonym"]))
    words = names.select("id", word=words_of(pl.col("name"))).explode("word").drop_nulls().collect()
    return dict(direct.join(words, on="id").group_by("trait").agg("word").iter_rows())


def _arrows(graph: Graph, rows: pl.DataFrame) -> pl.DataFrame:
    """The link between each gene and each feature that is a node, written in both directions."""
    genes = pl.concat([rows["id"], rows["example"].drop_nulls()]).unique()
    ends = pl.concat([rows["feature_id"].drop_nulls(), rows.filter(kind=PARTNER)["id"]]).unique()
    edges = (
        ranking_links(graph)
        .filter(one_of("subject", genes), one_of("object", ends))
        .sort("tier", "type")
        .select("subject", "type", "object", own_proof=pl.col("evidence").list.first())
        .collect()
    )
    forth, back = pl.format("-{}->", "type"), pl.format("<-{}-", "type")
    between_genes = edges.filter(one_of("object", genes))
    return pl.concat(
        [
            edges.select("type", "own_proof", id="subject", feature_id="object", forth=forth, back=back),
            between_genes.select(
                "type", "own_proof", id="object", feature_id="subject", forth=back, back=forth
            ),
        ]
    ).unique(["id", "feature_id"], keep="first")


def _reason(names: dict[str, str]) -> pl.Expr:
    """The gene's own link to the trait, or else what it shares with the trait's genes. `names` are by id."""
    link = {"term": pl.col("term_id").replace(names), "sources": pl.col("sources").list.join(", ")}
    stated = (
        pl.when(known=CURATED)
        .then(phrase("Curated for {term} ({sources}).", **link).column())
        .otherwise(phrase("Linked in text to {term} ({sources}).", **link).column())
    )
    mention = phrase('Its annotations or papers mention "{word}".', word=pl.col("word")).column()
    indirect = pl.concat_str(_shared_feature(names), mention, separator=" ", ignore_nulls=True)
    return pl.coalesce(stated, indirect.replace("", _("Shares nothing telling with the trait's genes.")))


def _shared_feature(names: dict[str, str]) -> pl.Expr:
    verbs = {kind: str(verb) for kind, verb in _HAS.items()}
    facts = {
        "has": pl.col("kind").replace_strict(verbs, default=pl.lit(_("Is linked to"))),
        "name": pl.col("feature_id").replace_strict(names, default=pl.col("name"), return_dtype=pl.String),
        "n": pl.col("shared"),
        "size": pl.col("size"),
        "gene": pl.col("example_name"),
    }
    binds = phrase("Regulates, is regulated by or binds {gene}, which is linked to the trait.", **facts)
    partner = phrase("Is linked to {gene}, which is linked to the trait.", **facts)
    one = phrase('{has} "{name}": 1 of {size} such genes is linked to the trait, such as {gene}.', **facts)
    some = phrase(
        '{has} "{name}": {n} of {size} such genes are linked to the trait, such as {gene}.', **facts
    )
    return pl.coalesce(
        pl.when(one_of("type", ["REGULATES", "INTERACTS_WITH"])).then(binds.column()),
        pl.when(kind=PARTNER).then(partner.column()),
        pl.when(shared=1).then(one.column()).otherwise(some.column()),
    )


def _path() -> pl.Expr:
    onward = pl.format("{} {}", "example", "example_link")
    return pl.format(
        "{} {}",
        "id",
        pl.coalesce(
            "link",
            pl.when(kind=PARTNER).then(pl.format("{} {}", "forth", onward)),
            pl.format("{} {} {} {}", "forth", "feature_id", "back", onward),
            pl.format('- {} "{}" - {}', "kind", "name", onward),
        ),
    )


def _evidence() -> pl.Expr:
    """One entry for each link of the path."""
    indirect = pl.when(pl.col("proof").is_null()).then(pl.col("own_proof", "back_proof", "example_proof"))
    return pl.concat_list("proof", indirect).list.drop_nulls()
