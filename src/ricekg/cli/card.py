"""An entity's card, for a terminal."""

from typing import Any

import polars as pl

from ricekg.analysis.lookup.summary import READ_BY_PROGRAM
from ricekg.core.messages import _
from ricekg.core.names import name_key
from ricekg.files.output import Format, write_rows
from ricekg.files.terminal import printable
from ricekg.kg.schema import EDGE_PROPERTIES, NODE_PROPERTIES

_LINKS_PER_TYPE = 25
_HEADLINE = ("name", "name_zh", "id")
_LAST_FACTS = ("sources", "aliases")
_NO_FACTS = (*_HEADLINE, *_LAST_FACTS, "kind", "symbol", "detail")
_FACTS = (*(name for name in NODE_PROPERTIES if name not in _NO_FACTS), *_LAST_FACTS)
_ARROWS = {"out": "-{}->", "in": "<-{}-", None: "-{}-"}


def print_card(cards: pl.DataFrame) -> None:
    """A gene's biology comes first, and its ids, addresses and merge notes last."""
    card = cards.row(0, named=True)
    names = [*dict.fromkeys(card[field] for field in _HEADLINE if card[field])]
    if card["summary"] and name_key(card["matched"]) not in map(name_key, names):
        names[0] += f" ({card['matched']})"
    print(printable("  ".join([*names, f"({card['kind']})"])))
    if card["summary"]:
        _print_summary(card)
    else:
        _print_facts(card)
    if len(cards) > 1:
        _paragraph(_("{name} also names these. Show one by its id.", name=card["input"]))
        write_rows(cards[1:].select("id", "name", "name_zh", "kind", "matched"), Format.table, None)
    if not card["summary"]:
        _print_sources(card)
    if card["links"]:
        _print_links(cards["links"][0].struct.unnest())
    if card["summary"]:
        _print_sources(card)
        print()
        _print_facts(card)


def _print_summary(card: dict[str, Any]) -> None:
    if card["start"]:
        print(f"  chr{card['chromosome']}:{card['start']}-{card['end']}")
    print("", *map(printable, card["summary"].splitlines()), sep="\n")
    _paragraph(str(READ_BY_PROGRAM))


def _print_facts(card: dict[str, Any]) -> None:
    for fact in _FACTS:
        if (value := card.get(fact)) not in (None, []):
            print(printable(f"  {fact}: {'; '.join(value) if isinstance(value, list) else value}"))


def _print_sources(card: dict[str, Any]) -> None:
    for description in card["descriptions"]:
        _paragraph(f"{description['source']}, {description['address']}")
        print(*(f"  {printable(line)}" for line in description["text"].splitlines()), sep="\n")
    for conflict in card["conflicts"]:
        _paragraph(_("Conflict ({about}): {detail}", about=conflict["about"], detail=conflict["detail"]))


def _print_links(links: pl.DataFrame) -> None:
    statement = pl.element().struct
    said = pl.concat_str(statement["sentence"], statement["address"], separator=" ", ignore_nulls=True)
    first_evidence = pl.col("evidence").list.eval(said).list.first()
    name = pl.concat_str("other_name", "other_name_zh", separator=" ", ignore_nulls=True).alias("name")
    for (type_name, direction), group in links.group_by("type", "direction", maintain_order=True):
        rows, count = group.head(_LINKS_PER_TYPE), f"{len(group):,}"
        if len(rows) < len(group):
            count = _("{all}, first {n}", all=count, n=len(rows))
        _paragraph(f"{_ARROWS[direction].format(type_name)} ({count})")
        stated = [one for one in EDGE_PROPERTIES if one != "evidence" and one in rows and rows[one].count()]
        write_rows(
            rows.select(pl.col("other_id").alias("id"), name, *stated, first_evidence), Format.table, None
        )
    _paragraph(_("For every link and all its evidence, add --output FILE.xlsx or --format json."))


def _paragraph(text: str) -> None:
    print(f"\n{printable(text)}")
