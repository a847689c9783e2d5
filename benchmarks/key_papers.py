"""How often a gene's cloning paper is among its first three, and its symbol is the literature's.

    RICEKG_REAL_DATA=... python benchmarks/key_papers.py WORKSPACE [--misses]

The tables are model-labelled. The ranking was designed on the `studied` half of the genes, and the misses
of the `held out` half are never printed.
"""

import argparse
import html
import zlib

import polars as pl
from real_inputs import DATA

from ricekg import Workspace
from ricekg.core.names import name_key

FIRST = 3


def gold(name):
    return pl.read_csv(DATA / "gold" / f"{name}.tsv", separator="\t", quote_char=None)


def letters(title):
    return "".join(filter(str.isalnum, html.unescape(title).lower()))


def score_papers(workspace, shows_misses):
    places = {"studied": [], "held out": []}
    for (gene, symbol), rows in gold("key_papers").group_by("gene", "symbol", maintain_order=True):
        wanted = set(map(letters, rows["title"]))
        papers = workspace.run("papers", gene).rows
        ranks = (rank for rank, title in enumerate(papers["title"], 1) if letters(title) in wanted)
        place = next(ranks, len(papers) + FIRST + 1)
        half = "held out" if zlib.crc32(gene.encode()) % 2 else "studied"
        places[half].append(place)
        if shows_misses and half == "studied" and place > 1:
            print(symbol, place, *papers.head(place).select("year", "title", "why").rows()[:5], sep="\n  ")
    for half, found in places.items():
        within, first = sum(place <= FIRST for place in found), found.count(1)
        print(f"{half}: among the first {FIRST} for {within} of {len(found)} genes, and first for {first}")


def score_symbols(workspace):
    tables = (gold(name).select("gene", "symbol") for name in ("landmarks", "directions", "key_papers"))
    pairs = pl.concat(tables).unique().rows()
    found = workspace.find(sorted({symbol for _, symbol in pairs})).filter(rank=1)
    first = dict(found.select("input", "id").rows())
    shown = dict(workspace.entities([gene for gene, _ in pairs]).select("id", "name").rows())

    def stem(symbol):
        return name_key(symbol).removeprefix("os")

    same = sum(stem(shown.get(gene, "")) == stem(symbol) for gene, symbol in pairs)
    right = sum(first.get(symbol) == gene for gene, symbol in pairs)
    print(f"symbols: of {len(pairs)}, {same} are the one shown, and {right} find their gene first")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    score_papers(Workspace(arguments.workspace), arguments.misses)
    score_symbols(Workspace(arguments.workspace))
