"""CSV for `neo4j-admin database import`, with the labels and properties of the embedded store."""

from typing import BinaryIO

import polars as pl

from ricekg.kg.export.writing import Export, listed

# Names hold semicolons and pipes, and the importer cannot escape its array delimiter.
_DELIMITER = "\x1f"
COMMAND = (
    "neo4j-admin database import full neo4j --nodes=nodes.csv --relationships=relationships.csv "
    "--array-delimiter=U+001F --multiline-fields=true --input-encoding=UTF-8"
)
_TYPES = {"Int64": ":long", "Float64": ":double", "Boolean": ":boolean", "List(String)": ":string[]"}
_ROLES = {"id": "id:ID", "labels": ":LABEL", "subject": ":START_ID", "type": ":TYPE", "object": ":END_ID"}


def write(export: Export, node_file: BinaryIO, edge_file: BinaryIO) -> None:
    nodes = export.nodes.with_columns(labels=pl.concat_list(pl.lit("Entity"), "kind"))
    for table, file in ((nodes, node_file), (export.edges, edge_file)):
        schema = table.schema
        header = {name: _ROLES.get(name, name + _TYPES.get(str(schema[name]), "")) for name in schema}
        lists = [listed(name, pl.element(), _DELIMITER) for name in schema if schema[name] == pl.List]
        for place, batch in enumerate(export.batches(table)):
            batch.with_columns(lists).rename(header).write_csv(file, include_header=place == 0)
