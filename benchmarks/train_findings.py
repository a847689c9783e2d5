"""Fit the scorer of English findings, and write its weights into the package.

    RICEKG_REAL_DATA=... python benchmarks/train_findings.py WORKSPACE

WORKSPACE holds a real graph, for its names. The examples are those of `labelled_findings.tsv`
and `written_findings.txt`.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from abstracts import digest_of, graph_names, training_abstracts
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from ricekg.nlp.findings import scorer
from ricekg.nlp.findings.finder import sentence_candidates
from ricekg.nlp.mentions.finder import MentionFinder
from ricekg.nlp.mentions.names import usable_names
from ricekg.nlp.mentions.spans import prepare
from ricekg.nlp.mentions.vocabulary import Vocabulary
from ricekg.nlp.passages import LIKELY, Passage
from ricekg.nlp.sentences import sentences
from ricekg.nlp.term_types import default_typer

LABELS = Path(__file__).with_name("labelled_findings.tsv")
PENALTY = 2.5
SMALLEST_WEIGHT = 0.02
FOLDS = 4
WRITTEN = Path(__file__).with_name("written_findings.txt")
STAND_INS = {"A": "OsAAA1", "B": "OsBBB1", "C": "OsCCC1", "T": "plant height"}
TYPES = {">": "REGULATES", "=": "INTERACTS_WITH", ":": "AFFECTS"}

# A title's digest, whether the sentence states the finding, and each of the finding's candidates.
type Example = tuple[str, bool, list[list[str]]]


def examples(workspace: Path) -> dict[str, list[Example]]:
    rows = (line.split("\t") for line in LABELS.read_text("utf-8").splitlines() if line[0] != "#")
    labels = {tuple(row[:3]): set(row[3:]) for row in rows}
    titles = {title for title, *_ in labels}
    vocabulary = Vocabulary(usable_names(graph_names(workspace)))
    texts = prepare([one for one in training_abstracts(vocabulary) if title_of(one.text) in titles])
    texts += prepare(list(written_sentences(labels, vocabulary)))
    found = defaultdict(lambda: defaultdict(list))
    for text, spans in zip(
        texts, MentionFinder(vocabulary, default_typer(), {}, False).find(texts), strict=True
    ):
        for (start, end), cast, one in sentence_candidates(
            text, spans, list(sentences(text.folded)), vocabulary
        ):
            about = "traits" if one.model == "affects" else "genes"
            place = title_of(text.passage.text), digest_of(text.folded[start:end]), about
            for pair in one.pairs if place in labels else ():
                ends = [cast.key(span) for span in pair]
                orders = (ends, ends[::-1]) if one.model == "binds" else (ends,)
                is_stated = any(f"{a} {one.type} {b}" in labels[place] for a, b in orders)
                found[one.model][place, is_stated, *sorted(ends)].append(one.features)
    # The items of a list share their features, and must not outweigh other sentences.
    return {
        model: list({repr(ways): (key[0][0], key[1], ways) for key, ways in findings.items()}.values())
        for model, findings in found.items()
    }


def written_sentences(labels: dict[tuple[str, ...], set[str]], vocabulary: Vocabulary) -> Iterator[Passage]:
    """Yield the plain sentences that abstracts seldom have, and add their findings to `labels`."""
    keys = {
        letter: vocabulary.term(name, "Phenotype") or name[2:].lower() for letter, name in STAND_INS.items()
    }
    for line in WRITTEN.read_text("utf-8").splitlines()[2:]:
        pattern, *findings = line.split("\t")
        text = re.sub(r"\b[ABCT]\b", lambda letter: STAND_INS[letter[0]], pattern)
        about = "traits" if STAND_INS["T"] in text else "genes"
        labels[title_of(text), digest_of(text), about] = {
            f"{keys[a]} {TYPES[b]} {keys[c]}" for a, b, c in findings
        }
        yield Passage(text)


def title_of(text: str) -> str:
    return digest_of(text.partition("\n")[0])


def fit(found: list[Example]) -> dict[str, float]:
    """Fit on every candidate, then again on only the likeliest candidate of each stated finding."""
    weights: dict[str, float] = {}
    for _ in range(2):
        rows = [
            (features, is_stated)
            for _, is_stated, ways in found
            for features in (
                [max(ways, key=lambda one: logit(weights, one))] if is_stated and weights else ways
            )
        ]
        vectorizer = CountVectorizer(analyzer=list, min_df=2)
        matrix = vectorizer.fit_transform([features for features, _ in rows])
        model = LogisticRegression(alpha=PENALTY, max_iter=500).fit(matrix, [label for _, label in rows])
        named = zip(vectorizer.get_feature_names_out(), model.coef_[0].tolist(), strict=True)
        weights = {name: round(weight, 2) for name, weight in named if abs(weight) >= SMALLEST_WEIGHT}
        weights[scorer.INTERCEPT] = round(float(model.intercept_[0]), 2)
    return weights


def logit(weights: dict[str, float], features: list[str]) -> float:
    return weights[scorer.INTERCEPT] + sum(weights.get(name, 0) for name in features)


def cross_validate(name: str, found: list[Example]) -> None:
    results = []
    for fold in range(FOLDS):
        weights = fit([one for one in found if int(one[0], 16) % FOLDS != fold])
        held_out = (one for one in found if int(one[0], 16) % FOLDS == fold)
        results += [(is_stated, max(logit(weights, one) for one in ways)) for _, is_stated, ways in held_out]
    stated, logits = map(np.array, zip(*results, strict=True))
    kept = 1 / (1 + np.exp(-logits)) >= LIKELY
    print(f"{name:10} P {stated[kept].mean():.2f}  R {kept[stated].mean():.2f}  (of {stated.sum()})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=Path)
    found = examples(parser.parse_args().workspace)
    for name, own in sorted(found.items()):
        cross_validate(name, own)
    weights = {name: fit(own) for name, own in found.items()}
    text = json.dumps(weights, sort_keys=True, separators=(",", ":"))
    Path(scorer.__file__).with_name(scorer.WEIGHTS).write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
