"""An entity's card, for a terminal."""

import polars as pl

from ricekg.files.output import Format, write_rows
from ricekg.files.terminal import printable

_LINKS_PER_TYPE = 25
_FACTS = (
    "msu",
    "chromosome",
    "start",
    "end",
    "strand",
    "cloned",
    "namespace",
    "obsolete",
    "authors",
    "journal",
    "year",
    "doi",
    "sources",
    "aliases",
)


def print_card(cards: pl.DataFrame) -> None:
    card = cards.row(0, named=True)
    print(
        printable(
            "  ".join(
                filter(None, dict.fromkeys([card["name"], card["name_zh"], card["id"], f"({card['kind']})"]))
            )
        )
    )
    for fact in _FACTS:
        if card[fact] not in (None, []):
            print(
                printable(
                    f"  {fact}: {'; '.join(card[fact]) if isinstance(card[fact], list) else card[fact]}"
                )
            )
    if len(cards) > 1:
        print()
        print(printable(f"{card['input']} also names these. Show one by its id."))
        write_rows(cards[1:].select("id", "name", "name_zh", "kind", "matched"), Format.table, None)
    for description in card["descriptions"]:
        print()
        print(printable(f"{description['source']}, {description['address']}"))
        print(*(f"  {printable(line)}" for line in description["text"].splitlines()), sep="\n")
    for conflict in card["conflicts"]:
        print()
        print(printable(f"Conflict ({conflict['about']}): {conflict['detail']}"))
    if card["links"]:
        _print_links(cards["links"][0].struct.unnest())


def _print_links(links: pl.DataFrame) -> None:
    statement = pl.element().struct
    first_evidence = (
        pl.col("evidence")
        .list.eval(
            pl.concat_str(statement["sentence"], statement["address"], separator=" ", ignore_nulls=True)
        )
        .list.first()
    )
    for (type_name, direction), group in links.group_by("type", "direction", maintain_order=True):
        arrow = f"-{type_name}->" if direction == "out" else f"<-{type_name}-"
        shown = f", first {_LINKS_PER_TYPE}" if len(group) > _LINKS_PER_TYPE else ""
        print(f"\n{arrow} ({len(group):,}{shown})")
        name = pl.concat_str("other_name", "other_name_zh", separator=" ", ignore_nulls=True)
        rows = group.head(_LINKS_PER_TYPE).select(
            pl.col("other_id").alias("id"), name.alias("name"), "tier", "sources", first_evidence
        )
        write_rows(rows, Format.table, None)
    print("\nFor every link and all its evidence, add --output FILE.xlsx or --format json.")
