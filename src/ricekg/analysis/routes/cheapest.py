"""How two entities connect, by the routes that say most."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from ricekg.analysis.lookup.find import candidates_for, find, shown_name
from ricekg.analysis.traits.trait_terms import NARROWER, trait_terms
from ricekg.core.frames import frame
from ricekg.core.messages import RicekgError
from ricekg.core.notes import note
from ricekg.kg.derived import kept_on_disk
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.hierarchy import NESTING, findings
from ricekg.kg.layer import CURATED
from ricekg.kg.schema import RELATIONSHIPS, TERM_KINDS

MOST_STEPS = 5
MOST_GENES_OF_A_PAPER = 10
MOST_GENES_OF_A_TERM = 1_000
_DEEPEST_TERM = 15
_MOST_ROUTES_TRIED = 3_000
_TYPE_COSTS = {
    name: float(cost) for name, link in RELATIONSHIPS.items() if (cost := link.route_cost) is not None
}
_TEXT_COST = 0.5  # added for a link that no curator states
# Nearly every approval gives a height and a blast rating, so these join only a variety and that trait.
_RATINGS = ("HAS_TRAIT", "HAS_REACTION")


def routes(graph: Graph, a: str, b: str, limit: int) -> pl.DataFrame:
    """A row for each node of each route, with the link that leads to it."""
    starts, ends = _meant(graph, a), _meant(graph, b)
    if starts[0] == ends[0]:
        raise RicekgError(
            "same_entity", "{a!r} and {b!r} are the same entity, {id}. Name another.", a=a, b=b, id=starts[0]
        )
    ends = [end for end in ends if end not in starts] or ends[:1]
    starts = [start for start in starts if start not in ends]
    ids, toll = _route_tolls(graph)
    ratings = _links(_ratings_between(graph, [*starts, *ends]), ids)
    places = (ids.search_sorted(pl.Series(some)).to_numpy() for some in (starts, ends))
    found = _cheapest(pl.concat([_route_links(graph), ratings]), toll.to_numpy().copy(), *places)
    rows = (
        (number, step, ids[route[step - 1]] if step else None, ids[node])
        for number, route in zip(range(1, limit + 1), found, strict=False)
        for step, node in enumerate(route)
    )
    steps = frame(rows, route=int, step=int, from_id=str, id=str)
    edges = _passable(graph).filter(one_of("subject", steps["id"]), one_of("object", steps["id"])).collect()
    facts = ("type", "tier", "sources", "evidence")
    links = pl.concat(
        edges.select(*facts, from_id=source, id=target, direction=pl.lit(direction))
        for source, target, direction in (("subject", "object", "out"), ("object", "subject", "in"))
    )
    strongest = links.sort(_cost(), "type", "direction").unique(["from_id", "id"], keep="first")
    return (
        steps.join(graph.nodes(steps["id"]), on="id")
        .join(strongest, on=["from_id", "id"], how="left")
        .select("route", "step", "from_id", "type", "direction", "id", "name", "name_zh", "kind", *facts[1:])
        .sort("route", "step")
    )


def in_words(steps: pl.DataFrame) -> pl.DataFrame:
    """One row per route of `routes`, such as `sd1 -AFFECTS-> plant height <-AFFECTS- d1`."""
    arrow = pl.when(direction="out").then(pl.format("-{}-> ", "type")).otherwise(pl.format("<-{}- ", "type"))
    return steps.group_by("route", maintain_order=True).agg(
        path=(arrow.fill_null("") + shown_name()).str.join(" "),
        tier=pl.max("tier"),
        evidence=pl.col("evidence").list.first().drop_nulls(),
    )


def _meant(graph: Graph, name: str) -> list[str]:
    """The likeliest entity of that name. A disease or stress comes with its resistance trait."""
    found = find(graph, [name])
    best = found.row(0, named=True)
    if best["id"] is None or best["kind"] in TERM_KINDS:
        with suppress(RicekgError):
            return trait_terms(graph, [name]).filter(pl.col("relation") != NARROWER)["id"].to_list()
        candidates_for(graph, name)  # raises, with suggestions of every kind
    if len(found) > 1:
        note(
            "namesake_taken",
            "{name} is taken as {id}. {op:find} lists {n} more of that name.",
            name=name,
            id=best["id"],
            n=len(found) - 1,
        )
    return [best["id"]]


def _passable(graph: Graph) -> pl.LazyFrame:
    return findings(graph).filter(one_of("type", list(_TYPE_COSTS)))


def _cost() -> pl.Expr:
    of_type = pl.col("type").replace_strict(_TYPE_COSTS, return_dtype=pl.Float64)
    return 1 + of_type + pl.when(tier=CURATED).then(0).otherwise(_TEXT_COST)


def _ratings_between(graph: Graph, ids: list[str]) -> pl.LazyFrame:
    approvals = findings(graph).filter(one_of("subject", ids), type="HAS_APPROVAL").select("object").collect()
    return _passable(graph).filter(
        one_of("type", _RATINGS), one_of("subject", [*ids, *approvals["object"]]), one_of("object", ids)
    )


def _links(edges: pl.LazyFrame, ids: pl.Series) -> pl.DataFrame:
    """The cheapest link of each pair of nodes, which are given by their places in `ids`."""
    places = (pl.lit(ids).search_sorted(pl.col(end)).alias(end) for end in ("subject", "object"))
    return (
        edges.select(*places, cost=_cost(), nests=one_of("type", NESTING))
        .group_by("subject", "object")
        .agg(pl.min("cost"), pl.col("nests").any())
        .collect()
    )


@kept_on_disk
def _route_links(graph: Graph) -> pl.DataFrame:
    ids = graph.table("nodes").select("id").sort("id").collect()["id"]
    return _links(_passable(graph).filter(~one_of("type", _RATINGS)), ids)


@kept_on_disk
def _route_tolls(graph: Graph) -> pl.DataFrame:
    """What it costs to pass through each node: infinite for a hub."""
    nodes = graph.table("nodes").select("id", "kind").sort("id").collect()
    size, links = len(nodes), _route_links(graph)
    plain, nests = links.filter(~pl.col("nests")), links.filter("nests")
    degree = np.bincount(np.concatenate([plain["subject"], plain["object"]]), minlength=size)
    # A broad term has few links of its own, so it answers for those of the terms under it.
    reach = degree.astype(float)
    for _ in range(_DEEPEST_TERM):
        reach = degree + np.bincount(nests["object"], reach[nests["subject"]], minlength=size)
    is_root = np.zeros(size, bool)
    is_root[nests["object"]] = True
    is_root[nests["subject"]] = False
    is_gene, is_paper = ((nodes["kind"] == kind).to_numpy() for kind in ("Gene", "Paper"))
    is_on_a_gene = nodes["id"].is_in(_on_a_gene(graph).implode()).to_numpy()
    is_vague = (nodes["kind"] == "Keyword").to_numpy() | (is_paper & ~is_on_a_gene)
    is_broad = ~is_gene & (reach > np.where(is_paper, MOST_GENES_OF_A_PAPER, MOST_GENES_OF_A_TERM))
    is_hub = is_root | is_vague | is_broad
    return nodes.select("id", toll=np.where(is_hub, np.inf, np.log(np.maximum(reach, 2))))


def _on_a_gene(graph: Graph) -> pl.Series:
    """Papers whose titles name one of their genes. The sources do not mark reviews, and reviews seldom do."""

    def bare(text: pl.Expr) -> pl.Expr:
        return text.str.to_lowercase().str.replace_all(r"\bos|[-;]", "")

    titles = graph.table("nodes").filter(kind="Paper")
    words = titles.select(object="id", word=bare(pl.col("name")).str.extract_all("[a-z0-9]+")).explode("word")
    symbols = graph.table("names").filter(field="symbol").select(subject="id", word=bare(pl.col("key")))
    cited = findings(graph).filter(type="DESCRIBED_IN").select("subject", "object")
    named = cited.join(symbols, on="subject").join(words, on=["object", "word"], how="semi")
    return named.collect()["object"]


def _cheapest(links: pl.DataFrame, toll: Any, starts: Any, ends: Any) -> Iterator[list[int]]:
    """Direct links, then the cheapest route through each node that no earlier route has used."""
    toll[starts] = toll[ends] = 0
    subject, target, cost = (links[name].to_numpy() for name in ("subject", "object", "cost"))
    tails, heads = np.concatenate([subject, target]), np.concatenate([target, subject])
    costs = np.tile(cost + (toll[subject] + toll[target]) / 2, 2)
    is_direct = np.isin(tails, starts) & np.isin(heads, ends)
    for _, tail, head in sorted(zip(costs[is_direct], tails[is_direct], heads[is_direct], strict=True)):
        yield [int(tail), int(head)]

    def search(sources: Any, avoided: Any) -> Any:
        usable = np.isfinite(costs) & ~np.isin(heads, avoided)
        return _spread(tails[usable], heads[usable], costs[usable], sources, len(toll))

    (there, before), (back, after) = search(starts, ends), search(ends, starts)
    total = (there + back).round(9)
    used: set[int] = set()
    for middle in np.argsort(total, kind="stable")[: min(_MOST_ROUTES_TRIED, np.isfinite(total).sum())]:
        route = _trail(before, middle)[::-1] + _trail(after, middle)[1:]
        is_simple = len(set(route)) == len(route)
        if is_simple and len(route) <= MOST_STEPS + 1 and used.isdisjoint(route[1:-1]):
            used.update(route[1:-1])
            yield route


def _spread(tails: Any, heads: Any, costs: Any, sources: Any, size: int) -> tuple[Any, Any]:
    """Each node's least cost from `sources` within `MOST_STEPS` links, and the node before it.

    This is Bellman-Ford. scipy's searches cannot limit the number of links, and are slow to import.
    """
    least, previous = np.full(size, np.inf), np.full(size, -1)
    least[sources] = 0
    for _ in range(MOST_STEPS):
        offers = least[tails] + costs
        better = np.flatnonzero(offers < least[heads])
        np.minimum.at(least, heads[better], offers[better])
        best = better[offers[better] == least[heads[better]]]
        previous[heads[best]] = size
        np.minimum.at(previous, heads[best], tails[best])
    return least, previous


def _trail(previous: Any, node: int) -> list[int]:
    trail = [int(node)]
    while previous[trail[-1]] >= 0:
        trail.append(int(previous[trail[-1]]))
    return trail
