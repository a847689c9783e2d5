"""From the results of an association study to its peaks and their genes."""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from pathlib import Path

import polars as pl

from ricekg.analysis.candidates import candidates
from ricekg.analysis.graph import Graph
from ricekg.analysis.regions import CHROMOSOME_LENGTHS
from ricekg.errors import RicekgError
from ricekg.files.documents import OLE_MAGIC, ZIP_MAGIC, source_name
from ricekg.files.tables import read_table
from ricekg.files.text import decode, read_bytes
from ricekg.progress import say

_P = {"p": ("P.value", "P", "pval", "p_wald", "p_lrt", "p_score", "P值")}
_OTHERS = {
    "snp": ("SNP", "rs", "marker", "ID", "标记"),
    "chromosome": ("chromosome", "chr", "chrom", "染色体"),
    "position": ("position", "pos", "bp", "ps", "位置", "物理位置"),
    "trait": ("trait", "traits", "phenotype", "性状"),
    "test": ("TEST",),
}
# EMMAX writes no header: a name, the effect, in newer versions its standard error, and P.
_EMMAX_LINE = re.compile(r"\s*\S+(?:[ \t]+(?:[-+]?[\d.]+(?:e[-+]?\d+)?|-?nan?)){2,3}[ \t]*(?:[\r\n]|$)", re.I)
# S3_16733441, Chr03:16733441, and RiceVarMap's vg0316733441.
_PLACE_IN_NAME = r"(?i)^(?:(?:s|chr)?(\d\d?)[_:.-](\d+)|vg(\d\d)(\d{8}))"
_ALPHA = 0.05


def peak_genes(
    graph: Graph,
    path: Path,
    max_p: float | None,
    trait: str | None,
    window: int,
    unplaced: bool,
    top: int | None,
) -> pl.DataFrame:
    """As `candidates`, with each peak's `p_value` and number of `snps`."""
    peaks = read_peaks(path, max_p, window)
    if trait and peaks["trait"].n_unique() > 1:
        peaks = peaks.with_columns(name=pl.concat_str("trait", "name", separator=": ", ignore_nulls=True))
    # A study's own labels, such as GL_2021, are seldom names of traits.
    peaks = peaks.with_columns(
        pl.col("name").fill_null(pl.col("region")), trait=pl.lit(trait) if trait else "trait"
    )
    rows = candidates(graph, peaks["region", "trait", "name"].iter_rows(), window, unplaced, top)
    case = ["region", "region_name", "trait"]
    return rows.join(
        peaks.rename({"name": "region_name"}), on=case, how="left", nulls_equal=True, maintain_order="left"
    ).select(*case[:2], "p_value", "snps", *rows.columns[2:])


def read_peaks(path: Path, max_p: float | None, window: int) -> pl.DataFrame:
    """Lead SNPs, strongest first, as `region`, `name`, `trait`, `p_value` and the peak's number of `snps`."""
    if max_p is not None and not 0 < max_p <= 1:
        raise RicekgError(f"The highest P must be over 0 and at most 1, such as 1e-6, not {max_p:g}.")
    snps = _snps(path)
    limit = max_p or _ALPHA / pl.len().over("trait")
    passed = snps.filter(pl.col("p_value") <= limit).sort("p_value", "chromosome", "position", "trait")
    if passed.is_empty():
        raise RicekgError(
            f"No SNP of {source_name(path)} passes; the lowest P is {snps['p_value'].min()!s}. Raise --max-p."
        )
    peaks = _leads(passed, window)
    say(
        f"{len(passed):,} of {len(snps):,} SNPs pass P <= {max_p:g}, in {len(peaks):,} peak(s)."
        if max_p
        else f"{len(passed):,} of {len(snps):,} SNPs pass Bonferroni's threshold, in {len(peaks):,} peak(s). "
        "--max-p sets another."
    )
    region = pl.format("{}:{}bp", "chromosome", "position").str.replace(r"(\d{3})bp", "${1}")
    return peaks.select(region.alias("region"), "name", "trait", "p_value", "snps")


def _leads(snps: pl.DataFrame, window: int) -> pl.DataFrame:
    """Taken from the strongest down, a SNP joins the strongest lead within `window`, or becomes one."""
    leads: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    sizes: dict[int, int] = defaultdict(int)
    for row, (trait, chromosome, position) in enumerate(snps["trait", "chromosome", "position"].iter_rows()):
        known = leads[trait, chromosome]
        first, last = (bisect_left(known, (edge,)) for edge in (position - window, position + window + 1))
        lead = min((other for _, other in known[first:last]), default=row)
        if lead == row:
            insort(known, (position, row))
        sizes[lead] += 1
    return snps[list(sizes)].with_columns(snps=pl.Series(list(sizes.values())))


def _snps(path: Path) -> pl.DataFrame:
    table = _table(path)
    if "test" in table.columns and "ADD" in table["test"]:
        table = table.filter(test="ADD")  # PLINK gives each covariate a row too

    def cell(name: str) -> pl.Expr:
        return pl.col(name).replace("", None) if name in table.columns else pl.lit(None, pl.String)

    def number(text: pl.Expr) -> pl.Expr:
        return text.cast(pl.Float64, strict=False).cast(pl.Int64, strict=False)

    def in_name(*groups: int) -> pl.Expr:
        return pl.coalesce(cell("snp").str.extract(_PLACE_IN_NAME, group) for group in groups)

    has_places = {"chromosome", "position"} <= set(table.columns)
    chromosome = cell("chromosome").str.replace("(?i)^chr(?:omosome)?[ _]?", "")
    snps = table.select(
        p_value=pl.col("p").str.replace(",", ".").cast(pl.Float64, strict=False),
        name=cell("snp").replace(".", None),
        trait=cell("trait"),
        chromosome=number(chromosome if has_places else in_name(1, 3)),
        position=number(cell("position").str.replace_all(",", "") if has_places else in_name(2, 4)),
    )
    if (snps["p_value"].fill_nan(None) > 1).any():
        raise RicekgError(f"{source_name(path)} has P values over 1. Give P itself, not its logarithm.")
    usable = snps.filter(
        pl.col("p_value").is_between(0, 1),
        pl.col("chromosome").is_in(list(CHROMOSOME_LENGTHS)),
        pl.col("position") > 0,
    )
    if usable.is_empty():
        raise RicekgError(
            f"No row of {source_name(path)} has both a P value and a place. "
            "It needs the columns chromosome and position, or SNP names such as S3_16733441."
        )
    if skipped := len(snps) - len(usable):
        say(f"{skipped:,} row(s) have no P value or no place on chromosomes 1 to 12, and are left out.")
    return usable


def _table(path: Path) -> pl.DataFrame:
    data = read_bytes(path)
    if data.startswith((ZIP_MAGIC, OLE_MAGIC)) or not _EMMAX_LINE.match(
        text := decode(data, source_name(path))
    ):
        return read_table(path, _P, _OTHERS)
    cells = pl.Series([text]).str.extract_all(r"[^\r\n]*\S").explode().str.extract_all(r"\S+")
    return pl.DataFrame({"snp": cells.list.first(), "p": cells.list.last()})
