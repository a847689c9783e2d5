"""A normal form under which the wordings of one Chinese trait meet: 叶片变窄, 叶片的宽度 and 叶宽."""

import re
from collections.abc import Iterable

_MORE = "(?:变得?|增|加|较|更|偏)"
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^水稻|^植株|[的 ]|(?:相关)?性状$|胁迫|元素|离子", ""),
        ("叶片|叶子", "叶"),
        ("籽粒|子粒|谷粒|米粒|稻谷|颖果|种子(?![根休萌发活])", "粒"),
        ("茎[秆杆]|[秆杆]", "茎"),
        ("根系|根部", "根"),
        ("穗部|稻穗", "穗"),
        ("花粉粒", "花粉"),
        ("(?<=[一二])级", "次"),
        (rf"(?:长度|{_MORE}[长短]|缩短|伸长)$", "长"),
        (rf"(?:宽度|{_MORE}[宽窄])$", "宽"),
        (rf"(?:厚度|{_MORE}[厚薄])$", "厚"),
        (rf"(?:粗度|直径|{_MORE}[粗细])$", "粗"),
        (rf"(?:{_MORE}[大小]|尺寸)$", "大小"),
        (rf"(?:数目|数量|个数|{_MORE}[多少]|减少)$", "数"),
        (r"(?:颜色|色泽|[变发萎][黄白]|[黄白]化|失绿|[深浅淡暗黄]绿色?|[黄白绿红紫褐]色)$", "色"),
        (r"(?:夹角|倾角|角度)$", "角"),
        (r"(?:形状|型)$", "形"),
        (r"重量$", "重"),
        (r"(?:浓度|水平|积累量?|累积量?)$", "含量"),
        (r"(?:半?不育性?|败育|[空干]瘪|退化)$", "不育"),
        # Tolerance and sensitivity are the two ends of one trait.
        (r"^(?:高?抗|耐|感)(.+?)(?:性|能力|力)?$", r"\1抗性"),
        (r"(?:抗病性|耐受(?:性|能?力)?|耐性|抵抗能?力|感病性|[不超]?敏感[性度]?)$", "抗性"),
        (r"(?:病原菌|病菌|病|菌)抗性$", "抗性"),
        (r"^(?:干旱|缺水|脱水|水分(?:缺乏|亏缺))", "旱"),
        (r"^(?:低温|寒冷|冷害|寒)", "冷"),
        (r"^(?:高温|热激)", "热"),
        (r"^高盐", "盐"),
    )
]


def trait_keys(names: Iterable[str]) -> list[str]:
    lines = "".join(name.replace("\n", " ") + "\n" for name in names)
    for pattern, replacement in _REWRITES:
        lines = pattern.sub(replacement, lines)
    return lines.split("\n")[:-1]
