"""The symbol that researchers use for a gene, which is not always the databases' first: Hd1, not SE1."""

import polars as pl

from ricekg.core.messages import SEMICOLONS, Message, joined, phrase
from ricekg.kg.assembly.identity import Conflict
from ricekg.kg.inputs.records import Passage, Records
from ricekg.kg.inputs.registry import source_label

DISPUTED_LOCUS = "locus"
_WORD = r"[A-Za-z0-9]+(?:[-.;][A-Za-z0-9]+)*"
_TITLE_POINTS, _ABSTRACT_POINTS = 3, 1
_FEWEST_POINTS = 8
_CLEAR_LEAD = 1.25
_MOST_BEARERS = 3
_USUAL_SHARE = 0.2  # of a gene's papers
_SINCE = 2000  # earlier papers use the symbols of classical genetics
_STEM = pl.col("key").str.strip_prefix("os").alias("stem")


def symbol_usage(
    records: Records, keys: pl.DataFrame, uses: pl.DataFrame, nodes: pl.DataFrame, evidence: pl.DataFrame
) -> pl.DataFrame:
    """A row for each `paper` of a gene that spells one of its symbols, with more `points` for the title."""
    recent = nodes.filter(pl.col("year").fill_null(_SINCE) >= _SINCE, pl.col("title").is_not_null())
    titles = recent.select(paper="id", text="title", points=_TITLE_POINTS)
    abstracts = (
        records[Passage]
        .join(keys, left_on="paper", right_on="key")
        .select(paper="id", text="text", points=_ABSTRACT_POINTS)
        .join(titles, on="paper", how="semi")
    )
    cited = evidence.filter(type="DESCRIBED_IN").select(paper="object", id="subject").unique()
    spellings = uses.filter(field="symbol").select("id", "name", "key", _STEM).unique()
    words = pl.col("text").str.replace_all("-[a-z]{4,}", " ").str.extract_all(_WORD)  # Hd1-mediated
    return (
        pl.concat([titles, abstracts])
        .join(cited, on="paper", how="semi")
        .select("paper", "points", name=words.list.unique())
        .explode("name")
        .join(spellings, on="name", how="semi")
        .join(cited, on="paper")
        .join(spellings, on=["id", "name"])
        .group_by("id", "name", "key", "stem", "paper")
        .agg(pl.max("points"))
    )


def with_usual_symbols(shown: pl.DataFrame, uses: pl.DataFrame, usage: pl.DataFrame) -> pl.DataFrame:
    """Replace a symbol of `shown` where the gene's papers prefer another one."""
    symbols = uses.filter(field="symbol").with_columns(_STEM)
    by_stem = (
        usage.group_by("id", "stem", "paper")
        .agg(pl.max("points"))
        .group_by("id", "stem")
        .agg(pl.sum("points"))
    )
    present = (
        shown.select("id", name="symbol")
        .join(symbols, on=["id", "name"])
        .join(by_stem, on=["id", "stem"])
        .group_by("id")
        .agg(rival=pl.max("points"))
    )
    agreed = (
        symbols.filter(~pl.col("copied"))
        .with_columns(
            bearers=pl.col("id").n_unique().over("stem"), is_claimed=pl.col("primary").any().over("stem")
        )
        .group_by("id", "stem")
        .agg(pl.col("source").n_unique(), pl.any("primary"), pl.first("bearers", "is_claimed"))
    )
    # A family's name, such as NF-YA, is in many papers too, but many genes bear it, or it has no number.
    is_specific = (pl.col("source") > 1) | pl.col("stem").str.contains(r"\d")
    is_own = (pl.col("bearers") <= _MOST_BEARERS) & (
        pl.col("primary") | (is_specific & ~pl.col("is_claimed"))
    )
    is_better = is_own & (pl.col("points") > _CLEAR_LEAD * pl.col("rival").fill_null(0))
    is_respelling = pl.col("name").str.to_lowercase() == pl.col("symbol").str.to_lowercase()
    # A mutant is written in small letters, so they name a gene only where papers clearly prefer them.
    is_small = pl.col("name") == pl.col("name").str.to_lowercase()
    usual = (
        usage.group_by("id", "stem", "name")
        .agg(spelled=pl.sum("points"))
        .with_columns(pl.when(is_small).then(pl.col("spelled") / 2).otherwise("spelled").alias("spelled"))
        .join(by_stem, on=["id", "stem"])
        .join(agreed, on=["id", "stem"], how="left")
        .join(shown.select("id", "symbol"), on="id")
        .join(present, on="id", how="left")
        .filter(pl.col("points") >= _FEWEST_POINTS, is_better | is_respelling)
        .sort("points", "spelled", "name", descending=[True, True, False])
        .unique("id", keep="first")
        .select("id", usual="name")
    )
    return (
        shown.join(usual, on="id", how="left")
        .with_columns(symbol=pl.coalesce("usual", "symbol"))
        .drop("usual")
    )


