"""The names that extraction uses, from a graph and from the shipped lexicon."""

import polars as pl

from ricekg.errors import RicekgError
from ricekg.nlp.folding import HAN, fold
from ricekg.nlp.lexicon import entries
from ricekg.nlp.reading import MENTION_TYPES

_SCHEMA = {"name": pl.String, "id": pl.String, "kind": pl.String, "field": pl.String, "weight": pl.Float64}
_LONGEST_NAME = 60


def usable_names(names: pl.DataFrame | None) -> pl.DataFrame:
    """Columns `key`, `name`, `id`, `kind` and `rank`, sorted. Among namesakes, rank 1 is likeliest meant.

    Papers and raw weights are left out, so a graph can grow without outdating cached readings.
    """
    graph = pl.DataFrame(schema=_SCHEMA) if names is None else _checked(names)
    name, is_gene = pl.col("name"), pl.col("kind") == "Gene"
    is_chinese = name.str.contains(f"[{HAN}]")
    # The ontologies' synonyms include database codes such as PH and SALTTL.
    is_code = (pl.col("field") == "synonym") & name.str.contains("^[A-Z][A-Za-z0-9-]{0,2}$|^[A-Z0-9-]+$")
    graph = graph.filter(
        pl.col("kind").is_in([*MENTION_TYPES, "Stage"]),
        is_gene | (pl.col("field") != "id"),
        pl.col("kind").is_in(["Gene", "Variety"]) | ~is_code,
    ).with_columns(precedence=pl.when(is_chinese & (pl.col("field") == "name_zh")).then(2).otherwise(0))
    table = (
        pl.concat([graph, _lexicon().with_columns(precedence=1)])
        .filter(name.str.len_chars().is_between(1, _LONGEST_NAME))
        .with_columns(name.str.strip_chars())
    )
    foreign = table.filter(name.str.len_bytes() > name.str.len_chars())["name"].unique()
    table = table.with_columns(name.replace(foreign, [fold(text) for text in foreign]))
    table = pl.concat([table, _short_forms(table.filter(~is_gene))])
    lower = name.str.to_lowercase()
    return (
        table.with_columns(
            key=pl.when(is_gene).then(lower.str.replace_all("[-_ ]", "")).otherwise(lower),
            precedence=pl.when(is_gene).then(0).otherwise("precedence"),
        )
        .filter(pl.col("key") != "")
        .with_columns(
            rank=pl.struct("precedence", "weight").rank("dense", descending=True).over("key", "kind")
        )
        .group_by("key", "name", "id", "kind")
        .agg(pl.col("rank").min())
        .sort("key", "rank", "kind", "id", "name")
    )


def _checked(names: pl.DataFrame) -> pl.DataFrame:
    if missing := [column for column in _SCHEMA if column not in names.columns]:
        raise RicekgError(f"The table of names lacks {', '.join(missing)}. It needs {', '.join(_SCHEMA)}.")
    typed = names.select(pl.col(column).cast(dtype) for column, dtype in _SCHEMA.items())
    return typed.with_columns(pl.col("weight").fill_null(0)).drop_nulls()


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
    name = pl.col("name")
    halves = terms.filter(name.str.contains(r"^\w{2,}或\w{2,}$")).with_columns(name.str.split("或"))
    padding = r"^水稻(\w{3,})$|^(.{5,}) (?:trait|exposure)$|^(.{2,}?) ?\([^()]*\)$"
    trimmed = terms.filter(name.str.contains(padding)).with_columns(
        name.str.replace(padding, "${1}${2}${3}"), pl.col("precedence") - 2
    )
    return pl.concat([halves.explode("name"), trimmed])
