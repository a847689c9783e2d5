"""The mathematics of a pedigree: coancestry, founders' shares and completeness.

A variety is an inbred line unless it is marked as an F1 hybrid. Founders are unrelated.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Numbers = NDArray[np.float64]
type Places = NDArray[np.intp]

COMPLETE_GENERATIONS = 4
# Ancestors are taken this many at a time, which bounds memory whatever the pedigree's shape.
_BLOCK = 128


class Descent(NamedTuple):
    """`share` is the part of the child's genome expected from this parent."""

    child: str
    parent: str
    share: float


class Founder(NamedTuple):
    id: str
    descendants: int
    share: float


def in_cycles[Link: tuple[Any, ...]](links: Sequence[Link]) -> list[Link]:
    """The links that make a variety its own ancestor. Each starts with a child and its parent."""
    if not links:
        return []
    from scipy import sparse  # slow to import, and most builds have no pedigree

    place: dict[str, int] = {}
    ends = np.array([[place.setdefault(end, len(place)) for end in link[:2]] for link in links]).T
    graph = sparse.csr_array((np.ones(len(links)), tuple(ends)), shape=(len(place),) * 2)
    _, group = sparse.csgraph.connected_components(graph, connection="strong")
    return [links[index] for index in np.flatnonzero(group[ends[0]] == group[ends[1]]).tolist()]


class Ancestry:
    """`links` must hold no cycle. Varieties are numbered by generation, so parents come before children."""

    def __init__(self, links: Sequence[Descent], hybrids: Collection[str] = ()) -> None:
        self._links, self._hybrids = links, hybrids
        # A chain of places in `links` for each child is far quicker to make than a list for each.
        self._last: dict[str, int] = {}
        self._earlier = []
        for place, link in enumerate(links):
            self._earlier.append(self._last.get(link[0], -1))
            self._last[link[0]] = place

    def parents_of(self, variety: str) -> list[tuple[str, float]]:
        parents, place = [], self._last.get(variety, -1)
        while place >= 0:
            parents.append(self._links[place][1:])
            place = self._earlier[place]
        return parents

    def coancestry(self, rows: Sequence[str], columns: Sequence[str] | None = None) -> Numbers:
        """Malécot's coefficient for each pair, as L D Lᵀ (Henderson 1976).

        A column of L holds what each variety owes to one ancestor, and D the variance that it adds.
        """
        part = self._part([*rows, *(columns or ())])
        if columns is None:
            columns, shared = rows, np.arange(len(part.ids))
        else:  # only an ancestor of both sides adds anything
            shared = np.intersect1d(part.places(self.ancestors(rows)), part.places(self.ancestors(columns)))
        left, right = part.places(rows), part.places(columns)
        result = np.zeros((len(rows), len(columns)))
        inherited = np.zeros(len(part.ids))
        with_itself: dict[str, float] = {}
        for start in range(0, len(shared), _BLOCK):
            block = shared[start : start + _BLOCK]
            owed = part.owed_to(block)
            squares = np.square(owed[block[0] :])
            added = np.zeros(len(block))
            for column, place in enumerate(block.tolist()):
                variety = part.ids[place]
                from_parents = inherited[place] + squares[place - block[0]] @ added
                if variety in self._hybrids:
                    parents = self.parents_of(variety)
                    added[column] = 0.5 - sum(share**2 * with_itself[parent] for parent, share in parents)
                else:
                    added[column] = 1 - from_parents
                with_itself[variety] = from_parents + added[column]
            inherited[block[0] :] += squares @ added
            result += (owed[left] * added) @ owed[right].T
        return result.round(12)

    def shares_from(self, ancestor: str, varieties: Sequence[str]) -> Numbers:
        """The part of each variety's genome that is expected to come from `ancestor`."""
        part = self._part([ancestor, *varieties])
        return part.owed_to(part.places([ancestor])).ravel().take(part.places(varieties))

    def founders(self, varieties: Sequence[str]) -> list[Founder]:
        """Each founder's descendants among `varieties`, and its mean share of their genomes."""
        share = dict.fromkeys(varieties, 1 / max(len(varieties), 1))
        bit = {variety: place for place, variety in enumerate(varieties)}
        below: dict[str, int] = {}
        found = []
        for variety in reversed(self._part(varieties).ids):
            descendants = below.pop(variety, 0)
            if not self.parents_of(variety):
                found.append(Founder(variety, descendants.bit_count(), round(share[variety], 12)))
            descendants |= 1 << bit[variety] if variety in bit else 0
            for parent, part in self.parents_of(variety):
                below[parent] = below.get(parent, 0) | descendants
                share[parent] = share.get(parent, 0) + part * share[variety]
        return found

    def completeness(self, varieties: Sequence[str]) -> Numbers:
        """The known share of the ancestors in the last COMPLETE_GENERATIONS generations, from 0 to 1."""
        part = self._part(varieties)
        known, total = np.ones(len(part.ids)), np.zeros(len(part.ids))
        for _ in range(COMPLETE_GENERATIONS):
            total += (known := part.shares @ known)
        return total[part.places(varieties)] / COMPLETE_GENERATIONS

    def ancestors(self, varieties: Iterable[str]) -> list[str]:
        """Including `varieties` themselves."""
        seen = dict.fromkeys(varieties)
        found = list(seen)
        for variety in found:
            for parent, _ in self.parents_of(variety):
                if parent not in seen:
                    seen[parent] = None
                    found.append(parent)
        return found

    def _part(self, varieties: Iterable[str]) -> "_Part":
        return _Part({variety: self.parents_of(variety) for variety in self.ancestors(varieties)})


class _Part:
    """Some varieties with all their ancestors, in order of generation."""

    def __init__(self, parents: dict[str, list[tuple[str, float]]]) -> None:
        from scipy import sparse

        generations = _generations(parents)
        self.ids = [variety for generation in generations for variety in generation]
        self._place = {variety: place for place, variety in enumerate(self.ids)}
        links = [link for variety in self.ids for link in parents[variety]]
        self.shares = sparse.csr_array(
            (
                np.array([share for _, share in links], dtype=float),
                self.places(parent for parent, _ in links),
                np.cumsum([0, *(len(parents[variety]) for variety in self.ids)]),
            ),
            shape=(len(self.ids),) * 2,
        )
        bounds = np.cumsum([len(generation) for generation in generations]).tolist()
        self._steps = [(start, end, self.shares[start:end]) for start, end in pairwise(bounds)]

    def places(self, varieties: Iterable[str]) -> Places:
        return np.array([self._place[variety] for variety in varieties], dtype=np.intp)

    def owed_to(self, ancestors: Places) -> Numbers:
        """For each variety, its expected share from each of `ancestors`, which are in rising order."""
        owed = np.zeros((len(self.ids), len(ancestors)))
        owed[ancestors, np.arange(len(ancestors))] = 1
        for start, end, shares in self._steps:
            if start > ancestors[0]:
                owed[start:end] += shares @ owed
        return owed


def _generations(parents: dict[str, list[tuple[str, float]]]) -> list[list[str]]:
    children: dict[str, list[str]] = {variety: [] for variety in parents}
    for variety, links in parents.items():
        for parent, _ in links:
            children[parent].append(variety)
    waiting = {variety: len(links) for variety, links in parents.items()}
    generations = [[variety for variety, count in waiting.items() if not count]]
    for generation in generations:
        following = []
        for variety in generation:
            for child in children[variety]:
                waiting[child] -= 1
                if not waiting[child]:
                    following.append(child)
        if following:
            generations.append(following)
    return generations
