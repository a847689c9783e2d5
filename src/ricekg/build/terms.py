"""One identity per term: its current ontology id."""

from collections import Counter, defaultdict

import polars as pl

from ricekg.build.identity import Conflict, Identity, text_table
from ricekg.kg.schema import EXTRACTED
from ricekg.names import HAN, name_key
from ricekg.sources.records import Link, Name, Records, Redirect, Term

# Characters so common in trait names that sharing one says nothing.
_GENERIC = set("性状度率量的数型类相关对")
_SITE = pl.col("source").is_in(["ricedata", "sample"])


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

    Such a trait becomes `ricedata:TO:...`. All the site's own traits join the hierarchy where they can.
    """
    traits = records[Name].filter(pl.col("key").str.starts_with("TO:"))
    official, site = (
        dict(traits.filter(origin).group_by("key").agg(pl.col("name").unique().sort()).iter_rows())
        for origin in (pl.col("source") == "lexicon", _SITE)
    )
    term_called = {name_key(name): key for key, names in sorted(official.items()) for name in names}
    renamed: dict[str, str] = {}
    conflicts: list[Conflict] = []
    parents, slips = [], []
    bearers = Counter(name for names in site.values() for name in names)
    for key, names in sorted(site.items()):
        rivals = {name: rival for name in names if (rival := term_called.get(name_key(name), key)) != key}
        if key in official and (not rivals or _overlap(names, official[key])):
            conflicts += (
                Conflict(key, "term name", f"ricedata.cn calls it {name}, which the lexicon gives to {rival}")
                for name, rival in rivals.items()
            )
            # If the site itself gives the name to other terms too, it is not this term's own name.
            slips += [key + name for name in rivals if bearers[name] > 1]
            continue
        if key in official:
            renamed[key] = f"ricedata:{key}"
            detail = f"ricedata.cn's {key} is {'; '.join(names)}, another trait than TO's; kept apart"
            conflicts.append(Conflict(renamed[key], "term id", detail))
        by_number = [parent for parent in _coined_from(key) if _overlap(names, official.get(parent, []))]
        for parent in [*by_number, *rivals.values()][:1]:
            parents.append(
                Link(
                    renamed.get(key) or key,
                    "IS_A",
                    str(parent),
                    "ricekg lexicon",
                    EXTRACTED,
                    sentence=names[0],
                )
            )

    changed = {
        kind.__name__: records[kind].with_columns(
            pl.when(_SITE).then(pl.col(column).replace(renamed)).otherwise(column)
        )
        for kind, column in ((Term, "key"), (Name, "key"), (Link, "object"))
    }
    is_slip = _SITE & pl.concat_str("key", "name").is_in(slips)
    changed["Name"] = changed["Name"].with_columns(
        field=pl.when(is_slip).then(pl.lit("synonym")).otherwise("field"),
        primary=pl.col("primary") & ~is_slip,
    )
    return Records.merge([Records(records.tables | changed), Records.collect("lexicon", parents)]), conflicts


def _coined_from(key: str) -> list[str]:
    """The site makes a number by putting digits before or after its parent's: 0100207, 0001351."""
    digits = key.removeprefix("TO:")
    numbers = (int(digits) % 10_000, int(digits) // 10) if digits.isdecimal() else ()
    return [parent for number in numbers if (parent := f"TO:{number:07}") != key]


def _overlap(names: list[str], others: list[str]) -> bool:
    return bool(set(HAN.findall("".join(names))) & set("".join(others)) - _GENERIC)
