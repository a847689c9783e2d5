"""KGX TSV. It has no quoting, so tabs and line breaks become spaces, and a pipe becomes a full-width one."""

from typing import BinaryIO

import polars as pl

from ricekg.kg.export import biolink
from ricekg.kg.export.identifiers import Identifiers
from ricekg.kg.export.writing import Export, filled, joined, listed

_STAND_INS = {"\t": " ", "\r": " ", "\n": " ", "|": "｜"}
_NODE_COLUMNS = {"aliases": "synonym", "detail": "description", "sources": "provided_by"}


def write(export: Export, node_file: BinaryIO, edge_file: BinaryIO) -> None:
    ids = Identifiers(export.nodes, export.edges, export.base)
    nodes = ids.added_to(export.nodes, "iri", iri="id").rename({"id": "ricekg_id", **_NODE_COLUMNS})
    nodes = ids.added_to(nodes, "curie", id="ricekg_id").with_columns(category=biolink.CATEGORY)
    _write_table(export, nodes, node_file, "id", "category", "name")

    edges = ids.added_to(export.edges, "curie", subject="subject", object="object", papers="papers")
    edges = edges.with_columns(
        id="ricekg:" + pl.concat_str("subject", "type", "object", separator="/").str.replace_all(":", "."),
        predicate=biolink.PREDICATE,
        knowledge_level=biolink.KNOWLEDGE_LEVEL,
        agent_type=biolink.AGENT_TYPE,
        primary_knowledge_source=joined("infores:", pl.col("sources").list.first()),
    ).rename({"papers": "publications", "type": "ricekg_type"})
    required = ("knowledge_level", "agent_type", "primary_knowledge_source")
    _write_table(export, edges, edge_file, "id", "subject", "predicate", "object", *required)


def _write_table(export: Export, table: pl.DataFrame, file: BinaryIO, *first: str) -> None:
    table = table.select(*first, *(name for name in filled(table) if name not in first))
    lists = [name for name, dtype in table.schema.items() if dtype == pl.List]
    for place, batch in enumerate(export.batches(table)):
        batch.with_columns(
            pl.col(pl.String).str.replace_many(_STAND_INS),
            *(listed(name, pl.element().str.replace_many(_STAND_INS), "|") for name in lists),
        ).write_csv(file, include_header=place == 0, separator="\t", quote_style="never")
