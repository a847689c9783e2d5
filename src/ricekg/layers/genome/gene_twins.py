"""Records with no locus that are another record's gene, such as SUB1A, which Nipponbare lacks."""

from collections import defaultdict
from dataclasses import dataclass, field

import polars as pl

from ricekg.core.loci import chromosome_of
from ricekg.core.messages import Message, phrase
from ricekg.kg.assembly.identity import name_keys, text_table
from ricekg.kg.inputs.records import Gene, Link, Name, Paper, Records
from ricekg.layers.literature.paper_identity import resolve_papers

# These number their genes, so two of their records are two genes. The first one's number names a merged gene.
_NUMBERING = ("oryzabase", "ricedata", "sample")
_SHORTEST_FULL_NAME = 8


@dataclass
class _Profile:
    """What the records of one gene say about it."""

    sources: set[str] = field(default_factory=set)
    chromosomes: set[int] = field(default_factory=set)
    symbols: set[str] = field(default_factory=set)
    first_symbols: set[str] = field(default_factory=set)
    full_names: set[str] = field(default_factory=set)
    papers: set[str] = field(default_factory=set)

    def absorb(self, other: "_Profile") -> None:
        for name, values in vars(other).items():
            getattr(self, name).update(values)


def twins(records: Records, keys: set[tuple[str, str]]) -> dict[str, tuple[str, list[Message]]]:
    """For each record with no locus that is another gene of `keys`: that gene's id, and the evidence.

    A shared symbol is never enough, and a record that fits two genes equally stays apart.
    """
    profiles = _profiles(records, text_table(keys, "key", "id"))
    bearers = defaultdict(set)
    for gene, profile in profiles.items():
        # One source's symbol can be another's full name: SNORKEL1.
        for symbol in profile.symbols | profile.full_names:
            bearers[symbol].add(gene)
    merged: dict[str, tuple[str, list[Message]]] = {}
    for gene in sorted(filter(_has_no_locus, profiles), key=_standing):
        own = profiles[gene]
        rivals = {other for symbol in own.first_symbols for other in bearers[symbol]} - merged.keys()
        earlier = (other for other in rivals if _standing(other) < _standing(gene))
        fits = {other: fit for other in earlier if (fit := _fit(own, profiles[other]))}
        best = max((strength for strength, _ in fits.values()), default=None)
        winners = [other for other, (strength, _) in fits.items() if strength == best]
        if len(winners) == 1:
            (other,) = winners
            merged[gene] = other, fits[other][1]
            profiles[other].absorb(own)
            for symbol in own.symbols:
                bearers[symbol].add(other)
    return merged


def _has_no_locus(gene: str) -> bool:
    return ":" in gene


def _standing(gene: str) -> tuple[int, str]:
    """A gene joins only one that stands before it."""
    source = gene.partition(":")[0]
    return (*_NUMBERING, source).index(source) if _has_no_locus(gene) else -1, gene


def _fit(own: _Profile, other: _Profile) -> tuple[tuple[bool, int], list[Message]] | None:
    """How well two genes that share a symbol agree, and on what. None if they may be two."""
    is_placed = own.chromosomes and other.chromosomes
    if own.sources & other.sources & set(_NUMBERING) or (is_placed and own.chromosomes != other.chromosomes):
        return None
    is_first = bool(own.first_symbols & other.first_symbols)
    agreed = {
        phrase("papers"): own.papers & other.papers,
        phrase("full name"): (own.full_names & other.full_names) - own.symbols - other.symbols,
        phrase("chromosome"): own.chromosomes & other.chromosomes if is_first else set(),
    }
    evidence = [name for name, shared in agreed.items() if shared]
    return ((is_first, len(evidence)), [phrase("symbol"), *evidence]) if evidence else None


def _profiles(records: Records, keys: pl.DataFrame) -> dict[str, _Profile]:
    """Profile the genes that share a symbol with one that has no locus."""
    given = records[Name].filter(~pl.col("copied"), pl.col("field").is_in(["symbol", "name", "name_zh"]))
    names = given.join(keys, on="key").select("id", "field", "primary", "name").unique()
    names = names.with_columns(name=name_keys(names["name"]).str.strip_prefix("os"))
    is_sought = pl.col("id").str.contains(":") & pl.col("primary") & (pl.col("field") == "symbol")
    shared = names.filter(is_sought.any().over("name"), pl.col("id").n_unique().over("name") > 1)
    keys = keys.join(shared, on="id", how="semi")
    profiles: dict[str, _Profile] = defaultdict(_Profile)
    stated = records[Gene].join(keys, on="key").select("id", "source", "chromosome").unique()
    for gene, source, chromosome in stated.iter_rows():
        profiles[gene].sources.add(source)
        profiles[gene].chromosomes.update(filter(None, [chromosome if ":" in gene else chromosome_of(gene)]))
    for gene, kind, is_first, name in names.join(keys, on="id", how="semi").iter_rows():
        if kind == "symbol":
            profiles[gene].symbols.add(name)
            profiles[gene].first_symbols.update([name] if is_first else [])
        elif len(name.encode()) >= _SHORTEST_FULL_NAME:
            profiles[gene].full_names.add(name)
    links = records[Link].join(keys, left_on="subject", right_on="key").select("id", key="object").unique()
    cited = Records({"Paper": records[Paper].join(links, on="key", how="semi")})
    for gene, paper in links.join(resolve_papers(cited).keys, on="key")["id", "id_right"].rows():
        profiles[gene].papers.add(paper)
    return profiles
