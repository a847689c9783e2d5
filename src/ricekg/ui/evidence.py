"""Evidence as it is shown: a link in words, a sentence with its mentions, and where it comes from."""

import re
from collections.abc import Iterable

from markupsafe import Markup

from ricekg.core.messages import _, unpacked
from ricekg.ui.markup import Row, entity, joined, link, link_out, tag, tier_badge, tinted
from ricekg.ui.tables import as_text
from ricekg.ui.vocabulary import word

_PAPER = re.compile(r"(?:PMID|paper):\w+$")


def highlighted(text: str, mentions: Iterable[Row]) -> Markup:
    parts: list[object] = []
    reached = 0
    for mention in mentions:
        start, end, kind = mention["start"], mention["end"], mention["kind"]
        if start >= reached:
            parts += [text[reached:start], tinted("mark", kind, text[start:end], title=word(kind))]
            reached = end
    return joined([*parts, text[reached:]], "")


def _effect(row: Row) -> Markup:
    return joined((word(row[column]) for column in ("perturbation", "effect") if row.get(column)), ": ")


def score(row: Row) -> str | None:
    return None if row.get("score") is None else _("score {score:.3g}", score=row["score"])


def claim(row: Row) -> Markup:
    """A relationship in words, from `type` and the entities under `subject_` and `object_`."""
    effect = _effect(row)
    parts = (entity(row, "subject_"), tag("span.quiet", word(row["type"])), entity(row, "object_"))
    return joined((*parts, effect and tag("span.quiet", "(", effect, ")")), " ")


def statement(row: Row, *heading: object) -> Markup:
    """One piece of evidence: its sentence, if it has one, and where it comes from."""
    sentence = row["sentence"] and tag("p", _sentence(row))
    title = (row["paper_title"] or "").rstrip(".")
    is_new = title and title not in (row["sentence"] or "")
    paper = row["paper"] and (link("entity", title, id=row["paper"]) if is_new else _paper_link(row["paper"]))
    notes = (
        link_out(row["address"], word(row["source"])),
        paper,
        _effect(row),
        score(row),
        _("hedged") if row["hedged"] else None,
    )
    return tag(
        "div.statement",
        tag("div.claims", *heading) if heading else None,
        sentence,
        tag("div.quiet", tier_badge(row["tier"]), " ", joined(notes)),
    )


def _sentence(row: Row) -> object:
    """Give a source's words as they are, and a prediction's in the visitor's language."""
    if row["tier"] == "predicted":
        return unpacked(row["sentence"])
    return highlighted(row["sentence"], row.get("mentions", ()))


def cited(line: str) -> Markup:
    """A statement that comes as `source | address | paper | sentence`, less what it lacks."""
    source, *parts = line.split(" | ")
    address = parts.pop(0) if parts and parts[0].startswith(("http://", "https://", "sample:")) else None
    shown = (cited_paper(part) if _PAPER.match(part) else as_text(part) for part in parts)
    # It may open with the link that it supports, which other columns show.
    return joined((link_out(address, word(source.rpartition(": ")[2])), *shown))


def cited_paper(citation: str) -> object:
    """Show a citation, with a link if it ends in its paper's id."""
    if not (found := _PAPER.search(citation)):
        return citation
    return joined((citation[: found.start()], _paper_link(found[0])), "")


def _paper_link(id: str) -> Markup:
    """Link to a paper by its id, unless ricekg made that up."""
    return link("entity", word("Paper") if id.startswith("paper:") else id, id=id)
