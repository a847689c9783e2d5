"""The lines of a pathway's figure: their curves and their heads. Lengths are in mm, and y runs downwards."""

from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.patches import Circle, PathPatch, Polygon
from matplotlib.path import Path

from ricekg.analysis.network.layout import Layout

type Point = tuple[float, float]

MM_PER_INCH = 25.4
BOX_HEIGHT = 6
PORT_PITCH = 5.5
_LAYER_PITCH = 20
_HEAD = 2
# Between a head and the box that it points at.
_CLEARANCE = 0.3


class Line(NamedTuple):
    colour: str
    head: str | None = None
    dashes: str = "solid"
    thickness: float = 1.1  # points


def centre(layout: Layout, node: str) -> Point:
    return layout.x[node], layout.layer[node] * _LAYER_PITCH


def curves(layout: Layout, widths: dict[str, float]) -> list[list[Point]]:
    """Each link's cubic Bézier points. Links pass a layer upright, so none runs through a box."""
    x, layer, routes = layout
    half = BOX_HEIGHT / 2

    def is_side_by_side(route: list[Any]) -> bool:
        low, high = sorted(x[slot] for slot in (route[0], route[-1]))
        level = layer[route[0]]
        return level == layer[route[-1]] and not any(low < x[n] < high for n in widths if layer[n] == level)

    # The links on the top or the bottom of a box are spread along it, in the order of where they lead.
    sides = defaultdict(list)
    for number, route in enumerate(routes):
        for node, toward in [] if is_side_by_side(route) else [route[:2], route[:-3:-1]]:
            sides[node, 1 if layer[toward] > layer[node] else -1].append((x[toward], number))
    ports = {}
    for (node, side), leads in sides.items():
        pitch = min(PORT_PITCH, (widths[str(node)] - 2) / len(leads))
        for place, (_x, number) in enumerate(sorted(leads)):
            along = (place - (len(leads) - 1) / 2) * pitch
            ports[node, number] = (x[node] + along, layer[node] * _LAYER_PITCH + side * half)
    curves: list[list[Point]] = []
    for number, route in enumerate(routes):
        start, end = str(route[0]), str(route[-1])
        if is_side_by_side(route):
            way, y = 1 if x[end] > x[start] else -1, centre(layout, start)[1]
            a, b = (x[start] + way * widths[start] / 2, y), (x[end] - way * widths[end] / 2, y)
            curves.append([a, a, b, b])
        elif layer[start] == layer[end]:
            a, b = ports[start, number], ports[end, number]
            curves.append([a, (a[0], a[1] - 7), (b[0], b[1] - 7), b])
        else:
            way = 1 if layer[end] > layer[start] else -1
            passes = [
                (x[slot], layer[slot] * _LAYER_PITCH + side * half)
                for slot in route[1:-1]
                for side in (-way, way)
            ]
            curves.append(_through([ports[start, number], *passes, ports[end, number]]))
    return curves


def _through(points: list[Point]) -> list[Point]:
    """A curve that is upright at each of the points, and runs straight into the last."""
    (x, y), before = points[-1], points[-2]
    neck = (x, y - (_HEAD + 0.8) * (1 if y > before[1] else -1))
    curve = points[:1]
    for (x0, y0), (x1, y1) in pairwise([*points[:-1], neck, points[-1]]):
        bend = (y1 - y0) * 0.45
        curve += [(x0, y0 + bend), (x1, y1 - bend), (x1, y1)]
    return curve


def draw_line(axes: Axes, curve: list[Point], line: Line) -> None:
    """A head lies along the last piece of the curve, which is straight."""
    tip, before = complex(*curve[-1]), complex(*curve[-4])
    way = (tip - before) / abs(tip - before)

    def at(back: float, aside: float = 0) -> Point:
        point = tip - way * complex(back + _CLEARANCE, aside)
        return point.real, point.imag

    if line.head:
        stop = at(0.9 if line.head == "bar" else _HEAD)
        curve = [*curve[:-3], curve[-4], stop, stop]
    path = Path(curve, [Path.MOVETO] + [Path.CURVE4] * (len(curve) - 1))
    axes.add_patch(PathPatch(path, fc="none", ec=line.colour, lw=line.thickness, ls=line.dashes))
    bar = 0.9 - max(line.thickness, 1) / 72 * MM_PER_INCH
    outlines = {
        "arrow": [at(0.2), at(_HEAD + 0.2, 0.95), at(_HEAD + 0.2, -0.95)],
        "bar": [at(1, 1.2), at(1, -1.2), at(bar, -1.2), at(bar, 1.2)],
        "diamond": [at(0.2), at(1.4, 0.95), at(2.6), at(1.4, -0.95)],
    }
    if line.head == "circle":
        axes.add_patch(Circle(at(1.2), 0.75, fc="white", ec=line.colour, lw=0.7))
    elif line.head:
        axes.add_patch(Polygon(outlines[line.head], fc=line.colour, lw=0))
