"""From records to the tables of a snapshot."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import polars as pl

from ricekg.core.messages import Message, phrase
from ricekg.core.notes import note
from ricekg.core.progress import Report
from ricekg.kg.assembly.corrected import apply_corrections, merged_names, with_current_ids
from ricekg.kg.assembly.edges import EDGE, in_order, merge_edges, one_way, stated_evidence
from ricekg.kg.assembly.identity import Conflict, name_keys, resolve_nodes, text_table
from ricekg.kg.assembly.naming import name_uses, shared_symbols, shown_names, weighted_names
from ricekg.kg.corrections import Correction
from ricekg.kg.inputs.records import (
    Article,
    Description,
    Gene,
    Mapping,
    Node,
    Paper,
    Passage,
    Records,
    Skipped,
    Term,
    collector_paused,
)
from ricekg.kg.schema import NODE_PROPERTIES, TERM_KINDS
from ricekg.layers.genome.usual_symbols import symbol_usage
from ricekg.layers.literature import extracted_links as texts
from ricekg.layers.literature.abstracts import filed_abstracts
from ricekg.layers.literature.doubtful_links import split_doubtful
from ricekg.layers.literature.retractions import without_retracted
from ricekg.layers.literature.titles import title_passages
from ricekg.layers.ontologies.term_identity import separate_site_terms
from ricekg.layers.ontologies.trait_phrases import phrase_links
from ricekg.layers.varieties.pedigree_links import joined_mentions, resolve_varieties
from ricekg.nlp.extraction import Method
from ricekg.nlp.term_types import Knowledge, Typer, default_typer

type Stage = Callable[[Message], AbstractContextManager[Report]]

_DESCRIPTION_ORDER = {"ricedata": 0, "sample": 0, "ontology": 0, "rapdb": 1, "oryzabase": 2}
_UNUSED_ARTICLE = Message("unused_article", "entry describes nothing in the graph; used as context only")


def assemble(
    records: Records,
    corrections: list[Correction],
    method: Method,
    typer: Typer | None,
    cache: Path,
    stage: Stage,
    scheduler: str | None = None,
) -> tuple[dict[str, pl.DataFrame], Typer]:
    """Make the tables, and give them with the classifier that typed their new terms."""
    with stage(phrase("Merging genes, terms and papers")), collector_paused():
        records, conflicts = separate_site_terms(records)
        records = Records.merge([records, phrase_links(records)])
        varieties = resolve_varieties(records)
        records = Records.merge([records, varieties.records, merged_names(corrections)])
        keys, nodes, of_identity = resolve_nodes(records)
        conflicts += varieties.conflicts + of_identity
        corrections = with_current_ids(corrections, keys)
        evidence, unplaced = stated_evidence(records, keys, nodes)
    with stage(phrase("Indexing names")):
        uses = name_uses(records, keys, nodes)
        usage = symbol_usage(records, keys, uses, nodes, evidence)
        names = weighted_names(uses, evidence, usage)
    with stage(phrase("Training the classifier")):
        # With nothing to learn from, as in a table of varieties, the model fitted once per user will do.
        if not typer and texts.knowledge_of(names, records, corrections) == Knowledge():
            typer = default_typer()
        typer = typer or texts.workspace_typer(names, records, corrections, cache)
    with stage(phrase("Extracting links from text")):
        kinds = dict(nodes.select("id", "kind").iter_rows())
        review = pl.DataFrame(schema=texts.REVIEW_SCHEMA)
        records = Records.merge([records, title_passages(records, keys)])
        if len(records[Passage]):
            if "Gene" not in nodes["kind"]:
                note(
                    "no_gene_source",
                    "No gene source is loaded, so symbols in text cannot be linked. Run {op:fetch}.",
                )
            readable = names.filter(pl.col("kind").is_in(["Gene", *TERM_KINDS]))
            extractor = texts.extractor_for(
                texts.names_for_reading(readable, evidence), typer, corrections, method
            )
            extractor.on_cluster(scheduler)
            found = joined_mentions(
                texts.extract_links(records, keys, kinds, extractor, cache), varieties.records
            )
            del extractor  # its automaton is large, and the next stage is the peak of memory
            new_keys, new_nodes, _ = resolve_nodes(found.records)
            new_uses = name_uses(found.records, new_keys, new_nodes).join(nodes, on="id", how="anti")
            names = pl.concat([names, weighted_names(new_uses, found.evidence, usage)])
            uses, keys = pl.concat([uses, new_uses]), pl.concat([keys, new_keys]).unique()
            nodes = pl.concat([nodes, new_nodes.join(nodes, on="id", how="anti")], how="diagonal")
            records, review = Records.merge([records, found.records]), found.review
            evidence = pl.concat([evidence, found.evidence], how="diagonal")
    with stage(phrase("Joining the graph")):
        evidence, retracted = without_retracted(evidence, nodes)
        evidence, idle = apply_corrections(evidence, corrections, kinds)
        evidence, doubtful = split_doubtful(one_way(evidence, nodes))
        evidence = in_order(evidence)
        edges = _with_properties(merge_edges(evidence), varieties.edges, *EDGE)
        nodes = _with_properties(_in_use(nodes, edges), varieties.nodes, "id")
        names, uses = (table.join(nodes, on="id", how="semi") for table in (names, uses))
        descriptions, unused_articles = _descriptions(records, keys, names)
        shown, disputed = shown_names(uses, usage)
        conflicts += disputed
        nodes = _described(nodes, shown, descriptions, _sources(records, keys, evidence, descriptions))
        skipped = pl.concat(
            [records[Skipped].select(unplaced.columns), unplaced, retracted, idle, unused_articles]
        )
    return {
        **records.side_tables,
        **varieties.tables,
        "nodes": nodes,
        "edges": edges,
        "evidence": evidence,
        "names": names.sort("key", "id", "name"),
        "descriptions": descriptions,
        "abstracts": filed_abstracts(records, keys),
        "review": review.sort(pl.all()),
        "doubtful_links": in_order(doubtful),
        "skipped": skipped.sort("source", "reason", "record"),
        "conflicts": text_table({*conflicts, *shared_symbols(uses)}, *Conflict._fields).sort(pl.all()),
    }, typer


def _in_use(nodes: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    """A term stays if its ontology is loaded and it is current, or if something links to it."""
    linked = pl.concat([edges["subject"], edges["object"]]).unique()
    is_current = pl.col("defined").is_null() | (pl.col("defined") & pl.col("obsolete").is_null())
    return nodes.filter(is_current | pl.col("id").is_in(linked.implode()))


def _with_properties(table: pl.DataFrame, properties: pl.DataFrame, *key: str) -> pl.DataFrame:
    """Add `properties` to `table`, which may have the same ones for other rows, as papers have a `year`."""
    shared = [name for name in properties.columns if name in table.columns and name not in key]
    joined = table.join(properties, on=key, how="left", maintain_order="left")
    return joined.with_columns(pl.coalesce(name, f"{name}_right") for name in shared).drop("^.*_right$")


def _descriptions(
    records: Records, keys: pl.DataFrame, names: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each text that describes a node, and the encyclopaedia entries that describe none."""
    articles = records[Article].with_columns(name_keys(records[Article]["title"]))
    titles = names.filter(pl.col("kind").is_in(TERM_KINDS), pl.col("field") != "related").select("key", "id")
    stated = (
        records[Description]
        .join(keys, on="key")
        .filter((pl.col("source") != "ontology") | (pl.col("key") == pl.col("id")))
    )
    columns = ("id", "source", "address", "text")
    order = pl.col("source").replace_strict(_DESCRIPTION_ORDER, default=9, return_dtype=pl.Int64)
    described = (
        pl.concat([stated.select(columns), articles.join(titles, on="key").select(columns)])
        .join(names, on="id", how="semi")
        .unique()
        .sort("id", order, "address", "text")
    )
    unused = articles.join(titles, on="key", how="anti").select(
        "source", record="title", reason=pl.lit(_UNUSED_ARTICLE.packed())
    )
    return described, unused


