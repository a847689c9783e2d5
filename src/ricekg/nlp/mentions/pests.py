"""Chinese names of diseases and pests, by how they are made: a host, a description and a head."""

import re
from collections.abc import Iterator

from ricekg.nlp.mentions.spans import Span, Text
from ricekg.nlp.mentions.words import LISTS, any_of

_COLOURS = "黑白红赤黄褐灰紫青绿橙棕银"
_ORGANS = "叶鞘茎秆杆穗颈节根粒谷苗秧芽基心尖枝颖果"
_SYMPTOMS = "斑枯腐霉锈疫瘟萎蔫缩矮瘤癌烂粉曲纹条线点疮痂疽疡倒僵肿丛驳焦核化"
_SHAPES = "胡麻云形窄细小大球菌花圆轮炭溃猝立绵霜恶干齿状软"
_BODIES = "背翅尾肩腹胸头角带纹斑点条星线毛足喙额缘边脊刺棘胫壳"
_HABITS = "卷纵潜食蛀钻切刺吸负泥叶秆茎根穗心苞瘿水管盲铁"
_PEST_HEADS = (
    "螟蛉|螟虫?|[飞稻]虱|粉虱|木虱|叶蝉|浮尘子|[夜灯毒麦菜螟谷]蛾|[弄眼粉]蝶|蝽象?|椿象|蚜虫?|象甲|象虫|象鼻虫|[叶跳]甲"
    "|[潜秆杆水叶实]蝇|[瘿摇]蚊|蝗虫?|蓟马|线虫|[叶瘿线]螨|[粘黏]虫|苞虫|泥虫|铃虫|金龟子?"
)
_HOST = any_of(LISTS["hosts"])
_CAUSE = "(?:细菌|真菌|病毒|生理|传染|侵染)性"
_DISEASE = re.compile(
    rf"(?:{_CAUSE})?(?!(?<=病)菌)(?:[{_COLOURS}{_ORGANS}{_SYMPTOMS}{_SHAPES}]{{1,4}}(?:[{_SYMPTOMS}]|(?<=[{_COLOURS}])[叶鞘穗秆苗])"
    rf"病(?![斑株虫叶情])(?:病?原?菌|毒病?)?|[{_ORGANS}]{{1,2}}瘟病?(?!疫)|烂秧病?)"
)
_PEST = re.compile(
    r"(?:[一二三四七][化点条星]|中华|台湾|东方|亚洲|东亚|草地|玉米|(?<![早中晚])稻"
    rf"|[{_COLOURS}{_BODIES}{_HABITS}禾大小长短直显斜飞]){{0,4}}"
    rf"(?:{_PEST_HEADS})(?:病(?![虫害毒原]))?"
)
_HEAD = re.compile(f"[病瘟]|烂秧|{_PEST_HEADS}")
_LONGEST_NAME = 12
_HOST_BEFORE = re.compile(rf"(?:(?P<rice>水稻|(?<![早中晚粳籼糯交生播季旱])稻)|{_HOST})$")
_PESTICIDE = re.compile("酰胺|灵|净|酯|腈|唑|肼|威|杆菌|丹|硫?磷|松|清")
_NAMES_A_KIND = re.compile(
    rf"(?:[{_SYMPTOMS}叶鞘苗]病|瘟|螟害|{_PEST_HEADS}|(?<![害病活成幼接带菌毒雌雄若])虫|病毒|[孢胞杆球核刀病腐霉]菌|[孢霉草螺])$"
)
_RESISTING = re.compile("高?[抗感]")


def named_pests(text: Text) -> Iterator[Span]:
    """Names that no list has, such as 紫秆病 and 黑腹叶蝉."""
    folded = text.folded
    for head in _HEAD.finditer(folded) if text.tokens else ():
        for pattern in (_DISEASE, _PEST):
            for name in pattern.finditer(folded, max(0, head.start() - _LONGEST_NAME), head.end() + 4):
                if name.start() <= head.start() < name.end() and len(name[0]) > 1:
                    yield Span(*name.span(), "Pathology")


def is_a_pest(text: Text, span: Span) -> bool:
    """Whether the name means the pest itself. 稻瘟酰胺 is a fungicide, and 病虫害 any harm at all."""
    if span.probability < 1 and not _NAMES_A_KIND.search(text.of(span)):
        return False
    return not _PESTICIDE.match(text.folded, span.end) and text.before(span.start, 1) != "杀"


def with_hosts(text: Text, spans: list[Span]) -> list[Span]:
    """Take the host into each name. 水稻二化螟 is 二化螟, but 小麦纹枯病 is not the disease of rice."""
    for previous, span in zip([None, *spans], spans, strict=False):
        if span.type != "Pathology" or text.of(span).isascii():
            continue
        free = text.folded[max(previous.end if previous else 0, span.start - 4) : span.start]
        if text.of(span).startswith("稻") and free.endswith("水"):
            span.start -= 1
        elif host := _HOST_BEFORE.search(free):
            span.start -= len(host[0])
            if not host["rice"] and (span.id or "").startswith("PSO:"):  # those terms are diseases of rice
                span.id = None
    return spans


def without_resisting(text: Text, spans: list[Span], terms: list[Span]) -> list[Span]:
    """Drop traits such as 抗稻瘟病. Where no gene could have the trait, that is a verb and a disease."""
    pests = {(span.start, span.end) for span in terms if span.type == "Pathology"}
    return [
        span
        for span in spans
        if not ((verb := _RESISTING.match(text.folded, span.start)) and (verb.end(), span.end) in pests)
    ]
