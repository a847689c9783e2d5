"""What the ranker knows of each gene before it hears of any trait. All of it comes from the graph."""

import polars as pl

from ricekg.kg.derived import kept_on_disk
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.hierarchy import annotations
from ricekg.kg.layer import CURATED
from ricekg.kg.schema import RELATIONSHIPS

WORD, SYMBOL, PARTNER = "word", "symbol", "partner"
_RANKING = [name for name, link in RELATIONSHIPS.items() if link.ranks]
_PSEUDOCOUNT = 20


def ranking_links(graph: Graph) -> pl.LazyFrame:
    """The annotations whose type is declared to rank."""
    return annotations(graph).filter(one_of("type", _RANKING))


@kept_on_disk
def gene_profiles(graph: Graph) -> pl.DataFrame:
    """Each gene's numbers of `traits` and `symbols`, and a `prior`: the share of like genes with a trait."""
    counts = (
        ranking_links(graph)
        .group_by(id="subject")
        .agg(
            traits=((pl.col("type") == "AFFECTS") & (pl.col("tier") == CURATED)).sum(),
            has_domain=(pl.col("type") == "HAS_DOMAIN").any(),
        )
    )
    symbols = graph.table("names").filter(field="symbol").group_by("id").agg(symbols=pl.n_unique("key"))
    # Signs of a sound gene model that are there before anyone studies it.
    stratum = (
        "has_domain",
        pl.col("msu").list.len().fill_null(0) > 0,
        pl.col("id").str.contains("^Os").alias("is_rap"),
        pl.col("id").str.contains("^Os.*00$").alias("is_from_first_release"),
        (pl.col("end") - pl.col("start") > 1_000).alias("is_long"),
    )
    is_studied = pl.col("traits") > 0
    base_rate = (is_studied.sum() + 1) / (pl.len() + 1)
    return (
        graph.table("nodes")
        .filter(kind="Gene")
        .join(counts, on="id", how="left")
        .join(symbols, on="id", how="left")
        .with_columns(pl.col("traits", "symbols").fill_null(0), pl.col("has_domain").fill_null(False))
        .select(
            "id",
            "name",
            "traits",
            "symbols",
            prior=(is_studied.sum().over(stratum) + _PSEUDOCOUNT * base_rate)
            / (pl.len().over(stratum) + _PSEUDOCOUNT),
        )
        .sort("id")
        .collect()
    )


@kept_on_disk
def features(graph: Graph) -> pl.DataFrame:
    """Whatever two or more genes share: a term, a paper, a link, a word, or the stem of their symbols."""
    others = graph.table("nodes").select("kind", "name", object="id")
    links = ranking_links(graph).select("object", id="subject").join(others, on="object")
    terms, ends = links.filter(pl.col("kind") != "Gene"), pl.concat_list("id", "object")
    pairs = links.filter(kind="Gene").select(id=ends, feature=ends.list.sort().list.join(" "))
    stems = (
        graph.table("names")
        .filter(field="symbol")
        .select(
            "id", feature=pl.col("key").str.replace("^os", "").str.extract("^([a-z]{2,})").str.to_uppercase()
        )
    )
    texts = pl.concat([_names(graph), _descriptions(graph).filter(field="rapdb")])
    own = {PARTNER: pairs.explode("id"), SYMBOL: stems, WORD: _words(texts).select("id", feature="word")}
    shared = pl.concat(
        [
            terms.select("id", "kind", "name", feature="object"),
            gene_keywords(graph).select("id", "kind", "name", "feature"),
            *(
                rows.select("id", kind=pl.lit(kind), name="feature", feature="feature")
                for kind, rows in own.items()
            ),
        ]
    )
    return (
        _numbered(graph, shared.drop_nulls())
        .group_by("kind", "feature")
        .agg(pl.first("name"), genes=pl.col("gene").unique().sort())
        .filter(pl.col("genes").list.len() > 1)
        .sort("kind", "feature")
        .collect()
    )


@kept_on_disk
def trait_words(graph: Graph) -> pl.DataFrame:
    """Each word of any trait's name, the `traits` that use it, and the `genes` and `fields` that hold it."""
    names = graph.table("names").filter(
        one_of("kind", ["Phenotype", "Pathology", "Environment", "Chemical", "Keyword"]),
        one_of("field", ["name", "synonym"]),
    )
    vocabulary = (
        _words(names.select("id", "kind", text="name"))
        .group_by("word")
        .agg(traits=pl.col("id").filter(kind="Phenotype").n_unique())
    )
    linked = _words(
        graph.table("nodes").filter(pl.col("kind") != "Gene").select(object="id", field="kind", text="name")
    )
    through_links = (
        ranking_links(graph)
        .select("object", id="subject")
        .join(linked.join(vocabulary, on="word", how="semi"), on="object")
    )
    in_text = _words(pl.concat([_names(graph), _descriptions(graph)]))
    keywords = gene_keywords(graph)
    in_keywords = pl.concat(
        [
            _words(keywords.filter(pl.col("term").is_null()).select("id", field="kind", text="name")),
            keywords.join(linked, left_on="term", right_on="object").select("id", "field", "word"),
        ]
    )
    held = pl.concat([in_text, in_keywords, through_links.select("id", "field", "word")])
    return (
        _numbered(graph, held.join(vocabulary, on="word"))
        .group_by("word", "traits", "gene")
        .agg(fields=pl.n_unique("field"))
        .sort("word", "gene")
        .group_by("word", "traits", maintain_order=True)
        .agg("fields", genes="gene")
        .collect()
    )


def words_of(text: pl.Expr) -> pl.Expr:
    """English words in lower case, without a plural's s."""
    singular = text.str.to_lowercase().str.replace_all(r"([a-z]{2}[a-hj-rtv-z])s\b", "${1}")
    return singular.str.extract_all("[a-z][a-z0-9]{2,}")


def _words(texts: pl.LazyFrame) -> pl.LazyFrame:
    return texts.with_columns(word=words_of(pl.col("text"))).drop("text").explode("word").drop_nulls("word")


def gene_keywords(graph: Graph) -> pl.LazyFrame:
    """Words that occur with a gene in a paper. Most are no evidence for a link, yet they tell genes apart."""
    if "keywords" not in graph.snapshot.manifest["files"]:
        return pl.LazyFrame(schema=dict.fromkeys(("id", "kind", "name", "feature", "term"), pl.String))
    genes = graph.table("names").filter(kind="Gene", field="id").select("id", gene="name")
    feature = pl.format("keyword {}", pl.coalesce("term", "keyword"))
    return (
        graph.table("keywords")
        .join(genes, on="gene")
        .select(
            "id", "term", kind=pl.lit("Keyword"), name=pl.col("keyword").min().over(feature), feature=feature
        )
    )


def _names(graph: Graph) -> pl.LazyFrame:
    return graph.table("names").filter(kind="Gene", field="name").select("id", "field", text="name")


def _descriptions(graph: Graph) -> pl.LazyFrame:
    return graph.table("descriptions").select("id", field="source", text="text")


def _numbered(graph: Graph, rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.join(gene_profiles(graph).lazy().select("id").with_row_index("gene"), on="id")
