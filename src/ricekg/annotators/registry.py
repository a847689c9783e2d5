"""The annotators, by name."""

from ricekg.annotators.expression import Expression
from ricekg.annotators.method import Method
from ricekg.annotators.quality import Quality
from ricekg.annotators.selection import Selection
from ricekg.annotators.toxicity import Toxicity
from ricekg.core.messages import phrase, unknown_name

METHODS = {method.name: method for method in (Selection(), Toxicity(), Expression(), Quality())}


def method_named(name: str) -> Method:
    if name.lower() not in METHODS:
        raise unknown_name(phrase("annotator"), name, METHODS)
    return METHODS[name.lower()]
