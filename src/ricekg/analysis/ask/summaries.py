"""An answer's rows in a sentence."""

from collections.abc import Callable, Mapping, Set
from typing import Any

import polars as pl

from ricekg.layers.varieties.traits import TRAITS

type Summary = Callable[[pl.DataFrame], str]

YES, NO = "Yes", "No, not as far as the graph records"
_MOST_NAMED = 8


def counting(noun: str, key: str | None = None, plural: str = "") -> Summary:
    def summary(rows: pl.DataFrame) -> str:
        count = rows[key].n_unique() if key else len(rows)
        nouns = noun if count == 1 else plural or f"{noun}s"
        return f"{count:,} {nouns}." if count else f"The graph records no such {noun}."

    return summary


def listing(what: str, name: str, key: str) -> Summary:
    """Counts, and names them if they are few."""

    def summary(rows: pl.DataFrame) -> str:
        names = rows.unique(key, maintain_order=True)[name].to_list()
        if len(names) > _MOST_NAMED:
            return f"{len(names):,} {what}."
        return (
            f"{what[0].upper()}{what[1:]}: {', '.join(names)}." if names else f"The graph records no {what}."
        )

    return summary


def verdict(asked: Mapping[str, Set[str]], key: str) -> Summary:
    """Yes for each name that has one of its ids among the rows."""

    def summary(rows: pl.DataFrame) -> str:
        present = set(rows[key])
        yes = [name for name, ids in asked.items() if ids & present]
        no = [name for name in asked if name not in yes]
        return " ".join(f"{word}: {', '.join(names)}." for word, names in ((YES, yes), (NO, no)) if names)

    return summary


def gene_count(by_chromosome: bool) -> Summary:
    def summary(rows: pl.DataFrame) -> str:
        parts = [counting("gene", "id")(rows.drop_nulls("rank") if "rank" in rows.columns else rows)]
        if len(rows) and "tier" in rows.columns:
            parts.append(f"{len(rows.filter(tier='curated')):,} by curated links.")
        if len(rows) and by_chromosome:
            counts = rows.group_by("chromosome").len().sort("chromosome", nulls_last=True).iter_rows()
            parts.append(
                ", ".join(f"{f'chr{n}' if n else 'unplaced'}: {count:,}" for n, count in counts) + "."
            )
        return " ".join(parts)

    return summary


def gene_facts(rows: pl.DataFrame) -> str:
    def facts(gene: dict[str, Any]) -> str:
        place = f"chromosome {gene['chromosome']}, no position" if gene["chromosome"] else "no position"
        if gene["start"] is not None:
            place = f"chr{gene['chromosome']}:{gene['start']:,}-{gene['end']:,} on IRGSP-1.0"
        ids = ", ".join([gene["id"], *gene["msu"]])
        return f"{gene['symbol'] or gene['id']} ({ids}): {place}. {gene['description'] or ''}".strip()

    return (
        "\n".join(map(facts, rows.iter_rows(named=True)))
        if len(rows) <= _MOST_NAMED
        else counting("gene")(rows)
    )


def aliases(rows: pl.DataFrame) -> str:
    if not 0 < len(rows) <= _MOST_NAMED:
        return counting("gene")(rows)
    lines = rows.select("symbol", "aliases").iter_rows()
    return "\n".join(
        f"{name} is also called: {'; '.join(others or ['nothing else'])}." for name, others in lines
    )


def variety_facts(keys: list[str], opening: Summary | None) -> Summary:
    """Each variety's stated values of `keys`, over all its approvals."""

    def stated(row: dict[str, Any], key: str) -> str:
        if key not in TRAITS:
            return str(row[key] or "")
        ends = [f"{end:g}" for end in (row[f"{key}_min"], row[f"{key}_max"]) if end is not None]
        return f"{'-'.join(dict.fromkeys(ends))} {TRAITS[key].unit}".strip() if ends else ""

    def summary(rows: pl.DataFrame) -> str:
        lines = [opening(rows)] if opening else []
        for (name,), own in rows.group_by("name", maintain_order=True):
            for key in keys:
                values = dict.fromkeys(stated(row, key) for row in own.iter_rows(named=True))
                lines.append(f"{name}, {key}: {'; '.join(filter(None, values)) or 'not stated'}.")
        return "\n".join(lines) or counting("record")(rows)

    return summary
