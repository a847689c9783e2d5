"""Where genes and links go in a layered drawing, after Sugiyama et al. (1981). Lengths are in mm."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from random import Random
from statistics import fmean
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.optimize import isotonic_regression, linprog

GAP = 5.0
_GAP_BESIDE_LINE = 3.0
_GAP_FOR_LINK = 7.0
_SWEEPS = 6
# Orders tried, times the number of links: a large network gets fewer tries.
_EFFORT = 1500
_FINALISTS = 8
_SETTLING_ROUNDS = 40
# Of equally short layerings, the lowest wins.
_SINKING = 0.01
# How much harder a long link pulls itself straight than it pulls on a gene.
_STIFFNESS = 8

# A gene, a trait, or the place where the link of that number passes through that layer.
type Slot = str | tuple[int, int]
type Layers = list[list[Slot]]


class Edge(NamedTuple):
    start: str
    end: str
    is_directed: bool


class Layout(NamedTuple):
    """Layer 0 is the top. Each edge has a route, from its start to its end through the layers between."""

    x: dict[Slot, float]
    layer: dict[Slot, int]
    routes: list[list[Slot]]


def lay_out(widths: Mapping[str, float], edges: Sequence[Edge], last: Sequence[str], room: float) -> Layout:
    """Put each node of `widths` above those that it acts on, and `last` at the bottom.

    `edges` come strongest first: where they form a loop, the weakest points upwards. A layer is kept
    within `room` as far as its nodes can move up.
    """
    layer: dict[Slot, int] = dict(_layers(widths, edges, last, room).items())
    routes: list[list[Slot]] = []
    for number, (start, end, _is_directed) in enumerate(edges):
        step = 1 if layer[end] > layer[start] else -1
        passed = {(number, level): level for level in range(layer[start] + step, layer[end], step)}
        layer.update(passed.items())
        routes.append([start, *passed, end])
    steps = [pair for route in routes for pair in pairwise(route)]
    placings = (_positions(rows, layer, steps, widths, room) for rows in _orders(layer, steps)[:_FINALISTS])
    return Layout(min(placings, key=lambda x: sum((x[a] - x[b]) ** 2 for a, b in steps)), layer, routes)


def _layers(
    widths: Mapping[str, float], edges: Sequence[Edge], last: Sequence[str], room: float
) -> dict[str, int]:
    flow: nx.DiGraph[str] = nx.DiGraph()
    flow.add_nodes_from(widths)
    for start, end, is_directed in edges:
        if is_directed:
            flow.add_edge(*((end, start) if nx.has_path(flow, end, start) else (start, end)))
    bindings = [edge[:2] for edge in edges if not edge.is_directed]
    height = _heights(flow, bindings, last)
    # A gene has two sides. Its further partners go above it, if nothing else holds them.
    beside: Counter[str] = Counter()
    for pair in bindings:
        if height[pair[0]] == height[pair[1]]:
            beside.update(pair)
            free = [node for node in pair if not flow.in_degree(node) and beside[node] == 1]
            if free and max(beside[node] for node in pair) > 2:
                height[free[0]] += 1
    level = 1
    while level <= max(height.values()):
        row = [node for node in widths if height[node] == level]
        # The least supported come last, and move first.
        movable = [node for node in row if all(height[up] > level + 1 for up in flow.predecessors(node))]
        while movable and len(row) > 1 and sum(widths[node] + GAP for node in row) > room:
            row.remove(node := movable.pop())
            height[node] += 1
        level += 1
    levels = sorted(set(height.values()), reverse=True)
    return {node: levels.index(height[node]) for node in widths}


def _heights(flow: "nx.DiGraph[str]", bindings: list[tuple[str, str]], last: Sequence[str]) -> dict[str, int]:
    """The heights that make links shortest in all (Gansner et al. 1993)."""
    nodes = list(flow)
    # The unknowns are each node's height, then each binding's length.
    unit = np.eye(len(nodes) + len(bindings))
    of = dict(zip(nodes, unit, strict=False))
    drops = [of[start] - of[end] for start, end in flow.edges]
    lengths = list(unit[len(nodes) :])
    slacks = [
        length + way * (of[a] - of[b])
        for length, (a, b) in zip(lengths, bindings, strict=True)
        for way in (1, -1)
    ]
    solved = linprog(
        np.sum([*drops, *lengths], axis=0) + _SINKING * np.sum(list(of.values()), axis=0),
        A_ub=-np.array(drops + slacks),
        b_ub=[-1] * len(drops) + [0] * len(slacks),
        bounds=[(0, 0) if node in last else (1, None) for node in nodes] + [(0, None)] * len(bindings),
        integrality=1,
    )
    return {node: round(height) for node, height in zip(nodes, solved.x, strict=False)}


def _neighbours(steps: list[tuple[Slot, Slot]]) -> defaultdict[Slot, list[Slot]]:
    neighbours = defaultdict(list)
    for one, other in steps:
        neighbours[one].append(other)
        neighbours[other].append(one)
    return neighbours


def _orders(layer: dict[Slot, int], steps: list[tuple[Slot, Slot]]) -> list[Layers]:
    """The orders within the layers that have the fewest crossings, from several seeded starts."""
    neighbours, random, tried = _neighbours(steps), Random(0), []
    for _start in range(max(2, _EFFORT // max(len(steps), 15))):
        rows = [[slot for slot in layer if layer[slot] == level] for level in range(max(layer.values()) + 1)]
        for row in rows:
            random.shuffle(row)
        place = {slot: (n + 0.5) / len(row) for row in rows for n, slot in enumerate(row)}
        for sweep in range(_SWEEPS):
            for row in rows[:: -1 if sweep % 2 else 1]:
                row.sort(key=lambda slot: fmean(place[other] for other in neighbours[slot] or [slot]))
                place |= {slot: (n + 0.5) / len(row) for n, slot in enumerate(row)}
        order = {slot: n for row in rows for n, slot in enumerate(row)}
        while sum(_swap_neighbours(row, order, layer, neighbours) for row in rows):
            pass
        tried.append((_tangle(steps, order, layer), rows))
    fewest = min(tangle for tangle, _rows in tried)
    return [rows for tangle, rows in tried if tangle == fewest]


def _swap_neighbours(
    row: list[Slot], order: dict[Slot, int], layer: dict[Slot, int], neighbours: dict[Slot, list[Slot]]
) -> int:
    """Swap adjacent slots wherever that lessens the tangle, and count the swaps."""
    swaps = 0
    for n in range(len(row) - 1):
        left, right = row[n : n + 2]
        own = [(slot, other) for slot in (left, right) for other in neighbours[slot]]
        before = _tangle(own, order, layer)
        order[left], order[right] = n + 1, n
        if _tangle(own, order, layer) < before:
            row[n : n + 2] = right, left
            swaps += 1
        else:
            order[left], order[right] = n, n + 1
    return swaps


def _tangle(steps: list[tuple[Slot, Slot]], order: dict[Slot, int], layer: dict[Slot, int]) -> int:
    """Crossings between layers, and twice the slots that links within a layer must jump."""
    jumps, bands = 0, defaultdict(list)
    for one, other in steps:
        if layer[one] == layer[other]:
            jumps += abs(order[one] - order[other]) - 1
        else:
            upper, lower = (one, other) if layer[one] < layer[other] else (other, one)
            bands[layer[upper]].append((order[upper], order[lower]))
    pairs = (pair for band in bands.values() for pair in combinations(band, 2))
    return 2 * jumps + sum(1 for (a, b), (c, d) in pairs if (a - c) * (b - d) < 0)


def _positions(
    rows: Layers,
    layer: dict[Slot, int],
    steps: list[tuple[Slot, Slot]],
    widths: Mapping[str, float],
    room: float,
) -> dict[Slot, float]:
    """Draw each slot towards its neighbours, keeping its layer's order and gaps, and within `room`."""
    neighbours = _neighbours(steps)

    def distance(left: Slot, right: Slot) -> float:
        boxes = [widths[slot] for slot in (left, right) if isinstance(slot, str)]
        gap = _GAP_FOR_LINK if right in neighbours[left] else GAP if len(boxes) == 2 else _GAP_BESIDE_LINE
        return sum(boxes) / 2 + gap

    offsets: dict[Slot, float] = {}
    for row in rows:
        offsets[row[0]] = 0
        for left, right in pairwise(row):
            offsets[right] = offsets[left] + distance(left, right)
    x = {slot: offsets[slot] - offsets[row[-1]] / 2 for row in rows for slot in row}
    pulling = {
        slot: [
            other
            for other in neighbours[slot]
            if layer[other] != layer[slot]
            for _times in range(1 if slot in widths or other in widths else _STIFFNESS)
        ]
        for slot in x
    }
    for sweep in range(_SETTLING_ROUNDS):
        for row in rows[:: -1 if sweep % 2 else 1]:
            pulls = [[x[other] for other in pulling[slot]] for slot in row]
            wanted = [fmean(pull or [x[slot]]) - offsets[slot] for slot, pull in zip(row, pulls, strict=True)]
            fitted = isotonic_regression(wanted, weights=[len(pull) or 0.01 for pull in pulls]).x
            first, last = (widths[slot] / 2 if isinstance(slot, str) else 0 for slot in (row[0], row[-1]))
            span = first + offsets[row[-1]] + last
            spare = max(0, room - span)
            fitted = np.clip(fitted, first - (span + spare) / 2, first - (span - spare) / 2)
            x |= {slot: float(start) + offsets[slot] for slot, start in zip(row, fitted, strict=True)}
    return x
