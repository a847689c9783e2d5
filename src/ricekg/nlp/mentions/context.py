"""Whether a name, where it stands, means the entity."""

import re

from ricekg.nlp.folding import has_han
from ricekg.nlp.mentions.masks import names_a_domain
from ricekg.nlp.mentions.spans import Span, Text

_LISTED_BEFORE = re.compile(r"(?:[、和与及或在对受于的，(]|^)$")
_LISTED_AFTER = re.compile(r"[、和与及或中的等里内上下，。)]|处理|条件|诱导")
_AS_AN_ELEMENT = re.compile(
    r"[ -]?(?:的|元素|素|肥|吸收|转运|积累|处理|浓度|含量|营养|[、和] ?[A-Z][a-z]?(?![A-Za-z0-9])"
    r"|uptake|transport|accumul|homeosta|suppl|fertili|transloc|treat)"
)
_END_OF_A_CHAIN = re.compile(r" ?[-']?(?:端|末端|termin)")
_FREE_AMINO_ACIDS = re.compile(
    r"(?:游离|必需|多种|各种|[、和]).?氨基酸|氨基酸(?:的?(?:含量|代谢|转运|合成|吸收)|[、等])"
)
_TIMING = "促进|抑制|延迟|推迟|提前|提早|延缓|调控|控制|调节|诱导|影响|不能|[早晚迟]"
_TIMED_BEFORE = re.compile(
    rf"(?:{_TIMING})了?(?:水稻|植株|植物|其)?的?$|(?:delay|promot|repress|accelerat|control|regulat)\w* $"
)
_TIMED_AFTER = re.compile(rf"的?(?:显[著着]|明显)?(?:{_TIMING})")
# Traits in the ontology, but in running text an organ or a chemical and what happens to it.
_PROCESS = re.compile(
    r"(?:发育|生长|形成|响应|应答|吸收|伸长|积累|分化|代谢|合成|运输|转运|细胞周期|属性|确定性|决定性|development|growth|synthesis|transport|elongation|homeostasis|responses?)$"
)
_DIRECTION = "延迟|推迟|提前|提早|降低|下降|增加|升高|提高|减少|减小|增大|增强|变矮"
_PADDED = re.compile(
    rf"(?:植株(?!高度|形态)|{_DIRECTION})?(?P<trait>.{{2,}}?)(?:(?<=[高量率性数角度期穗花])(?:{_DIRECTION}))?(?:表型|突变体)?"
)


def is_whole_word(text: Text, span: Span) -> bool:
    """Whether a match fits the tagger's words. One or two characters match by chance: 根 in 根据."""
    length = span.end - span.start
    if length > 2 or not has_han(text.folded, span.start, span.end):
        return True
    cuts = text.splits_word(span.start) + text.splits_word(span.end)
    if length == 2:
        return cuts < (1 if span.type == "Variety" else 2)
    is_listed = _LISTED_BEFORE.search(text.before(span.start, 1)) and _LISTED_AFTER.match(
        text.folded, span.end
    )
    return not cuts or bool(is_listed)


def is_process(text: Text, span: Span) -> bool:
    name = text.of(span)
    return span.type == "Phenotype" and bool(_PROCESS.search(name)) and "hypersensitive" not in name


def trim(text: Text, span: Span) -> bool:
    """Take a trait's direction of change off its name: 株高 in 株高降低."""
    match = _PADDED.fullmatch(text.folded, span.start, span.end) if span.type == "Phenotype" else None
    if not match or match.span("trait") == match.span():
        return False
    span.start, span.end = match.span("trait")
    return True


def fits_context(text: Text, span: Span, previous: Span | None) -> bool:
    written = text.of(span)
    match span.type:
        case "Gene":
            return not names_a_domain(text, span)
        case "Chemical":
            return not names_a_domain(text, span) and _is_a_substance(text, span)
        case "Anatomy":
            return not written.endswith(("细胞", " cell", " cells"))
        case "Phenotype" if written in ("开花", "抽穗", "成花", "发芽", "萌发", "flowering", "heading"):
            return bool(
                _TIMED_BEFORE.search(text.before(span.start, 16)) or _TIMED_AFTER.match(text.folded, span.end)
            )
        case "Phenotype" if written.endswith("期"):
            return not (
                text.before(span.start, 2) == "整个" or text.folded.startswith(("间", "内"), span.end)
            )
        case "Phenotype" if written in ("变矮", "矮化"):
            return not (previous and previous.type == "Phenotype" and previous.end == span.start)
    return True


def _is_a_substance(text: Text, span: Span) -> bool:
    written = text.of(span)
    if written == "氨基酸":
        is_counted = re.search(r"\d", text.before(span.start, 6))
        return not is_counted and bool(
            _FREE_AMINO_ACIDS.search(text.folded, max(0, span.start - 3), span.end + 3)
        )
    if len(written) > 2 or not (written.isascii() and written.isalpha()):
        return True
    if _END_OF_A_CHAIN.match(text.folded, span.end):
        return False
    is_also_a_word = len(written) == 1 or written in ("As", "In", "He", "No", "Li")
    return not is_also_a_word or bool(_AS_AN_ELEMENT.match(text.folded, span.end))
