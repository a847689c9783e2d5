"""From the results of an association study to its peaks and their genes."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from ricekg.analysis.candidates.gwas_files import read_cells
from ricekg.analysis.candidates.region_genes import candidates
from ricekg.core.messages import RicekgError, phrase
from ricekg.core.notes import note
from ricekg.files.text import source_name
from ricekg.kg.graph import Graph
from ricekg.layers.genome.regions import CHROMOSOME_LENGTHS

# S3_16733441, Chr03:16733441, and RiceVarMap's vg0316733441.
_PLACE_IN_NAME = r"(?i)^(?:(?:s|chr)?(\d\d?)[_:.-](\d+)|vg(\d\d)(\d{8}))"
_ALPHA = 0.05
MOST_PASSING = 2_000_000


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
        raise RicekgError(
            "bad_max_p", "The highest P must be over 0 and at most 1, like 1e-6, not {max_p:g}.", max_p=max_p
        )
    passed, tested = _passing(path, max_p)
    peaks = _leads(passed, window)
    counts = {"passed": len(passed), "tested": tested, "peaks": len(peaks)}
    limit = phrase("P <= {p:g}", p=max_p) if max_p else phrase("Bonferroni's threshold")
    note("peaks", "{passed:,} of {tested:,} SNPs pass {limit}, in {peaks:,} peak(s).", limit=limit, **counts)
    if not max_p:
        note("default_max_p", "{param:max_p} sets another threshold.")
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


def _passing(path: Path, max_p: float | None) -> tuple[pl.DataFrame, int]:
    """The SNPs that pass, strongest first, and how many were tested."""
    tested: Counter[str | None] = Counter()
    name, passed, lowest = source_name(path), pl.DataFrame(), 1.0
    for snps in _usable(path):
        tested.update(dict(snps["trait"].value_counts().iter_rows()))
        lowest = min(lowest, snps.select(pl.min("p_value")).item())
        # Bonferroni's threshold only falls as more is read, so what fails now would fail in the end.
        limit = max_p or _ALPHA / pl.col("trait").replace_strict(tested, return_dtype=pl.Int64)
        passed = pl.concat([passed, snps], how="diagonal").filter(pl.col("p_value") <= limit)
        if len(passed) > MOST_PASSING:
            raise RicekgError(
                "snp_limit", "Over the limit of {most:,} SNPs pass. Lower {param:max_p}.", most=MOST_PASSING
            )
    if passed.is_empty():
        raise RicekgError(
            "no_snp_passes",
            "No SNP of {name} passes; the lowest P is {lowest}. Raise {param:max_p}.",
            name=name,
            lowest=lowest,
        )
    return passed.sort("p_value", "chromosome", "position", "trait", "name"), tested.total()


def _usable(path: Path) -> Iterator[pl.DataFrame]:
    """Blocks of the SNPs that have a P value and a place."""
    rows = usable = 0
    name, is_additive = source_name(path), False
    for cells in read_cells(path):
        # PLINK gives each covariate a row too.
        is_additive = is_additive or ("test" in cells.columns and "ADD" in cells["test"])
        snps = _snps(cells.filter(test="ADD") if is_additive else cells)
        if (snps["p_value"].fill_nan(None) > 1).any():
            raise RicekgError(
                "p_over_one", "{name} has P values over 1. Give P itself, not its logarithm.", name=name
            )
        placed = snps.filter(
            pl.col("p_value").is_between(0, 1),
            pl.col("chromosome").is_in(list(CHROMOSOME_LENGTHS)),
            pl.col("position") > 0,
        )
        rows, usable = rows + len(snps), usable + len(placed)
        if len(placed):
            yield placed
    if not usable:
        raise RicekgError(
            "no_usable_snp",
            "No row of {name} has both a P value and a place. "
            "It needs the columns chromosome and position, or SNP names such as S3_16733441.",
            name=name,
        )
    if skipped := rows - usable:
        note(
            "snps_left_out",
            "{n:,} row(s) have no P value or no place on chromosomes 1 to 12, and are left out.",
            n=skipped,
        )


def _snps(cells: pl.DataFrame) -> pl.DataFrame:
    def cell(name: str) -> pl.Expr:
        return pl.col(name).replace("", None) if name in cells.columns else pl.lit(None, pl.String)

    def number(text: pl.Expr) -> pl.Expr:
        return text.cast(pl.Float64, strict=False).cast(pl.Int64, strict=False)

    if {"chromosome", "position"} <= set(cells.columns):
        chromosome = cell("chromosome").str.replace("(?i)^chr(?:omosome)?[ _]?", "")
        position = cell("position").str.replace_all(",", "", literal=True)
    else:
        cells = cells.with_columns(place=cell("snp").str.extract_groups(_PLACE_IN_NAME))
        chromosome, position = (pl.coalesce(pl.col("place").struct.field(*two)) for two in ("13", "24"))
    return cells.select(
        p_value=pl.col("p").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False),
        name=cell("snp").replace(".", None),
        trait=cell("trait"),
        chromosome=number(chromosome),
        position=number(position),
    )
