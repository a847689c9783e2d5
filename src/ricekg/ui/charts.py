"""Charts, as Vega-Lite. Its labels and tooltips are plain text, and its menu saves PNG and SVG."""

from collections.abc import Mapping
from typing import Any

import polars as pl
import streamlit as st

from ricekg.layers.genome.regions import CHROMOSOME_LENGTHS
from ricekg.ui.language import t, word

type Spec = dict[str, Any]

_TIER_COLOURS = {"curated": "#1f7a4d", "extracted": "#5b9bd0"}
_LABEL_SPACING_MB = 1.5
_LABELS_PER_CHROMOSOME = 9
_MOST_ON_TRACK = 1500


def chart(spec: Spec, description: str, data: Mapping[str, pl.DataFrame]) -> None:
    datasets = {name: rows.to_arrow() for name, rows in data.items()}
    st.vega_lite_chart(spec={**spec, "description": description, "datasets": datasets}, width="stretch")


def number(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def category(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "nominal", "title": title, **more}


def tips(*fields: str) -> list[Spec]:
    return [category(field, word(field)) for field in fields]


def localised() -> pl.Expr:
    return pl.coalesce(t(["name"], ["name_zh", "name"]))


def chromosome_map(genes: pl.DataFrame) -> None:
    """`genes` come best first, and the best that have room are named."""
    placed = genes.drop_nulls(["chromosome", "start"]).select(
        "id",
        "chromosome",
        symbol=pl.coalesce("symbol", "id"),
        Mb=(pl.col("start") / 1e6).round(2),
        tier=pl.col("tier").replace({tier: word(tier) for tier in _TIER_COLOURS}),
    )
    taken: dict[int, list[float]] = {chromosome: [] for chromosome in CHROMOSOME_LENGTHS}
    is_named = []
    for chromosome, at, symbol in placed.select("chromosome", "Mb", "symbol").iter_rows():
        others = taken[chromosome]
        has_room = len(others) < _LABELS_PER_CHROMOSOME and len(symbol) <= 10
        is_named.append(has_room and all(abs(at - other) >= _LABEL_SPACING_MB for other in others))
        others += [at] * is_named[-1]
    lengths = pl.DataFrame(
        {"chromosome": list(CHROMOSOME_LENGTHS), "Mb": [size / 1e6 for size in CHROMOSOME_LENGTHS.values()]}
    )
    colour = category(
        "tier",
        scale={"domain": [word(tier) for tier in _TIER_COLOURS], "range": list(_TIER_COLOURS.values())},
        legend={"orient": "bottom-right"},
    )
    left = {"xOffset": -22}
    layers = [
        (
            "lengths",
            {"type": "bar", "size": 14, "cornerRadius": 7, "color": "#eef2ed", "stroke": "#b8c4bb"},
            {},
        ),
        (
            "genes",
            {"type": "tick", "orient": "horizontal", "size": 14, "thickness": 2, "opacity": 0.75},
            {"color": colour, "tooltip": tips("symbol", "id", "Mb", "tier")},
        ),
        (
            "named",
            {"type": "text", "align": "left", "dx": 11, "fontSize": 11, "fontStyle": "italic"},
            {"text": category("symbol")},
        ),
    ]
    axis = {"orient": "top", "labelAngle": 0, "labelOffset": -22, "labelExpr": "'chr' + datum.value"}
    spec = {
        "height": 440,
        "encoding": {
            "x": category("chromosome", axis=axis, scale={"type": "band"}),
            "y": number("Mb", "Mb", scale={"reverse": True}, axis={"grid": False}, stack=None),
        },
        "layer": [
            {"data": {"name": name}, "mark": mark | left, "encoding": encoding}
            for name, mark, encoding in layers
        ],
    }
    named = placed.filter(pl.Series(is_named, dtype=pl.Boolean))
    description = t("Genes on the 12 chromosomes", "基因在 12 条染色体上的分布")
    chart(spec, description, {"lengths": lengths, "genes": placed.reverse(), "named": named})


def gene_track(genes: pl.DataFrame) -> None:
    """The genes of one region, best first. If they are ranked, the best stand highest."""
    known = {"curated": "#1f7a4d", "extracted": "#5b9bd0", "Other": "#a8b0aa"}
    placed = (
        genes.drop_nulls(["start", "rank"])
        .head(_MOST_ON_TRACK)
        .select(
            "id",
            "rank",
            pl.col("score").fill_null(0),
            pl.col("reason", "description").fill_null(""),
            symbol=pl.coalesce("symbol", "id"),
            is_named=pl.col("symbol").is_not_null(),
            start=pl.col("start") / 1e6,
            end=pl.col("end") / 1e6,
            lane=pl.col("start").rank("ordinal") % 6,
            tier=pl.col("known")
            .fill_null("Other")
            .replace_strict({key: word(key) for key in known}, default=word("Other")),
        )
    )
    if placed.is_empty():
        return
    is_ranked = bool((placed["score"] > 0).any())
    scale = {"domain": [word(key) for key in known], "range": list(known.values())}
    label = {"type": "text", "dy": -13, "fontStyle": "italic", "fontSize": 12}
    layers: list[tuple[str, Spec, Spec]] = [
        (
            "genes",
            {"type": "bar", "height": 10, "strokeWidth": 1.5},
            {
                "x2": {"field": "end"},
                **dict.fromkeys(
                    ("color", "stroke"),
                    category("tier", scale=scale, legend={"orient": "top"} if is_ranked else None),
                ),
            },
        ),
        ("named", label, {"text": category("symbol")}),
    ]
    spec = {
        "height": 300 if is_ranked else 240,
        "encoding": {
            "x": number(
                "start",
                f"chr{genes['chromosome'][0]} (Mb)",
                scale={"zero": False, "nice": False, "padding": 30},
                stack=None,
            ),
            "y": number(
                "rank",
                word("rank"),
                scale={"type": "log", "reverse": True, "padding": 22, "nice": False},
                axis={"values": [1, 3, 10, 30, 100, 300, 1000]},
                stack=None,
            )
            if is_ranked
            else category("lane", axis=None),
            "tooltip": tips("symbol", "id", "description", *(("rank", "reason") if is_ranked else ())),
        },
        "layer": [{"data": {"name": name}, "mark": mark, "encoding": more} for name, mark, more in layers],
    }
    named = placed.filter(pl.col("score") > 0).head(5) if is_ranked else placed.filter("is_named")
    data = {"genes": placed.reverse(), "named": named if len(named) <= 40 else named.clear()}
    chart(spec, t("Genes along the region", "区间内的基因"), data)


def enrichment_plot(terms: pl.DataFrame) -> None:
    top = terms.sort("p_value", "id").head(20)
    rows = top.select(
        "count",
        pl.col("fold").round(1),
        term=pl.concat_str(localised(), pl.lit(" ("), "id", pl.lit(")")),
        strength=-pl.col("fdr").clip(1e-300).log10(),
    )
    spec = {
        "height": max(140 + 24 * len(rows), 260),
        "data": {"name": "terms"},
        "mark": {"type": "circle", "opacity": 1, "stroke": "#46544c", "strokeWidth": 0.5},
        "encoding": {
            "x": number(
                "fold", t("Fold enrichment", "富集倍数"), scale={"type": "log", "nice": False, "padding": 24}
            ),
            "y": category("term", sort=None, axis={"labelLimit": 420, "grid": True}),
            "size": number(
                "count",
                word("genes"),
                scale={"range": [40, 320], "zero": False},
                legend={"format": "d", "tickMinStep": 1, "orient": "top"},
            ),
            "color": number("strength", "−log10 FDR", scale={"scheme": "viridis"}),
            "tooltip": tips("term", "count", "fold"),
        },
    }
    chart(spec, t("Enriched terms", "富集的术语"), {"terms": rows})


def score_plot(scores: pl.DataFrame) -> None:
    spec = {
        "height": 70 + 12 * len(scores) + 16 * scores["metric"].n_unique(),
        "data": {"name": "scores"},
        "encoding": {
            "y": category("metric", sort=None, scale={"paddingInner": 0.5}),
            "yOffset": category("model", sort=None),
            "color": category("model", sort=None, scale={"scheme": "dark2"}),
            "tooltip": tips("model", "metric", "value", "low", "high"),
        },
        "layer": [
            {"mark": "rule", "encoding": {"x": number("low"), "x2": {"field": "high"}}},
            {"mark": {"type": "circle", "size": 70, "opacity": 1}, "encoding": {"x": number("value")}},
        ],
    }
    chart(
        spec,
        t("Scores of the models", "各模型的得分"),
        {"scores": scores.with_columns(pl.col(pl.Float64).round(3))},
    )


def trait_plot(points: pl.DataFrame, across: str, up: str) -> None:
    """`x` against `y`, with the spread of `y` beside it."""
    kinds = {name: word(name) for name in ("indica", "japonica", "indica-japonica")}
    rows = points.with_columns(pl.col("subspecies").replace_strict(kinds, default=word("Other")))
    colour = category(
        "subspecies",
        scale={
            "domain": [*kinds.values(), word("Other")],
            "range": ["#1f7a4d", "#e08a1e", "#8e5bc4", "#a8b0aa"],
        },
        legend={"orient": "top"},
    )
    free = {"zero": False, "padding": 14}
    scatter: Spec = {
        "mark": {"type": "circle", "size": 80 if len(rows) < 300 else 20},
        "encoding": {
            "x": number("x", word(across), scale=free, axis={"format": "~f"}),
            "y": number("y", word(up), scale=free),
            "color": colour,
            "tooltip": [*tips("name", "approval_no"), number("x", word(across)), number("y", word(up))],
        },
    }
    spread: Spec = {
        "mark": "bar",
        "encoding": {
            "x": number("y", word(up), bin={"maxbins": 20}),
            "y": {"aggregate": "count", "title": word("count"), "axis": {"tickMinStep": 1, "format": "d"}},
            "color": colour,
        },
    }
    for column, spec in zip(st.columns([3, 2], gap="large"), (scatter, spread), strict=True):
        with column:
            chart({**spec, "height": 420, "data": {"name": "points"}}, word(up), {"points": rows})


def heat_map(pairs: pl.DataFrame) -> None:
    size = pairs["a"].n_unique()
    shade = number(
        "coancestry",
        word("coancestry"),
        scale={"domain": [0, 1], "interpolate": "lab", "type": "sqrt", "range": ["#f6f9f5", "#11603a"]},
    )
    ink = {"condition": {"test": "datum.coancestry > 0.4", "value": "white"}, "value": "#1d2a24"}
    figures = {"mark": "text", "encoding": {"text": number("coancestry", format=".2f"), "color": ink}}
    spec = {
        "height": 110 + size * (32 if size <= 16 else 18),
        "data": {"name": "pairs"},
        "encoding": {
            "x": category("b", sort=None, axis={"labelAngle": -35, "labelOverlap": False}),
            "y": category("a", sort=None, axis={"labelOverlap": False}),
            "tooltip": tips("a", "b", "coancestry"),
        },
        "layer": [
            {"mark": {"type": "rect", "stroke": "white"}, "encoding": {"color": shade}},
            *[figures] * (size <= 16),
        ],
    }
    chart(spec, word("coancestry"), {"pairs": pairs.select("a", "b", pl.col("coancestry").round(4))})
