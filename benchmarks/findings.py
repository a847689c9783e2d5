"""Score findings in abstracts, and a graph's textbook links and directions.

    RICEKG_REAL_DATA=... python benchmarks/findings.py WORKSPACE

WORKSPACE holds a real graph, built with funRiceGenes' table of papers. A hash of each labelled abstract's id
puts it in the `studied` or the `held-out` half. Abstracts are read without their filed genes.
"""

import argparse
import resource
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import polars as pl
from abstracts import gold_abstracts, graph_names, training_abstracts
from extraction import HALVES, half_of, scores
from real_inputs import DATA

from ricekg import Workspace
from ricekg.core.folder import Folder
from ricekg.core.loci import is_rap
from ricekg.kg.snapshots import current_snapshot
from ricekg.nlp.extraction import Extractor, Passage
from ricekg.nlp.mentions.names import usable_names
from ricekg.nlp.mentions.vocabulary import Vocabulary

TRAITS = """plant height,tiller number,tiller angle,leaf angle,grain length,grain width,grain weight,
grain number,grain yield,panicle length,root length,days to heading,amylose content,chlorophyll content,
seed dormancy,seed shattering,leaf senescence,pollen fertility,salt tolerance,drought tolerance,
cold tolerance,heat tolerance,blast resistance,bacterial blight resistance,
brown planthopper resistance,cadmium accumulation"""


def found_signs(relations, trait_of: dict[str, str]) -> dict[tuple[str, str, str], set[str]]:
    signs = defaultdict(set)
    for link in relations:
        subject, other = link.subject.id or "", link.object.id or ""
        if link.type in ("AFFECTS", "RESISTS") and other in trait_of:
            key = subject, "AFFECTS", trait_of[other]
        elif link.type in ("REGULATES", "INTERACTS_WITH") and is_rap(other):
            first, second = sorted((subject, other)) if link.type == "INTERACTS_WITH" else (subject, other)
            key = first, link.type, second
        else:
            continue
        if is_rap(subject):
            signs[key] |= {link.sign} - {None}
    return signs


def trait_names(workspace: Workspace) -> dict[str, str]:
    names = [name.strip() for name in TRAITS.split(",")]
    terms = pl.concat([workspace.trait_terms(name) for name in names]).filter(
        pl.col("relation") != "narrower"
    )
    return dict(terms.select("id", "trait").rows())


def score_abstracts(workspace: Workspace, extractor: Extractor) -> None:
    trait_of = trait_names(workspace)
    for half in HALVES:
        rows = [row for row in gold_abstracts() if half_of(row["id"]) == half]
        readings = extractor.read([Passage(f"{row['title']}\n{row['text']}") for row in rows])
        wanted = {(row["id"], *one[:3]): one[3] for row in rows for one in row["findings"]}
        found = {
            (row["id"], *key): signs
            for row, reading in zip(rows, readings, strict=True)
            for key, signs in found_signs(reading.relations, trait_of).items()
        }
        signed = [key for key in found.keys() & wanted.keys() if wanted[key]]
        given = [found[key] == {wanted[key]} for key in signed if len(found[key]) == 1]
        print(f"{half:9} {scores(found.keys(), wanted.keys())}", end="; ")
        print(f"signs given for {len(given)} of {len(signed)}, {sum(given)} right")


def score_textbook(workspace: Workspace, edges: pl.DataFrame) -> None:
    known = set(edges.filter(pl.col("tier") != "predicted").select("subject", "type", "object").rows())
    known |= {(b, type_, a) for a, type_, b in known if type_ == "INTERACTS_WITH"}
    links = (
        pl.read_csv(DATA / "gold/gene_links.tsv", separator="\t").select("subject", "type", "object").rows()
    )
    print(f"textbook links: {sum(link in known for link in links)} of {len(links)}")
    directions = pl.read_csv(DATA / "gold/directions.tsv", separator="\t")
    signs = {
        name: dict(workspace.trait(name).select("id", "sign").rows()) for name in set(directions["trait"])
    }
    pairs = [(signs[trait].get(gene), sign) for gene, _, trait, sign in directions.rows()]
    given = [found == sign for found, sign in pairs if found in ("+", "-")]
    print(f"textbook directions: given for {len(given)} of {len(pairs)}, {sum(given)} right")


def distinct_abstracts(real: list[Passage]) -> Iterator[Passage]:
    """The real abstracts, and then each one's first half joined to another's second half."""
    yield from real
    for shift in range(1, len(real)):
        for one, other in zip(real, real[shift:] + real[:shift], strict=True):
            yield one._replace(text=one.text[: len(one.text) // 2] + other.text[len(other.text) // 2 :])


def time_reading(names: pl.DataFrame, count: int) -> None:
    from ricekg.nlp.reader import Reader, Settings
    from ricekg.nlp.term_types import default_typer

    passages = list(islice(distinct_abstracts(training_abstracts(Vocabulary(usable_names(names)))), count))
    started = time.process_time()
    reader = Reader(Settings(usable_names(names), default_typer(), {}, False))
    readings = [one for start in range(0, count, 70) for one in reader.read(passages[start : start + 70])]
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{len(readings):,} abstracts: {seconds:.0f} CPU s with set-up, {peak:.1f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--time", type=int, metavar="N", help="time the reading of N abstracts instead")
    options = parser.parse_args()
    workspace, names = Workspace(options.workspace), graph_names(options.workspace)
    if options.time:
        time_reading(names, options.time)
        return
    score_abstracts(workspace, Extractor(names))
    score_textbook(workspace, current_snapshot(Folder(options.workspace)).scan("edges").collect())


if __name__ == "__main__":
    main()
