"""Varieties, pedigrees and kinship."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ricekg.api.base import WorkspaceBase, texts
from ricekg.errors import RicekgError
from ricekg.progress import say

if TYPE_CHECKING:
    import polars as pl

    from ricekg.analysis.graph import Graph
    from ricekg.analysis.pedigree import Pedigrees

type Texts = str | Iterable[str]

ASSUMPTION = (
    "Assumed: founders are unrelated, a line is fully inbred unless it is an F1 hybrid, "
    "and a sterile A line has its maintainer's nucleus. "
    "Where completeness is low, kinship may be higher: unknown is not unrelated."
)


class Varieties(WorkspaceBase):
    def varieties(
        self,
        *names: Texts,
        where: Texts = (),
        region: Texts = (),
        year: int | str | None = None,
        resistant: Texts = (),
        gene: str | None = None,
        sort: str | None = None,
    ) -> pl.DataFrame:
        """One row per approval that meets every condition, such as `plant_height_cm<100` or `blast>=MR`.

        `resistant` names diseases rated 中抗 or better. `gene` keeps its donors and their descendants.
        """
        from ricekg.analysis import varieties as table
        from ricekg.analysis.graph import one_of

        conditions = [*texts([where]), *(f"{disease}>=MR" for disease in texts([resistant]))]
        conditions += table.year_conditions(str(year)) if year is not None else []
        rows = table.approvals(self._variety_graph(), conditions)
        if regions := texts([region]):
            rows = rows.filter(table.in_regions(self._graph(), regions))
        if named := texts(names):
            pedigrees = self._pedigrees()
            rows = rows.filter(one_of("id", [one for name in named for one in pedigrees.bearers(name)]))
        if gene:
            rows = rows.filter(one_of("id", self.donor_descendants(gene)["id"]))
        return table.sorted_by(rows, sort) if sort else rows

    def pedigree(self, name: str, *, down: bool = False, generations: int | None = None) -> pl.DataFrame:
        """One row per link to a parent, from the variety up to its founders or down to its descendants."""
        _check_positive("generations", generations)
        pedigrees = self._pedigrees()
        roots = pedigrees.bearers(name := texts([name])[0])
        if len(roots) > 1:
            say(f"{name!r} fits {len(roots):,} varieties; `root_id` tells their rows apart.")
        rows = pedigrees.pedigree(roots, down, generations)
        if rows.is_empty():
            say(f"No descendants of {name} are recorded." if down else pedigrees.why_no_parents(roots[0]))
        elif not down and len(roots) == 1:
            say(f"Known of the last four generations: {pedigrees.completeness(roots)[0]:.0%}.")
        if rows["note"].count():
            say("This pedigree holds a cycle, so a record is wrong; see `note` and `ricekg conflicts`.")
        return rows

    def kinship(self, *names: Texts, matrix: bool = False) -> pl.DataFrame:
        """Coancestry: one row for two varieties, else one per ordered pair. With `matrix`, a square table."""
        pedigrees = self._pedigrees()
        rows = (pedigrees.kinship_matrix if matrix else pedigrees.kinship)(texts(names))
        say(ASSUMPTION)
        return rows

    def founders(
        self, *names: Texts, where: Texts = (), region: Texts = (), year: int | str | None = None
    ) -> pl.DataFrame:
        """Founders with their `descendants` and mean `share`, among all varieties or those chosen."""
        pedigrees, chosen = self._pedigrees(), None
        if texts([where, region]) or year is not None:
            chosen = self.varieties(*names, where=where, region=region, year=year)["id"].to_list()
        elif named := texts(names):
            chosen = pedigrees.identified(named)
        return pedigrees.founders(chosen)

    def crosses(
        self,
        name: str | None = None,
        *,
        where: Texts = (),
        region: Texts = (),
        year: int | str | None = None,
        resistant: Texts = (),
        gene: str | None = None,
        limit: int = 20,
    ) -> pl.DataFrame:
        """The least related partners for `name` among lines that meet the conditions, or the best pairs.

        Each line comes with its values for the conditions and the usual traits.
        """
        from ricekg.analysis.varieties import fields_to_show, with_parents_values

        where, resistant = texts([where]), texts([resistant])
        _check_positive("limit", limit)
        pedigrees = self._pedigrees()
        good = self.varieties(where=where, region=region, year=year, resistant=resistant, gene=gene)
        variety = None if name is None else pedigrees.identified(texts([name]))[0]
        rows = pedigrees.crosses(variety, good["id"].to_list(), limit)
        if rows.is_empty():
            say("No inbred line meets the conditions to make a pair. A value that is not stated meets none.")
        say(ASSUMPTION)
        return with_parents_values(rows, good, "b" if variety else "ab", fields_to_show([*where, *resistant]))

    def donor_descendants(self, gene: str) -> pl.DataFrame:
        """The varieties that descend from a donor of the gene. This is descent, not a genotype."""
        rows = self._pedigrees().from_donors(texts([gene])[0])
        if len(rows):
            say("This is descent, not a genotype: a descendant may lack the allele, and others may carry it.")
        return rows

    def _variety_graph(self) -> Graph:
        graph = self._graph()
        if "varieties" not in graph.snapshot.manifest["files"]:
            raise RicekgError("This graph was built before ricekg knew varieties. Run `ricekg build`.")
        return graph

    def _pedigrees(self) -> Pedigrees:
        from ricekg.analysis.pedigree import Pedigrees

        return Pedigrees(self._variety_graph())


def _check_positive(name: str, number: int | None) -> None:
    if number is not None and number < 1:
        raise RicekgError(f"The {name} must be at least 1, not {number}.")
