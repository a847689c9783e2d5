"""From significant SNPs to peaks."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

# Two summits are two signals if -log10 P between them falls below this share of the lower one.
_VALLEY = 0.5


class Peak(NamedTuple):
    """`left` and `right` place its outermost SNPs, and the two leads its outermost clumps."""

    row: int
    strength: float
    snps: int
    left: int
    right: int
    first_lead: int
    last_lead: int


def find_peaks(snps: pl.DataFrame, window: int) -> pl.DataFrame:
    """The lead SNPs among `snps`, which come strongest first, with `snps`, `first_lead` and `last_lead`."""
    peaks = sorted(peak for clumps in _clumps(snps, window) for peak in _joined(clumps, window))
    found = pl.DataFrame(peaks, schema=Peak._fields, orient="row")
    return snps[found["row"]].hstack(found["snps", "first_lead", "last_lead"])


def _clumps(snps: pl.DataFrame, window: int) -> Iterator[list[Peak]]:
    """Each trait's clumps on a chromosome. A SNP joins the strongest lead in `window`, or becomes one."""
    leads: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    lead_of = []
    for row, (trait, chromosome, position) in enumerate(snps["trait", "chromosome", "position"].iter_rows()):
        known = leads[trait, chromosome]
        first, last = (bisect_left(known, (edge,)) for edge in (position - window, position + window + 1))
        lead = min((other for _, other in known[first:last]), default=row)
        if lead == row:
            insort(known, (position, row))
        lead_of.append(lead)
    clumps = (
        snps.with_columns(row=pl.Series(lead_of))
        .group_by("row")
        .agg(pl.max("strength"), pl.len(), left=pl.min("position"), right=pl.max("position"))
    )
    by_row = {clump[0]: clump for clump in clumps.iter_rows()}
    for known in leads.values():
        yield [Peak._make((*by_row[row], position, position)) for position, row in known]


def _joined(clumps: list[Peak], window: int) -> list[Peak]:
    """Join neighbouring clumps that are slopes of one signal, from the highest pass between two down."""
    # Each peak so far is known by the places of its first and last clump.
    peaks = dict(enumerate(clumps))
    first_of, last_of = list(peaks), list(peaks)
    passes = [(min(clumps[at - 1].strength, clumps[at].strength), at) for at in range(1, len(clumps))]
    for height, at in sorted(passes, reverse=True):
        first, last = first_of[at - 1], last_of[at]
        before, after = peaks[first], peaks[at]
        # The significant SNPs of a broad signal thin out towards its edges.
        is_broad = max(before.right - before.left, after.right - after.left) > window
        is_near = after.left - before.right <= (2 * window if is_broad else window)
        if is_near and height >= _VALLEY * min(before.strength, after.strength):
            peaks[first] = min(before, peaks.pop(at))._replace(
                snps=before.snps + after.snps,
                left=before.left,
                right=after.right,
                first_lead=before.first_lead,
                last_lead=after.last_lead,
            )
            first_of[last], last_of[first] = first, last
    return list(peaks.values())
