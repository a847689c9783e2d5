"""One identity per term: its current ontology id."""

from collections import defaultdict

import polars as pl

from ricekg.build.identity import Conflict, Identity, text_table
from ricekg.kg.schema import EXTRACTED
from ricekg.names import HAN, name_key
from ricekg.sources.records import Link, Name, Records, Redirect, Term

# Characters so common in trait names that sharing one says nothing.
_GENERIC = set("性状度率量的数型类相关")
_SITE = pl.col("source") == "ricedata"


def resolve_terms(records: Records) -> Identity:
    terms = records[Term]
    live = set(terms.filter("defined", ~pl.col("obsolete"))["key"])
    successors: dict[str, set[str]] = defaultdict(set)
    for old, new in records[Redirect].select("key", "successor").iter_rows():
        if old not in live:
            successors[old].add(new)
    known = set(terms["key"])
    keys = text_table(
        ((key, term) for key in known | successors.keys() for term in _current(key, successors, known)),
        "key",
        "id",
    )
    nodes = (
        terms.filter(pl.col("key").is_in(keys["id"].implode()))
        .sort("defined", pl.col("source") == "lexicon", "kind", descending=True)
        .unique("key", keep="first")
        .select(
            pl.col("key").alias("id"),
            "kind",
            "namespace",
            "defined",
            pl.when("obsolete").then(True).alias("obsolete"),
        )
    )
    return Identity(keys, nodes, [])


def _current(key: str, successors: dict[str, set[str]], known: set[str]) -> set[str]:
    """Where replacements lead from `key`; `key` itself if they lead nowhere or in a circle."""
    seen, pending, ends = {key}, [key], set()
    while pending:
        term = pending.pop()
        following = successors.get(term, set()) & known
        if not following:
            ends.add(term)
        pending += following - seen
        seen |= following
    return (ends or {key}) & known


def separate_site_terms(records: Records) -> tuple[Records, list[Conflict]]:
    """ricedata.cn numbers traits of its own, and TO has since given some of those numbers to other traits.

    A number whose Chinese name shares nothing with the lexicon's names for it becomes `ricedata:TO:...`.
    """
    traits = records[Name].filter(pl.col("key").str.starts_with("TO:"))
    official, site = (
        dict(traits.filter(origin).group_by("key").agg(pl.col("name").unique().sort()).iter_rows())
        for origin in (pl.col("source") == "lexicon", _SITE)
    )
    clashes = {
        key
        for key in site.keys() & official.keys()
        if not _characters(site[key]) & _characters(official[key])
    }
    renamed = {key: f"ricedata:{key}" for key in clashes}

    def rekeyed(table: pl.DataFrame, column: str) -> pl.DataFrame:
        return table.with_columns(pl.when(_SITE).then(pl.col(column).replace(renamed)).otherwise(column))

    changed = {
        kind.__name__: rekeyed(records[kind], column)
        for kind, column in ((Term, "key"), (Name, "key"), (Link, "object"))
    }
    named = {name_key(name): key for key, names in sorted(official.items()) for name in names}
    # The site's own traits join the hierarchy under the TO term that the lexicon knows by the same name.
    parents = (
        Link(
            renamed.get(key) or key, "IS_A", named[name_key(name)], "ricekg lexicon", EXTRACTED, sentence=name
        )
        for key, names in site.items()
        if key in clashes or key not in official
        for name in names
        if name_key(name) in named
    )
    conflicts = [
        Conflict(
            renamed[key], "term id", f"ricedata.cn's {key} is {'; '.join(site[key])}, another trait than TO's"
        )
        for key in clashes
    ]
    return Records.merge([Records(records.tables | changed), Records.collect("lexicon", parents)]), conflicts


def _characters(names: list[str]) -> set[str]:
    return set(HAN.findall("".join(names))) - _GENERIC
