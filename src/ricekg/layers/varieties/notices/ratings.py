"""Disease reactions and the quality grade. Each is given only when a notice states exactly one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ricekg.layers.varieties.notices.measurements import clause_before
from ricekg.layers.varieties.traits import DISEASES, HIDDEN, REACTIONS


class Rating(NamedTuple):
    value: str
    phrase: str


_LEVEL = "高抗|中抗|中感|高感|中度抗|中等抗|高度抗|中度感|高度感|抗|感"
_LEVELS = rf"(?:{_LEVEL})病?(?:(?:[-~至到或/]+)(?:{_LEVEL})病?){{0,3}}"
_DISEASE = re.compile("|".join(f"(?P<{key}>{disease.wording})" for key, disease in DISEASES.items()))
_OTHER = "[苗叶穗颈茎节]{1,3}瘟病?|稻?飞虱|恶苗病|细菌性条斑病|细条病|黑条矮缩病|胡麻叶?斑病|稻瘿蚊"
_ANY = "(?>" + "|".join([*(disease.wording for disease in DISEASES.values()), _OTHER]) + ")"
_TOPIC = re.compile(_ANY)
_LINK = (
    "(?:抗性|抗病性|综合|评价|评定|水平|鉴定|结果|表现|田间|总体"
    "|等级|级别|接种|自然诱发|两年|[的均为属达是:(])"
)
_SCORE = r"(?:(?:抗性|综合|指数|最高|平均|病级)*[\d.~-]+级?[,(]?)"
# Anything else after the disease makes 抗 a verb or part of a noun: 抗稻瘟病鉴定, 抗稻瘟病能力弱.
_ENDS_A_RATING = r"[,;。.、()\n\d和及与并但且等]|$|[中高]?[抗感](?!病?性)|的?品种|米质|品质|稻米|耐"
# 中抗稻瘟病和白叶枯病: a listed disease shares the rating, unless it goes on to one of its own.
_RATING_FIRST = re.compile(
    rf"(?=[高中抗感])(?<![不易较轻微耐重高中度])(?P<level>{_LEVELS})(?:水稻)?"
    rf"(?P<diseases>{_ANY}(?:[、和及与]{_ANY}(?=[、和及与,;。(\n]|$))*)(?={_ENDS_A_RATING})"
)
_RATING_LAST = re.compile(
    rf"(?P<diseases>{_ANY}(?:[、和及与]{_ANY}){{0,6}}){_LINK}{{0,8}}{_SCORE}?{_LINK}{{0,8}}"
    rf"(?P<level>(?>{_LEVELS}))(?=[,;。、()\n]|$|水平|级别|品种|[A-Z]{{1,2}}\b)"
)
_VERDICT = re.compile(
    rf"(?<=[,;])(?:抗性)?(?:综合(?:抗性)?(?:评价|评定|表现)?|抗性(?:评价|水平)|评价|表现为)[为:]*(?P<level>(?>{_LEVELS}))(?=[,;。(\n]|$)"
)
_NOT_OVERALL = re.compile(
    r"其中|试点|点(?:鉴定|表现|为)|个别|苗期|分蘖期|(?<![比较与于])对照|保持系|[父母]本|注意|防治"
)

_GRADE = re.compile(
    rf"(?=[1-5一二三四五{HIDDEN}I国部省优])(?:(?<![\d.~-])(?P<grade>[1-5一二三四五{HIDDEN}]|I{{1,3}})(?:级|等)|(?:国|部|省|部标|国标)优(?P<short>[1-3一二三])(?![\d级等])"
    r"|(?<=[达为标])优(?P<shortest>[1-3一二三])(?=[,;。)米标]|$))"
)
_STANDARD = re.compile(
    "[国部省]标|[国部省]颁|[国部省]优|优质|食用.{0,2}稻|米质|稻米品质|品质标准|稻谷|NY/?T|GB"
)
_NOT_A_GRADE = re.compile(
    r"(?:透明度|[碱硷]消值|消值|白度|糊化温度|瘟|病|虱|抗性|耐.性|指数|最高级?)[^,;。\d达]{0,3}$"
)
_PARTLY = re.compile(
    r"外观|未达|未能|不达|没有?达|不符|接近|[低次]于|除.{1,30}外|其[余他它]|[\d一二三四五六七八九十两多]项|保持系|(?<![比较与于])对照"
    r"|(?:率|度|淀粉|含量|长宽比|粒长)(?:等?指标)?均?(?:达|符合|为)"
)
_SCORE_IN_CELL = re.compile(r"(\d(?:\.\d+)?)(?:级?[-~至](\d(?:\.\d+)?))?级?")
_NUMERALS = {"一": "1", "二": "2", "三": "3", "四": "4", "五": "5", "I": "1", "II": "2", "III": "3"}


def read_reactions(text: str) -> dict[str, Rating]:
    """Overall reactions in words. Scores, single sites and single growth stages are not turned into one."""
    stated: dict[str, dict[str, str]] = defaultdict(dict)
    for diseases, match in _rated(text):
        if not _NOT_OVERALL.search(clause_before(text, match.start())):
            for disease in _DISEASE.finditer(diseases):
                for level in re.findall(_LEVEL, match["level"]):
                    stated[str(disease.lastgroup)].setdefault(re.sub("[度等]", "", level), match[0])
    return {key: Rating(*levels.popitem()) for key, levels in stated.items() if len(levels) == 1}


def read_grade(text: str) -> Rating | None:
    """The grade of the rice as a whole, under whichever standard."""
    stated: dict[str, str] = {}
    for match in _GRADE.finditer(text):
        before = clause_before(text, match.start())
        after = re.split("[,;。、\n]", text[match.end() : match.end() + 20])[0]
        # 除垩白度外，其余指标达二级: the exception is in the clause before.
        is_partial = _PARTLY.search(before) or re.search(
            r"除[^;。]{1,30}外,[^,;。]*$", text[max(0, match.start() - 70) : match.start()]
        )
        is_graded = not match["grade"] or _STANDARD.search(before + "," + after)
        if is_graded and not is_partial and not _NOT_A_GRADE.search(before):
            grade = match["grade"] or match["short"] or match["shortest"]
            stated.setdefault(_NUMERALS.get(grade, grade), before + match[0] + after)
    return Rating(*stated.popitem()) if len(stated) == 1 and HIDDEN not in stated else None


def reaction_named(text: str) -> str | None:
    """From a cell or a filter: 中抗, 感病, MR or `moderately resistant`."""
    words = re.findall("highly|moderately|resistant|susceptible", text.lower())
    letters = "".join(word[0] for word in words).upper() or text.upper()
    return next(
        (name for name, short in REACTIONS.items() if short == letters or name == text.removesuffix("病")),
        None,
    )


def rated_cell(text: str) -> tuple[str | None, str | None]:
    """The reaction and the score from 0 to 9 in 3级, 中抗 or 中抗(3级). Of 3-5级, the score is 5."""
    score = _SCORE_IN_CELL.search(text)
    words = (text[: score.start()] + text[score.end() :] if score else text).strip("(),/:")
    reaction = reaction_named(words)
    if not score or (words and not reaction) or max(map(float, ends := score.groups(score[1]))) > 9:
        return reaction, None
    return reaction, f"{max(map(float, ends)):g}"


def grade_named(text: str) -> str | None:
    """From a cell: 2, 二级 or 国标优质2级."""
    grade = re.fullmatch(r"(?:[国部省标颁优质]*|grade)([1-5一二三四五])[级等]?", text, re.IGNORECASE)
    return _NUMERALS.get(grade[1], grade[1]) if grade else None


def _rated(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    taken = set()
    for match in _RATING_FIRST.finditer(text):
        taken.add(match.start("diseases"))
        yield match["diseases"], match
    for match in _RATING_LAST.finditer(text):
        diseases = match["diseases"]
        # 抗稻瘟病、白叶枯病中感: the first disease has its rating already.
        yield _TOPIC.sub("", diseases, 1) if match.start() in taken else diseases, match
    for match in _VERDICT.finditer(text):
        sentence = re.split("[。\n]", text[max(0, match.start() - 150) : match.start()])[-1]
        if topics := _TOPIC.findall(sentence):
            is_overall_blast = "瘟" in topics[-1] and ("综合" in match[0] or "稻瘟" in sentence)
            yield "稻瘟病" if is_overall_blast else topics[-1], match
