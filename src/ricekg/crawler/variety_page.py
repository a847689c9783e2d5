"""Parser for ricedata.cn's variety pages. Their labels are known but not their tags, so text is read."""

import re
from typing import NamedTuple

from ricekg.core.messages import phrase
from ricekg.crawler.markup import Element, LayoutError, lines_of, parse_html, squeeze, text_of
from ricekg.crawler.site import variety_path
from ricekg.layers.varieties.naming import split_aliases
from ricekg.layers.varieties.notices import notice
from ricekg.layers.varieties.traits import HIDDEN

_IMAGE = "\ufffc"
_DIGIT = rf"[\d.．{HIDDEN}]"
# Any other image is taken for a digit if it touches one, or stands where a number would.
_IMAGE_AS_DIGIT = re.compile(
    rf"(?<={_DIGIT}) ?{_IMAGE}+|{_IMAGE}(?={_IMAGE}{{0,9}} ?(?:{_DIGIT}|[%％级天克粒号]|[厘毫]米|公斤|千克))"
)
_HEADING = re.compile(
    rf"(?P<year>[\d{HIDDEN}]{{4}})\s*年\s*(?!通过|经)(?P<region>[\u4e00-\u9fff()（）]{{0,14}}?)\s*(?:审定|认定|登记)"
    r"[\s,，、:：(（]*(?:审定|认定|登记)?编号(?!为|是)[ :：]*"
)
_FURNITURE = re.compile("温馨提示|左边有品种系谱树|版权所有|Copyright|©", re.IGNORECASE)
_NUMBER = "number"


class PageApproval(NamedTuple):
    year: int | None
    region: str
    number: str
    paragraphs: dict[str, str]


class VarietyPage(NamedTuple):
    """A parsed page. Its texts are keyed as in `notice.sections`; `links` maps names to pages."""

    name: str
    aliases: list[str]
    header: dict[str, str]
    approvals: list[PageApproval]
    links: dict[str, str]


def parse_variety_page(html: str) -> VarietyPage:
    root = parse_html(html)
    own_title, mark, _ = root.findtext(".//title", "").partition(">>>")
    title = own_title if mark else ""
    body = root.find("body")
    text = "" if body is None else _visible_text(body)
    headings = list(_HEADING.finditer(text))
    ends = [*(heading.start() for heading in headings), len(text)]
    header = _labelled(text[: ends[0]], notice.OTHER)
    if not header and not headings:
        raise LayoutError(phrase("it has none of the labels of a variety page, such as 亲本来源"))
    name, aliases = split_aliases(title or next(map(text_of, root.iter("h1", "h2", "title")), ""))
    if not name:
        raise LayoutError(phrase("the variety page has no name in its title"))
    approvals = [
        _approval(heading, text[heading.end() : end]) for heading, end in zip(headings, ends[1:], strict=True)
    ]
    return VarietyPage(name, aliases, _trimmed(header), approvals, _links(root))


def _visible_text(body: Element) -> str:
    for image in body.iter("img"):
        image.tail = (HIDDEN if "/figures/" in image.get("src", "").lower() else _IMAGE) + (image.tail or "")
    lines = (_IMAGE_AS_DIGIT.sub(HIDDEN, line.text).replace(_IMAGE, "") for line in lines_of(body))
    return "\n".join(filter(None, (map(squeeze, lines))))


def _labelled(text: str, first: str) -> dict[str, str]:
    """The text under each label. A notice to readers, or the footer, ends it as a label does."""
    own, *after_notices = _FURNITURE.split(text)
    paragraphs = notice.sections(own, first)
    for part in after_notices:
        paragraphs = notice.sections(part, notice.OTHER) | paragraphs
    return {key: paragraph for key, paragraph in paragraphs.items() if key != notice.OTHER}


def _approval(heading: re.Match[str], text: str) -> PageApproval:
    paragraphs = _labelled(text, _NUMBER)
    first_line, _, unlabelled = paragraphs.pop(_NUMBER, "").lstrip(":： \n").partition("\n")
    number = re.split(r"[,，;；。]|(?<=[\d号]) (?=[\u4e00-\u9fff]{2})", first_line)[0].replace(" ", "")
    if not re.search("[(（]", number):
        number = number.rstrip(")）")
    if unlabelled:
        paragraphs.setdefault(notice.DESCRIPTION, unlabelled)
    year = None if HIDDEN in heading["year"] else int(heading["year"])
    return PageApproval(year, heading["region"], number, _trimmed(paragraphs))


def _trimmed(paragraphs: dict[str, str]) -> dict[str, str]:
    """Cut a short field to one line: what follows it is the page's own furniture."""
    trimmed = {}
    for key, text in paragraphs.items():
        lines = text.lstrip(":： \n").split("\n")
        if key == notice.PARENTAGE:
            male = max((place for place, line in enumerate(lines[:4]) if "♂" in line), default=0)
            lines = lines[: male + 1]
        trimmed[key] = lines[0] if key in (notice.TYPE, notice.BREEDER, notice.AREA) else " ".join(lines)
    return trimmed


def _links(root: Element) -> dict[str, str]:
    links = {}
    for link in root.iter("a"):
        # Pages of one folder link to each other by bare file name.
        target = re.sub(r"^(?:\./)?(?=\d+\.htm)", "varis/", link.get("href", "").strip())
        if path := variety_path(target):
            links[text_of(link)] = path
    return links
