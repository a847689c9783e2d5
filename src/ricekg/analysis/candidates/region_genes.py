"""The genes of regions, ranked for a trait."""

import re
from collections.abc import Iterable

import polars as pl

from ricekg.analysis.candidates.reasons import read_traits, weigh
from ricekg.analysis.gene_lists.matching import descriptions
from ricekg.analysis.traits.trait_genes import GENE_COLUMNS
from ricekg.core.messages import RicekgError, phrase
from ricekg.core.notes import note
from ricekg.files.tables import first_few
from ricekg.files.text import over_limit
from ricekg.kg.graph import Graph
from ricekg.layers.genome.positions import overlaps, positions
from ricekg.layers.genome.regions import ASSEMBLY, parse_regions

MOST_REGIONS = 100_000
MOST_BASES = 15_000_000_000
IN_REGION, PROBABLY_IN, ON_CHROMOSOME, ANYWHERE, ELSEWHERE = PLACEMENTS = (
    "in region",
    "unplaced, probably in region",
    "unplaced, on this chromosome",
    "unplaced, chromosome unknown",
    "unplaced, probably outside region",
)
_CASE = {"region": pl.String, "trait": pl.String, "name": pl.String} | dict.fromkeys(
    ("chromosome", "first", "last", "peak"), pl.Int64
)
_NAMED_IN_NOTE = 10
_PAPERS_GIVEN = 3

type Case = tuple[str, str | None, str | None]


def candidates(
    graph: Graph, asked: Iterable[Case], window: int | None, unplaced: bool, top: int | None = None
) -> pl.DataFrame:
    """Rank the genes of each case: a region, a trait and a name. Genes with no position follow, unranked."""
    cases, genes = _cases(asked, window), positions(graph)
    if genes["start"].is_null().all():
        raise RicekgError(
            "no_positions",
            "No gene in the graph has a position. "
            "Get a GFF3 with {op:fetch} or {op:add kind=rapdb}, then run {op:build}.",
        )
    traits = read_traits(graph, tuple(cases["trait"].drop_nulls().unique(maintain_order=True)))
    known = traits.known
    inside = overlaps(cases, genes, "start", "end").with_columns(placement=pl.lit(IN_REGION))
    probable = overlaps(cases, genes, "after", "before").with_columns(placement=pl.lit(PROBABLY_IN))
    suspects = _unplaced_known(cases, known.join(genes, on="id"), probable)
    rows = (
        pl.concat([inside, suspects, probable if unplaced else probable.clear()])
        .unique(["case", "id"])
        .join(cases.select("case", "region", "trait", "peak", region_name="name"), on="case")
        .join(known.select("trait", "id", "known", "support", "papers"), on=["trait", "id"], how="left")
    )
    best_first = ("known", -pl.col("support"), -pl.col("score"), "start", "id")
    ids, peak = rows["id"].unique(), pl.col("peak")
    rows = (
        rows.join(weigh(graph, traits, rows), on=["trait", "id"], how="left")
        .join(graph.nodes(ids, GENE_COLUMNS), on="id")
        .join(descriptions(graph, ids), on="id", how="left")
        .sort("case", pl.col("placement").cast(pl.Enum(PLACEMENTS)), *best_first, nulls_last=True)
        .with_columns(
            rank=pl.when(placement=IN_REGION).then(pl.int_range(1, pl.len() + 1).over("case")),
            assembly=pl.lit(ASSEMBLY),
            distance=pl.max_horizontal(pl.col("start") - peak, peak - pl.col("end")).clip(0),
        )
    )
    if top:
        rows = _shortlist(rows, top)
    _note_unplaced(rows, probable)
    name = ["region_name"] if cases["name"].is_not_null().any() else []
    place = ["placement", *(["distance"] if cases["peak"].is_not_null().any() else [])]
    why = ("known", "score", "reason", "path", "evidence", "papers")
    return _with_titles(graph, rows).select(
        "region", *name, "trait", "rank", *GENE_COLUMNS, *place, *why, "description", "assembly"
    )


def _shortlist(rows: pl.DataFrame, top: int) -> pl.DataFrame:
    if rows["trait"].has_nulls():
        raise RicekgError(
            "top_needs_trait",
            "A shortlist needs a trait to rank for. Add {param:trait}, or leave out {param:top}.",
        )
    is_suspect = (pl.col("placement") == PROBABLY_IN) & pl.col("known").is_not_null()
    return rows.filter((pl.col("rank") <= top) | is_suspect)


