"""A layer for the tests: a kind of its own with a position, links with properties, and a side table."""

from ricekg.core.messages import phrase
from ricekg.kg.inputs.records import Link, Name, Node, Position, SideTable
from ricekg.kg.inputs.source import Part, Source
from ricekg.kg.layer import EXTRACTED, GENE, PREDICTED, Kind, Layer, Property, Relationship

LAYER = Layer(
    "markers",
    sources=(
        Source("markers", phrase("Markers"), "Yours", "Yours", (Part("all", "marker_layer:read", "."),)),
    ),
    kinds=(Kind("Marker", phrase("Marker"), phrase("a marker"), has_position=True),),
    relationships=(
        Relationship(
            "TAGS", ("Marker",), GENE, phrase("it tags the gene"), phrase("tags"), is_symmetric=True
        ),
    ),
    node_properties={"motif": Property("text", "markers"), "alleles": Property("integer", "markers")},
    edge_properties={"distance_cm": Property("number", "markers")},
    side_tables={"calls": phrase("genotype calls"), "primers": phrase("primers")},
)


def read(file):
    import polars as pl

    yield from (Node("marker:1", "Marker", {"motif": "GA"}), Name("marker:1", "RM1", "name"))
    yield Position("marker:1", 1, 100, 180, None)
    yield Node("marker:2", "Marker")
    yield from (Position("marker:2", chromosome, 5, 9, None) for chromosome in (1, 2))
    gene = "Os01g0883800"
    yield Link("marker:1", "TAGS", gene, "map", score=0.5, sign="+", properties={"distance_cm": 2})
    yield Link(gene, "TAGS", "marker:1", "paper", EXTRACTED, sign="-")
    yield Link(gene, "TAGS", "marker:1", "model", PREDICTED, score=0.9)
    yield SideTable("calls", pl.DataFrame({"marker": "marker:1", "line": ["A", "B"], "call": [0, 2]}))
