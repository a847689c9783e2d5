"""One identity per term: its current ontology id."""

from collections import Counter, defaultdict

import polars as pl

from ricekg.core.messages import Message
from ricekg.core.names import HAN, name_key
from ricekg.kg.assembly.identity import Conflict, Identity, text_table
from ricekg.kg.inputs.records import Link, Name, Records, Redirect, Term
from ricekg.kg.layer import EXTRACTED

# Characters so common in trait names that sharing one says nothing.
_GENERIC = set("性状度率量的数型类相关对")
_SITE = pl.col("source").is_in(["ricedata", "sample"])
_ASPECTS = {
    "分子功能": "molecular_function",
    "生物学过程": "biological_process",
    "生物进程": "biological_process",
    "细胞结构": "cellular_component",
}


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
    """Keep apart the traits that ricedata.cn numbered itself, where TO has since used the number for another.

    Such a trait becomes `ricedata:TO:...`. All the site's own traits join the hierarchy where they can.
    """
    traits = records[Name].filter(pl.col("key").str.starts_with("TO:"))
    official, site = (
        dict(traits.filter(origin).group_by("key").agg(pl.col("name").unique().sort()).iter_rows())
        for origin in (pl.col("source") == "lexicon", _SITE)
    )
    term_called = {name_key(name): key for key, names in sorted(official.items()) for name in names}
    renamed, conflicts = _misnumbered_functions(records)
    parents, slips = [], []
    bearers = Counter(name for names in site.values() for name in names)
    for key, names in sorted(site.items()):
        rivals = {name: rival for name in names if (rival := term_called.get(name_key(name), key)) != key}
        if key in official and (not rivals or _overlap(names, official[key])):
            for name, rival in rivals.items():
                detail = Message(
                    "disputed_term_name",
                    "ricedata.cn calls it {name}, which the lexicon gives to {rival}",
                    name=name,
                    rival=rival,
                )
                conflicts.append(Conflict(key, "term name", detail))
            # If the site itself gives the name to other terms too, it is not this term's own name.
            slips += [key + name for name in rivals if bearers[name] > 1]
            continue
        if key in official:
            renamed[key] = f"ricedata:{key}"
            detail = Message(
                "site_trait_number",
                "ricedata.cn's {key} is {name}, another trait than TO's; kept apart",
                key=key,
                name="; ".join(names),
            )
            conflicts.append(Conflict(renamed[key], "term id", detail))
        by_number = [parent for parent in _coined_from(key) if _overlap(names, official.get(parent, []))]
        for parent in [*by_number, *rivals.values()][:1]:
            child = renamed.get(key) or key
            parents.append(Link(child, "IS_A", str(parent), "ricekg lexicon", EXTRACTED, sentence=names[0]))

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
    parts = [Records(records.tables | changed), Records.collect("lexicon", parents)]
    return Records.merge(parts), conflicts


def _misnumbered_functions(records: Records) -> tuple[dict[str, str], list[Conflict]]:
    """Where the site's GO numbers lead if it means something else: its GO:0000266 is 蛋白激酶, not fission.

    The sign is that it always files the term under another of GO's three aspects than GO does.
    """
    aspect = pl.col("sentence").str.extract("^(.*?)：").replace_strict(_ASPECTS, default=None)
    misfiled = (
        records[Link]
        .filter(_SITE)
        .select(key="object", aspect=aspect)
        .join(records[Term].filter("defined", pl.col("key").str.starts_with("GO:")), on="key")
        .drop_nulls(["aspect", "namespace"])
        .filter((pl.col("aspect") != pl.col("namespace")).all().over("key"))
    )
    names = records[Name].filter(_SITE, pl.col("key").str.starts_with("GO:")).sort("key", "name")
    term_called = dict(names.select("name", "key").iter_rows())
    renamed, conflicts = {}, []
    for key, name in dict(names.join(misfiled, on="key", how="semi")["key", "name"].rows()).items():
        renamed[key] = term_called.get(f"{name}活性", f"ricedata:{key}")
        detail = Message(
            "site_go_number",
            "ricedata.cn's {key} is {name}, another term than GO's; its genes are here",
            key=key,
            name=name,
        )
        conflicts.append(Conflict(renamed[key], "term id", detail))
    return renamed, conflicts


def _coined_from(key: str) -> list[str]:
    """The site makes a number by putting digits before or after its parent's: 0100207, 0001351."""
    digits = key.removeprefix("TO:")
    numbers = (int(digits) % 10_000, int(digits) // 10) if digits.isdecimal() else ()
    return [parent for number in numbers if (parent := f"TO:{number:07}") != key]


def _overlap(names: list[str], others: list[str]) -> bool:
    return bool(set(HAN.findall("".join(names))) & set("".join(others)) - _GENERIC)
