"""Which symbol a locus goes by, and which locus a symbol finds first."""

from ricekg.kg.assembly.edges import stated_evidence
from ricekg.kg.assembly.identity import resolve_nodes
from ricekg.kg.assembly.naming import name_uses, shown_names, weighted_names
from ricekg.kg.inputs.records import Gene, Link, Mapping, Name, Paper, Records
from ricekg.layers.genome.usual_symbols import symbol_usage

A, B = "Os01g0100100", "Os01g0900900"


def gene(key, loci, *symbols, titles=()):
    yield Gene(key, loci, [])
    yield from (Name(key, symbol, "symbol", primary=symbol == symbols[0]) for symbol in symbols)
    for title in titles:
        pmid = str(1_000_000 + sum(map(ord, title)))
        yield from (Paper(f"PMID:{pmid}", title, year=2015, pmid=pmid), Link(key, None, f"PMID:{pmid}", "x"))


def named(**sources):
    records = Records.merge(Records.collect(source, rows) for source, rows in sources.items())
    keys, nodes, _ = resolve_nodes(records)
    evidence, _ = stated_evidence(records, keys, nodes)
    uses = name_uses(records, keys, nodes)
    usage = symbol_usage(records, keys, uses, nodes, evidence)
    shown, conflicts = shown_names(uses, usage)
    names = weighted_names(uses, evidence, usage).sort("weight", descending=True)
    return dict(shown.select("id", "name").rows()), names, conflicts


def about(symbol, n):
    return [f"{symbol} controls trait number {number}" for number in range(n)]


def test_a_gene_goes_by_the_symbol_that_its_papers_use():
    shown, _, _ = named(oryzabase=gene("oryzabase:1", [A], "OLD1", "NEW1", titles=about("NEW1", 3)))
    assert shown[A] == "NEW1"
    shown, _, _ = named(oryzabase=gene("oryzabase:1", [A], "OLD1", "NEW1", titles=about("NEW1", 1)))
    assert shown[A] == "OLD1"


def test_a_symbol_finds_the_gene_whose_papers_use_it_before_a_famous_namesake():
    famous = gene("oryzabase:1", [A], "FAME1", "RR9", titles=about("FAME1", 9))
    modest = gene("oryzabase:2", [B], "ORR1", "RR9", titles=about("RR9", 2))
    _, names, conflicts = named(oryzabase=[*famous, *modest])
    assert names.filter(key="rr9")["id"].to_list() == [B, A] and not conflicts


def test_a_disputed_locus_is_told_on_both_and_only_one_bears_the_symbol():
    papers = about("Pi99", 2)
    shown, _, conflicts = named(
        oryzabase=gene("oryzabase:1", [A], "Pi99", titles=papers),
        funricegenes=gene("funricegenes:1", [B], "Pi99", titles=papers),
        rapdb=gene(B, [B], "Pi99"),
    )
    assert (shown[A], shown[B]) == (A, "Pi99")
    assert {one.id for one in conflicts} == {A, B}
    assert f"{A} (Oryzabase); {B} (funRiceGenes, RAP-DB)" in str(conflicts[0].detail)


def test_a_stray_locus_of_the_same_msu_gene_is_not_that_gene_again():
    shown, _, _ = named(
        rapdb=[Mapping(A, "LOC_Os01g01010"), Mapping(B, "LOC_Os01g01010"), *gene(B, [B], "MOC9")],
        funricegenes=gene("funricegenes:1", [A, B], "MOC9"),
    )
    assert (shown[A], shown[B]) == (A, "MOC9")
