"""What one build has learnt or dropped about some genes or a trait, against an earlier one."""

import polars as pl

from ricekg.analysis.network.links import BETWEEN_GENES, among, statements, touching
from ricekg.analysis.network.scope import Trait
from ricekg.kg.assembly.edges import EDGE
from ricekg.kg.graph import Graph, one_of
from ricekg.kg.layer import PREDICTED

# A statement is the same if a new release moves it to another address, or its score shifts.
_STATEMENT = (*EDGE, "tier", "source", "paper", "sentence")
_COMPARED = ("sign", "tier")


def news(old: Graph | None, new: Graph, genes: list[str], trait: Trait | None) -> pl.DataFrame:
    """A row for each statement that a link gained or lost, or one for a link that changed without any.

    Reversed signs come first, then new links, new evidence and what was dropped. Predictions come last.
    """
    chosen = _concerning(genes, trait)
    links, stated = _links(new, chosen), statements(new, chosen)
    old_links = _links(old, chosen) if old else links.clear()
    old_stated = statements(old, chosen) if old else stated.clear()
    differing = pl.concat(
        _absent(these, those).with_columns(statement=pl.lit(label))
        for label, these, those in (("new", stated, old_stated), ("dropped", old_stated, stated))
    )
    is_added, is_removed = pl.col("tier_was").is_null(), pl.col("tier").is_null()
    fields = pl.concat_list(
        pl.when(pl.col("statement").is_not_null()).then(pl.lit("evidence")),
        *(pl.when(pl.col(one).ne_missing(pl.col(f"{one}_was"))).then(pl.lit(one)) for one in _COMPARED),
    ).list.drop_nulls()
    change = pl.when(is_added).then(pl.lit("added")).when(is_removed).then(pl.lit("removed"))
    rows = (
        links.join(old_links, on=EDGE, how="full", coalesce=True, suffix="_was")
        .join(differing, on=EDGE, how="left")
        .filter(fields.list.len() > 0)
        .with_columns(
            change=change.otherwise(pl.lit("altered")),
            fields=pl.when(is_added | is_removed).then([]).otherwise(fields),
            tier=pl.coalesce("stated_tier", "tier"),
        )
        .sort(
            pl.col("tier") == PREDICTED,
            ~(pl.col("fields").list.contains("sign") & pl.col("sign_was").is_not_null()),
            "change",
            pl.col("sign").is_null() & ~BETWEEN_GENES,
            *EDGE,
            pl.col("statement") == "dropped",
            "paper",
            "sentence",
            "source",
        )
    )
    ids = pl.concat([rows["subject"], rows["object"], rows["paper"].drop_nulls()]).unique()
    names = {
        id: name for graph in (old, new) if graph for id, name in graph.nodes(ids, ("id", "name")).rows()
    }
    return rows.select(
        "change",
        what=pl.lit("relationship"),
        kind="type",
        id="subject",
        name=pl.col("subject").replace(names),
        object="object",
        fields="fields",
        object_name=pl.col("object").replace(names),
        sign="sign",
        previous_sign="sign_was",
        tier="tier",
        statement="statement",
        sentence="sentence",
        paper="paper",
        title=pl.col("paper").replace(names),
        source="source",
    )


def _concerning(genes: list[str], trait: Trait | None) -> pl.Expr:
    """A trait concerns the links to its terms, and those between its genes."""
    if trait is None:
        return touching(genes)
    of_trait = one_of("object", trait.terms["id"]) | (BETWEEN_GENES & among(trait.genes))
    return of_trait & touching(genes) if genes else of_trait


def _links(graph: Graph, chosen: pl.Expr) -> pl.DataFrame:
    edges = graph.table("edges").filter(chosen)
    return (
        pl.concat([edges, pl.LazyFrame(schema={"sign": str})], how="diagonal")
        .select(*EDGE, *_COMPARED)
        .collect()
    )


def _absent(these: pl.DataFrame, those: pl.DataFrame) -> pl.DataFrame:
    absent = these.select(_STATEMENT).unique().join(those, on=_STATEMENT, how="anti", nulls_equal=True)
    return absent.rename({"tier": "stated_tier"})
