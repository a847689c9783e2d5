"""Accuracy, calibration and speed of entity typing on `gold/types.tsv`, a model-labelled development set.

RICEKG_REAL_DATA=... OMP_NUM_THREADS=1 python benchmarks/entity_typing.py [--published]

`--published` adds both stacks on the paper's 7:3 split, and their fitting times. It takes a few minutes.
"""

import argparse
import csv
import os
import re
import tempfile
import time
from pathlib import Path

import numpy as np

from ricekg.crawler.gene_page import parse_gene_page
from ricekg.files.text import read_text
from ricekg.nlp.term_types import CONFIDENT, default_typer, evaluate_typing
from ricekg.nlp.term_types.evaluation import without
from ricekg.nlp.term_types.examples import lexicon_kinds, shipped_terms, spelling, written_terms
from ricekg.nlp.term_types.training import fit_default, fit_published

DATA = Path(os.environ["RICEKG_REAL_DATA"])


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def read_gold():
    with (DATA / "gold/types.tsv").open(encoding="utf-8") as file:
        return {spelling(row["term"]): row["label"] for row in csv.DictReader(file, delimiter="\t")}


def find_contexts(terms):
    """The first sentences of the gene pages and the disease prose that hold each term."""
    texts = [read_text(DATA / "text/rice_diseases.txt")]
    for path in sorted((DATA / "ricedata/gene_pages").rglob("*.htm*")):
        texts += [section.text for section in parse_gene_page(read_text(path)).sections]
    sentences = re.split("[。\n]", "\n".join(texts))
    found = {term: [sentence for sentence in sentences if term in sentence][:3] for term in terms}
    return {term: "。".join(hits) for term, hits in found.items() if hits}


def out_of_the_box(gold, contexts):
    terms, truth = list(gold), np.array(list(gold.values()))
    all_kinds = lexicon_kinds()
    kinds = without(all_kinds, terms)
    examples = without(written_terms(), terms)
    stack = fit_default(examples, kinds, {})
    right = stack.predict(terms) == truth
    print(f"Out of the box, on {len(examples | kinds):,} terms, none of them scored: {right.mean():.1%}")
    for name, known in (("the lexicon", all_kinds), ("all shipped terms", shipped_terms(all_kinds))):
        absent = np.isin(terms, list(without(gold, list(known))))
        print(f"  the {absent.sum()} absent from {name}: {right[absent].mean():.1%}")
    shipped = shipped_terms(all_kinds)
    agree = [shipped[term] == label for term, label in gold.items() if term in shipped]
    print(f"  the {len(agree)} removed terms have the same label in both sets: {np.mean(agree):.1%}")
    print(f"  with contexts: {fit_default(examples, kinds, contexts).score(terms, truth):.1%}")

    probability = stack.predict_proba(terms).max(axis=1)
    error = np.abs(np.bincount((probability * 10).astype(int), right - probability)).sum() / len(terms)
    print(f"  expected calibration error over ten bins: {error:.3f}")
    typed = stack.predict(terms) != "Other"
    for threshold in sorted({0.5, 0.6, 0.7, 0.8, 0.9, CONFIDENT}):
        sure = probability >= threshold
        print(
            f"  at {threshold}: {1 - sure.mean():.1%} wait for review, {right[sure].mean():.1%} of the rest "
            f"are right, and {right[sure & typed].mean():.1%} of those not typed Other"
        )


def speed(gold):
    with tempfile.TemporaryDirectory() as folder:
        _, fitting = timed(default_typer, None, Path(folder))
        typer, loading = timed(default_typer, None, Path(folder))
    terms = [modifier + term for modifier in "早晚高低新老大小粗细" for term in gold]
    _, classifying = timed(typer.classify, terms)
    print(f"CPU: fit {fitting:.1f} s, load {loading:.2f} s, {len(terms) / classifying:,.0f} terms a second")


def compare(gold, contexts, with_published):
    scores = evaluate_typing(list(gold), list(gold.values()), models=["default"])
    print_accuracy("Five-fold cross-validation", scores)
    if with_published:
        scores = evaluate_typing(list(gold), list(gold.values()), split="7:3", contexts=contexts)
        print_accuracy("7:3 split, with contexts", scores)
        own_contexts = {term: text for term, text in contexts.items() if term in gold}
        _, ours = timed(fit_default, gold, {}, own_contexts)
        _, theirs = timed(fit_published, gold, own_contexts)
        print(f"Fitting: {ours:.2f} s against {theirs:.0f} s, {theirs / ours:.0f} times faster")


def print_accuracy(title, scores):
    print(title)
    for model, value in scores.filter(metric="accuracy").select("model", "value").iter_rows():
        print(f"  {model}: {value:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--published", action="store_true")
    options = parser.parse_args()
    gold = read_gold()
    contexts = find_contexts(gold | shipped_terms(lexicon_kinds()))
    out_of_the_box(gold, contexts)
    speed(gold)
    compare(gold, contexts, options.published)


if __name__ == "__main__":
    main()
