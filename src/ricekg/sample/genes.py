"""The facts of the sample genes, read from genes.toml."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ricekg.core.packaged import packaged

# Far above the real site's page numbers, so that a sample page is never taken for a real one.
FIRST_PAGE = 900001


class SampleTerm(NamedTuple):
    name_zh: str
    category: str


class SamplePaper(NamedTuple):
    authors: str
    title: str
    journal: str
    year: int
    location: str


@dataclass(frozen=True)
class SampleGene:
    number: int
    symbols: list[str]
    name_zh: str
    name_en: str
    chromosome: int
    sections: dict[str, str]
    terms: dict[str, SampleTerm]
    paper: SamplePaper
    rap: str = ""
    msu: str = ""
    donors: list[str] = field(default_factory=list)


def sample_genes() -> list[SampleGene]:
    facts = packaged(__file__, "genes.toml")
    terms = {
        term: SampleTerm(name, category)
        for category, names in facts["terms"].items()
        for term, name in names.items()
    }
    for gene in facts["gene"]:
        gene["terms"] = {term: terms[term] for term in gene["terms"]}
        gene["paper"] = SamplePaper(**gene["paper"])
    return [SampleGene(number, **gene) for number, gene in enumerate(facts["gene"], FIRST_PAGE)]
