"""Quality: grading germplasm from references (Li et al.), or grouping it when there are none."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import polars as pl
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ricekg.annotators.dataset import LABEL_HEADERS, Dataset, label_key, read_dataset
from ricekg.annotators.folds import Split, group_numbers
from ricekg.annotators.method import Method, Trial, feature_rows, require_classes
from ricekg.annotators.runs import DEVIATION, packed_list
from ricekg.annotators.scores import Score
from ricekg.annotators.settings import Settings, Table, seed_of, trees_of
from ricekg.annotators.sheet import Sheet
from ricekg.classifiers.clustering import AutoencoderKMeans, TiedMixture, TraitKMeans
from ricekg.classifiers.grading import AdaptiveGrader, ClusterGrader, NearestReference
from ricekg.classifiers.tabular import Array, TableEncoder
from ricekg.core.messages import Message, RicekgError, phrase
from ricekg.core.notes import note
from ricekg.core.progress import Report

_TRAITS_IN_A_REASON = 3
_MOST_GROUPS_TRIED = 8
_FEWEST_ROWS_PER_GROUP = 4
_ROWS_FOR_SILHOUETTE = 2000


def _clusterers(seed: int) -> dict[str, Any]:
    return {
        "ssae-kmeans": AutoencoderKMeans(random_state=seed),
        "kmeans-standardised": TraitKMeans(random_state=seed),
        "kmeans-raw": TraitKMeans(standardise=False, random_state=seed),
        "mixture": TiedMixture(random_state=seed),
    }


class Quality(Method):
    name = "quality"
    published = "ssae-kmeans"
    folds = 5
    own_settings = ("references", "clusters")

    def read(self, table: Table | Sheet, settings: Settings) -> Dataset:
        sheet = Sheet.read(table)
        if (references := settings.get("references")) is not None:
            return require_classes(_with_references(sheet, Sheet.read(references), settings))
        data = read_dataset(sheet, settings)
        if data.is_labelled.any():
            return require_classes(data)
        note(
            "no_grades",
            "{name} has no grades (see {param:label} and {param:references}), so its rows are grouped "
            "instead.",
            name=data.name,
        )
        return data

    def suited_to(self, data: Dataset) -> Method:
        return self if data.is_labelled.any() else Grouping()

    def models(self, data: Dataset, settings: Settings) -> dict[str, Any]:
        seed, count = seed_of(settings), settings.get("clusters")
        models = {
            "default": AdaptiveGrader(trees_of(settings), seed),
            **{name: ClusterGrader(one, count) for name, one in _clusterers(seed).items()},
            "nearest-reference": NearestReference(),
        }
        return {name: make_pipeline(TableEncoder(data.categorical), model) for name, model in models.items()}

    def fit(self, model: Any, data: Dataset) -> Any:
        fitted = clone(model)
        X = fitted[0].fit_transform(data.X)
        graded = data.is_reference if data.is_reference.any() else data.is_labelled
        fitted[1].fit(X[graded], data.labels[graded], X[~graded])
        return fitted

    def splits(self, data: Dataset, settings: Settings) -> list[Split]:
        """Folds of the graded rows. With references, the table's own grades are the one test set."""
        own = np.flatnonzero(data.is_labelled & ~data.is_reference)
        if data.is_reference.any() and len(own):
            return [(np.arange(len(data)), own)]
        # A grade's only reference cannot be held out.
        if np.median(np.unique(data.labels[data.is_labelled], return_counts=True)[1]) < 2:
            return []
        return super().splits(data, settings)

    def reasons(self, fitted: Any, data: Dataset, training: Dataset) -> list[str]:
        """The traits in which the row and the others given the same outcome stand out alike."""
        outcomes = self._outcomes(fitted, training)
        scaler = StandardScaler().fit(known := fitted[0].transform(training.X))
        profiles = {name: scaler.transform(known[outcomes == name]).mean(axis=0) for name in set(outcomes)}
        reasons, rows = [], scaler.transform(fitted[0].transform(data.X))
        for values, own, outcome in zip(data.X, rows, self._outcomes(fitted, data), strict=True):
            support = own * profiles.get(outcome, 0)
            ranked = [place for place in np.argsort(-support, kind="stable") if support[place] > 0]
            traits = {
                trait: _shown_with_level(data, trait, values[trait], own[place])
                for place in ranked[:_TRAITS_IN_A_REASON]
                if not np.isnan(values[trait := fitted[0].sources_[place]])
            }
            reasons.append(packed_list(traits.values()))
        return reasons

    def describe(self, fitted: Any, data: Dataset, trial: Trial) -> pl.DataFrame:
        """For each outcome, its rows' mean of each trait, and that in standard deviations from all rows'."""
        data = data.take(~data.is_reference)
        outcomes, rows = self._outcomes(fitted, data), []
        for outcome in sorted(set(outcomes)):
            for column, values in zip(data.columns, data.X.T, strict=True):
                own = values[(outcomes == outcome) & ~np.isnan(values)]
                if len(own) and not column.categories:
                    deviation = (own.mean() - np.nanmean(values)) / (np.nanstd(values) or 1)
                    rows.append((column.name, outcome, "mean", own.mean()))
                    rows.append((column.name, outcome, DEVIATION, deviation))
        return feature_rows(rows)

    def _outcomes(self, fitted: Any, data: Dataset) -> Array:
        return np.asarray(fitted.predict(data.X))


