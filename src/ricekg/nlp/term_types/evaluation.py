"""Comparing the stacks and their base learners on the same held-out terms."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ricekg.classifiers.term_views import lexicon_key
from ricekg.core.messages import RicekgError, check_choice, phrase
from ricekg.core.progress import progress
from ricekg.nlp.term_types.examples import (
    checked_examples,
    lexicon_kinds,
    spelling,
    stable_sample,
    written_terms,
)
from ricekg.nlp.term_types.training import MODELS, fit_default, fit_published, has_rice_labels

if TYPE_CHECKING:
    import polars as pl

    from ricekg.classifiers.text_stack import TextStack

SPLITS = ("cv", "7:3")

# The published stack is too slow to cross-validate on all the shipped terms.
_SHIPPED_SAMPLE = 600


def evaluate_typing(
    terms: Sequence[str] | None = None,
    labels: Sequence[str] | None = None,
    *,
    split: str = "cv",
    folds: int = 5,
    models: Sequence[str] = MODELS,
    contexts: Mapping[str, str] | None = None,
    grid_search: bool = False,
    seed: int = 0,
    plots: Path | None = None,
) -> pl.DataFrame:
    """Scores as `model`, `label`, `metric`, `value`. A null label means overall, averaged over the labels.

    Without terms, a sample of the shipped ones is scored. Plots are written to the folder `plots`.
    """
    for model in models:
        check_choice("model", model, MODELS)
    if terms is None:
        written = written_terms()
        examples = {term: written[term] for term in stable_sample(written, _SHIPPED_SAMPLE)}
    else:
        examples = checked_examples(terms, [] if labels is None else labels)
    held_out = _held_out_terms(examples, split, folds, seed)
    if plots is not None:
        plots.mkdir(parents=True, exist_ok=True)
    contexts = {spelling(term): text for term, text in (contexts or {}).items()}

    truth = [examples[term] for test in held_out for term in test]
    predicted: dict[str, list[str]] = defaultdict(list)
    with progress(phrase("Evaluating entity typing")) as report:
        for done, test in enumerate(held_out, 1):
            train = without(examples, test)
            if len(set(train.values())) < 2:
                raise RicekgError(
                    "too_few_terms",
                    "Too few terms: a fold is left with one label to learn. Label more terms.",
                )
            for model, answers in _predictions(train, test, models or MODELS, contexts, grid_search):
                predicted[model] += answers.tolist()
            report(done, len(held_out))
    scores = score_table(truth, predicted)
    if plots is not None:
        from ricekg.nlp.term_types.plots import write_plots

        write_plots(scores, truth, predicted, plots)
    return scores


def without(examples: Mapping[str, str], scored: Sequence[str]) -> dict[str, str]:
    """`examples` less the scored terms, in any letter case or spacing."""
    keys = set(map(lexicon_key, scored))
    return {term: label for term, label in examples.items() if lexicon_key(term) not in keys}


def score_table(truth: Sequence[str], predicted: Mapping[str, Sequence[str]]) -> pl.DataFrame:
    import polars as pl
    from sklearn.metrics import accuracy_score, precision_recall_fscore_support

    labels = sorted(set(truth))
    overall: list[tuple[str, str | None, str, float]] = []
    by_label: list[tuple[str, str | None, str, float]] = []
    for model, answers in predicted.items():
        overall.append((model, None, "accuracy", accuracy_score(truth, answers)))
        values = precision_recall_fscore_support(truth, answers, labels=labels, average=None, zero_division=0)
        for metric, row in zip(("precision", "recall", "f1"), values, strict=False):
            overall.append((model, None, metric, row.mean()))
            by_label += [(model, label, metric, value) for label, value in zip(labels, row, strict=True)]
    schema = {"model": pl.String, "label": pl.String, "metric": pl.String, "value": pl.Float64}
    return pl.DataFrame(overall + by_label, schema, orient="row")


def _held_out_terms(examples: Mapping[str, str], split: str, folds: int, seed: int) -> list[list[str]]:
    """Stratified folds, dealt like cards so that a label with one term is no obstacle."""
    check_choice("split", split, SPLITS)
    deck = sorted(examples)
    random.Random(seed).shuffle(deck)
    deck.sort(key=examples.__getitem__)
    if split == "7:3":
        return [[term for place, term in enumerate(deck) if place % 10 in (1, 4, 7)]]
    if not 2 <= folds <= len(deck):
        raise RicekgError(
            "bad_fold_count",
            "Cannot make {folds} folds of {n} terms. Choose from 2 to {n}.",
            folds=folds,
            n=len(deck),
        )
    return [deck[start::folds] for start in range(folds)]


def _predictions(
    train: dict[str, str], test: list[str], models: Sequence[str], contexts: dict[str, str], grid_search: bool
) -> Iterator[tuple[str, Any]]:
    if "default" in models:
        alone = fit_default(train, {}, contexts, grid_search)
        if has_rice_labels(train):
            kinds = without(lexicon_kinds(), test)
            examples = without(written_terms(), test) | train
            yield from _with_base("default", fit_default(examples, kinds, contexts, grid_search), test)
            yield "default without shipped terms", alone.predict(test)
        else:
            yield from _with_base("default", alone, test)
    if "published" in models:
        from ricekg.nlp.term_types.published import documents

        published = fit_published(train, contexts, grid_search)
        yield from _with_base("published", published, documents(test, contexts))


def _with_base(name: str, stack: TextStack, texts: list[str]) -> Iterator[tuple[str, Any]]:
    yield name, stack.predict(texts)
    for learner, answers in stack.predict_base(texts).items():
        yield f"{name}/{learner}", answers
