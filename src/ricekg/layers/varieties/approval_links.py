"""Approvals, each with its own values, linked to trait and disease terms."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

import polars as pl

from ricekg.core.messages import Message
from ricekg.core.names import minted_id, name_key
from ricekg.kg.assembly.identity import Conflict
from ricekg.kg.inputs.records import Approval, Description, Link, Name, Observation, Record, Records, Term
from ricekg.layers.varieties.own_columns import with_cells
from ricekg.layers.varieties.traits import DISEASES, GRADE, HIDDEN, TRAITS

_TABLE: dict[str, Any] = {
    **dict.fromkeys(("approval_id", "id", "name", "approval_no", "region"), pl.String),
    "year": pl.Int64,
    **{f"{key}_{end}": pl.Float64 for key in TRAITS for end in ("min", "max")},
    GRADE: pl.Int64,
    **dict.fromkeys((*DISEASES, "area", "address"), pl.String),
    "unknown": pl.List(pl.String),
}
_EDGES = {
    **dict.fromkeys(("subject", "type", "object", "trait"), pl.String),
    **dict.fromkeys(("low", "high"), pl.Float64),
    **dict.fromkeys(("unit", "reaction"), pl.String),
}
_CHALKY_GRAINS, _CHALKINESS = TRAITS["chalky_grain_pct"].term, TRAITS["chalkiness_pct"].term


class Approvals(NamedTuple):
    records: Records
    conflicts: list[Conflict]
    nodes: pl.DataFrame
    edges: pl.DataFrame
    table: pl.DataFrame


def resolve_approvals(records: Records, variety_of: dict[str, str]) -> Approvals:
    """One number of one variety is one approval. Where copies differ, a table goes before the site."""
    observed: dict[str, dict[str, Observation]] = defaultdict(dict)
    for row in records[Observation].iter_rows():
        observed[row[0]][row[1]] = Observation(*row[:-1])
    copies: dict[str, list[tuple[Approval, str]]] = defaultdict(list)
    for row in records[Approval].sort(pl.col("source") != "varieties", "key").iter_rows():
        approval = Approval(*row[:-1])
        is_numbered = approval.number and re.search(r"\d", approval.number) and HIDDEN not in approval.number
        label = name_key(approval.number or "") + ("" if is_numbered else approval.content)
        copies[minted_id("approval", f"{variety_of[approval.variety]} {label}")].append((approval, row[-1]))

    declared: dict[str, list[Record]] = defaultdict(list)
    rows, conflicts = [], []
    edges: list[tuple[Any, ...]] = []
    for node, group in copies.items():
        values: dict[str, Observation] = {}
        for approval, source in group:
            declared[source] += _declaration(node, variety_of[approval.variety], approval)
            for key, one in observed[approval.key].items():
                if key not in values or _is_unknown(values[key]):
                    values[key] = one
                if one[2:5] != values[key][2:5] and not _is_unknown(one):
                    conflicts.append(
                        overruled(node, "approval", approval.address, one.phrase, values[key].phrase)
                    )
                elif key != GRADE and not _is_unknown(one):
                    declared[source].append(Link(node, *_link_to(key), approval.address, sentence=one.phrase))
        rows.append(_row(node, variety_of[group[0][0].variety], [approval for approval, _ in group], values))
        for key, one in values.items():
            if key != GRADE:
                unit = TRAITS[key].unit if key in TRAITS else None
                edges.append((node, *_link_to(key), key, one.low, one.high, unit, one.rating))
    if rows:
        declared["lexicon"] += _terms({edge[2] for edge in edges})
    table = pl.DataFrame(rows, schema=_TABLE).sort("name", "year", "approval_no", "approval_id")
    ids = {approval.key: node for node, group in copies.items() for approval, _ in group}
    return Approvals(
        Records.merge(Records.collect(source, found) for source, found in sorted(declared.items())),
        conflicts,
        table.select("approval_no", "region", "year", GRADE, id="approval_id"),
        pl.DataFrame(edges, schema=_EDGES, orient="row"),
        with_cells(table, "approval_id", ids, records),
    )


def overruled(node: str, about: str, address: str, stated: str, kept: str | None) -> Conflict:
    """The conflict of a record whose value the graph does not follow."""
    detail = Message(
        "variety_overruled",
        "{address} says {stated}; the graph follows {kept}",
        address=address,
        stated=stated,
        kept=kept,
    )
    return Conflict(node, about, detail)


def _is_unknown(value: Observation) -> bool:
    return value.low is None and value.rating is None


def _link_to(key: str) -> tuple[str, str]:
    return ("HAS_TRAIT", TRAITS[key].term) if key in TRAITS else ("HAS_REACTION", DISEASES[key].term)


def _declaration(node: str, variety: str, approval: Approval) -> list[Record]:
    return [
        Term(node, "Approval", defined=True),
        Name(node, approval.number or f"Approval of {approval.name}", "name", primary=True),
        Link(variety, "HAS_APPROVAL", node, approval.address),
        *([Description(node, approval.text, approval.address)] if approval.text else []),
    ]


def _row(node: str, variety: str, copies: list[Approval], values: dict[str, Observation]) -> dict[str, Any]:
    row: dict[str, Any] = {"approval_id": node, "id": variety, "approval_no": copies[0].number}
    for field in ("name", "region", "year", "area", "address"):
        row[field] = next((value for copy in copies if (value := getattr(copy, field))), None)
    for key, one in values.items():
        if key in TRAITS:
            row[f"{key}_min"], row[f"{key}_max"] = one.low, one.high
        else:
            row[key] = int(str(one.rating)) if key == GRADE else one.rating
    return row | {"unknown": [key for key in TRAITS if key in values and _is_unknown(values[key])]}


def _terms(used: set[str]) -> list[Record]:
    """TO has one term for chalkiness, where notices give two measures."""
    if _CHALKY_GRAINS not in used:
        return []
    return [
        Term(_CHALKY_GRAINS, "Phenotype"),
        Name(_CHALKY_GRAINS, "share of chalky grains", "name", primary=True),
        Link(_CHALKY_GRAINS, "IS_A", _CHALKINESS, "ricekg lexicon"),
    ]
