"""Seeded Cypher queries that follow real walks through a graph, so that most of them find rows."""

import json
import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from ricekg.kg.snapshots import Snapshot

# Past 65,535 rows the engine once crashed, so one query in sixteen may go well beyond.
MOST_ROWS = (5_000,) * 15 + (150_000,)
LENGTHS = {"": (1, 1), "*1..2": (1, 2), "*0..1": (0, 1), "*2": (2, 2), "*..3": (1, 3), "*0..2": (0, 2)}
TESTS = (
    "@.name CONTAINS 'e'",
    "NOT @.name STARTS WITH 'Os'",
    "@.chromosome IN [1, 3, 5] OR @.year > 2010",
    "@.chromosome <> 2 OR @.chromosome IS NULL",
    "@.name_zh IS NOT NULL",
    "size(@.name) % 2 = 0",
    "any(s IN @.sources WHERE s ENDS WITH 'e')",
    "toLower(@.name) =~ '.*[a-m]'",
    "coalesce(@.start, 0) / 1000000 < 20",
    "NOT (@.cloned AND @.strand = '+')",
)
VALUES = (
    "@.kind",
    "@.chromosome",
    "@.name",
    "@.year",
    "left(@.id, 4)",
    "size(@.aliases)",
    "@.sources[-1]",
    "CASE WHEN @.start > 9000000 THEN 'far' WHEN @.start IS NULL THEN 'none' END",
)
AGGREGATES = (
    "count(*)",
    "count(@)",
    "count(DISTINCT @)",
    "count(DISTINCT @.kind)",
    "sum(@.chromosome)",
    "avg(size(@.id))",
    "min(@.id)",
    "max(@.start)",
    "size(collect(DISTINCT @.name))",
    "100 * count(@.name_zh) / (count(*) + 1)",
)


class Node(NamedTuple):
    name: str
    inside: str
    test: str
    allowed: np.ndarray


class Hop(NamedTuple):
    text: str
    matrices: list[csr_array]
    length: tuple[int, int]


