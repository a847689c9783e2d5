"""From a sheet to what estimators take: ids, labels, groups and a matrix of features."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Self

import numpy as np
import polars as pl

from ricekg.annotators.cells import (
    LARGEST,
    ORDINALS,
    Column,
    Parsed,
    bare,
    commonest_first,
    folded,
    parse_column,
    without_impossible,
)
from ricekg.annotators.runs import packed_list
from ricekg.annotators.settings import Settings, Table, listed
from ricekg.annotators.sheet import Sheet, some, written_header
from ricekg.classifiers.tabular import Array
from ricekg.core.fingerprint import digest
from ricekg.core.messages import Message, RicekgError, _, phrase
from ricekg.core.notes import note
from ricekg.core.remedies import Parameter
from ricekg.files.tables import loosely
from ricekg.files.text import over_limit

ID_HEADERS = (
    "id name sample sample_id line variety accession specimen 名称 品种 品种名称 品系 材料 样本 样品 编号"
)
LABEL_HEADERS = "class label grade quality tissue selected 类别 分类 标签 等级 品质等级 组织 入选 毒性"
MOST_ROWS = 200_000
MOST_TRAITS = 500
MOST_GENES = 100_000
_MOST_CATEGORIES = 100
_MOST_PROBLEMS_SAID = 10
_DECIMALS = 9  # further ones differ with the unit that a value was written in
_EMPTY, _TEXT = phrase("empty"), phrase("text, not measurements")
_BY_ROW = ("numbers", "entities", "ids", "labels", "groups", "notes", "is_reference", "X")
_ROW_NUMBERS = ("序号", "no", "index", "row", "column_1", "Unnamed: 0")


@dataclass(frozen=True)
class Dataset:
    name: str
    numbers: Array  # each row's place in its table, from 1
    entities: Array  # "" unless the row came from the graph
    ids: Array  # "" if the table names no rows
    labels: Array  # "" for a row to predict
    groups: Array  # "" for a row in no group
    notes: Array  # what was wrong with the row, as a packed message
    is_reference: Array  # from a table of references, and so not annotated
    X: Array
    columns: Sequence[Column]
    label: str = ""  # the header of the labels
    positive: str = ""  # the label that is looked for, if there are just two

    def __len__(self) -> int:
        return len(self.X)

    @property
    def categorical(self) -> list[int]:
        return [place for place, column in enumerate(self.columns) if column.categories is not None]

    @property
    def is_labelled(self) -> Array:
        return np.asarray(self.labels != "")

    @property
    def digest(self) -> str:
        """A digest of the values, however the file was saved."""
        texts = ("\n".join(part) for part in (self.ids, self.labels, self.groups))
        return digest(
            *texts, repr(self.columns), np.nan_to_num(self.X, nan=LARGEST).round(_DECIMALS).tobytes()
        )

    def take(self, rows: Array) -> Self:
        parts: dict[str, Any] = {part: getattr(self, part)[rows] for part in _BY_ROW}
        return replace(self, **parts)

    def in_standard_order(self) -> Self:
        """The same table, whichever way its rows and columns were sorted. Folds and trees draw by place."""
        X = self.X.round(_DECIMALS)
        names = np.array([column.name for column in self.columns])
        places = np.lexsort((names, np.nansum(np.sort(X, axis=0), axis=0)))
        data = replace(self, X=self.X[:, places], columns=[self.columns[place] for place in places])
        return data.with_rows_in_standard_order()

    def with_rows_in_standard_order(self) -> Self:
        texts = (self.notes, self.entities, self.ids, self.groups, self.labels)
        keys = [*(np.unique(part, return_inverse=True)[1] for part in texts), self.is_reference]
        rows = np.lexsort(np.vstack([*keys, self.X.round(_DECIMALS).T]))
        # Shuffled, so that a model that takes its first rows, or splits them in turn, gets a fair sample.
        return self.take(rows[np.random.RandomState(0).permutation(len(rows))])

    def after(self, other: "Dataset") -> Self:
        """The rows of `other`, then these."""
        parts: dict[str, Any] = {
            part: np.concatenate([getattr(other, part), getattr(self, part)]) for part in _BY_ROW
        }
        return replace(self, **parts)

    def shown(self, column: int, value: float) -> str | Message:
        name, unit, categories, words = self.columns[column]
        if np.isnan(value):
            return phrase("{trait} missing", trait=bare(name))
        word = categories[int(value)] if categories else next((w for w in words if ORDINALS[w] == value), "")
        return f"{bare(name)} {word or f'{value:.5g} {unit}'.strip()}"


def read_dataset(
    table: Table | Sheet, settings: Settings, *, genes: bool = False, like: Sequence[Column] | None = None
) -> Dataset:
    """Read a table. With `genes`, features are numbers, and may be rows. `like` is what a model read."""
    sheet = Sheet.read(table)
    design = None if (labels := settings.get("labels")) is None else Sheet.read(labels)
    if genes:
        sheet = _samples_as_rows(sheet, settings, design, like)
    if len(sheet.cells) > MOST_ROWS:
        raise over_limit(sheet.name, phrase("{n:,} rows", n=MOST_ROWS))
    label = _label_column(design or sheet, settings)
    group_sheet = design if design and design.find(settings.get("group") or "") else sheet
    group = group_sheet.require(name, Parameter("group")) if (name := settings.get("group")) else None
    id = _id_column(sheet, settings, label)
    blank = [""] * len(sheet.cells)
    ids = sheet.cells[id].to_list() if id else blank

    def cells_of(source: Sheet, header: str | None) -> list[str]:
        if not header:
            return blank
        return source.cells[header].to_list() if source is sheet else _by_id(source, header, ids)

    if like is None:
        headers = _feature_columns(sheet, settings, {id, label, group})
    else:
        headers = [sheet.require(column.name, phrase("a feature of the model")) for column in like]
    if len(headers) > (most := MOST_GENES if genes else MOST_TRAITS):
        raise RicekgError(
            "too_many_features",
            "{name} has {n:,} features, over the limit of {most:,}. Use {param:features}.",
            name=sheet.name,
            n=len(headers),
            most=most,
        )
    features = _parse_genes(sheet, headers, like) if genes else _parse_traits(sheet, headers, like)
    if like is None:
        features = _usable(sheet, features, genes)
    X = np.column_stack([feature.values for feature in features])
    has_values = _has_values(sheet, ids, X)
    return Dataset(
        sheet.name,
        np.arange(1, len(ids) + 1),
        np.array(sheet.entities or blank, object),
        np.array(ids, object),
        _one_spelling(cells_of(design or sheet, label)),
        _one_spelling(cells_of(group_sheet, group)),
        _notes(sheet, ids, features, has_values),
        np.zeros(len(ids), bool),
        X,
        [feature.column for feature in features],
        label or "",
    ).take(has_values)


def label_key(text: str) -> str:
    """One spelling for `Good` and `good`, and for `1` and `1.0`."""
    return re.sub(r"^(-?\d+)[.,]0*$", r"\1", folded(text))


def _samples_as_rows(
    sheet: Sheet, settings: Settings, design: Sheet | None, like: Sequence[Column] | None
) -> Sheet:
    first = sheet.headers[0]
    down = {loosely(cell) for cell in sheet.cells[first]}
    labels = [label] if (label := settings.get("label")) else LABEL_HEADERS.split()
    if like:
        is_turned = any(loosely(column.name) in down for column in like) and not sheet.find(like[-1].name)
    elif design:
        is_turned = any(map(sheet.find, design.cells[_design_ids(design, sheet.headers)]))
    else:
        is_turned = not sheet.find(*labels) and any(loosely(label) in down for label in labels)
    header = written_header(sheet.cells)
    # With no sample names, the labels themselves head the columns.
    if sheet.find(*labels) == first and len(down) == len(sheet.cells) and len(set(header)) < len(header):
        return sheet.transposed(first, first)
    if not is_turned:
        return sheet
    return sheet.transposed(first, settings.get("id") or "sample")


def _label_column(sheet: Sheet, settings: Settings) -> str | None:
    named = settings.get("label")
    return sheet.require(named, Parameter("label")) if named else sheet.find(*LABEL_HEADERS.split())


def _id_column(sheet: Sheet, settings: Settings, label: str | None) -> str | None:
    if id := settings.get("id"):
        return sheet.require(id, Parameter("id"))
    named = {label, *map(sheet.find, listed(settings.get("features")) + listed(settings.get("exclude")))}
    if found := sheet.find(*(name for name in ID_HEADERS.split() if sheet.find(name) not in named)):
        return found
    first = sheet.cells[:, 0]
    is_distinct = first.name not in named and 2 * first.n_unique() > len(first)
    return first.name if is_distinct and parse_column(first.name, first.to_list()).column.categories else None


def _design_ids(design: Sheet, ids: Sequence[str]) -> str:
    keys = set(map(folded, ids)) - {""}
    return max(design.headers, key=lambda header: len(keys.intersection(map(folded, design.cells[header]))))


def _by_id(design: Sheet, header: str, ids: Sequence[str]) -> list[str]:
    values: dict[str, str] = {}
    for id, value in zip(design.cells[_design_ids(design, ids)], design.cells[header], strict=True):
        if folded(id) and label_key(values.setdefault(folded(id), value)) != label_key(value):
            raise RicekgError(
                "id_labelled_twice",
                "{name} gives {id!r} two values of {header}. Keep one.",
                name=design.name,
                id=id,
                header=header,
            )
    if not (found := len(values.keys() & set(map(folded, ids)))):
        raise RicekgError(
            "no_ids_shared",
            "{name} names none of the table's rows. Name their column with {param:id}.",
            name=design.name,
        )
    if found < len(values):
        note(
            "ids_not_in_table",
            "{name}: {n:,} of its ids are not in the table.",
            name=design.name,
            n=len(values) - found,
        )
    return [values.get(folded(id), "") for id in ids]


def _feature_columns(sheet: Sheet, settings: Settings, others: set[str | None]) -> list[str]:
    # A header may itself hold a comma.
    given = settings.get("features")
    names = [given] if isinstance(given, str) and sheet.find(given) else listed(given)
    chosen = list(dict.fromkeys(sheet.require(name, Parameter("features")) for name in names))
    if clash := others.intersection(chosen):
        raise RicekgError(
            "feature_has_role",
            "{name!r} is the label, the id or the group, so it cannot be a feature too.",
            name=clash.pop(),
        )
    left_out: set[str | None] = {
        sheet.require(name, Parameter("exclude")) for name in listed(settings.get("exclude"))
    }
    if not chosen:
        left_out |= others | {sheet.find(name) for name in (*_ROW_NUMBERS, *ID_HEADERS.split())}
    return [header for header in chosen or sheet.headers if header not in left_out]


def _parse_traits(sheet: Sheet, headers: list[str], like: Sequence[Column] | None) -> list[Parsed]:
    return [
        without_impossible(parse_column(header, sheet.cells[header].to_list(), own, sheet.has_decimal_commas))
        for header, own in zip_longest(headers, like or ())
    ]


def _parse_genes(sheet: Sheet, headers: list[str], like: Sequence[Column] | None) -> list[Parsed]:
    """Parse columns of numbers. The plain ones, which are nearly all, are read in one step."""
    if not headers:
        return []
    by_name = sheet.cells.to_dict()
    cells = pl.concat([by_name[header] for header in headers])
    matrix = cells.cast(pl.Float64, strict=False).to_numpy().reshape(len(headers), -1)
    return [
        Parsed(Column(header), values, {})
        if (np.abs(values) < LARGEST).all()
        else parse_column(
            header, by_name[header].to_list(), Column(header) if like else None, sheet.has_decimal_commas
        )
        for header, values in zip(headers, matrix, strict=True)
    ]


def _usable(sheet: Sheet, features: list[Parsed], genes: bool) -> list[Parsed]:
    usable, unused = [], defaultdict(list)
    for feature in features:
        levels = len(feature.column.categories or ())
        if np.isnan(feature.values).all():
            unused[_EMPTY].append(feature.column.name)
        elif levels > (0 if genes else min(_MOST_CATEGORIES, max(10, len(sheet.cells) / 2))):
            unused[_TEXT].append(feature.column.name)
        else:
            usable.append(feature)
    for reason, names in unused.items():
        sheet.note_unused(names, reason)
    if named := [feature.column.name for feature in usable if feature.column.categories]:
        note("categories", "{name}: read as categories: {columns}.", name=sheet.name, columns=some(named, 8))
    if not usable:
        raise RicekgError(
            "no_features",
            "{name} has no column to learn from. Its columns: {columns}.",
            name=sheet.name,
            columns=some(sheet.headers),
        )
    return usable


def _one_spelling(cells: Sequence[str]) -> Array:
    """Each value in its commonest spelling."""
    counts = Counter(cells)
    usual = {label_key(cell): cell for cell in reversed(commonest_first(counts))} | {"": ""}
    spellings = {cell: usual[label_key(cell)] for cell in counts}
    if "+" in counts:
        spellings["-"] = "-"
    return np.array([spellings[cell] for cell in cells], object)


def _has_values(sheet: Sheet, ids: Sequence[str], X: Array) -> Array:
    """Mark the rows that have any value. The rest, such as units or a footnote, get no prediction."""
    has_values = ~np.isnan(X).all(axis=1)
    if not has_values.any():
        raise RicekgError(
            "no_values",
            "{name} has no value that can be read in the columns needed. Check them.",
            name=sheet.name,
        )
    if empty := [ids[row] or _("row {n}", n=row + 1) for row in np.flatnonzero(~has_values).tolist()]:
        note(
            "rows_without_values",
            "{name}: skipped {n:,} row(s) in which no feature has a value: {rows}.",
            name=sheet.name,
            n=len(empty),
            rows=some(empty, 5),
        )
    return np.asarray(has_values)


def _notes(sheet: Sheet, ids: Sequence[str], features: list[Parsed], kept: Array) -> Array:
    """Report the cells that were taken as missing, and give each row's as a packed message."""
    by_row = defaultdict(list)
    for feature in features:
        for row, problem in feature.problems.items():
            by_row[row].append(problem)
    problems = [(row, problem) for row in sorted(by_row) if kept[row] for problem in by_row[row]]
    for row, problem in problems[:_MOST_PROBLEMS_SAID]:
        where = {"name": sheet.name, "row": row + 1, "id": ids[row] and f" ({ids[row]})"}
        note("bad_cell", "{name}, row {row}{id}: {problem}; taken as missing.", **where, problem=problem)
    if len(problems) > _MOST_PROBLEMS_SAID:
        note(
            "bad_cells",
            "{name}: {n:,} such cells in all. {op:annotate} lists each in its column `note`.",
            name=sheet.name,
            n=len(problems),
        )
    return np.array([packed_list(by_row.get(row, [])) for row in range(len(ids))], object)
