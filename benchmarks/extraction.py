"""Score mentions and trait links on the real data, and time a reading of all gene pages.

    RICEKG_REAL_DATA=... python benchmarks/extraction.py WORKSPACE/snapshots/CURRENT/names.parquet

A hash of each page's name puts the page, and its labelled sentence, in the `studied` or the `held-out` half.
The rules were written on the errors of the studied half alone.
"""

import argparse
import hashlib
import json
import os
import random
import time
from collections.abc import Iterable, Set
from pathlib import Path

import polars as pl

from ricekg.crawler.gene_page import GenePage, parse_gene_page
from ricekg.files.text import read_text
from ricekg.nlp.extraction import Extractor, Passage
from ricekg.nlp.reading import MENTION_TYPES

HALVES = ("studied", "held-out")
SHORTEST_DESCRIPTION = 120
NEW_TERM_ID = r"^(?:gene|phenotype|chemical|environment|pathology|anatomy):"


def half_of(page: str) -> str:
    return HALVES[hashlib.sha256(page.encode()).digest()[0] % 2]


def scores(found: Set[tuple], wanted: Set[tuple]) -> str:
    right = len(found & wanted)
    precision, recall = right / max(len(found), 1), right / max(len(wanted), 1)
    f1 = 2 * right / max(len(found) + len(wanted), 1)
    return f"P {precision:.3f}  R {recall:.3f}  F1 {f1:.3f}  (of {len(wanted)})"


def score_mentions(data: Path, names: pl.DataFrame, half: str) -> None:
    rows = [json.loads(line) for line in read_text(data / "gold" / "mentions.jsonl").splitlines()]
    rows = [row for row in rows if half_of(row["page"]) == half]
    wanted = {(n, m["start"], m["end"], m["type"]) for n, row in enumerate(rows) for m in row["mentions"]}
    for method in ("noun-rule", "default"):
        for label, table in (("lexicon alone", None), ("with the graph", names)):
            readings = Extractor(table, method=method).read([Passage(row["text"]) for row in rows])
            found = {
                (n, m.start, m.end, m.type) for n, reading in enumerate(readings) for m in reading.mentions
            }
            print(f"  mentions, {method:9} {label:15} {scores(found, wanted)}")
    for type_ in MENTION_TYPES:
        of_type = [{item for item in items if item[-1] == type_} for items in (found, wanted)]
        print(f"    {type_:33} {scores(*of_type)}")


def passages_of(name: str, page: GenePage) -> list[Passage]:
    gene = next(iter(page.rap + page.msu), name)
    names = (*page.symbols, *page.names_zh, *page.names_en)
    return [Passage(section.text, gene, names, section.title) for section in page.sections]


def term_names(pages: Iterable[GenePage]) -> set[tuple[str, str]]:
    return {(term.id, term.name_zh) for page in pages for term in page.terms}


def without_names_from(scored: dict[str, GenePage], pages: dict[str, GenePage], names: pl.DataFrame):
    """The graph's names as if the scored pages, in either year's version, had never been crawled."""
    numbers = {Path(name).stem for name in scored}
    known = term_names(page for name, page in pages.items() if Path(name).stem not in numbers)
    hidden = pl.DataFrame(list(term_names(pages.values()) - known), schema=["id", "name"], orient="row")
    return names.join(hidden, on=["id", "name"], how="anti"), known


def score_trait_links(pages: dict[str, GenePage], names: pl.DataFrame, half: str) -> None:
    descriptions = {name: "".join(section.text for section in page.sections) for name, page in pages.items()}
    links = {(name, term.id) for name, page in pages.items() for term in page.terms if term.id[:3] == "TO:"}
    wanted = {
        (name, id_)
        for name, id_ in links
        if half_of(name) == half and len(descriptions[name]) > SHORTEST_DESCRIPTION
    }
    scored = {name: pages[name] for name, _ in sorted(wanted)}
    names, site_names = without_names_from(scored, pages, names)
    exact = {
        (name, id_)
        for name in scored
        for id_, term in site_names
        if id_[:3] == "TO:" and term in descriptions[name]
    }
    print(f"  TO links on {len(scored)} pages")
    print(f"    {'exact names':33} {scores(exact, wanted)}")
    passages = [(name, passage) for name, page in scored.items() for passage in passages_of(name, page)]
    for label, table in (("lexicon alone", None), ("with the graph", names)):
        readings = Extractor(table).read([passage for _, passage in passages])
        found = {
            (name, link.object.id)
            for (name, passage), reading in zip(passages, readings, strict=True)
            for link in reading.relations
            if link.subject.id == passage.subject and (link.object.id or "").startswith("TO:")
        }
        print(f"    {label:33} {scores(found, wanted)}")
    site_terms = {id_ for id_, _ in site_names}
    usual = {link for link in found if link[1] in site_terms}
    print(f"    {'the same, terms of other pages':33} {scores(usual, wanted)}")


def read_all(pages: dict[str, GenePage], names: pl.DataFrame, sample_seed: int | None) -> None:
    passages = [passage for name, page in pages.items() for passage in passages_of(name, page)]
    started = time.process_time()
    readings = Extractor(names).read(passages)
    seconds = time.process_time() - started
    links = [
        (passage, link)
        for passage, reading in zip(passages, readings, strict=True)
        for link in reading.relations
        if link.subject.id and link.object.id
    ]
    size = sum(len(passage.text) for passage in passages)
    print(f"{len(pages):,} pages, {size:,} characters: {len(links):,} links, {seconds:.1f} CPU s with set-up")
    if sample_seed is not None:
        for number, (passage, link) in enumerate(random.Random(sample_seed).sample(links, 100), 1):
            subject = (
                passage.subject_names[0] + "*" if link.subject.id == passage.subject else link.subject.text
            )
            qualifiers = filter(None, (link.effect, link.perturbation, link.hedged and "hedged"))
            print(number, subject, link.type, link.object.text, link.object.id, *qualifiers, end=" | ")
            print(passage.text[link.start : link.end])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", type=Path, help="names.parquet of a graph built from the real data")
    parser.add_argument("--half", choices=HALVES, help="score this half only")
    parser.add_argument("--sample", type=int, metavar="SEED", help="print 100 random links to read instead")
    options = parser.parse_args()
    data = Path(os.environ["RICEKG_REAL_DATA"])
    # A finished graph also holds the new terms that were found on these very pages.
    names = pl.read_parquet(options.names).filter(~pl.col("id").str.contains(NEW_TERM_ID))
    files = sorted((data / "ricedata" / "gene_pages").glob("*/*.htm"))
    pages = {f"{file.parent.name}/{file.name}": parse_gene_page(read_text(file)) for file in files}
    read_all(pages, names, options.sample)
    if options.sample is None:
        for half in [options.half] if options.half else HALVES:
            print(f"{half} half")
            score_mentions(data, names, half)
            score_trait_links(pages, names, half)


if __name__ == "__main__":
    main()