def _with_titles(graph: Graph, rows: pl.DataFrame) -> pl.DataFrame:
    """The newest few `papers` that link each gene to the trait, as a reader would cite them."""
    cited = rows.select("trait", "id", paper="papers").explode("paper").drop_nulls().unique()
    papers = graph.nodes(cited["paper"], ("id", "name", "year")).rename({"id": "paper"})
    pmid = pl.when(pl.col("paper").str.contains("^(?:PMID|DOI):")).then("paper")
    citation = pl.concat_str("name", pl.format("({})", "year"), pmid, separator=" ", ignore_nulls=True)
    titles = (
        cited.join(papers, on="paper")
        .sort("year", "paper", descending=True, nulls_last=True)
        .group_by("trait", "id")
        .agg(papers=citation.head(_PAPERS_GIVEN))
    )
    titled = rows.drop("papers").join(titles, on=["trait", "id"], how="left", maintain_order="left")
    return titled.with_columns(pl.col("papers").fill_null([]))


def _peak(region: str) -> int | None:
    """The position, if the region is one with its flanks."""
    _, _, start, end = parse_regions(re.split(r"±|\+/?-", region)[0], 0)[0]
    return start if start == end else None


def _cases(asked: Iterable[Case], window: int | None) -> pl.DataFrame:
    rows = []
    for text, trait, name in asked:
        rows += [
            (one.text, trait or None, name or None, *one[1:], _peak(one.text))
            for one in parse_regions(text, window)
        ]
        if len(rows) > MOST_REGIONS:
            raise over_limit(phrase("The list"), phrase("{n:,} regions", n=MOST_REGIONS))
    if not rows:
        raise RicekgError(
            "no_region",
            "Give at least one region, such as chr7:6.0-6.9Mb, or a file of them with {param:file}.",
        )
    cases = pl.DataFrame(rows, schema=_CASE, orient="row").unique(maintain_order=True).with_row_index("case")
    if (cases["last"] - cases["first"]).sum() > MOST_BASES:
        raise over_limit(phrase("The list"), phrase("{n:,} Mb of regions", n=MOST_BASES // 10**6))
    return cases


def _unplaced_known(cases: pl.DataFrame, known: pl.DataFrame, probable: pl.DataFrame) -> pl.DataFrame:
    """The trait's genes that have no position, and may lie on the region's chromosome."""
    lost = known.filter(pl.col("start").is_null()).select("trait", "id", "chromosome", "after")
    on_chromosome = cases.join(lost, on=["trait", "chromosome"]).join(probable, on=["case", "id"], how="left")
    guess = pl.when(pl.col("after").is_null()).then(pl.lit(ON_CHROMOSOME)).otherwise(pl.lit(ELSEWHERE))
    anywhere = cases.join(lost.filter(pl.col("chromosome").is_null()), on="trait")
    return pl.concat(
        [
            on_chromosome.select("case", "id", placement=pl.col("placement").fill_null(guess)),
            anywhere.select("case", "id", placement=pl.lit(ANYWHERE)),
        ]
    )


def _note_unplaced(rows: pl.DataFrame, probable: pl.DataFrame) -> None:
    suspects = rows.filter(pl.col("known").is_not_null(), pl.col("placement") != IN_REGION)
    if n := suspects["id"].n_unique():
        note("unplaced_known", "{n:,} gene(s) of the trait have no position, and come last, unranked.", n=n)
    likely = suspects.filter(placement=PROBABLY_IN).select(pl.coalesce("symbol", "id")).to_series()
    if len(likely):
        names = first_few(likely.unique(maintain_order=True).to_list(), _NAMED_IN_NOTE)
        note("probably_in_region", "By locus id, probably in the region: {names}.", names=names)
    if left_out := probable.join(rows, on=["case", "id"], how="anti")["id"].n_unique():
        note(
            "unplaced_loci",
            "{n:,} more loci have no position, but ids that fall in the region. "
            "{param:unplaced} lists them; a fuller GFF3 such as MSU's ({op:add kind=rapdb}) places them.",
            n=left_out,
        )
