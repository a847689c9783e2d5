"""Links extracted from gene descriptions and users' documents."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from ricekg.core.loci import parse_locus
from ricekg.core.messages import Message
from ricekg.core.names import minted_id, name_key
from ricekg.kg.corrections import Correction
from ricekg.kg.inputs.records import Article, Link, Name, Passage, Record, Records, Skipped, Term, gene_at
from ricekg.kg.layer import CURATED, EXTRACTED
from ricekg.kg.schema import RELATIONSHIPS
from ricekg.layers.literature.doubtful_links import FINDING_SCHEMA, SURE
from ricekg.layers.literature.titles import TITLE
from ricekg.layers.ontologies.term_records import name_record
from ricekg.nlp import extraction
from ricekg.nlp.curation import Filing, Page, listed_traits
from ricekg.nlp.folding import fold
from ricekg.nlp.passages import Effect, Mention, Reading, Relation
from ricekg.nlp.relations.signs import is_lower_end
from ricekg.nlp.sentences import sentences
from ricekg.nlp.term_types import LABELS, Knowledge, Typer, default_typer

_UNLINKED = Message("unlinked_gene", "extracted link names a gene that fits none or several")
_UPPER_END = "^[耐抗]|[抗耐]性|耐受|toleran|resistan|fertility|^(?:花粉)?育性|height"
_OPPOSITE: dict[Effect | None, Effect] = {"increases": "decreases", "decreases": "increases"}
REVIEW_SCHEMA = {
    "term": pl.String,
    "type": pl.String,
    "probability": pl.Float64,
    "in_graph": pl.Boolean,
    "sentence": pl.String,
    "address": pl.String,
}


class Extracted(NamedTuple):
    """Links from text. `records` hold new terms and skips, and `review` each use of a new term."""

    evidence: pl.DataFrame
    records: Records
    review: pl.DataFrame


def knowledge_of(names: pl.DataFrame, records: Records, corrections: list[Correction]) -> Knowledge:
    """What the classifier can learn from a workspace. A name that is borne by two kinds teaches nothing."""
    implied = (
        names.filter(pl.col("kind").is_in(LABELS), pl.col("field").is_in(["symbol", "name", "name_zh"]))
        .filter(pl.col("sources") != ["lexicon"])
        .filter(pl.col("kind").n_unique().over("key") == 1)
        .select("name", "kind")
    )
    return Knowledge(
        implied=dict(implied.iter_rows()),
        corrections={
            item.term: item.type if item.type in LABELS else "Other" for item in corrections if item.term
        },
        contexts=dict(records[Article].sort("title", "text").select("title", "text").iter_rows()),
    )


def names_for_reading(names: pl.DataFrame, evidence: pl.DataFrame) -> pl.DataFrame:
    """The names to look for in prose. A pedigree's 136, B5 or 统一 is mostly something else there."""
    is_telling = pl.col("name").str.contains(r"\p{Han}") & (pl.col("name").str.len_chars() > 2)
    is_donor = pl.col("id").is_in(evidence.filter(type="HAS_DONOR")["object"].implode())
    is_usable = (is_telling | is_donor | pl.col("sources").list.contains("lexicon")) & ~pl.col(
        "id"
    ).str.starts_with("cross:")
    return names.filter(pl.col("kind") != "Approval", (pl.col("kind") != "Variety") | is_usable)


def extractor_for(
    names: pl.DataFrame | None, typer: Typer, corrections: list[Correction], method: extraction.Method
) -> extraction.Extractor:
    kinds: dict[str, str] = {}
    if names is not None:
        names = names.filter(pl.col("field") != "related", pl.col("kind") != "Paper")
        targets = names.filter(pl.col("id").is_in([item.target for item in corrections]))
        kinds = dict(targets.select("id", "kind").rows())
    verdicts: dict[str, tuple[str | None, str | None]] = {}
    for item in (item for item in corrections if item.term):
        if item.action == "reject":
            verdicts[item.term] = (None, None)
        elif item.action != "merge":
            verdicts[item.term] = (item.type, None)
        elif item.target in kinds:
            verdicts[item.term] = (kinds[item.target], item.target)
    return extraction.Extractor(names, typer, method, verdicts)


def workspace_typer(
    names: pl.DataFrame, records: Records, corrections: list[Correction], cache: Path
) -> Typer:
    return default_typer(knowledge_of(names, records, corrections), cache / "typer")


