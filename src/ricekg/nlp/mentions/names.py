"""The names that extraction uses, from a graph and from the shipped lexicon."""

import polars as pl

from ricekg.core.messages import RicekgError
from ricekg.nlp.folding import HAN, fold
from ricekg.nlp.lexicon import entries
from ricekg.nlp.mentions.traits import trait_keys
from ricekg.nlp.passages import MENTION_TYPES

# The kind of the rows whose key is the normal form of a trait's name.
TRAIT_FORM = "TraitForm"

_SCHEMA = {"name": pl.String, "id": pl.String, "kind": pl.String, "field": pl.String, "weight": pl.Float64}
_LONGEST_NAME = 60
_NAME = pl.col("name")
_IS_GENE = pl.col("kind") == "Gene"
_IS_CHINESE = _NAME.str.contains(f"[{HAN}]")


def usable_names(names: pl.DataFrame | None) -> pl.DataFrame:
    """Columns `key`, `name`, `id`, `kind` and `rank`, sorted. Among namesakes, rank 1 is likeliest meant.

    The graph's Chinese names of terms come before the lexicon's,
    unless the lexicon knows the term and gives the name to another.
    Papers and raw weights are left out, so a graph can grow without outdating cached readings.
    """
    lexicon = _lexicon()
    # Some pages call TO:0000396, grain yield, 千粒重. That must not draw a user's 千粒重 to it.
    is_disputed = (
        _NAME.is_in(lexicon["name"].implode())
        & pl.col("id").is_in(lexicon["id"].implode())
        & ~pl.concat_str("id", "name").is_in((lexicon["id"] + lexicon["name"]).implode())
    )
    graph = _graph(pl.DataFrame(schema=_SCHEMA) if names is None else names).with_columns(
        precedence=pl.when(_IS_CHINESE & ~_IS_GENE & ~is_disputed).then(2).otherwise(0)
    )
    table = (
        pl.concat([graph, lexicon.with_columns(precedence=1)])
        .with_columns(_NAME.str.strip_chars())
        .filter(_NAME.str.len_chars().is_between(1, _LONGEST_NAME))
    )
    foreign = table.filter(_NAME.str.len_bytes() > _NAME.str.len_chars())["name"].unique()
    table = table.with_columns(_NAME.replace(foreign, [fold(text) for text in foreign]))
    table = pl.concat([table, _short_forms(table.filter(~_IS_GENE))])
    lower = _NAME.str.to_lowercase()
    table = table.with_columns(
        key=pl.when(_IS_GENE).then(lower.str.replace_all("[-_ ]", "")).otherwise(lower)
    )
    traits = table.filter(pl.col("kind") == "Phenotype", _IS_CHINESE)
    forms = traits.with_columns(
        key=pl.Series(trait_keys(traits["key"]), dtype=pl.String), kind=pl.lit(TRAIT_FORM)
    )
    return _ranked(pl.concat([table, forms]).filter(pl.col("key") != ""))


def _ranked(table: pl.DataFrame) -> pl.DataFrame:
    namesakes, merit = pl.struct("key", "kind"), pl.struct("key", "kind", "precedence", "weight")
    return (
        table.sort("key", "kind", "precedence", "weight", descending=[False, False, True, True])
        .unique(["key", "kind", "name", "id"], keep="first", maintain_order=True)
        .with_columns(group=namesakes.rle_id(), place=merit.rle_id())
        .select("key", "name", "id", "kind", rank=pl.col("place") - pl.col("place").min().over("group") + 1)
        .sort("key", "rank", "kind", "id", "name")
    )


def _graph(names: pl.DataFrame) -> pl.DataFrame:
    if missing := [column for column in _SCHEMA if column not in names.columns]:
        raise RicekgError(
            "names_lack_columns",
            "The table of names lacks {missing}. It needs {needed}.",
            missing=missing,
            needed=list(_SCHEMA),
        )
    if "sources" in names.columns:
        # A graph repeats the lexicon, and those copies must not pass for the site's own names.
        names = names.filter(~pl.col("sources").eq_missing(["lexicon"]))
    field = pl.col("field")
    # The ontologies' synonyms include database codes such as PH and SALTTL.
    is_code = (field == "synonym") & _NAME.str.contains("^[A-Z][A-Za-z0-9-]{0,2}$|^[A-Z0-9-]+$")
    # In running text, `a regulator of Ehd1` describes some gene and names none.
    is_a_role = _IS_GENE & _NAME.str.contains(r"(?i)^(?:regulat|repress|activat)or of [a-z]+\d+$")
    return (
        names.select(pl.col(column).cast(dtype) for column, dtype in _SCHEMA.items())
        .with_columns(pl.col("weight").fill_null(0))
        .drop_nulls()
        .filter(
            pl.col("kind").is_in([*MENTION_TYPES, "Stage"]),
            field.is_in(["symbol", "name", "name_zh", "synonym"]) | (_IS_GENE & (field == "id")),
            pl.col("kind").is_in(["Gene", "Variety"]) | ~is_code,
            ~is_a_role,
        )
    )


def _lexicon() -> pl.DataFrame:
    rows = [
        (name, entry.id, entry.kind, field, weight)
        for entry in entries()
        for field, weight, names in (
            ("name", 1.0, [entry.name]),
            ("name_zh", 1.0, [entry.name_zh]),
            ("synonym", 0.0, entry.synonyms),
        )
        for name in names
    ]
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


def _short_forms(terms: pl.DataFrame) -> pl.DataFrame:
    """Names as running text has them: 水稻白叶枯病抗性 without 水稻, and both halves of 矮秆或半矮秆."""
    halves = terms.filter(_NAME.str.contains(r"^\w{2,}或\w{2,}$")).with_columns(_NAME.str.split("或"))
    padding = r"^水稻(\w{3,})$|^(.{5,}) trait$"
    trimmed = terms.filter(_NAME.str.contains(padding)).with_columns(
        _NAME.str.replace(padding, "${1}${2}"), pl.col("precedence") - 2
    )
    return pl.concat([halves.explode("name"), trimmed])
