"""Users' files of regions: BED, tables of intervals or peaks, and plain lists."""

import re
from pathlib import Path

import polars as pl

from ricekg.core.messages import RicekgError
from ricekg.core.notes import note
from ricekg.files.sheets import TableFile, open_table
from ricekg.files.tables import find_header, read_headless, read_table

HEADERS = {
    "region": ("region", "regions", "interval", "区间", "区域", "定位区间"),
    "trait": ("trait", "phenotype", "性状", "表型"),
    "chromosome": ("chromosome", "chr", "chrom", "chr id", "chr no", "染色体", "染色体号"),
    "start": ("start", "from", "begin", "chrom start", "start position", "起点", "起始", "起始位置"),
    "end": ("end", "to", "stop", "chrom end", "end position", "终点", "终止", "终止位置"),
    "position": (
        *("position", "pos", "bp", "ps", "peak", "peak position", "snp position", "physical position"),
        *("genpos", "base pair location", "位置", "物理位置"),
    ),
    "name": (
        *("name", "qtl", "snp", "marker", "rs", "名称", "标记"),
        *("lead snp", "peak snp", "snp id", "marker id", "rsid", "id"),
    ),
}
_UNITS = ("bp", "kb", "Mb")
_MEASURED = ("start", "end", "position")
# A header may carry its unit: Start (Mb).
_COLUMNS = HEADERS | {
    f"{key} {unit}": tuple(form for header in HEADERS[key] for form in (f"{header}({unit})", header + unit))
    for key in _MEASURED
    for unit in _UNITS
}
_SNP = r"([A-Za-z]*\d{1,2}[:_]\d+)(?:[:_][A-Za-z]+)*"  # named for its place: S1_38382385, 1:38382385:A:G
# EMMAX writes no header: a SNP, its effect, maybe its error, and its p-value.
EMMAX_LINE = re.compile(r"(\S+)(?:\s+(?:[-+]?[\d.]+(?:e[-+]?\d+)?|-?nan?)){2,3}", re.IGNORECASE)
_BED_LINE = re.compile(r"([^\s:]+)\s+(\d{1,12})\s+(\d{1,12})(?:\s+(\S[^\t]*)(?:\t.*)?)?")
_NO_DATA = ("#", "track", "browser")


def read_regions(path: Path) -> pl.DataFrame:
    """The column `region`, with `trait` and `name` if the file has them."""
    file = open_table(path)
    if not file.has_suffix(".bed"):
        if find_header(file.sheets, {}, _COLUMNS).matches.keys() & {"region", "chromosome", "name"}:
            return _table(file)
        # PLINK and R line their columns up with spaces. A comment is no header.
        spaced = file.by_spaces()
        header = find_header(spaced or file.sheets, {}, _COLUMNS)
        if header.cells[0] != "#" and header.matches.keys() & {"region", "chromosome"}:
            return _table(file._replace(sheets=spaced))
    lines = file.lines() if file.text else ["\t".join(filter(None, row)) for row in read_headless(file)]
    rows = [_row(line) for line in map(str.strip, lines) if not line.startswith(_NO_DATA)]
    if not rows:
        raise RicekgError(
            "no_regions_in_file", "{name} holds no regions. Check that it is the right file.", name=file.name
        )
    return pl.DataFrame(rows, schema={"region": pl.String, "name": pl.String}, orient="row")


def _row(line: str) -> tuple[str, str | None]:
    """The region and name on a line. BED counts from 0 and leaves out the end."""
    if match := _BED_LINE.fullmatch(line):
        start, end = int(match[2]), int(match[3])
        return f"{match[1]}:{start if start == end else start + 1}-{end}", match[4]
    if (match := EMMAX_LINE.fullmatch(line)) and (place := re.fullmatch(_SNP, match[1])):
        return place[1], match[1]
    return line.strip('"'), None


def _table(file: TableFile) -> pl.DataFrame:
    table = read_table(file, {}, _COLUMNS)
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
    elif "name" in table.columns and table["name"].str.contains(f"^{_SNP}$").all():
        region = pl.col("name").str.extract(_SNP)
    elif table.width == 1:
        region = pl.first()
    else:
        raise RicekgError(
            "no_region_header",
            "{name} needs a column headed region; or chromosome, start and end; or chromosome and position. "
            "Found: {found}.",
            name=file.name,
            found=table.columns[:30],
        )
    rows = table.select(region.alias("region"), *(key for key in ("trait", "name") if key in table.columns))
    # Such as a footnote, or TASSEL's row for the model without markers.
    placed = rows.filter(pl.col("region").str.strip_chars(":-").is_in(["", *_UNITS]).not_())
    if len(placed) < len(rows):
        note(
            "rows_without_place",
            "{name}: skipped {n:,} row(s) that give no place.",
            name=file.name,
            n=len(rows) - len(placed),
        )
    return placed
