"""The graph's schema, declared once. Checks, stores and the documentation follow from it."""

from typing import NamedTuple


class Relationship(NamedTuple):
    subjects: tuple[str, ...]
    objects: tuple[str, ...]
    meaning: str


class Property(NamedTuple):
    type: str
    meaning: str


KINDS = {
    "Gene": "a locus, or a classical gene that has none",
    "Phenotype": "a trait",
    "Pathology": "a disease, pest or pathogen",
    "Environment": "a stress, condition or treatment",
    "Chemical": "a hormone, nutrient or other substance",
    "Anatomy": "an organ, tissue or cell",
    "Stage": "a growth stage",
    "Function": "a Gene Ontology function, process or component",
    "Domain": "an InterPro domain or protein family",
    "GeneFamily": "a gene family",
    "Keyword": "a literature keyword that fits no term",
    "Taxon": "a species or subspecies",
    "Variety": "a variety or line, or an unnamed cross in a pedigree",
    "Approval": "one approval of a variety, or one description of it that has no number",
    "Paper": "a paper, or a document of yours",
    "Sample": "a row of your table that is no other entity",
    "Outcome": "a class that one run of an annotator predicts",
}
TERM_KINDS = tuple(kind for kind in KINDS if kind not in ("Gene", "Approval", "Paper", "Sample", "Outcome"))

_GENE = ("Gene",)
RELATIONSHIPS = {
    "AFFECTS": Relationship(_GENE, ("Phenotype",), "the gene affects the trait"),
    "RESISTS": Relationship(_GENE, ("Pathology",), "the gene takes part in resistance to it"),
    "RESPONDS_TO": Relationship(_GENE, ("Environment", "Chemical"), "the gene responds to it"),
    "EXPRESSED_IN": Relationship(_GENE, ("Anatomy",), "the gene is expressed there"),
    "REGULATES": Relationship(_GENE, _GENE, "the first gene regulates the second"),
    "INTERACTS_WITH": Relationship(_GENE, _GENE, "their products interact; match it in either direction"),
    "HAS_FUNCTION": Relationship(_GENE, ("Function",), "a Gene Ontology annotation"),
    "ASSOCIATED_WITH": Relationship(
        _GENE, TERM_KINDS, "a source links them without saying how, or in passing"
    ),
    "MEMBER_OF": Relationship(_GENE, ("GeneFamily",), "the gene belongs to the family"),
    "HAS_DOMAIN": Relationship(_GENE, ("Domain",), "the gene's protein has the domain"),
    "HAS_DONOR": Relationship(_GENE, ("Variety",), "the gene was found in the variety"),
    "HAS_PARENT": Relationship(("Variety",), ("Variety",), "the variety was bred from the other"),
    "HAS_APPROVAL": Relationship(("Variety",), ("Approval",), "the variety was approved so"),
    "HAS_TRAIT": Relationship(("Approval",), ("Phenotype",), "the approval states a value of the trait"),
    "HAS_REACTION": Relationship(("Approval",), ("Pathology",), "the approval rates the reaction to it"),
    "DESCRIBED_IN": Relationship(_GENE, ("Paper",), "a database cites the paper for the gene"),
    "MENTIONS": Relationship(("Paper",), ("Gene", *TERM_KINDS), "your document names it"),
    "IS_A": Relationship(TERM_KINDS, TERM_KINDS, "the term is a kind of the other"),
    "PART_OF": Relationship(TERM_KINDS, TERM_KINDS, "the term is a part of the other"),
    "PREDICTED_AS": Relationship(("Gene", "Sample", *TERM_KINDS), ("Outcome",), "a model's prediction"),
    "PREDICTIVE_OF": Relationship(_GENE, ("Outcome",), "a model keeps choosing the gene as a feature"),
}

NODE_PROPERTIES = {
    "id": Property("text", "RAP locus, else MSU locus, else `source:number`; a term's ontology id; `PMID:n`"),
    "kind": Property("text", "the node's label other than `Entity`"),
    "name": Property("text", "usual symbol, English name or title"),
    "name_zh": Property("text", "Chinese name"),
    "aliases": Property("list", "every other name and id"),
    "detail": Property("text", "descriptions and definitions from all sources"),
    "sources": Property("list", "the sources that know it"),
    "symbol": Property("text", "genes: usual symbol"),
    "msu": Property("list", "genes: MSU loci"),
    "chromosome": Property("integer", "genes: 1 to 12"),
    "start": Property("integer", "genes: first base on IRGSP-1.0"),
    "end": Property("integer", "genes: last base on IRGSP-1.0"),
    "strand": Property("text", "genes: `+` or `-`"),
    "cloned": Property("boolean", "genes: whether ricedata.cn or funRiceGenes lists it as cloned"),
    "namespace": Property("text", "terms: branch of the ontology"),
    "obsolete": Property("boolean", "terms: withdrawn with no successor, but still used by a source"),
    "authors": Property("text", "papers"),
    "journal": Property("text", "papers"),
    "year": Property("integer", "papers and approvals"),
    "pmid": Property("text", "papers"),
    "doi": Property("text", "papers"),
    "variety_type": Property("text", "varieties: as stated, such as 籼型三系杂交水稻"),
    "subspecies": Property("text", "varieties: `indica`, `japonica` or `indica-japonica`"),
    "breeding": Property("text", "varieties: `inbred`, `hybrid` (F1) or `sterile`, where known"),
    "breeder": Property("text", "varieties"),
    "parentage": Property("text", "varieties: as written"),
    "unnamed": Property("boolean", "varieties: true for a cross that is only a step in a pedigree"),
    "approval_no": Property("text", "approvals"),
    "region": Property("text", "approvals: the province, or 国家"),
    "quality_grade": Property("integer", "approvals: 1 is best"),
}

EDGE_PROPERTIES = {
    "tier": Property("text", "`curated` if a curator stated it, `extracted` from text, or `predicted`"),
    "sources": Property("list", "the sources that state it"),
    "evidence": Property("list", "one entry per statement: source, address, paper and sentence"),
    "papers": Property("list", "ids of the papers named in the evidence"),
    "effects": Property("list", "as sentences say it, such as `decreases (mutant)`"),
    "hedged": Property("boolean", "true if every statement says may or might"),
    "role": Property("text", "parents: `female`, `male`, `both`, or `source` of a selection or mutant"),
    "trait": Property("text", "approvals' values: the key, such as `plant_height_cm` or `blast`"),
    "low": Property("number", "approvals' traits: the value, or the lower end of its range"),
    "high": Property("number", "approvals' traits: the value, or the upper end of its range"),
    "unit": Property("text", "approvals' traits"),
    "reaction": Property("text", "approvals' reactions: 高抗, 抗, 中抗, 中感, 感 or 高感"),
    "run": Property("text", "predictions: name of the annotator's run"),
    "model": Property("text", "predictions: method and model"),
    "data_hash": Property("text", "predictions: digest of the table"),
    "date": Property("text", "predictions: when it was made"),
    "probability": Property("number", "predictions: probability, or share of folds that chose the gene"),
    "metric": Property("text", "predictions: what `score` measures"),
    "score": Property("number", "predictions: the model's cross-validated score"),
}

CURATED, EXTRACTED, PREDICTED = "curated", "extracted", "predicted"
