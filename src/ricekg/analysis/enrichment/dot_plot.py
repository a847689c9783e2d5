"""Enriched terms as a figure that a journal can take."""

from io import BytesIO
from textwrap import fill

import numpy as np
import polars as pl
from matplotlib import rc_context, rcParams
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ricekg.analysis.enrichment.enriched_terms import BACKGROUNDS, LISTS
from ricekg.core.messages import RicekgError, not_one_of
from ricekg.core.names import HAN
from ricekg.files.plot_style import plain_labels

PLOT_FORMATS = ("png", "svg", "pdf")
_PANELS = {"TO": "Trait Ontology", "GO": "Gene Ontology", "PO": "Plant Ontology"}
_SIGNIFICANT = 0.05
_WIDTH = 170 / 25.4  # a journal's two columns, in inches
_LARGEST_DOT = 130
# Text stays text, so that it can be edited in a drawing program.
_STYLE = {"font.size": 8, "axes.linewidth": 0.6, "pdf.fonttype": 42, "svg.fonttype": "none"}


def dot_plot(terms: pl.DataFrame, format: str, per_ontology: int) -> bytes:
    """A panel for each ontology and direction: fold across, count as size and FDR as colour."""
    if format not in PLOT_FORMATS:
        raise not_one_of("plot", format, PLOT_FORMATS)
    if (top := plotted_terms(terms, per_ontology)).is_empty():
        raise RicekgError(
            "nothing_to_plot", "There is no term to plot. Try a longer list, or a higher {param:fdr}."
        )
    with plain_labels(), rc_context(_STYLE):  # type: ignore[arg-type]
        _figure(top).savefig(image := BytesIO(), format=format, dpi=300)
    return image.getvalue()


def plotted_terms(terms: pl.DataFrame, per_ontology: int) -> pl.DataFrame:
    """The most significant. Of terms that hold the very same genes, the first stands for all."""
    ordered = terms.sort("p_value", maintain_order=True).unique(
        ["ontology", "direction", "genes"], keep="first", maintain_order=True
    )
    return ordered.filter(pl.int_range(pl.len()).over("ontology", "direction") < per_ontology)


def _figure(top: pl.DataFrame) -> Figure:
    top = top.with_columns(strength=-pl.col("fdr").clip(1e-300).log10())
    panels = {
        f"{title}: {genes.text('en').lower()}" if direction else title: rows.reverse()
        for direction, genes in LISTS.items()
        for key, title in _PANELS.items()
        if len(rows := top.filter(pl.col("direction").eq_missing(direction), ontology=key))
    }
    heights = [len(rows) + 0.4 for rows in panels.values()]
    size = _WIDTH, max(3.2, 1.2 + 0.3 * sum(heights) + 0.2 * len(panels))
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.subplots(len(panels), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    area = _LARGEST_DOT / top["count"].to_numpy().max()
    scale = Normalize(0, max(2, top["strength"].to_numpy().max()))
    for axes, (title, rows) in zip(grid, panels.items(), strict=True):
        places, is_weak = np.arange(len(rows)), (rows["fdr"] > _SIGNIFICANT).to_numpy()
        axes.hlines(places, 0, rows["fold"], color="0.85", linewidth=0.6, zorder=1)
        dots = axes.scatter(
            rows["fold"], places, rows["count"] * area, rows["strength"], norm=scale, edgecolors="0.2", lw=0.4
        )
        # A term that is not significant must not pass for a finding.
        labels = [
            fill(_label(name, term), 52) + (" n.s." if weak else "")
            for (term, name), weak in zip(rows["id", "name"].rows(), is_weak, strict=True)
        ]
        axes.set_yticks(places, labels, linespacing=0.9)
        axes.set_title(title, loc="left", fontsize=8, fontweight="bold")
        axes.set(ylim=(-0.7, len(rows) - 0.3), xlim=(0, top["fold"].to_numpy().max() * 1.1))
        axes.spines[["top", "right"]].set_visible(False)
    has_weak = (top["fdr"] > _SIGNIFICANT).any()
    label = f"Fold enrichment (n.s.: FDR > {_SIGNIFICANT})" if has_weak else "Fold enrichment"
    background = "; ".join(BACKGROUNDS[code].text("en") for code in top["background"].unique().sort())
    grid[-1].set_xlabel(f"{label}\n{fill(f'Background: {background}', 48)}")
    figure.colorbar(dots, ax=grid, label="−log₁₀ FDR", shrink=min(1, 1.8 / size[1]), aspect=14)
    steps = MaxNLocator(3, integer=True).tick_values(0, top["count"].to_numpy().max())
    counts = [int(step) for step in steps if 0 < step * area <= _LARGEST_DOT * 1.001] or [1]
    keys = [grid[0].scatter([], [], count * area, "0.6", edgecolors="0.2", lw=0.4) for count in counts]
    figure.legend(keys, map(str, counts), title="Genes", loc="outside lower right", ncols=4, frameon=False)
    return figure


def _label(name: str, term: str) -> str:
    """A term's name and id. A few have only a Chinese name, which is left out if no font can draw it."""
    is_drawable = not HAN.search(name) or len(rcParams["font.family"]) > 1
    return f"{name[:80]} ({term})" if is_drawable else term
