"""Users' files of regions: BED, tables of intervals or peaks, and plain lists."""

import re
from pathlib import Path

import polars as pl

from ricekg.errors import RicekgError
from ricekg.files.documents import OLE_MAGIC, ZIP_MAGIC, source_name
from ricekg.files.tables import loosely, read_list, read_table
from ricekg.files.text import read_bytes, read_text

_HEADERS = {
    "region": ("region", "regions", "interval", "区间", "区域", "定位区间"),
    "trait": ("trait", "phenotype", "性状", "表型"),
    "chromosome": ("chromosome", "chr", "chrom", "染色体"),
    "start": ("start", "from", "begin", "起点", "起始", "起始位置"),
    "end": ("end", "to", "stop", "终点", "终止", "终止位置"),
    "position": ("position", "pos", "bp", "ps", "peak", "位置", "物理位置"),
    "name": ("name", "qtl", "snp", "marker", "rs", "名称", "标记"),
}
_UNITS = ("bp", "kb", "Mb")
_MEASURED = ("start", "end", "position")
# A header may carry its unit: Start (Mb).
_COLUMNS = _HEADERS | {
    f"{key} {unit}": tuple(form for header in _HEADERS[key] for form in (f"{header}({unit})", header + unit))
    for key in _MEASURED
    for unit in _UNITS
}
_PLACING = {loosely(header) for key in ("region", "chromosome") for header in _HEADERS[key]}
_BED_LINE = re.compile(r"([^\s:]+)\s+(\d{1,12})\s+(\d{1,12})(?:\s+(\S[^\t]*)(?:\t.*)?)?")
_NO_DATA = ("#", "track", "browser")


def read_regions(path: Path) -> pl.DataFrame:
    """The column `region`, with `trait` and `name` if the file has them."""
    if read_bytes(path).startswith((ZIP_MAGIC, OLE_MAGIC)):
        return _table(path)
    lines = [line for raw in read_text(path).splitlines() if (line := raw.strip(" \t\ufeff"))]
    is_bed = ".bed" in map(str.lower, path.suffixes)
    cells = (cell for line in lines[:50] for cell in re.split(r'[\t,;|，； "]', line))
    if not is_bed and any(loosely(cell) in _PLACING for cell in cells):
        return _table(path)
    lines = [line for line in lines if not line.startswith(_NO_DATA)]
    if not lines:
        raise RicekgError(f"{source_name(path)} holds no regions. Check that it is the right file.")
    rows = [_bed_row(line) for line in lines]
    return pl.DataFrame(rows, schema={"region": pl.String, "name": pl.String}, orient="row")


def _bed_row(line: str) -> tuple[str, str | None]:
    """BED counts from 0 and leaves out the end."""
    if match := _BED_LINE.fullmatch(line):
        start, end = int(match[2]), int(match[3])
        return f"{match[1]}:{start + (start != end)}-{end}", match[4]
    return line.strip('"'), None


def _table(path: Path) -> pl.DataFrame:
    table = read_table(path, {}, _COLUMNS)
    if table.width == 1 and "region" not in table.columns and " " in table.columns[0]:
        table = read_table(path, {"chromosome": _HEADERS["chromosome"]}, _COLUMNS)
    measured = {key: pl.col(key) for key in _MEASURED if key in table.columns} | {
        key: pl.col(f"{key} {unit}") + unit
        for key in _MEASURED
        for unit in _UNITS
        if f"{key} {unit}" in table.columns
    }
    has_chromosome = "chromosome" in table.columns
    span = [measured[key] for key in ("start", "end") if key in measured]
    if len(span) < 2:
        span = [measured["position"]] if "position" in measured else []
    # In QTL tables an "interval" is often a pair of markers.
    if "region" in table.columns and (
        table["region"].str.contains("[:：]").any() or not (has_chromosome and span)
    ):
        region = pl.col("region")
    elif has_chromosome and span:
        numbers = pl.concat_str(span, separator="-").str.replace_all(r"\s", "")
        region = pl.format("{}:{}", pl.col("chromosome").str.replace(r"\.0+$", ""), numbers)
    elif table.width == 1:
        return pl.DataFrame({"region": read_list(path, _HEADERS["region"])})
    else:
        raise RicekgError(
            f"{source_name(path)} needs a column headed region; or chromosome, start and end; or chromosome "
            f"and position. Found: {', '.join(table.columns[:30])}."
        )
    return table.select(region.alias("region"), *(key for key in ("trait", "name") if key in table.columns))
