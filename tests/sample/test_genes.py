import gzip
import re
from importlib.resources import files

import fastobo
from rapidfuzz import fuzz

from ricekg.core.loci import chromosome_of, find_loci
from ricekg.sample.genes import sample_genes

GENES = sample_genes()
LOCATED = [gene for gene in GENES if gene.rap]
TERMS = {term: facts for gene in GENES for term, facts in gene.terms.items()}
DATABASES = files("ricekg.sample") / "databases"


def rows(path, encoding="utf-8"):
    return [line.split("\t") for line in path.read_text(encoding, errors="replace").split("\n")]


def features(path):
    return {find_loci(row[8])[0]: row[:5] for row in rows(path) if len(row) == 9}


def live_terms(path):
    """Each term that is not obsolete, with its name and its parents in the same ontology."""
    stanzas = [text for text in path.read_text("utf-8").split("\n\n") if "is_obsolete: true" not in text]
    heads = ((re.search(r"^id: (\S+)\n(?:.*\n)*?name: (.*)", text, re.M), text) for text in stanzas)
    return {
        head[1]: (head[2], set(re.findall(rf"^is_a: ({head[1][:2]}:\d+)", text, re.M)))
        for head, text in heads
        if head
    }


def bare(symbol):
    return re.sub(r"^os|[^a-z0-9]", "", symbol.strip().lower())


def test_genes_are_distinct_and_briefly_described():
    symbols = [symbol.lower() for gene in GENES for symbol in gene.symbols]
    assert len(set(symbols)) == len(symbols)
    assert len({gene.rap for gene in GENES}) == len(GENES) >= 60
    for gene in GENES:
        assert 2 <= "".join(gene.sections.values()).count("。") <= 5, gene.symbols


def test_the_locus_file_places_each_gene_on_its_chromosome():
    placed = {rap: row[0] for rap, row in features(DATABASES / "sample_locus.gff").items()}
    assert placed == {gene.rap: f"chr{gene.chromosome:02}" for gene in LOCATED}
    assert all(chromosome_of(gene.rap) == gene.chromosome for gene in LOCATED)


def test_the_trait_file_holds_the_used_traits_and_their_ancestors():
    path = DATABASES / "sample_traits.obo"
    traits = live_terms(path)
    parents = {parent for _, own_parents in traits.values() for parent in own_parents}
    assert traits.keys() == parents | {term for term in TERMS if term.startswith("TO:")}
    assert len(fastobo.load(str(path))) == len(traits)


def test_loci_agree_with_rapdb(real_data):
    folder = real_data / "sources/rapdb"
    with gzip.open(next(folder.glob("RAP-MSU*")), "rt") as lines:
        msu = dict(line.split() for line in lines)
    for gene in LOCATED:
        assert find_loci(msu[gene.rap]) == gene.msu.split(), gene.symbols
    assert features(DATABASES / "sample_locus.gff").items() <= features(folder / "locus.gff").items()


def test_oryzabase_or_funricegenes_gives_each_symbol_that_locus(real_data):
    oryzabase = rows(real_data / "sources/oryzabase/genes.txt")
    funricegenes = rows(real_data / "sources/funricegenes/geneInfo.table.txt")
    named = [(row[10], f"{row[1]},{row[2]}") for row in oryzabase if len(row) > 10]
    named += [(row[1], row[0]) for row in funricegenes if len(row) > 1]
    for gene in LOCATED:
        known = ",".join(symbols for loci, symbols in named if gene.rap in loci)
        assert set(map(bare, gene.symbols)) <= set(map(bare, re.split("[,|/]", known))), gene.symbols


def test_terms_agree_with_the_ontologies(real_data):
    folder = real_data / "sources/ontologies"
    official = live_terms(folder / "to.obo") | live_terms(folder / "go-basic.obo")
    official |= live_terms(folder / "po.obo")
    facts = (files("ricekg.sample") / "genes.toml").read_text("utf-8")
    english = dict(re.findall(r'^"(\w+:\d+)" = .* # (.*)', facts, re.M))
    assert english == {term: official[term][0] for term in TERMS}
    assert live_terms(DATABASES / "sample_traits.obo").items() <= official.items()


def test_papers_are_in_oryzabase(real_data):
    references = [row for row in rows(real_data / "sources/oryzabase/references.txt", "cp932") if row[7:]]
    for gene in GENES:
        authors, title, _, year, location = gene.paper
        titles = [
            row[3]
            for row in references
            if row[7] == str(year)
            and row[2].startswith(authors.split()[0])
            and location.startswith(row[5].replace(" ", "") + ":")
        ]
        # Oryzabase has slips in a few titles, and none at all for the paper on Hd3a.
        assert any(not known or fuzz.ratio(known.lower(), title.lower()) > 85 for known in titles), title
