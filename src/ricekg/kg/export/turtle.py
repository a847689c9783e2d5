"""RDF Turtle: a triple for each finding, and an `rdf:Statement` with the evidence for each relationship."""

import json
from typing import BinaryIO

import polars as pl

from ricekg.core.packaged import packaged
from ricekg.kg.assembly.edges import EDGE
from ricekg.kg.export import biolink
from ricekg.kg.export.identifiers import Identifiers
from ricekg.kg.export.writing import Export, filled, joined, listed, quoted, write_lines
from ricekg.kg.layer import PREDICTED

_PREFIXES = packaged(__file__, "iris.toml")["prefixes"]
_STANDARD = {"name": "rdfs:label", "aliases": "skos:altLabel", "detail": "dcterms:description"}
_NEXT = " ;\n  "


def write(export: Export, file: BinaryIO) -> None:
    file.write(_header(export).encode())
    ids = Identifiers(export.nodes, export.edges, export.base)
    properties = _properties(export.nodes, "name_zh")
    chinese = joined(f"{_NEXT}rdfs:label ", quoted(pl.col("name_zh")), "@zh")
    for batch in export.batches(ids.added_to(export.nodes, "iri", iri="id")):
        write_lines(file, batch, _iri(pl.col("iri")), " a ", biolink.CATEGORY, chinese, *properties, " .")

    subject, other = _iri(pl.col("subject")), _iri(pl.col("object"))
    statement = (
        # A prediction is described, never asserted.
        pl.when(pl.col("tier") != PREDICTED).then(
            joined(subject, " ", biolink.PREDICATE, " ", other, " .\n")
        ),
        joined("[] a rdf:Statement ; rdf:subject ", subject, " ; rdf:predicate ", biolink.PREDICATE),
        joined(" ; rdf:object ", other, f"{_NEXT}ricekg:type ", quoted(pl.col("type"))),
        joined(f"{_NEXT}biolink:publications ", listed("papers", _iri(pl.element()), ", ")),
        *_properties(export.edges, *EDGE, "papers"),
    )
    edges = ids.added_to(export.edges, "iri", subject="subject", object="object", papers="papers")
    for batch in export.batches(edges):
        write_lines(file, batch, *statement, " .")


def _header(export: Export) -> str:
    prefixes = _PREFIXES | {"ricekg": f"{export.base}schema/"}
    lines = [f"@prefix {prefix}: <{iri}> ." for prefix, iri in prefixes.items()]
    lines.append(f"\n_:export a void:Dataset ; dcterms:description {_literal(export.notice)} .")
    lines += (
        f"_:export dcterms:source [ dcterms:title {_literal(name)} ; dcterms:rights {_literal(one.licence)} ;"
        f" dcterms:bibliographicCitation {_literal(one.citation)} ] ."
        for name, one in export.credits.items()
    )
    return "\n".join(lines) + "\n\n"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _iri(address: pl.Expr) -> pl.Expr:
    return joined("<", address, ">")


def _properties(table: pl.DataFrame, *apart: str) -> list[pl.Expr]:
    return [
        joined(f"{_NEXT}{_STANDARD.get(name, f'ricekg:{name}')} ", _value(name, dtype))
        for name, dtype in filled(table).items()
        if name not in apart
    ]


def _value(name: str, dtype: pl.DataType) -> pl.Expr:
    if dtype == pl.List:
        return listed(name, quoted(pl.element()), ", ")
    if dtype == pl.String:
        return quoted(pl.col(name))
    text = pl.col(name).cast(pl.String)
    return joined('"', text, '"^^xsd:double') if dtype.is_float() else text
