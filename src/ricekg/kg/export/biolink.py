"""The schema in the Biolink Model's terms. Where Biolink has no exact term, a broader one stands."""

import polars as pl

from ricekg.kg.layer import CURATED, EXTRACTED, PREDICTED

CATEGORIES = {
    "Gene": "Gene",
    "Phenotype": "PhenotypicFeature",
    "Pathology": "NamedThing",
    "Environment": "EnvironmentalProcess",
    "Chemical": "ChemicalEntity",
    "Anatomy": "AnatomicalEntity",
    "Stage": "LifeStage",
    "Function": "BiologicalProcessOrActivity",
    "Domain": "ProteinDomain",
    "GeneFamily": "GeneFamily",
    "Keyword": "NamedThing",
    "Taxon": "OrganismTaxon",
    "Variety": "PopulationOfIndividualOrganisms",
    "Approval": "NamedThing",
    "Paper": "Publication",
    "Sample": "MaterialSample",
    "Outcome": "NamedThing",
}
BY_NAMESPACE = {
    "biological_process": "BiologicalProcess",
    "molecular_function": "MolecularActivity",
    "cellular_component": "CellularComponent",
}
PREDICATES = {
    "AFFECTS": "affects",
    "RESISTS": "associated_with",
    "RESPONDS_TO": "affected_by",
    "EXPRESSED_IN": "expressed_in",
    "REGULATES": "regulates",
    "INTERACTS_WITH": "interacts_with",
    "HAS_FUNCTION": "associated_with",
    "ASSOCIATED_WITH": "associated_with",
    "MEMBER_OF": "member_of",
    "HAS_DOMAIN": "has_part",
    "HAS_DONOR": "related_to",
    "HAS_PARENT": "derives_from",
    "HAS_APPROVAL": "related_to",
    "HAS_TRAIT": "related_to",
    "HAS_REACTION": "related_to",
    "DESCRIBED_IN": "mentioned_by",
    "MENTIONS": "mentions",
    "IS_A": "subclass_of",
    "PART_OF": "part_of",
    "PREDICTED_AS": "related_to",
    "PREDICTIVE_OF": "related_to",
}
KNOWLEDGE_LEVELS = {CURATED: "knowledge_assertion", EXTRACTED: "not_provided", PREDICTED: "prediction"}
# Databases mix curators' statements with their pipelines', and do not say which is which.
AGENT_TYPES = {CURATED: "not_provided", EXTRACTED: "text_mining_agent", PREDICTED: "computational_model"}

CATEGORY = "biolink:" + pl.coalesce(
    pl.col("namespace").replace_strict(BY_NAMESPACE, default=None), pl.col("kind").replace_strict(CATEGORIES)
)
PREDICATE = "biolink:" + pl.col("type").replace_strict(PREDICATES)
KNOWLEDGE_LEVEL = pl.col("tier").replace_strict(KNOWLEDGE_LEVELS)
AGENT_TYPE = pl.col("tier").replace_strict(AGENT_TYPES)
