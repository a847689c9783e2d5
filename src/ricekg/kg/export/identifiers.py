"""Nodes' ids as CURIEs, and as IRIs at their publishers."""

import re
from urllib.parse import quote

import polars as pl

from ricekg.core.messages import RicekgError
from ricekg.core.packaged import packaged
from ricekg.kg.graph import one_of

DEFAULT_BASE = "urn:ricekg:"
_PUBLISHED = packaged(__file__, "iris.toml")["published"]
_ANY_PUBLISHED = re.compile("|".join(pattern for pattern, _, _ in _PUBLISHED))
_BASE = re.compile(r"""[A-Za-z][A-Za-z0-9+.-]*:(?:[^\x00-\x20<>"{}|^`\\]*[/#:])?""")


def checked_base(base: str | None) -> str:
    if base is not None and not (_BASE.fullmatch(base) and base.isprintable()):
        raise RicekgError(
            "bad_base",
            "The base must be an IRI that ends in /, # or :, like https://example.org/rice/, not {base!r}.",
            base=base,
        )
    return base or DEFAULT_BASE


class Identifiers:
    def __init__(self, nodes: pl.DataFrame, edges: pl.DataFrame, base: str) -> None:
        # ricedata.cn coins TO numbers, which the ontology's address would not resolve.
        is_coined = pl.col("id").str.starts_with("TO:") & pl.col("sources").list.contains("ricedata")
        is_coined &= pl.col("sources").list.set_intersection(["ontology", "oryzabase"]).list.len() == 0
        coined = set(nodes.filter(is_coined, pl.col("name") == pl.col("name_zh"))["id"])
        cited = edges.select("papers").explode("papers").drop_nulls().filter(~one_of("papers", nodes["id"]))
        ids = [*nodes["id"], *cited["papers"].unique()]
        rows = [(one, *((one not in coined and _published(one)) or _local(one, base))) for one in ids]
        self._table = pl.DataFrame(rows, dict.fromkeys(("id", "curie", "iri"), pl.String), orient="row")

    def added_to(self, table: pl.DataFrame, form: str, **columns: str) -> pl.DataFrame:
        """With new columns, each the `curie` or `iri` form of a column of ids or of lists of ids."""
        ids, forms = self._table["id"], self._table[form]
        return table.with_columns(
            (
                pl.col(old).list.eval(pl.element().replace(ids, forms))
                if table.schema[old] == pl.List
                else pl.col(old).replace(ids, forms)
            ).alias(new)
            for new, old in columns.items()
        )


def _published(node: str) -> tuple[str, str] | None:
    if not (match := _ANY_PUBLISHED.fullmatch(node)) or not match.lastindex:
        return None
    _, prefix, address = _PUBLISHED[match.lastindex - 1]
    number = quote(match[match.lastindex], safe="/()")
    return f"{prefix}:{number}", address.format(number)


def _local(node: str, base: str) -> tuple[str, str]:
    path = "/".join(quote(part, safe="") for part in node.removeprefix("ricekg:").split(":"))
    return f"ricekg:{path}", base + path
