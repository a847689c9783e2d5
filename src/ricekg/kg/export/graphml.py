"""GraphML, with the `name` and `interaction` columns that Cytoscape shows. Lists are JSON arrays."""

from typing import BinaryIO

import polars as pl

from ricekg.kg.export.writing import Export, filled, joined, listed, printable, quoted, write_lines

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#9;"}
_TYPES = {"Int64": "long", "Float64": "double", "Boolean": "boolean"}


def write(export: Export, file: BinaryIO) -> None:
    edges = export.edges.rename({"type": "interaction"})
    columns = {"node": filled(export.nodes), "edge": filled(edges.drop("subject", "object"))}
    keys = (
        f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}" '
        f'attr.type="{_TYPES.get(str(dtype), "string")}"/>\n'
        for owner, schema in columns.items()
        for name, dtype in schema.items()
    )
    notice = pl.select(_escaped(printable(pl.lit(export.notice)))).item()
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'<key id="licences" for="graph" attr.name="licences" attr.type="string"/>\n{"".join(keys)}'
        f'<graph id="ricekg" edgedefault="directed">\n<data key="licences">{notice}</data>\n'.encode()
    )
    node = joined('<node id="', _escaped(pl.col("id")), '">')
    edge = joined(
        '<edge source="', _escaped(pl.col("subject")), '" target="', _escaped(pl.col("object")), '">'
    )
    for owner, table, opening in (("node", export.nodes, node), ("edge", edges, edge)):
        data = [
            joined(f'<data key="{owner}_{name}">', _escaped(_text(name, dtype)), "</data>")
            for name, dtype in columns[owner].items()
        ]
        for batch in export.batches(table):
            write_lines(file, batch, opening, *data, f"</{owner}>")
    file.write(b"</graph>\n</graphml>\n")


def _escaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(_ESCAPES)


def _text(name: str, dtype: pl.DataType) -> pl.Expr:
    if dtype == pl.List:
        return joined("[", listed(name, quoted(pl.element()), ", "), "]")
    return pl.col(name).cast(pl.String)