def extract_links(
    records: Records, keys: pl.DataFrame, kinds: dict[str, str], extractor: extraction.Extractor, cache: Path
) -> Extracted:
    rows = records[Passage].unique(maintain_order=True).sort("address", maintain_order=True)
    own_keys = pl.col("key").is_in(pl.concat([rows["subject"], rows["paper"]]).implode())
    ids_of = dict(keys.filter(own_keys).group_by("key").agg(pl.col("id").sort()).iter_rows())
    own_names = records[Name].filter(own_keys, pl.col("field") != "id")
    names_of = dict(own_names.group_by("key").agg("name").iter_rows())
    rows = rows.with_columns(pl.col("paper").replace({key: ids[0] for key, ids in ids_of.items()}))
    filed = keys.filter(pl.col("key").is_in(rows["genes"].explode().drop_nulls().implode()))
    genes_of = dict(filed.group_by("key").agg(pl.col("id").sort()).iter_rows())
    passages = [(Passage(*row[:-1]), row[-1]) for row in rows.iter_rows()]
    readings = extractor.read(
        [
            extraction.Passage(one.text, ids_of[one.subject][0], tuple(names_of[one.subject]), one.section)
            if one.subject
            else extraction.Passage(
                one.text, genes=tuple(id_ for key in one.genes for id_ in genes_of.get(key, ()))
            )
            for one, _ in passages
        ],
        cache / "readings",
    )
    stated: dict[str, list[Relation]] = defaultdict(list)
    for (passage, _), reading in zip(passages, readings, strict=True):
        if passage.subject:
            stated[passage.subject] += (
                link
                for link in reading.relations
                if link.type == "AFFECTS" and link.object.id and link.subject.id in ids_of[passage.subject]
            )
    harvest = _Harvest(kinds, _as_curators_would(stated, names_of, records, keys), _lower_ends(records, keys))
    for (passage, source), reading in zip(passages, readings, strict=True):
        if passage.section == TITLE:
            # A title alone cannot tell namesakes apart, nor rice from another plant. Its curators can.
            own = {id_ for key in passage.genes for id_ in genes_of.get(key, ())}
            links = [link for link in reading.relations if link.subject.id in own]
            reading = reading._replace(relations=links)
        harvest.take(passage, source, reading, ids_of.get(passage.subject, []))
    return Extracted(
        pl.DataFrame(harvest.evidence, schema=FINDING_SCHEMA, orient="row"),
        Records.merge(Records.collect(source, found) for source, found in sorted(harvest.records.items())),
        pl.DataFrame(harvest.review, schema=REVIEW_SCHEMA, orient="row"),
    )


def _as_curators_would(
    stated: dict[str, list[Relation]], names_of: dict[str, list[str]], records: Records, keys: pl.DataFrame
) -> Filing:
    """File stated traits as the pages' own tables do. No other database decides what a text says."""
    traits = keys.filter(pl.col("id").str.contains("TO:", literal=True))
    links = records[Link].filter(pl.col("subject").is_in(list(stated)), tier=CURATED)
    curated = dict(links.join(traits, left_on="object", right_on="key").group_by("subject").agg("id").rows())
    site_names = records[Name].filter(pl.col("source").is_in(links["source"].unique().implode()))
    return listed_traits(
        {page: Page(found, set(curated.get(page, ())), names_of[page]) for page, found in stated.items()},
        site_names.join(traits, on="key").select("id", "name").rows(),
    )


def _lower_ends(records: Records, keys: pl.DataFrame) -> dict[str, bool | None]:
    """The terms named after the lower end of their scale, as 盐敏感性 is. None if after both ends."""
    names = records[Name].filter(pl.col("field").is_in(["name", "name_zh"])).join(keys, on="key")
    names = names.filter(pl.col("id").str.contains("TO:|^ricekg:"))
    upper = set(names.filter(pl.col("name").str.contains(_UPPER_END))["id"])
    return {
        id_: None if id_ in upper else True for id_, name in names["id", "name"].rows() if is_lower_end(name)
    }


class _Quote(NamedTuple):
    sentence: str
    mentions: list[dict[str, int | str]]


def _quote(text: str, start: int, end: int, *mentions: Mention) -> _Quote:
    """A stretch of text with single spaces, and the places in it of those mentions that it holds."""

    def spaced(until: int, tail: str = "") -> str:
        return " ".join((text[start:until] + tail).split())

    places: list[dict[str, int | str]] = [
        {"start": len(spaced(one.start, "x")) - 1, "end": len(spaced(one.end)), "kind": one.type}
        for one in mentions
        if start <= one.start < one.end <= end
    ]
    return _Quote(spaced(end), places)


