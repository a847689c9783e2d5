"""Our categories and predicates against those that the Biolink Model lets data bear."""

import tomllib
from pathlib import Path

import pytest

from ricekg.kg.export import biolink
from ricekg.kg.schema import RELATIONSHIPS

MODEL = tomllib.loads((Path(__file__).parent / "biolink_terms.toml").read_text(encoding="utf-8"))
OURS = {
    "categories": [*biolink.BY_KIND.values(), *biolink.BY_NAMESPACE.values()],
    "predicates": [link.biolink for link in RELATIONSHIPS.values()],
    "knowledge_levels": biolink.KNOWLEDGE_LEVELS.values(),
    "agent_types": biolink.AGENT_TYPES.values(),
}


@pytest.mark.parametrize("terms", OURS)
def test_no_term_is_unknown_a_mixin_abstract_or_deprecated(terms):
    assert set(OURS[terms]) - set(MODEL[terms].split()) == set()