def _sources(
    records: Records, keys: pl.DataFrame, evidence: pl.DataFrame, descriptions: pl.DataFrame
) -> pl.DataFrame:
    declared = pl.concat(
        [
            *(records[kind].select("key", "source") for kind in (Gene, Term, Node, Paper)),
            *(records[Mapping].select("source", key=side).select("key", "source") for side in ("rap", "msu")),
        ]
    )
    linked = (evidence.select(id=end, source="source").unique() for end in ("object", "subject"))
    named = declared.unique().join(keys, on="key")
    known = pl.concat(table.select("id", "source") for table in (named, *linked, descriptions))
    return known.unique().sort("source").group_by("id").agg(sources="source")


def _described(
    nodes: pl.DataFrame, shown: pl.DataFrame, descriptions: pl.DataFrame, sources: pl.DataFrame
) -> pl.DataFrame:
    distinct = descriptions.unique(["id", "text"], keep="first", maintain_order=True)
    detail = distinct.group_by("id").agg(detail="text")
    for table in (shown, detail.with_columns(pl.col("detail").list.join("\n\n")), sources):
        nodes = nodes.join(table, on="id", how="left")
    columns = (
        name if name in nodes.columns else pl.lit(None, one.dtype).alias(name)
        for name, one in NODE_PROPERTIES.items()
    )
    return nodes.with_columns(name=pl.coalesce("title", "name")).select(columns).sort("id")