def disputed_loci(uses: pl.DataFrame, usage: pl.DataFrame) -> pl.DataFrame:
    """Pairs of loci that sources take for one gene: they share a symbol, and the papers that use it.

    Namesakes have papers of their own. Some source puts the symbol first for the locus `id`, and at least as
    many give it to the `other`.
    """
    claims = (
        uses.filter(pl.col("field") == "symbol", ~pl.col("copied"), ~pl.col("id").str.contains(":"))
        .group_by("id", "key")
        .agg(pl.any("primary"), sources=pl.col("source").unique().sort())
        .join(usage.group_by("id", "key").agg(papers=pl.col("paper").unique()), on=["id", "key"])
    )
    named = usage.group_by("id").agg(named=pl.col("paper").n_unique())
    others = claims.join(named, on="id").select(
        "key",
        other="id",
        other_sources="sources",
        other_papers="papers",
        is_usual_there=pl.col("primary") | (pl.col("papers").list.len() >= _USUAL_SHARE * pl.col("named")),
    )
    shared = pl.col("papers").list.set_intersection("other_papers").list.len()
    is_same_gene = 2 * shared > pl.col("papers").list.len()
    votes, other_votes = (pl.col(column).list.len() for column in ("sources", "other_sources"))
    return (
        claims.filter("primary")
        .join(others, on="key")
        .filter(pl.col("sources") != pl.col("other_sources"), votes <= other_votes, is_same_gene)
        .join(usage.group_by("key").agg(usual=pl.col("name").mode().min()), on="key")
        .select(
            "id",
            "usual",
            "sources",
            "other",
            "other_sources",
            "is_usual_there",
            _STEM,
            is_outvoted=(votes == 1) & (other_votes > 1),
        )
    )


def without_outvoted(uses: pl.DataFrame, disputed: pl.DataFrame) -> pl.DataFrame:
    """Of a locus that one source alone gives a symbol against several, keep only other first symbols."""
    lost = disputed.filter("is_outvoted").group_by("id").agg(lost="stem")
    is_other = (pl.col("field") == "symbol") & pl.col("primary") & ~pl.col("lost").list.contains(_STEM)
    return uses.join(lost, on="id", how="left").filter(pl.col("lost").is_null() | is_other).drop("lost")


def locus_conflicts(disputed: pl.DataFrame) -> list[Conflict]:
    """Tell each locus of a pair that goes by the symbol which source says what."""
    conflicts: list[Conflict] = []
    for gene, symbol, sources, other, other_sources, is_usual_there, *_ in disputed.sort(
        "id", "other"
    ).iter_rows():
        claims = sorted([(gene, sources), (other, other_sources)])
        detail = Message(
            "disputed_locus",
            "Sources disagree on the locus of {symbol}: {claims}.",
            symbol=symbol,
            claims=joined(
                (phrase("{locus} ({sources})", locus=a, sources=[*map(source_label, b)]) for a, b in claims),
                SEMICOLONS,
            ),
        )
        loci = (gene, other) if is_usual_there else (gene,)
        conflicts += (Conflict(locus, DISPUTED_LOCUS, detail) for locus in loci)
    return conflicts
