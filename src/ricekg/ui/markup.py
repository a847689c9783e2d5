"""HTML in which every plain string is escaped. Data reaches a page through here, and never as Markdown."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

import streamlit as st
from markupsafe import Markup, escape

from ricekg import RicekgError
from ricekg.ui.language import name_of, t, translated, word
from ricekg.ui.remedies import in_browser_terms
from ricekg.ui.vocabulary import KIND_COLOURS, OTHER_COLOUR

type Row = Mapping[str, Any]


def tag(name: str, *children: object, **attributes: str | None) -> Markup:
    """`name` may carry classes, as in `div.card`. Children that are None are left out."""
    element, *classes = name.split(".")
    given = {"class": " ".join(classes), **attributes}
    opening = Markup().join(Markup(' {}="{}"').format(key, value) for key, value in given.items() if value)
    return Markup("<{0}{1}>{2}</{0}>").format(element, opening, joined(children, ""))


def joined(parts: Iterable[object], separator: str = " · ") -> Markup:
    return Markup(separator).join(escape(part) for part in parts if part is not None and part != "")


def put(*children: object) -> None:
    st.html(tag("div.rk", *children))


def address(page: str, **parameters: str | list[str]) -> str:
    return f"/{page}?{urlencode(parameters, doseq=True, safe=':')}".removesuffix("?")


def link(page: str, *children: object, style: str = "", **parameters: str | list[str]) -> Markup:
    return tag(f"a.inside.{style}", *children, href=address(page, **parameters))


def link_out(url: str | None, text: object, style: str = "") -> Markup:
    """Sources' addresses are data too: anything but a web address stays text."""
    if not url or not url.startswith(("http://", "https://")):
        return tag("span", text, title=url)
    return tag(f"a.outside.{style}", text, href=url)


def told(message: str) -> Markup:
    """A message of the API in the visitor's language, with links to the pages that do its commands' work."""
    parts = (
        part if isinstance(part, str) else link(part.page, t(*part.label), style="remedy", tab=part.tab or [])
        for part in in_browser_terms(translated(message))
    )
    return joined(parts, "")


def tinted(name: str, kind: str | None, *children: object, **attributes: str | None) -> Markup:
    return tag(name, *children, style=f"--kind:{KIND_COLOURS.get(kind or '', OTHER_COLOUR)}", **attributes)


def entity(row: Row, prefix: str = "", style: str = "") -> Markup:
    """A link to the entity in the columns `id`, `name`, `name_zh` and `kind`, each with `prefix`."""
    id, kind = row[f"{prefix}id"], row.get(f"{prefix}kind")
    name = name_of(row.get(f"{prefix}name"), row.get(f"{prefix}name_zh"), kind) or id
    if id is None:
        return tag("span.entity", name)
    return tinted(
        f"a.inside.entity.{style}.{'dotted' if kind else ''}",
        kind,
        name,
        href=address("entity", id=id),
        title=id,
    )


def kind_badge(kind: str) -> Markup:
    return tinted("span.badge.kind", kind, word(kind))


def tier_badge(tier: str) -> Markup:
    return tag(f"span.badge.{tier}", word(tier))


def chips(items: Iterable[object], most: int | None = None) -> Markup:
    """Past `most`, the rest fold away."""
    items = list(items)
    rest = items[most:] if most and len(items) > most + 2 else []
    more = tag("summary", t(f"{len(rest):,} more", f"另有 {len(rest):,} 个"))
    shown = tag("div.chips", *items[: len(items) - len(rest)])
    return shown + tag("details", more, tag("div.chips", *rest)) if rest else shown


def facts(pairs: Iterable[tuple[str, object]], style: str = "") -> Markup:
    return tag(f"dl.facts.{style}", *(tag("dt", label) + tag("dd", value) for label, value in pairs if value))


def figures(pairs: Iterable[tuple[str, int | str]]) -> Markup:
    tiles = (
        tag("div", tag("b", f"{value:,}" if isinstance(value, int) else value), label)
        for label, value in pairs
    )
    return tag("div.figures", *tiles)


def title(text: str, lead: str) -> None:
    put(tag("h1", text), tag("p.lead", lead))


def heading(text: str, note: str | None = None) -> None:
    put(tag("h2", text), note and tag("p.quiet", note))


def aside(*children: object) -> None:
    put(tag("p.quiet", *children))


def notice(*children: object, tone: str = "plain") -> None:
    put(tag(f"div.notice.{tone}", *children, role="alert" if tone == "error" else "status"))


def show_remarks(remarks: Iterable[str]) -> None:
    if lines := [tag("p.quiet.remark", told(remark)) for remark in dict.fromkeys(remarks)]:
        more = tag("summary", t(f"{len(lines) - 8:,} more", f"另有 {len(lines) - 8:,} 条"))
        put(*lines[:8], tag("details", more, *lines[8:200]) if lines[8:] else None)


@contextmanager
def mistakes_shown() -> Iterator[None]:
    """A user's mistake ends this block with its message, and the rest of the page goes on."""
    try:
        yield
    except RicekgError as error:
        show_mistake(error)


def show_failure(error: Exception) -> bool:
    """The traceback is logged where the server runs. The page gets only what to do next."""
    if isinstance(error, RicekgError):
        show_mistake(error)
    else:
        advice = t(
            "Something went wrong in ricekg. Reload the page. If it happens again, report it with "
            "the messages in the window where ricekg runs.",
            "ricekg 出现了内部错误。请刷新页面；如再次出现，请连同运行 ricekg 的窗口中的信息一起反馈。",
        )
        notice(advice, tone="error")
    return True


def show_mistake(error: RicekgError) -> None:
    notice(tag("b", t("That did not work. ", "未能完成。")), told(str(error)), tone="error")
