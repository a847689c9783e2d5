"""The schema in the Biolink Model's terms. Where Biolink has no exact term, a broader one stands."""

import polars as pl

from ricekg.kg.layer import CURATED, EXTRACTED, PREDICTED
from ricekg.kg.schema import KINDS, RELATIONSHIPS

BY_KIND = {name: kind.biolink for name, kind in KINDS.items()}
BY_NAMESPACE = {
    "biological_process": "BiologicalProcess",
    "molecular_function": "MolecularActivity",
    "cellular_component": "CellularComponent",
}
KNOWLEDGE_LEVELS = {CURATED: "knowledge_assertion", EXTRACTED: "not_provided", PREDICTED: "prediction"}
# Databases mix curators' statements with their pipelines', and do not say which is which.
AGENT_TYPES = {CURATED: "not_provided", EXTRACTED: "text_mining_agent", PREDICTED: "computational_model"}

CATEGORY = "biolink:" + pl.coalesce(
    pl.col("namespace").replace_strict(BY_NAMESPACE, default=None), pl.col("kind").replace_strict(BY_KIND)
)
PREDICATE = "biolink:" + pl.col("type").replace_strict(
    {name: one.biolink for name, one in RELATIONSHIPS.items()}
)
KNOWLEDGE_LEVEL = pl.col("tier").replace_strict(KNOWLEDGE_LEVELS)
AGENT_TYPE = pl.col("tier").replace_strict(AGENT_TYPES)
