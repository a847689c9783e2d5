"""A breeder's own table: one row for each variety or approval, with prose, ready values or both."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ricekg.core.messages import Message, RicekgError
from ricekg.core.names import plain
from ricekg.core.notes import note
from ricekg.files.tables import read_placed
from ricekg.kg.inputs.records import Approval, Cell, Observation, Record, Skipped
from ricekg.kg.inputs.source import RawFile
from ricekg.layers.varieties.naming import split_aliases
from ricekg.layers.varieties.notices import notice
from ricekg.layers.varieties.notices.measurements import read_cell
from ricekg.layers.varieties.notices.ratings import grade_named, rated_cell
from ricekg.layers.varieties.traits import DISEASES, GRADE, SCORES, TRAITS, key_named
from ricekg.layers.varieties.variety_records import approval_records, is_stated, variety_records

LONGEST_NAME = 200
LONGEST_CELL = 50_000
MOST_OWN_COLUMNS = 100

_NAME = {
    "name": ("品种名称", "品种名", "品种", "名称", "品系名称", "品系", "材料名称",
             "variety", "variety name", "cultivar", "line"),
}  # fmt: skip
_OPTIONAL = {
    notice.PARENTAGE: ("品种来源", "亲本来源", "亲本组合", "亲本", "系谱", "杂交组合",
                       "组合", "来源", "pedigree", "parents", "cross"),
    "female": ("母本", "female parent", "mother"),
    "male": ("父本", "male parent", "father"),
    "approval_no": ("审定编号", "审定号", "审定证号", "品种审定编号", "approval number", "approval"),
    notice.DESCRIPTION: ("特征特性", "主要特征特性", "品种特性", "characteristics", "traits"),
    notice.YIELD: ("产量表现", "yield performance", "yield text"),
    notice.OPINION: ("审定意见",),
    "region": ("审定地区", "审定省份", "审定单位", "省份", "地区", "province"),
    "year": ("审定年份", "审定年度", "审定时间", "年份", "approval year"),
    notice.TYPE: ("品种类型", "类型", "variety type"),
    notice.BREEDER: ("选育单位", "育种者", "育种单位"),
    notice.AREA: ("适宜地区", "适种地区", "适宜种植区域", "适宜区域", "suitable area"),
    "aliases": ("别名", "曾用名", "原名", "alias", "synonyms"),
}  # fmt: skip
_PARAGRAPHS = (notice.YIELD, notice.OPINION, notice.TYPE, notice.BREEDER, notice.AREA)
_HEADER = re.compile(
    r"(?P<label>.+?)(?P<end>[_ ]?(?:min|max|最小值?|最大值?|下限|上限))?"
    r"(?:\((?P<unit>.*)\)|/(?P<per>[a-z%].*|[天克粒]|[厘毫]米))?"
)
_SCIENTIFIC = re.compile(r"\d(?:\.\d+)?[eE][-+]?0?\d")
_FRACTION = re.compile(r"0(?:\.\d+)?|1")


class _Column(NamedTuple):
    header: str
    key: str
    unit: str


def read(file: RawFile) -> Iterator[Record]:
    placed = read_placed(file.path, _NAME, _OPTIONAL)
    placed.warn(file.name)
    table, has_several_sheets = placed.cells, placed.has_several_sheets
    columns = [column for header in table.columns if (column := _value_column(header))]
    known = {*_NAME, *_OPTIONAL, *(one.header for one in columns)}
    own = [header for header in table.columns if header not in known]
    if unused := own[MOST_OWN_COLUMNS:]:
        note(
            "own_columns_unread",
            "{file}: these columns are not read: {columns}.",
            file=file.name,
            columns=unused[:20],
        )
    titles = {header: plain(header) for header in own[:MOST_OWN_COLUMNS]}
    rows = table.rows(named=True)
    for _, of_sheet in groupby(zip(placed.sheets, rows, strict=True), key=lambda pair: pair[0]):
        _restore_percentages([row for _, row in of_sheet], columns)
    for sheet, number, cells in zip(placed.sheets, placed.numbers, rows, strict=True):
        address = f"{file.name}, {f'sheet {sheet}, ' if has_several_sheets else ''}row {number}"
        if len(cells["name"]) > LONGEST_NAME or max(map(len, cells.values())) > LONGEST_CELL:
            raise RicekgError(
                "variety_row_too_long",
                "{address} is over the limit of {name} characters for a name, or {cell:,} for a cell. "
                "Check its quotation marks.",
                address=address,
                name=LONGEST_NAME,
                cell=LONGEST_CELL,
            )
        if re.search(r"\w", cells["name"]):
            stated = {key: cell for key, cell in cells.items() if key == "name" or is_stated(cell)}
            # 无 says something in a column such as 香味.
            kept = [(title, cells[header]) for header, title in titles.items()]
            yield from _row(stated, columns, kept, address)
        else:
            yield Skipped(address, Message("no_variety_name", "row has no variety name"))


def _row(
    cells: dict[str, str], columns: list[_Column], own: list[tuple[str, str]], address: str
) -> Iterator[Record]:
    written = " ".join(cells["name"].split())
    name, aliases = split_aliases(written)
    aliases += filter(None, map(str.strip, re.split("[;；、,，|]", cells.get("aliases", ""))))
    if notice.PARENTAGE not in cells and cells.keys() & {"female", "male"}:
        cells[notice.PARENTAGE] = "×".join(f"({cells.get(role, '?')})" for role in ("female", "male"))
    # Some tables hold the whole notice in one cell.
    paragraphs = notice.sections(cells.get(notice.PARENTAGE, ""), notice.PARENTAGE)
    paragraphs |= notice.sections(cells.get(notice.DESCRIPTION, ""), notice.DESCRIPTION)
    paragraphs |= {key: cells[key] for key in _PARAGRAPHS if key in cells}
    given, scores, unread = _values(cells, columns)
    reason = Message("implausible_cell", "cell is not a plausible value of its column")
    yield from (Skipped(f"{address}: {text[:200]}", reason) for text in unread)
    key = f"row {address} {written} {paragraphs.get(notice.PARENTAGE)}"
    yield from variety_records(
        key, name, [*aliases, *([written] if written != name else [])], [paragraphs], address
    )
    year = re.search(r"(?:19|20)\d\d", cells.get("year", ""))
    number = notice.sections(cells.get("approval_no", ""), "number").get("number", "")
    has_prose = paragraphs.keys() & {notice.DESCRIPTION, notice.YIELD}
    if given or scores or number or year or "region" in cells or has_prose:
        facts = (number, cells.get("region", ""), int(year[0]) if year else None)
        records = list(approval_records(key, written, *facts, paragraphs, address, given))
        yield from records
        key = next(record.key for record in records if isinstance(record, Approval))
    yield from (Cell(key, column, -1, score) for column, score in scores)
    yield from (Cell(key, column, place, text) for place, (column, text) in enumerate(own) if text)


def _values(
    cells: dict[str, str], columns: list[_Column]
) -> tuple[list[Observation], list[tuple[str, str]], list[str]]:
    """Ready values, scores, and the cells that hold neither. Columns of one trait give its range."""
    values: dict[str, Observation] = {}
    scores, unread = [], []
    for header, key, unit in columns:
        if header not in cells:
            continue
        phrase, text = f"{header}: {cells[header]}", notice.tidy(cells[header])
        text = f"{float(text):f}" if _SCIENTIFIC.fullmatch(text) else text
        rating, score = rated_cell(text) if key in DISEASES else (None, None)
        if score and unit not in ("%", "cm", "mm"):  # incidence and the length of lesions are no scores
            scores.append((SCORES[key], score))
            if not rating:
                continue
        if key in TRAITS and (value := read_cell(TRAITS[key], text, unit)) and value.low is not None:
            ends = [*value[:2], *(values[key][2:4] if key in values else ())]
            values[key] = Observation("", key, min(ends), max(ends), None, phrase)  # type: ignore[type-var]
        elif rating := grade_named(text) if key == GRADE else rating:
            values[key] = Observation("", key, None, None, rating, phrase)
        elif header != notice.YIELD or len(text) < 8:
            unread.append(phrase)
    return list(values.values()), scores, unread


def _value_column(header: str) -> _Column | None:
    parts = _HEADER.fullmatch(notice.tidy(header).lower())
    key = parts and key_named(parts["label"])
    return _Column(header, key, parts["unit"] or parts["per"] or "") if parts and key else None


def _restore_percentages(rows: list[dict[str, str]], columns: list[_Column]) -> None:
    """Excel stores a cell shown as 85% as 0.85. Only chalkiness can truly stay under 1 in a whole column."""
    fractions = [
        column
        for column in columns
        if column.key in TRAITS and TRAITS[column.key].unit == "%"
        if any(row[column.header] for row in rows)
        if all(_FRACTION.fullmatch(row[column.header]) for row in rows if is_stated(row[column.header]))
    ]
    if any(column.key not in ("chalkiness_pct", "chalky_grain_pct") for column in fractions):
        note("fractions", "Read as fractions of 1: {columns}.", columns=[one.header for one in fractions])
        for row in rows:
            for header, _, _ in fractions:
                row[header] = f"{float(row[header]) * 100:g}" if is_stated(row[header]) else ""