class Grammar:
    def __init__(self, snapshot: Snapshot, seed: int) -> None:
        self.random = random.Random(seed)
        self.nodes = snapshot.scan("nodes").select("id", "kind", "name").sort("id").collect()
        numbered = pl.col("subject", "object").replace_strict(self.nodes["id"], range(len(self.nodes)))
        edges = snapshot.scan("edges").select(numbered, "type").sort(pl.all()).collect()
        shape = (len(self.nodes),) * 2
        self.links = {
            type: csr_array((np.ones(len(rows)), (rows["subject"], rows["object"])), shape)
            for (type,), rows in edges.group_by("type", maintain_order=True)
        }
        self.links = dict(sorted(self.links.items()))
        self.ways = {(type, ">"): matrix for type, matrix in self.links.items()}
        self.ways |= {(type, "<"): matrix.T.tocsr() for type, matrix in self.links.items()}

    def queries(self) -> Iterator[str]:
        forms = [self.plain] * 4 + [self.split] * 2 + [self.optional] * 2 + [self.staged] * 2
        forms += [self.tested] * 2 + [self.called, self.united, self.path, self.closed, self.shortest]
        while True:
            form, most = self.random.choice(forms), self.random.choice(MOST_ROWS)
            count = self.random.randint(1 if form in (self.plain, self.path, self.united) else 2, 4)
            for _ in range(30):
                nodes, hops, numbers = self.walk(count)
                # ArcadeDB may start from either end, and has no time-out.
                if (
                    rows_on_the_way(nodes, hops) <= most
                    and rows_on_the_way(*backwards(nodes, hops)) <= MOST_ROWS[-1]
                ):
                    yield form(nodes, hops, numbers)
                    break

    def walk(self, count: int) -> tuple[list[Node], list[Hop], list[int]]:
        choose = self.random.choice
        numbers, hops = [int(choose(choose(list(self.ways.values())).indices))], []
        for place in range(count):
            here = numbers[-1]
            type, arrow = choose(
                [key for key, way in self.ways.items() if way.indptr[here] < way.indptr[here + 1]]
            )
            way = self.ways[type, arrow]
            numbers.append(int(choose(way.indices[way.indptr[here] : way.indptr[here + 1]])))
            types = choose([[type]] * 8 + [sorted({type, choose(list(self.links))}), []])
            arrows = choose([arrow] * 5 + ["<>"])
            length = choose([""] * 20 + list(LENGTHS))
            tier = choose([""] * 8 + [" {tier: 'curated'}"])
            inside = f"[{choose(['', f'r{place}'])}{':' if types else ''}{'|'.join(types)}{length}{tier}]"
            text = {">": f"-{inside}->", "<": f"<-{inside}-", "<>": f"-{inside}-"}[arrows]
            matrices = [self.ways[one, side] for one in types or self.links for side in arrows]
            hops.append(Hop(text, matrices, LENGTHS[length]))
        given = self.random.sample(range(count + 1), choose([0, 1, 1, 1, 2]))
        return (
            [self.node("abcde"[place], one, place in given) for place, one in enumerate(numbers)],
            hops,
            numbers,
        )

    def node(self, name: str, number: int, is_given: bool) -> Node:
        choose, (id, kind, called) = self.random.choice, self.nodes.row(number)
        label = choose(["", "", f":{kind}", f":{kind}", f":{kind}", ":Entity", f":{kind}|Taxon"])
        allowed = pl.col("kind").is_in([kind, "Taxon"]) if kind in label else pl.col("id").is_not_null()
        inline, test = "", choose(TESTS).replace("@", name) if self.random.random() < 0.15 else ""
        if is_given:
            key, value = choose([("id", id), ("id", id), ("name", called)])
            allowed, text = pl.col(key).eq_missing(value), json.dumps(value, ensure_ascii=False)
            inline, test = choose(
                [(f" {{{key}: {text}}}", "")] * 2
                + [("", f"{name}.{key} = {text}"), ("", f"{name}.{key} IN [{text}, '?']")]
            )
        return Node(name, label + inline, test, self.nodes.select(allowed).to_series().to_numpy())

    def cut(self, nodes: list[Node], hops: list[Hop]) -> tuple[str, str, list[Node], list[Node]]:
        """The walk as two patterns, and the nodes that each brings in. The second may be reversed."""
        at = self.random.randint(1, len(hops) - 1)
        second = [nodes[at]._replace(inside=""), *nodes[at + 1 :]]
        texts = hops[at:]
        # ArcadeDB scans for a pattern's first node for each row, so there must be few.
        is_cheap = rows_on_the_way(nodes[: at + 1], hops[:at]) < 10 and nodes[0].allowed.sum() < 10
        if is_cheap and len(texts) == 1 and "*" not in texts[0].text:
            second, texts = second[::-1], [reversed_hop(texts[0])]
        return pattern(nodes[: at + 1], hops[:at]), pattern(second, texts), nodes[: at + 1], nodes[at + 1 :]

    def some(self, choices: tuple[str, ...], nodes: list[Node]) -> str:
        return self.random.choice(choices).replace("@", self.random.choice(nodes).name)

    def returned(self, nodes: list[Node], *more: str) -> str:
        keys = [self.some((*VALUES, "@.id", "@.id"), nodes) for _ in range(self.random.randint(0, 2))]
        totals = [self.some(AGGREGATES, nodes) for _ in range(self.random.randint(0 if keys else 1, 2))]
        items = [f"{item} AS x{place}" for place, item in enumerate([*more, *keys, *totals])]
        text = f"RETURN {'' if totals else self.random.choice(['', 'DISTINCT '])}{', '.join(items)}"
        if not keys or self.random.random() < 0.4:
            return text
        # Every column is a key, so that which rows are kept is no engine's choice.
        order = [f"x{place}{self.random.choice(['', ' DESC'])}" for place in range(len(items))]
        self.random.shuffle(order)
        return f"{text} ORDER BY {', '.join(order)}{self.random.choice(['', '', ' SKIP 2'])} LIMIT 20"

    def plain(self, nodes, hops, _numbers) -> str:
        return f"MATCH {pattern(nodes, hops)}{where(nodes)} {self.returned(nodes)}"

    def split(self, nodes, hops, _numbers) -> str:
        first, second, _, _ = self.cut(nodes, hops)
        return (
            f"MATCH {first}{self.random.choice([',', ' MATCH'])} {second}{where(nodes)} "
            f"{self.returned(nodes)}"
        )

    def optional(self, nodes, hops, _numbers) -> str:
        first, second, before, after = self.cut(nodes, hops)
        across = self.random.choice(["", "", f"a.id < {nodes[-1].name}.id", "size(a.name) > 5"])
        return (
            f"MATCH {first}{where(before)} OPTIONAL MATCH {second}{where(after, across)} "
            f"{self.returned(nodes)}"
        )

    def staged(self, nodes, hops, _numbers) -> str:
        first, second, before, after = self.cut(nodes, hops)
        kept = before[-1].name
        stage = self.random.choice(
            [
                f"DISTINCT {kept}, 1 AS n",
                f"{kept}, size(a.id) AS n",
                f"{kept}, count(*) AS n WHERE n > 1",
                f"{kept}, count(DISTINCT a) AS n ORDER BY n DESC, {kept}.id LIMIT 5",
                f"collect(DISTINCT {kept}) AS found UNWIND found AS {kept} WITH {kept}, size(found) AS n",
            ]
        )
        return (
            f"MATCH {first}{where(before)} WITH {stage} MATCH {second}{where(after)} "
            f"{self.returned([before[-1], *after], 'n')}"
        )

    def tested(self, nodes, hops, _numbers) -> str:
        first, second, before, after = self.cut(nodes, hops)
        inner = f"{second}{where(after)}"
        test = self.random.choice(
            [
                f"EXISTS {{ MATCH {inner} }}",
                f"NOT EXISTS {{ {inner} }}",
                f"COUNT {{ MATCH {inner} }} > 1",
                f"size([{inner} | {after[-1].name}.id]) % 2 = 1",
            ]
        )
        if self.random.random() < 0.3:
            return f"MATCH {first}{where(before)} WITH *, {test} AS flag {self.returned(before, 'flag')}"
        return f"MATCH {first}{where(before, test)} {self.returned(before)}"

    def called(self, nodes, hops, _numbers) -> str:
        first, second, before, after = self.cut(nodes, hops)
        result = self.random.choice(
            [f"{self.some(AGGREGATES, after)} AS n", f"{after[-1].name}.id AS n ORDER BY n LIMIT 2"]
        )
        inner = f"WITH {before[-1].name} MATCH {second}{where(after)} RETURN {result}"
        return f"MATCH {first}{where(before)} CALL {{ {inner} }} {self.returned(before, 'n')}"

    def united(self, nodes, hops, _numbers) -> str:
        match, value = f"MATCH {pattern(nodes, hops)}{where(nodes)}", self.random.choice(VALUES)
        parts = (
            f"{match} RETURN DISTINCT {value.replace('@', node.name)} AS x" for node in (nodes[0], nodes[-1])
        )
        return self.random.choice([" UNION ", " UNION ALL "]).join(parts)

    def path(self, nodes, hops, _numbers) -> str:
        value = self.random.choice(
            [
                "length(p)",
                "nodes(p)[1].kind",
                "reduce(s = '', r IN relationships(p) | s + type(r))",
                "last(nodes(p)).id",
            ]
        )
        return f"MATCH p = {pattern(nodes, hops)}{where(nodes)} {self.returned(nodes, value)}"

    def closed(self, nodes, hops, _numbers) -> str:
        """The walk's ends are compared, or are one node."""
        if self.random.random() < 0.5:
            nodes = [*nodes[:-1], nodes[0]._replace(inside="", test="")]
            return self.plain(nodes, hops, _numbers)
        test = self.random.choice(["a <> @", "a.id < @.id", "a.kind = @.kind"]).replace("@", nodes[-1].name)
        return f"MATCH {pattern(nodes, hops)}{where(nodes, test)} {self.returned(nodes)}"

    def shortest(self, nodes, hops, numbers) -> str:
        other = next((number for number in reversed(numbers) if number != numbers[0]), 0)
        a, b = (
            "({}:{kind} {{id: '{id}'}})".format(name, **self.nodes.row(number, named=True))
            for name, number in (("a", numbers[0]), ("b", other))
        )
        types = self.random.choice(
            ["", ":" + "|".join(self.random.sample(list(self.links), len(self.links) // 2))]
        )
        search, link = self.random.choice(["shortestPath", "allShortestPaths"]), f"-[{types}*..{len(hops)}]-"
        match = self.random.choice(
            [
                f"p = {search}({a}{link}{b})",
                f"{a}, {b}, p = {search}((a){link}(b))",
                f"{a}, {b} MATCH p = {search}((a){link}(b))",
            ]
        )
        return f"MATCH {match} RETURN length(p) AS x, count(*) AS paths"


def pattern(nodes: list[Node], hops: list[Hop]) -> str:
    links = [*(hop.text for hop in hops), ""]
    return "".join(f"({node.name}{node.inside}){link}" for node, link in zip(nodes, links, strict=True))


def reversed_hop(hop: Hop) -> Hop:
    bare = hop.text.strip("<>")
    return hop._replace(
        text=f"<{bare}" if hop.text.endswith(">") else f"{bare}>" if hop.text[0] == "<" else bare
    )


def backwards(nodes: list[Node], hops: list[Hop]) -> tuple[list[Node], list[Hop]]:
    return nodes[::-1], [hop._replace(matrices=[one.T for one in hop.matrices]) for hop in reversed(hops)]


def where(nodes: list[Node], *more: str) -> str:
    tests = [f"({test})" for test in (*(node.test for node in nodes), *more) if test]
    return f" WHERE {' AND '.join(tests)}" if tests else ""


def rows_on_the_way(nodes: list[Node], hops: list[Hop]) -> float:
    """The most rows that an engine meets if it walks the pattern from left to right."""
    counts, most = nodes[0].allowed.astype(float), 0.0
    for hop, node in zip(hops, nodes[1:], strict=True):
        levels = [counts]
        for _ in range(hop.length[1]):
            levels.append(sum(levels[-1] @ matrix for matrix in hop.matrices))
        most = max(most, sum(levels[1:]).sum())
        counts = sum(levels[hop.length[0] :]) * node.allowed
    return most


def comparable(cypher: str, rows: Iterable[Iterable]) -> list[str]:
    texts = [json.dumps([round(one, 6) if isinstance(one, float) else one for one in row]) for row in rows]
    return texts if "ORDER BY" in cypher.rpartition("RETURN")[2] else sorted(texts)
