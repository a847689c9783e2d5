"""The terms that genes are annotated with, and how they nest."""

from ricekg.core.messages import phrase
from ricekg.kg.layer import ANY_TERM, Kind, Layer, Property, Relationship

# fmt: off
LAYER = Layer(
    "ontologies",
    order=40,
    kinds=(
        Kind("Phenotype", phrase("Trait"), phrase("a trait"), "PhenotypicFeature", "#e08a1e", is_term=True),
        Kind("Pathology", phrase("Disease or pest"), phrase("a disease, pest or pathogen"),
             "NamedThing", "#cf3f45", is_term=True),
        Kind("Environment", phrase("Environment"), phrase("a stress, condition or treatment"),
             "EnvironmentalProcess", "#2b86c5", is_term=True),
        Kind("Chemical", phrase("Chemical"), phrase("a hormone, nutrient or other substance"),
             "ChemicalEntity", "#8e5bc4", is_term=True),
        Kind("Anatomy", phrase("Organ or tissue"), phrase("an organ, tissue or cell"),
             "AnatomicalEntity", "#8fae2b", is_term=True),
        Kind("Stage", phrase("Growth stage"), phrase("a growth stage"), "LifeStage", "#c9ab13", is_term=True),
        Kind("Function", phrase("Function"), phrase("a Gene Ontology function, process or component"),
             "BiologicalProcessOrActivity", "#2aa8a3", is_term=True),
        Kind("Keyword", phrase("Keyword"), phrase("a literature keyword that fits no term"),
             "NamedThing", "#b39b82", is_term=True),
        Kind("Taxon", phrase("Taxon"), phrase("a species or subspecies"),
             "OrganismTaxon", "#7a5c3e", is_term=True),
    ),
    relationships=(
        Relationship("IS_A", (ANY_TERM,), (ANY_TERM,), phrase("the term is a kind of the other"),
                     phrase("is a"), phrase("has kind"), biolink="subclass_of", route_cost=0),
        Relationship("PART_OF", (ANY_TERM,), (ANY_TERM,), phrase("the term is a part of the other"),
                     phrase("part of"), phrase("has part"), biolink="part_of", route_cost=0),
    ),
    node_properties={
        "namespace": Property("text", "terms: branch of the ontology"),
        "obsolete": Property("boolean", "terms: withdrawn with no successor, but still used by a source"),
    },
)
