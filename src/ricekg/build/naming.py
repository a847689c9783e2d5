"""Every name of every node, weighted by how likely it is meant, and the one name that is shown."""

import polars as pl

from ricekg.build.identity import Conflict
from ricekg.build.usual_symbols import with_usual_symbols
from ricekg.names import name_key
from ricekg.sources.records import Gene, Name, Records

_SOURCE_RANK = {"ontology": 0, "rapdb": 1, "funricegenes": 2, "oryzabase": 3, "ricedata": 4, "sample": 4}
_FIELD_WEIGHT = {"id": 100.0, "symbol": 2.0, "name_zh": 1.5, "name": 1.0, "synonym": 0.5, "related": -20.0}
_COLUMNS = ("id", "name", "field", "primary", "copied", "source")


def name_uses(records: Records, keys: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """One row for each time that a source gives a node a name, with the name's look-up `key`."""
    is_redirected = pl.col("defined").fill_null(False) & (pl.col("key") != pl.col("id"))
    is_former = is_redirected & pl.col("source").is_in(["ontology", "lexicon"])
    given = (
        records[Name]
        .join(keys, on="key")
        .join(nodes.select("id", "kind", "defined"), on="id")
        # Databases that use a term often quote an outdated or mistyped name for it.
        .filter(~(pl.col("defined").fill_null(False) & pl.col("source").is_in(["rapdb", "oryzabase"])))
        # What a replaced term was called still finds its successor, but is not shown for it.
        .with_columns(
            primary=pl.col("primary") & ~is_former,
            field=pl.when(is_former)
            .then(pl.col("field").replace(["name", "name_zh"], "synonym"))
            .otherwise("field"),
        )
        .select(_COLUMNS)
    )
    former_ids = keys.join(nodes.filter("defined"), on="id", how="semi").select("id", name="key")
    # A record with no locus was a gene of its own until another source showed which gene it is.
    unplaced = records[Gene].filter(pl.col("rap").list.len() + pl.col("msu").list.len() == 0)
    merged_ids = keys.join(unplaced, on="key", how="semi").select("id", name="key")
    ids = pl.concat(
        [
            nodes.select("id", name="id"),
            nodes.select("id", name="msu").explode("name"),
            nodes.select("id", name="doi"),
            former_ids,
            merged_ids,
        ]
    )
    implied = pl.concat(
        [ids.with_columns(field=pl.lit("id")), nodes.select("id", name="title", field=pl.lit("name"))]
    ).with_columns(primary=True, copied=True, source=pl.lit(""))
    uses = pl.concat([given, implied]).filter(pl.col("name").str.len_bytes() > 0)
    spellings = uses["name"].unique()
    keyed = pl.DataFrame([spellings, pl.Series("key", map(name_key, spellings), pl.String)])
    return uses.join(keyed, on="name").filter(pl.col("key") != "").join(nodes.select("id", "kind"), on="id")


def weighted_names(uses: pl.DataFrame, evidence: pl.DataFrame) -> pl.DataFrame:
    """For look-up. A name weighs more the more sources give it, and the more its bearer is studied."""
    studied = pl.concat(
        [
            evidence.filter(type="DESCRIBED_IN").select(id="subject", other="object"),
            evidence.filter(pl.col("type") != "DESCRIBED_IN").select(id="object", other="subject"),
        ]
    )
    fame = studied.group_by("id").agg(fame=pl.col("other").n_unique().log1p())
    # Oryzabase's first symbol is the nomenclature committee's; elsewhere, first is only an order.
    is_official = pl.col("primary") & (pl.col("source") == "oryzabase")
    independent = pl.col("source").filter(~pl.col("copied"))
    field_weight = pl.col("field").replace_strict(_FIELD_WEIGHT, return_dtype=pl.Float64)
    weights = (
        uses.with_columns(field_weight=field_weight)
        .group_by("key", "id")
        .agg(
            weight=independent.n_unique()
            + pl.col("primary").any() / 2
            + is_official.any()
            + pl.max("field_weight")
        )
        .join(fame, on="id", how="left")
        .select("key", "id", weight=(pl.col("weight") + pl.col("fame").fill_null(0)).round(3))
    )
    return (
        uses.sort(field_weight, "source", descending=[True, False])
        .group_by("key", "name", "id", "kind")
        .agg(pl.first("field"), sources=pl.col("source").filter(pl.col("source") != "").unique().sort())
        .join(weights, on=["key", "id"])
        .sort("key", "id", "name")
    )


def shown_names(uses: pl.DataFrame, nodes: pl.DataFrame, evidence: pl.DataFrame) -> pl.DataFrame:
    """`symbol`, `name`, `name_zh` and `aliases` for each node."""
    is_first = pl.col("primary") & ~pl.col("copied")
    is_from_notice = (pl.col("kind") == "Variety") & (pl.col("source") != "lexicon")
    by_name = ("id", "field", "key")
    ranked = (
        uses.filter(pl.col("field").is_in(["symbol", "name", "name_zh"]))
        .with_columns(
            # A variety goes by the name that its notices use.
            is_official=is_first & ((pl.col("source") == "ontology") | is_from_notice),
            first_for=pl.col("source").filter(is_first).n_unique().over(by_name),
            # The site's own Chinese names go before the lexicon's.
            is_own=(pl.col("source") != "lexicon") | (pl.col("field") == "name"),
            used=pl.len().over(by_name),
            source_rank=-pl.col("source").replace_strict(_SOURCE_RANK, default=9, return_dtype=pl.Int64),
        )
        .sort(
            "is_official",
            "first_for",
            "is_own",
            "used",
            is_first,
            "source_rank",
            "name",
            descending=[True] * 6 + [False],
        )
        .group_by("id")
        .agg(
            pl.col("name").filter(pl.col("field") == field).first().alias(field)
            for field in ("symbol", "name", "name_zh")
        )
    )
    aliases = (
        uses.filter(pl.col("field") != "related").group_by("id").agg(aliases=pl.col("name").unique().sort())
    )
    return (
        aliases.join(with_usual_symbols(ranked, uses, nodes, evidence), on="id", how="left")
        .with_columns(name=pl.coalesce("symbol", "name", "name_zh", "id"))
        .with_columns(
            pl.col("aliases").list.set_difference(pl.concat_list("id", "name", "name_zh")).list.sort()
        )
    )


def shared_symbols(uses: pl.DataFrame) -> list[Conflict]:
    """Symbols that are the usual one of several genes."""
    usual = uses.filter(pl.col("field") == "symbol", "primary", ~pl.col("copied"))
    bearers = usual.group_by("key", "id").agg(pl.min("name"), pl.col("source").unique().sort().str.join(", "))
    shared = (
        bearers.sort("id")
        .group_by("key")
        .agg("id", pl.first("name"), claims=pl.format("{} ({})", "id", "source").str.join("; "))
        .filter(pl.col("id").list.len() > 1)
        .explode("id")
    )
    return [
        Conflict(gene, "symbol", f"{name} is the symbol of {claims}")
        for _, gene, name, claims in shared.iter_rows()
    ]
