"""Everything in a graph that speaks for a link between a gene and a term."""

from collections.abc import Sequence

import polars as pl

from ricekg.analysis.lookup.senses import sense, sense_words
from ricekg.kg.derived import once_per_graph
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.layer import CURATED, PREDICTED

type Ids = Sequence[str] | pl.Series

LINK_TYPES = ("AFFECTS", "RESISTS", "RESPONDS_TO", "HAS_FUNCTION", "ASSOCIATED_WITH")
# A `voice` is an independent witness: a paper or a database.
_SCHEMA = dict.fromkeys(("id", "term", "clue", "voice", "paper", "text"), pl.String)
_OPTIONAL = {"retracted": pl.Boolean, "experiment": pl.String}
_NATURAL = r"(?i)\bnatural(ly)?\b|\bQTL|quantitative trait|haplotype|allelic (variation|diversity)|domesticat"
_ENGINEERED = r"(?i)\bmutant|\bmutation|over-?expressi|knock(ing)?[- ]?(out|down)|loss[- ]of[- ]function|RNAi"


def clues(graph: Graph, genes: Ids, terms: Ids) -> pl.DataFrame:
    """A row for each `clue` that links a gene (`id`) to a `term`, with the `text` that gives it."""
    names = (
        graph.table("names")
        .filter(one_of("id", terms), ~one_of("field", ["id", "related"]))
        .select("name", "kind", term="id")
        .collect()
    )
    texts = pl.concat([_titles(graph, genes), _labels(graph, genes)], how="diagonal")
    worded = texts.join(_terms_in(texts["text"].unique(), names), on="text")
    responses = names.filter(pl.col("name").str.contains("^(cellular )?response to"), kind="Function")["term"]
    found = [_statements(graph, genes, terms, responses), _read_titles(graph, worded)]
    return pl.concat([pl.DataFrame(schema=_SCHEMA), *found], how="diagonal").select(*_SCHEMA)


@once_per_graph
def citations(graph: Graph) -> pl.DataFrame:
    """Each gene (`id`) with each `paper` cited for it, and the number of `genes` that share the paper."""
    cited = graph.table("edges").filter(type="DESCRIBED_IN").select(id="subject", paper="object")
    return cited.with_columns(genes=pl.len().over("paper")).collect()


def _table(graph: Graph, name: str) -> pl.LazyFrame:
    """With empty columns for those that this graph lacks."""
    return pl.concat([graph.table(name), pl.LazyFrame(schema=_OPTIONAL)], how="diagonal")


def _statements(graph: Graph, genes: Ids, terms: Ids, responses: Ids) -> pl.DataFrame:
    """The links' own evidence."""
    experiment = pl.coalesce("experiment", "perturbation")
    clue = (
        pl.when((pl.col("type") == "RESPONDS_TO") | one_of("object", responses))
        .then(pl.lit("response"))
        .when(tier=CURATED)
        .then(pl.lit("listing"))
        .when(type="ASSOCIATED_WITH")
        .then(pl.lit("keyword"))
        .when(experiment == "natural variation")
        .then(pl.lit("natural allele"))
        .when(experiment != "statement")
        .then(pl.lit("experiment"))
        .otherwise(pl.lit("statement"))
    )
    return (
        _table(graph, "evidence")
        .filter(one_of("object", terms), one_of("subject", genes), one_of("type", LINK_TYPES))
        .filter(pl.col("tier") != PREDICTED)
        .select(
            "paper",
            id="subject",
            term="object",
            clue=clue,
            voice=pl.coalesce("paper", "source"),
            text="sentence",
        )
        .collect()
    )


def _titles(graph: Graph, genes: Ids) -> pl.DataFrame:
    cited = citations(graph).filter(one_of("id", genes)).drop("genes")
    papers = _table(graph, "nodes").filter(
        one_of("id", cited["paper"].unique()), pl.col("retracted").ne_missing(True)
    )
    return cited.join(papers.select(paper="id", voice="id", text="name").collect(), on="paper")


