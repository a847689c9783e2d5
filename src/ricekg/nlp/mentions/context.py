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
# The tagger cuts technical words too often to be asked. After 株高, 大 makes 高大 but 大于 does not.
_WORD_OVER_THE_END = re.compile(
    r"长(?:出(?![现])|期|势|得(?![到以])|成(?![为正负反])|满|大(?![于约小多幅致部])|时间|久|远(?![大小高低远])|江|年|途|有(?![显明所较极一关差很增])|在了)"
    r"|高(?:大(?![于约小多幅致部])|产(?![量生])|效(?![应果])|温|速|兴|级|原(?![因本来])|山|校|峰|粱|耸|抗(?![倒性])|肥|浓度|水平(?=表达))"
    r"|重(?:要(?![比高低大小求])|新|复|视|点|金属|组(?![成合])|叠|建)|宽(?:阔|广|松|敞|容|大(?![于约小多幅致部]))"
    r"|厚(?:实|重)|粗(?:糙|略|放)|率(?:先(?![升降增下上])|领)|数(?:[十百千万][^粒]|学|字)|色(?:谱|彩|氨酸)|形(?:成|式|容)|型号"
)
_WORD_OVER_THE_START = re.compile(
    r"颗粒|[质微病]粒(?=[长宽大])|[菌毒]株|树[叶根]|茶叶|烟叶|[潜潴]育|调节根|[季环情细章]节(?!间)|[避展公]开花|[扎病]根(?=[长深])"
)
_COUNTED = re.compile(r"(?:(?<![第统单唯])[一两几]|[这那哪])[粒株根穗]$")
_AS_A_TRAIT = re.compile(r" ?(?:基因|QTL|性状|相关|突变|主效|调控|位点|差异|变化|表型|指标)")


def is_whole_word(text: Text, span: Span) -> bool:
    """Whether a match fits the tagger's words. One or two characters match by chance: 根 in 根据."""
    length = span.end - span.start
    if crosses_words(text, span):
        return False
    if length > 2 or not has_han(text.folded, span.start, span.end):
        return True
    cuts = text.splits_word(span.start) + text.splits_word(span.end)
    if length == 2:
        return cuts < (1 if span.type == "Variety" else 2)
    is_listed = _LISTED_BEFORE.search(text.before(span.start, 1)) and _LISTED_AFTER.match(
        text.folded, span.end
    )
    return not cuts or bool(is_listed)


def crosses_words(text: Text, span: Span) -> bool:
    """Whether a trait's first or last character belongs to another word: 叶/长期, 一粒/长出, 颗粒/大小."""
    if span.type != "Phenotype" or not text.tokens:
        return False
    if _WORD_OVER_THE_END.match(text.folded, span.end - 1):
        return True
    if span.start and _WORD_OVER_THE_START.match(text.folded, span.start - 1):
        return True
    is_counted = span.end - span.start == 2 and _COUNTED.search(text.before(span.start + 1, 3))
    return bool(is_counted) and not _AS_A_TRAIT.match(text.folded, span.end)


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