class Grouping(Quality):
    """Groups rows that have no grades. Its scores say whether the groups are distinct, and recur."""

    metric = "stability"

    def models(self, data: Dataset, settings: Settings) -> dict[str, Any]:
        most = len({row.tobytes() for row in data.X}) // _FEWEST_ROWS_PER_GROUP
        if most < (fewest := settings.get("clusters") or 2):
            raise RicekgError(
                "too_few_to_cluster",
                "{name} has too few different rows for {n} groups: each needs {least}. "
                "Add rows, or lower {param:clusters}.",
                name=data.name,
                n=fewest,
                least=_FEWEST_ROWS_PER_GROUP,
            )
        seed = seed_of(settings)
        count = settings.get("clusters") or _best_count(data, min(most, _MOST_GROUPS_TRIED), seed)
        models = _clusterers(seed)
        return {
            name: make_pipeline(TableEncoder(data.categorical), model.set_params(n_clusters=count))
            for name, model in ({"default": models.pop("mixture")} | models).items()
        }

    def fit(self, model: Any, data: Dataset) -> Any:
        return clone(model).fit(data.X)

    def predict(self, fitted: Any, data: Dataset, training: Dataset) -> pl.DataFrame:
        names = self._outcomes(fitted, data).tolist()
        return pl.DataFrame({"prediction": names, "probability": fitted.predict_proba(data.X).max(axis=1)})

    def splits(self, data: Dataset, settings: Settings) -> list[Split]:
        groups = group_numbers(data.groups)
        if (count := min(settings.get("folds") or self.folds, groups.max() + 1)) < 2:
            raise RicekgError(
                "one_group",
                "{name} has only one group, so none can be held out. Drop {param:group}.",
                name=data.name,
            )
        splitter = GroupKFold(count, shuffle=True, random_state=seed_of(settings))
        return list(splitter.split(data.X, groups=groups))

    def cross_validate(
        self, model: Any, data: Dataset, splits: Sequence[Split], report: Report, explain: bool = False
    ) -> Trial:
        groups, agreements = self.fit(model, data).predict(data.X), []
        for train, _ in splits:
            agreements.append(adjusted_rand_score(groups, self.fit(model, data.take(train)).predict(data.X)))
            report(len(agreements), len(splits))
        stability = Score(self.metric, float(np.mean(agreements)), min(agreements), max(agreements))
        return Trial([stability, Score("silhouette", _silhouette(standardised(data), groups))])

    def baseline(self, data: Dataset, splits: Sequence[Split]) -> list[Score]:
        return []

    def _outcomes(self, fitted: Any, data: Dataset) -> Array:
        """Name each row's group. Group 1 is the largest."""
        sizes = np.bincount(fitted[1].labels_, minlength=fitted[1].n_clusters)
        ranks = np.argsort(np.argsort(-sizes, kind="stable"))
        return np.array([f"group {rank + 1}" for rank in ranks[fitted.predict(data.X)]], object)


def _shown_with_level(data: Dataset, trait: int, value: float, deviation: float) -> str | Message:
    shown = data.shown(trait, value)
    if data.columns[trait].categories:
        return shown
    return phrase("{trait} (high)", trait=shown) if deviation > 0 else phrase("{trait} (low)", trait=shown)


def standardised(data: Dataset) -> Array:
    return np.asarray(StandardScaler().fit_transform(TableEncoder(data.categorical).fit_transform(data.X)))


def _best_count(data: Dataset, most: int, seed: int) -> int:
    X = standardised(data)
    groupings = {n: TraitKMeans(n, random_state=seed).fit_predict(X) for n in range(2, most + 1)}
    return max(groupings, key=lambda count: _silhouette(X, groupings[count]))


def _silhouette(X: Array, groups: Array) -> float:
    rows = np.random.default_rng(0).permutation(len(X))[:_ROWS_FOR_SILHOUETTE]
    return float(silhouette_score(X[rows], groups[rows])) if len(set(groups[rows])) > 1 else 0.0


def _with_references(sheet: Sheet, references: Sheet, settings: Settings) -> Dataset:
    """The references, then the table, on the traits that both have."""
    label = references.find(settings.get("label") or "", *LABEL_HEADERS.split()) or references.headers[0]
    data = read_dataset(sheet, settings | {"label": sheet.find(settings.get("label") or "", label)})
    shared = [references.find(column.name) not in (None, label) for column in data.columns]
    if not any(shared):
        raise RicekgError(
            "no_traits_shared",
            "{references} has none of the traits of {name}. Give their columns the same headers.",
            references=references.name,
            name=sheet.name,
        )
    columns = list(compress(data.columns, shared))
    if missing := [column.name for column in data.columns if column not in columns]:
        sheet.note_unused(missing, phrase("not in the references"))
    graded = read_dataset(references, Settings(label=label), like=columns)
    graded = replace(graded, is_reference=graded.is_labelled).take(graded.is_labelled)
    spellings = {label_key(grade): grade for grade in graded.labels}
    labels = np.array([spellings.get(label_key(grade), grade) for grade in data.labels], object)
    require_classes(graded)
    own = replace(data, X=data.X[:, shared], columns=graded.columns, labels=labels, label=label)
    return own.after(graded)