def _labels(graph: Graph, genes: Ids) -> pl.DataFrame:
    """Genes' names, and RAP-DB's one line. Geneticists name a gene after what its mutant looks like."""
    is_own = one_of("id", genes)
    names = graph.table("names").filter(is_own, one_of("field", ["name", "name_zh"]))
    lines = graph.table("descriptions").filter(
        is_own, ~pl.col("text").str.starts_with("Similar to"), source="rapdb"
    )
    return pl.concat(
        [
            names.select("id", text="name", voice=pl.lit("name"), clue=pl.lit("name")),
            lines.select("id", "text", voice="source", clue=pl.lit("description")),
        ]
    ).collect()


def _terms_in(texts: pl.Series, names: pl.DataFrame) -> pl.DataFrame:
    """Each `text` with each `term` of whose name it has all the words, in any order."""
    is_chinese = pl.col("name").str.contains(r"\p{Han}")
    said = texts.to_frame("text").with_columns(said=sense_words(pl.col("text")).list.unique())
    words = said.select("text", word="said").explode("word")
    wanted = (
        names.filter(~is_chinese)
        .select("term", "kind", sense=sense(pl.col("name")))
        .unique()
        .with_columns(word=pl.col("sense").str.split(" "))
        .explode("word")
    )
    # Only texts with a name's rarest word need a closer look.
    rarest = wanted.join(words["word"].value_counts(), on="word", how="left").sort("count", "word")
    english = (
        rarest.unique(["term", "sense"], keep="first")
        .join(words, on="word")
        .join(said, on="text")
        .filter(pl.col("sense").str.split(" ").list.set_difference("said").list.len() == 0)
    )
    chinese = names.filter(is_chinese, pl.col("name").str.len_chars() > 1)
    held = pl.col("text").str.extract_many(chinese["name"].implode(), overlapping=True)
    chinese = said.select("text", name=held).explode("name").join(chinese, on="name")
    return pl.concat(found.select("text", "term", "kind") for found in (english, chinese)).unique()


def _read_titles(graph: Graph, worded: pl.DataFrame) -> pl.DataFrame:
    """Give each title its `clue`, by whether it names the gene, another of its paper's genes, or none."""
    titles = worded.drop_nulls("paper").select("paper", "text").unique()
    cited = citations(graph).join(titles, on="paper", how="semi")
    symbols = graph.table("names").filter(one_of("id", cited["id"].unique()), field="symbol")
    symbols = symbols.select("id", word=pl.col("key").str.replace_all("^os|-", "")).collect()
    title = pl.col("text").str.to_lowercase().str.replace_all(r"\bos", "")
    # A hyphen may lie inside a symbol, as in Pi-ta, or after it, as in Xa21-mediated.
    words = pl.format("{} {}", title, title.str.replace_all("[-.;]", "")).str.extract_all(r"\w+")
    named = (
        titles.select("paper", word=words)
        .explode("word")
        .join(symbols, on="word")
        .join(cited, on=["id", "paper"], how="semi")
    )
    is_named = pl.struct("id", "paper").is_in(named.select(pl.struct("id", "paper")).to_series().implode())
    is_claim = is_named & (pl.col("kind") == "Phenotype")
    clue = (
        pl.when(is_claim & pl.col("text").str.contains(_NATURAL))
        .then(pl.lit("title on an allele"))
        .when(is_claim & pl.col("text").str.contains(_ENGINEERED))
        .then(pl.lit("title on an experiment"))
        .when(is_claim)
        .then(pl.lit("title on the gene"))
        .when(is_named | ~one_of("paper", named["paper"]))
        .then(pl.lit("title"))
        .otherwise(pl.lit("title on another gene"))
    )
    return worded.with_columns(pl.coalesce("clue", clue)).drop("kind")
