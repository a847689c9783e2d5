"""Training a typer on labelled terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ricekg.core.messages import check_choice
from ricekg.core.notes import note
from ricekg.nlp.term_types.examples import (
    LABELS,
    checked_examples,
    lexicon_kinds,
    lexicon_labels,
    written_terms,
)
from ricekg.nlp.term_types.typer import Typer

if TYPE_CHECKING:
    from ricekg.classifiers.published_stack import PublishedStackClassifier
    from ricekg.classifiers.term_stack import TermStackClassifier

MODELS = ("default", "published")

_PENALTIES = [0.2, 0.6, 2.0, 6.0]
_FOLDS = 5
# Lexicons and ontologies are full of near synonyms, and have class shares of their own. At full weight
# their names would make the top learner overconfident and biased on terms from running text.
_LISTED_WEIGHT = 0.02


def train_typer(
    terms: Sequence[str],
    labels: Sequence[str],
    model: str = "default",
    grid_search: bool = False,
    *,
    use_shipped: bool = True,
) -> Typer:
    """Train on any label set.

    If every label is one of `LABELS`, the default model also learns from the shipped terms, unless
    `use_shipped` is false. Where the two disagree, the given label is used.
    """
    check_choice("model", model, MODELS)
    examples = checked_examples(terms, labels)
    kinds = {}
    if model == "default" and use_shipped and has_rice_labels(examples):
        kinds = lexicon_kinds()
        examples = written_terms() | examples
    for label, count in Counter(examples.values()).items():
        if count < _FOLDS:
            note(
                "rare_label",
                "{label} has only {n} of the {least} terms needed for reliable probabilities.",
                label=label,
                n=count,
                least=_FOLDS,
            )
    if model == "published":
        from ricekg.nlp.term_types.published import PublishedModel

        published = fit_published(examples, {}, grid_search)
        return Typer(model, PublishedModel.of(published), published.classes_.tolist(), examples)
    stack = fit_default(examples, kinds, {}, grid_search)
    return Typer(model, stack.stack_, stack.classes_.tolist(), lexicon_labels(kinds) | examples)


def has_rice_labels(examples: Mapping[str, str]) -> bool:
    return set(examples.values()) <= set(LABELS)


def fit_default(
    examples: Mapping[str, str],
    kinds: Mapping[str, str],
    contexts: Mapping[str, str],
    grid_search: bool = False,
    implied: Mapping[str, str] | None = None,
) -> TermStackClassifier:
    """Learn from `examples`, which win, from the lexicon's `kinds`, and from `implied` labels."""
    from sklearn.model_selection import GridSearchCV, KFold

    from ricekg.classifiers.term_stack import TermStackClassifier

    labelled = {**(implied or {}), **lexicon_labels(kinds), **examples}
    terms = sorted(labelled)
    labels = [labelled[term] for term in terms]
    weights = [1.0 if term in examples else _LISTED_WEIGHT for term in terms]
    stack = TermStackClassifier(lexicon=kinds, contexts=contexts)
    if grid_search:
        folds = KFold(min(_FOLDS, len(terms)), shuffle=True, random_state=0)
        # A fold that is left with one class cannot be fitted, and says nothing about the penalty.
        usable = [fold for fold in folds.split(terms) if len({labels[row] for row in fold[0]}) > 1]
        if usable:
            search = GridSearchCV(stack, {"C": _PENALTIES}, cv=usable, refit=False)
            stack.set_params(**search.fit(terms, labels, top_weight=weights).best_params_)
    return stack.fit(terms, labels, weights)


def fit_published(
    examples: Mapping[str, str], contexts: Mapping[str, str], grid_search: bool = False
) -> PublishedStackClassifier:
    from ricekg.classifiers.published_stack import PublishedStackClassifier
    from ricekg.nlp.term_types.published import documents

    terms = sorted(examples)
    stack = PublishedStackClassifier(cv=_FOLDS, grid_search=grid_search)
    return stack.fit(documents(terms, contexts), [examples[term] for term in terms])