class _Harvest:
    def __init__(self, kinds: dict[str, str], filing: Filing, lower_ends: dict[str, bool | None]) -> None:
        self._lower_ends = lower_ends
        self._kinds = kinds
        self._filing = filing
        self.evidence: list[tuple[Any, ...]] = []
        self.records: dict[str, list[Record]] = defaultdict(list)
        self.review: list[tuple[Any, ...]] = []

    def take(self, passage: Passage, source: str, reading: Reading, page_genes: list[str]) -> None:
        text, origin = passage.text, (EXTRACTED, source, passage.address, passage.paper)
        bounds = list(sentences(fold(text)))

        def sentence_of(mention: Mention) -> _Quote:
            start, end = bounds[max(bisect_right(bounds, mention.start, key=lambda bound: bound[0]) - 1, 0)]
            return _quote(text, start, max(end, mention.end), mention)

        def nodes_for(mention: Mention) -> list[str]:
            # A page that covers several loci speaks for each of them.
            return page_genes if mention.id in page_genes else list(self._node(mention, source))

        in_graph = set()
        for relation in self._filed(passage, reading.relations):
            is_new_term = relation.object.id not in self._kinds and relation.object.type != "Gene"
            if is_new_term and not passage.subject and (source != "documents" or relation.score < SURE):
                continue  # neither a doubtful link nor a database's abstract makes a term
            sentence, places = _quote(text, relation.start, relation.end, relation.subject, relation.object)
            pairs = [
                (subject, other)
                for subject in nodes_for(relation.subject)
                for other in nodes_for(relation.object)
                if subject != other and self._kinds[other] in RELATIONSHIPS[relation.type].objects
            ]
            for subject, other in pairs:
                ends = sorted((subject, other)) if relation.type == "INTERACTS_WITH" else (subject, other)
                facts = (self._effect(relation, other), relation.perturbation, relation.hedged, places)
                finding = (relation.sign, relation.experiment, relation.score)
                self.evidence.append((ends[0], relation.type, ends[1], *origin, sentence, *facts, *finding))
                in_graph.add(relation.object)
            if not pairs:
                record = f"{passage.address}: {relation.subject.text} {relation.type} {relation.object.text}"
                self.records[source].append(Skipped(record, _UNLINKED))
        if passage.paper and source == "documents":  # a database's abstracts would flood the graph
            first_mentions = {(mention.id or mention.text): mention for mention in reversed(reading.mentions)}
            for mention in first_mentions.values():
                sentence, places = sentence_of(mention)
                for node in nodes_for(mention):
                    self.evidence.append(
                        (
                            passage.paper,
                            "MENTIONS",
                            node,
                            *origin,
                            sentence,
                            None,
                            None,
                            False,
                            places,
                            *[None] * 3,
                        )
                    )
                    in_graph.add(mention)
        new = [
            mention
            for mention in sorted(in_graph, key=lambda one: one[:4])
            if mention.id is None and mention.probability < 1
        ]
        for mentions, is_in_graph in ((reading.doubtful, False), (new, True)):
            self.review += (
                (one.text, one.type, one.probability, is_in_graph, sentence_of(one).sentence, passage.address)
                for one in mentions
            )

    def _effect(self, relation: Relation, term: str) -> Effect | None:
        """The change in the term as the graph names it: where 耐盐性 rises, 盐敏感性 falls."""
        if relation.type != "AFFECTS" or term not in self._lower_ends:
            return relation.effect
        if self._lower_ends[term] is None:
            return None
        return relation.effect if is_lower_end(relation.object.text) else _OPPOSITE.get(relation.effect)

    def _filed(self, passage: Passage, relations: list[Relation]) -> Iterator[Relation]:
        for relation in relations:
            filed = self._filing.get((passage.subject or "", relation), [relation])
            # An incidental trait, or one filed under the site's term, keeps its sentence on a weaker link.
            if all(link.object.id != relation.object.id for link in filed):
                yield relation._replace(type="ASSOCIATED_WITH")
            yield from filed

    def _node(self, mention: Mention, source: str) -> Iterator[str]:
        """Yield a mention's node, made if it is a new term or a locus. A symbol alone is no identity."""
        if mention.id in self._kinds:
            yield str(mention.id)
        elif locus := parse_locus(mention.id or ""):
            self._kinds[locus] = "Gene"
            self.records[source].append(gene_at(locus))
            yield locus
        elif mention.type != "Gene":
            term = minted_id(mention.type.lower(), name_key(mention.text))
            self._kinds[term] = mention.type
            self.records[source] += (
                Term(term, mention.type),
                name_record(term, " ".join(mention.text.split())),
            )
            yield term
