"""Phenotypes that a clause describes without naming the trait: 叶片发黄, 不能形成成熟花粉, 节间不伸长."""

import re
from collections.abc import Iterator

from ricekg.nlp.mentions.spans import Span
from ricekg.nlp.mentions.vocabulary import Vocabulary
from ricekg.nlp.relations import cues
from ricekg.nlp.relations.clauses import Clause
from ricekg.nlp.relations.places import Place, is_negated

# A few words within one item of a list. They may not deny, nor start on another organ.
_GAP = r"(?:(?![不没未无非、，；,;和与及对在叶根茎穗粒]|正常).){0,6}?"
_FAULT = "异常|缺陷|障碍|受阻|停滞|迟缓|败育|畸形|退化|不正常|不能正常|不完全"
_GOVERNED = "(?:的?(?:正常)?(?:发育|形成|成熟))"
_SHORT_OR_LONG = "[变较更偏][短长]|缩短|不能?伸长"
_FEWER_OR_MORE = "数[目量]?|减少|增[加多]|[变较更][少多]|缺失"

# What is wrong with the plant. The words themselves state the change.
_STATES = {
    "花粉败育": (
        rf"(?:花粉(?![管囊母])|小孢子(?!母)|雄配子){_GAP}(?:{_FAULT}|不育|皱缩|[空干]瘪|[无没]有?活[力性])"
        r"|(?:不能|无法|不)(?:正常)?(?:形成|产生)(?:正常|成熟|可育|有活力|的)*花粉|(?:没有|无)(?:成熟|可育)?的?花粉(?!管)"
    ),
    "胚囊败育": rf"(?:胚囊|大孢子(?!母)|雌配子){_GAP}(?:{_FAULT})",
    "雌性不育": rf"(?:雌配子体?|雌蕊){_GAP}(?:不育|丧失)|雌雄(?:配子)?[均都]?不育",
    "不育": rf"不能?结实|育性{_GAP}(?:降低|下降|丧失|很低)",
    "叶色": (
        rf"(?:叶(?![绿鞘脉枕])|幼苗|植株){_GAP}(?:[发变萎][黄白]|[黄白]化|[失褪]绿|[深浅淡暗黄]绿|[白黄]色?条纹)"
        r"|[黄白]化(?:致死|表型)"
    ),
    "矮秆": rf"(?:植株|株高){_GAP}(?:矮|半矮)",
    "致死性": r"致死(?![浓剂温量])|(?:幼苗|苗期|叶期后?)(?:即|就|便|逐渐|枯萎)*死亡",
    "叶夹角": rf"叶片?{_GAP}(?:直立|[夹倾]角(?![处部]))|直立型?的?叶",
    "分蘖角度": "分蘖夹?角|匍匐生长|散生",
    "叶绿素含量": "叶绿素缺[乏失]|缺乏叶绿素",
    "卷叶": rf"叶片?{_GAP}(?:[内外反半]卷|卷曲)",
    "斑点叶": rf"叶片?{_GAP}(?:斑点|坏死斑|类病斑)",
    "根毛长度": rf"根毛{_GAP}(?:{_SHORT_OR_LONG})|无根毛|短根毛",
    "根长": rf"(?<![侧定冠状])根系?{_GAP}(?<!毛)(?:{_SHORT_OR_LONG})|较短的(?:初生|主|种子)?根(?!毛)",
    "不定根数": rf"(?:不定根|冠状?根){_GAP}(?:{_FEWER_OR_MORE})",
    "侧根数": rf"侧根{_GAP}(?:{_FEWER_OR_MORE})",
    "节间长度": rf"节间{_GAP}(?:{_SHORT_OR_LONG}|异常伸长)",
    "穗分枝": rf"(?<![级次])枝梗{_GAP}(?:{_FEWER_OR_MORE})",
    "花器官数目": rf"(?:雄蕊|雌蕊|心皮|浆片){_GAP}(?:数[目量]|增[加多]|减少)",
    "籽粒大小": rf"(?:[籽谷]粒|种子){_GAP}(?:[变较更缩][小大]|增大|小而)",
}
# Processes whose outcome is the trait. They count only where the gene is said to act on them.
_PROCESSES = {
    "花粉育性": rf"(?:花粉|小孢子|雄配子体?){_GOVERNED}",
    "根毛长度": "根毛的?(?:伸长|生长)",
    "根长": "(?<![侧定冠状])根系?的?伸长(?!区)",
    "不定根数": "(?:不定根|冠状?根)(?:原基)?的?(?:形成|发生|起始)",
    "侧根数": "侧根(?:原基)?的?(?:形成|发生|起始)",
    "节间长度": "节间的?伸长",
    "叶绿素含量": "叶绿素的?(?:生物)?合成",
    "分蘖数": "分蘖芽?的?(?:发生|形成|伸长|生长(?!角))",
    "防御反应": "(?:免疫|防[御卫]|抗病)应答|天然免疫",
    "叶绿体发育": "叶绿体的?(?:早期|正常)?发育",
}
_STATE_PATTERNS, _PROCESS_PATTERNS = (
    {trait: re.compile(pattern) for trait, pattern in table.items()} for table in (_STATES, _PROCESSES)
)
_A_TIME_OR_PLACE = re.compile(r"的?(?:[早中后晚]期|阶段|时|过程|中|相关|基因|部位|[品株]系)|的[ⒶⓋ]")
_CAUSES = re.compile("导致|引起|造成|致使|使得?")
_NEEDED = re.compile("必[需须要]|不可或缺|不可缺少|至关重要|(?:起|发挥).{0,4}作用")


def described_traits(clause: Clause, vocabulary: Vocabulary) -> Iterator[tuple[Span, Place]]:
    if clause.has_another_agent or not clause.is_chinese:
        return
    for patterns, is_stated in ((_STATE_PATTERNS, _shows_state), (_PROCESS_PATTERNS, _acts_on_process)):
        for trait, pattern in patterns.items():
            for match in pattern.finditer(clause.text):
                start, end = (clause.start + offset for offset in match.span())
                span = Span(start, end, "Phenotype", vocabulary.term(trait, "Phenotype"))
                place = Place([span], clause.before(start), clause.after(end))
                is_setting = _A_TIME_OR_PLACE.match(place.after)
                if span.id and not is_setting and not is_negated(place) and is_stated(clause, place):
                    yield span, place


def _shows_state(clause: Clause, place: Place) -> bool:
    return bool(clause.perturbation or _CAUSES.search(place.before))


def _acts_on_process(clause: Clause, place: Place) -> bool:
    if cues.EXPRESSION.search(place.after):
        return False
    governs = any(cue.search(place.before[-16:]) for cue in (cues.ACTS_ON, cues.UP, cues.DOWN))
    return governs or bool(_NEEDED.search(place.after))
