"""Entity typing: which of six types a rice term has. NumPy and scikit-learn load on first use."""

from ricekg.nlp.term_types.default import default_typer
from ricekg.nlp.term_types.evaluation import evaluate_typing
from ricekg.nlp.term_types.examples import LABELS, Knowledge
from ricekg.nlp.term_types.training import MODELS, train_typer
from ricekg.nlp.term_types.typer import CONFIDENT, Typed, Typer, load_typer

__all__ = [
    "CONFIDENT",
    "LABELS",
    "MODELS",
    "Knowledge",
    "Typed",
    "Typer",
    "default_typer",
    "evaluate_typing",
    "load_typer",
    "train_typer",
]
