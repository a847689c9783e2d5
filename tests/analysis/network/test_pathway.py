"""Choosing a pathway's links, and laying them out."""

from itertools import combinations
from random import Random

import polars as pl
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import FancyBboxPatch, PathPatch

from ricekg.analysis.network.figure import draw
from ricekg.analysis.network.layout import Edge, lay_out
from ricekg.analysis.network.pathway import Link, backbone, coherent, core_genes, with_relays_weighed


def link(words, papers=1):
    """`A+B` is A promotes B, and `A=B` is binding. T is the trait."""
    subject, mark, other = words
    kind = "INTERACTS_WITH" if mark == "=" else "AFFECTS" if other == "T" else "REGULATES"
    return Link(subject, kind, other, mark if mark in "+-" else None, papers, papers)


def worded(links):
    return {f"{one.subject}{one.sign or '?'}{one.object}" for one in links}


def test_a_shortcut_gives_way_only_to_a_supported_route_of_its_sign():
    route = [link("A-B", 2), link("B+C", 2)]
    assert worded(backbone([*route, link("A-C", 3)], [], [])) == {"A-B", "B+C"}
    assert "A+C" in worded(backbone([*route, link("A+C", 3)], [], []))
    assert "A-C" in worded(backbone([*route, link("A-C", 9)], [], []))
    assert "A-C" in worded(backbone([*route, link("A-C", 3)], [], ["A"]))


def test_the_step_that_many_regulators_rely_on_outweighs_their_shortcuts():
    links = [link("X+Y", 2), *(link(f"{gene}-{target}", 5) for gene in "ABC" for target in "XY")]
    assert worded(backbone(with_relays_weighed(links), [], [])) == {"A-X", "B-X", "C-X", "X+Y"}


def test_a_loop_keeps_one_way_to_the_trait():
    loop = [link("A+B"), link("B+C"), link("C+A")]
    effects = [link("A+T", 1), link("B+T", 5), link("C+T", 2)]
    assert worded(backbone(loop, effects, [])) == worded(loop) | {"B+T"}


def test_a_well_known_effect_does_not_hide_behind_one_papers_link():
    assert "A+T" in worded(backbone([link("A+B")], [link("A+T", 9), link("B+T")], []))
    assert "A+T" not in worded(backbone([link("A+B", 2)], [link("A+T", 9), link("B+T")], []))


def test_one_papers_feedback_is_not_the_pathway():
    links, effects = [link("A-B"), link("A+C"), link("C-B", 2)], [link(f"{gene}-T") for gene in "ABC"]
    assert worded(coherent(links, effects)) == {"A+C", "C-B"}


def test_the_core_is_the_best_known_and_what_is_tied_to_them():
    links = [link("A+Z", 6), link("X+Y", 9)]
    assert set(core_genes(links, [], list("ABCDXYZ"), 4)) == set("ABZC")
    assert core_genes(links, ["Y"], [], 4) == ["Y", "X"]


def test_in_a_loop_only_the_weakest_link_points_up():
    edges = [Edge(*ends, True) for ends in ("AB", "BC", "CT", "CA")]
    layer = lay_out(dict.fromkeys("ABCT", 10), edges, ["T"], 100).layer
    assert [layer[node] for node in "ABCT"] == [0, 1, 2, 3]


def test_many_regulators_of_one_gene_stay_within_the_page():
    genes = [f"G{number}" for number in range(16)]
    x = lay_out(dict.fromkeys([*genes, "A"], 15), [Edge(gene, "A", True) for gene in genes], [], 160).x
    assert max(x.values()) - min(x.values()) < 190


@pytest.mark.parametrize("seed", range(4))
def test_no_labels_overlap_and_no_line_crosses_a_box(seed):
    random = Random(seed)
    genes = [f"Os{'W' * random.randrange(9)}{number}" for number in range(10)]
    stated = {(*random.sample(genes, 2), random.choice(["REGULATES", "INTERACTS_WITH"])) for _ in range(15)}
    stated |= {(gene, "height", "AFFECTS") for gene in random.sample(genes, 3)}
    rows = pl.DataFrame(
        [
            (a, a, b, b, kind, random.choice(["+", "-", "mixed", None]), 2, True, False)
            for a, b, kind in sorted(stated)
        ],
        ["subject", "subject_id", "object", "object_id", "type", "sign", "papers", "in_pathway", "hedged"],
        orient="row",
    )
    figure = draw(rows.with_columns(papers_positive=1, papers_negative=4), genes[:1])
    renderer, (axes,) = FigureCanvasAgg(figure).get_renderer(), figure.axes
    labels = [text.get_window_extent(renderer) for text in axes.texts]
    assert not any(one.overlaps(other) for one, other in combinations(labels, 2))
    assert all(figure.bbox.contains(*corner) for label in labels for corner in label.corners())
    boxes = [one.get_bbox().padded(-0.3) for one in axes.patches if isinstance(one, FancyBboxPatch)]
    lines = [one.get_path() for one in axes.patches if isinstance(one, PathPatch)]
    assert not any(line.intersects_bbox(box, filled=False) for line in lines for box in boxes)
