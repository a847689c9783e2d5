"""Terms made of a known term and a head or a modifier: 锌含量, 盐胁迫, 抗稻瘟病, 叶片变窄, 冠根原基."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.passages import MENTION_TYPES


class Rule(NamedTuple):
    core: tuple[str, ...]
    pattern: re.Pattern[str]
    result: str


def _rule(core: str, pattern: str, result: str) -> Rule:
    return Rule(tuple(core.split()), re.compile(pattern), result)


MEASURE = (
    "数目|数量|长度|宽度|厚度|高度|粗度|直径|大小|重量|干重|鲜重|面积|体积|密度|角度|夹角|倾角|颜色|色泽|形状|形态(?!建成|发生)"
    "|强度|育性|活力|生物量|品质|萌发率|发芽率|开度|导度|充实度|产量"
)
_STATE = (
    "(?:变|较|更|偏)[长短宽窄大小厚薄粗细黄白绿脆圆轻]|增[大厚粗宽长]|缩[短小]|卷曲|内卷|外卷|直立|下垂|披垂|黄化|白化|失绿|早衰|衰老|枯黄|枯死|坏死"
    "|败育|不育|退化|畸形|[空干]瘪|萎黄|皱缩|不?开裂|扭曲|弯曲|短小|细长|狭窄|窄小|不透明|休眠|[深浅淡暗黄]绿色?"
)
_TOLERANCE = "抗性|抗病性|耐受性|耐受力|耐受能力|耐性|不?敏感性"
_RADICAL = "[甲乙丙丁苯羟氨硝酰]基|脱氧|[顺反]式-?|乙酰|过氧化|[氯硫]化"
_PARTS = "分生组织|原基|维管束|表皮|中柱|皮层|外壳|韧皮部|木质部"

_HEADS = (
    _rule("Chemical", " ?(?:含量|浓度|积累量|累积量|利用效率|利用率|吸收量)", "Phenotype"),
    _rule("Chemical", " ?(?:胁迫|缺乏|饥饿|中毒|毒害|毒性|毒|缺失|亏缺|污染)", "Environment"),
    _rule("Environment", "(?:胁迫|逆境)", "Environment"),
    _rule("Pathology", "(?:病原菌|病菌|菌)|(?<=线虫)病(?![虫害毒原])", "Pathology"),
    _rule("Chemical Environment Pathology", f" ?(?:{_TOLERANCE})", "Phenotype"),
    _rule("Anatomy", f"(?:{MEASURE}|{_STATE}|数(?![据个十百千]))", "Phenotype"),
    _rule("Anatomy", f"(?:顶端|轴)?(?:{_PARTS})(?<!维管束)", "Anatomy"),
    _rule("Phenotype", "(?:数目|长度|面积|程度|性(?![状别能]))", "Phenotype"),
    _rule(
        "Gene", "(?<=[\u4e00-\u9fff]) ?(?:[A-Z]?\\d{1,3}|[A-Z]|I{2,3}[ab]?)(?![A-Za-z0-9个种条号.%-])", "Gene"
    ),
    _rule("Chemical", "(?<=[\u4e00-\u9fff])(?:[a-dA-D]\\d?(?![A-Za-z0-9])|离子|盐(?!胁迫))", "Chemical"),
    _rule("Chemical", r" (?:contents?|concentrations?|accumulation|levels?|use efficiency)\b", "Phenotype"),
    _rule("Chemical", r"[ -](?:stress|deficiency|starvation|toxicity|deprivation)\b", "Environment"),
    _rule("Environment", r" stress(?:es)?\b", "Environment"),
    _rule("Chemical Environment Pathology", r"[ -](?:tolerance|resistance|sensitivity)\b", "Phenotype"),
    _rule(
        "Anatomy",
        r" (?:length|width|size|number|weight|shape|colou?r|angle|thickness|fertility)\b",
        "Phenotype",
    ),
    _rule("Anatomy", r" (?:meristems?|primordi(?:a|um))\b", "Anatomy"),
    _rule(
        "Chemical",
        r"(?: [a-z0-9-]{3,30}(?<!incre)(?<!decre)(?<!rele)(?<!dise)(?<!ph)ases?| transporters?)\b",
        "Gene",
    ),
)
_MODIFIERS = (
    _rule("Pathology", "(?<![拮对抵])(?:高抗|抗|感)$", "Phenotype"),
    _rule("Environment Chemical", "(?<![拮对抵忍])耐$", "Phenotype"),
    _rule("Chemical", "(?<![降提较最升增过减])[缺低高]$", "Environment"),
    _rule(
        "Chemical",
        rf"(?:(?<![A-Za-z])(?:[LDNSO]|cis|trans|[α-ω]|\d(?:,\d)?)-|[一二三四五六]价|亚|{_RADICAL})$",
        "Chemical",
    ),
    _rule("Anatomy", "(?:[白红紫黑褐黄]色|金黄色|直立型?)$", "Phenotype"),
    _rule("Anatomy", "(?:[一二][次级]|顶端|居间|侧生)$", "Anatomy"),
)
_HEADS_OF, _MODIFIERS_OF = (
    {type_: [rule for rule in rules if type_ in rule.core] for type_ in MENTION_TYPES}
    for rules in (_HEADS, _MODIFIERS)
)
_LONGEST_CHAIN = 3


def compounds(text: Text, span: Span, depth: int = 0) -> Iterator[Span]:
    """The longer terms that are built on the span, such as 盐胁迫 and 盐胁迫耐受性 on 盐."""
    grown = [
        Span(span.start, match.end(), rule.result, core=span)
        for rule in _HEADS_OF.get(span.type, ())
        if (match := rule.pattern.match(text.folded, span.end))
    ]
    before = text.before(span.start, 8)
    grown += [
        Span(span.start - len(match[0]), span.end, rule.result, core=span)
        for rule in _MODIFIERS_OF.get(span.type, ())
        if (match := rule.pattern.search(before))
        # 低磷 is a condition, but 高蔗糖 and 高K+ only say how much.
        and (rule.result != "Environment" or span.end - span.start == 1 or match[0] == "缺")
    ]
    for compound in grown:
        yield compound
        if depth < _LONGEST_CHAIN and compound.type != "Gene":
            yield from compounds(text, compound, depth + 1)
