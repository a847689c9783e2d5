"""Trait values in the prose of a notice. A value is taken only when it is plainly the variety's own."""

import re
from collections.abc import Iterator

from ricekg.core.packaged import packaged
from ricekg.layers.varieties.notices.trial_years import Measurement, over_the_years, with_yields_in_full
from ricekg.layers.varieties.traits import HIDDEN, INITIALS, TRAITS, YIELD, Trait

_WORDINGS = "|".join(f"(?:{trait.wording})(?P<{trait.key}>)" for trait in TRAITS.values())
_LABEL = re.compile(f"(?=[{INITIALS}])(?:{_WORDINGS})")
_MU_PER_HECTARE = 15
_AREA = r"(?:/|每)(?:亩|667m2|667平方米|mu|公顷|hm2|ha)"
_UNIT = rf"(?:公斤|千克|kg|斤|吨|t(?=/))(?:{_AREA})?|厘米|公分|毫米|cm|mm|米(?!质|粒)|m|天|d|克|g|粒|朵|个|%"
_WORDS = packaged(__file__, "measurements.toml")
_FACTORS: dict[str, dict[str, float]] = _WORDS["factors"]
_NUMBER = rf"[\d{HIDDEN}]+(?:\.+[\d{HIDDEN}]+)*"
_VALUE = re.compile(
    rf"(?P<low>{_NUMBER})\.?(?:±[\d.]+)?(?P<unit>{_UNIT}|日)?\??"
    rf"(?:(?:[-~]+|至|到|一)(?P<high>{_NUMBER})(?P<last_unit>{_UNIT}|日)?)?",
    re.IGNORECASE,
)
_MISTYPED_POINT = re.compile(rf"(\d(?<![\d.].)\d{{0,2}})(?:·|[,。、](?=\d{{1,2}}(?:{_UNIT})))(?=\d)")
_COUNTS_SOMETHING_ELSE = re.compile(
    r"年|月|号|级|万|片|叶|点|组|季|次|项|倍|成(?!穗)|℃|°|/\d|个[点月百]|多|余| \d"
)
_FILLED = re.compile("实粒|饱粒|成粒")
_CLAUSE_END = re.compile(r"[,;。!\n]")
_SENTENCE_END = re.compile(r"[。\n]")
_PART_END = re.compile(r"[;。\n]")
_BEFORE_LAST_CLAUSE = re.compile(r".*[,;。\n]", re.DOTALL)
_CONTINUES = re.compile(r",(?:两年|区试|平均|一般)*(?:为|约|达|仅|(?=[\d.]+(?:天|厘米|克)))")
_SEASON = re.compile(r"[,;][^,;。\d]{0,12}(?:[早中晚][稻造季]|种植|区试|试验|平均)")
_FILLER = re.compile(
    r"(?:平均值?|均值|含量|一般|分别|大约|变幅|[高低长多]达|较?[高低]\(|[为约达是在有到均率值仅:=)]"
    r"|\([^()\d]{0,8}\)|\((?=$))*"
)
# Between a label and a number, these show that the number is a difference, a limit or another measure.
_NOT_ITS_VALUE = re.compile(
    r"[比较与率度量数宽重叶穗粒芒差增减多少矮低<>≤≥]|[高长短大小](?:于|出|了|约|达)?$|对照|CK", re.I
)
_NOT_ITS_DAYS = re.compile(r"[比较与<>≤≥]|对照|CK|秧龄|历期|[齐始抽]穗|积温|灌浆", re.IGNORECASE)
_QUALIFIED = {key: re.compile(pattern) for key, pattern in _WORDS["qualified"].items()}
_CHECK = re.compile(r"对照|(?<![a-z])CK", re.IGNORECASE)
_COMPARED = re.compile(r"[比较与同于和]")
_RELATIVE = re.compile(r"保持系|[父母]本|亲本|所配|配制的|其?恢复系")
_ABOUT_QUALITY = re.compile(r"米质|品质|稻米|性状|:")
_LISTED = re.compile(
    r"(?<![^,;。:\n])(?P<labels>[^,;。:\d\n]{2,80}?)(?:分别|依次)[为是达:]*(?P<values>\d[^;。\n]{0,120})"
)
_PAIRED = re.compile(
    r"(?P<labels>[^,;。:、\d\n/]{2,8}/[^,;。:\d\n/]{2,8}?)[为:]?(?P<values>[\d.]+[粒%]?/[\d.]+[粒%]?)"
)
_OTHER_UNIT = re.compile(r"英?[寸尺]|磅|周|担|盎司|in(?:ch|\b)|ft|lb")
_REACH = 80


def read_measurements(text: str) -> dict[str, Measurement]:
    """The first statement of each trait; for yield, the mean of the trial years."""
    text = with_yields_in_full(_MISTYPED_POINT.sub(_mend_point, _unlisted(text)))
    found: dict[str, Measurement] = {}
    yields, last = [], 0
    for trait, start, measurement in _own_statements(text):
        found.setdefault(trait.key, measurement)
        if trait.key == YIELD:
            yields.append((_SENTENCE_END.split(text[max(last, start - _REACH) : start])[-1], measurement))
            last = start
    return found | ({YIELD: over_the_years(yields)} if yields else {})


def _mend_point(match: re.Match[str]) -> str:
    """`千粒重25,6克` has lost its point; `汕优63,5天` has not."""
    before = match.string[max(0, match.start() - 10) : match.start()]
    follows_label = any(_FILLER.fullmatch(before, label.end()) for label in _LABEL.finditer(before))
    return f"{match[1]}." if follows_label else match[0]


def _unlisted(text: str) -> str:
    """`糙米率、精米率分别为80%、72%` becomes `糙米率80%,精米率72%`."""

    def paired(match: re.Match[str]) -> str:
        labels = re.split("[、和及与/]", match["labels"])
        if len(labels) == 1 or not (_LABEL.search(labels[0]) or labels[0].endswith(tuple("数率度重长量"))):
            return match[0]
        values = re.split("[、和及与/,]", match["values"])
        if len(values) < len(labels) or not all(_VALUE.match(value) for value in values[: len(labels)]):
            return match["values"]
        return ",".join([*map(str.__add__, labels, values), *values[len(labels) :]])

    text = _LISTED.sub(paired, text) if "分别" in text or "依次" in text else text
    return _PAIRED.sub(paired, text) if "/" in text else text


def _own_statements(text: str) -> Iterator[tuple[Trait, int, Measurement]]:
    """Each value of the variety itself, with the place of its label."""
    labels = list(_LABEL.finditer(text))
    check_until = read_until = 0
    previous = None
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        trait = TRAITS[str(label.lastgroup)]
        before = clause_before(text, label.start(), read_until)
        if ")" in before:
            before = re.sub(r"\([^()]*\)(?<!\(CK\))(?<!\(对照\))|^[^(]*\)", "", before)
        stop = min(following.start() if following else len(text), label.end() + _REACH)
        measurement, end = _value_after(trait, text, label, stop)
        if measurement:
            read_until = end
        if before and _CHECK.search(before) and not re.search(r"\d(?:天|%)|相[当同仿近]", before):
            # The check's values run to the sentence's end, unless one is just set beside the variety's.
            if measurement and previous != trait.key and not _COMPARED.search(before):
                check_until = _end(_PART_END, text, end)
            continue
        if check_until and re.search("该品种|本品种|该组合", before):
            check_until = 0
        if label.start() < check_until:
            continue
        if measurement and not (trait.key in _QUALIFIED and _QUALIFIED[trait.key].search(before)):
            previous = trait.key
            yield trait, label.start(), measurement


def clause_before(text: str, end: int, earliest: int = 0) -> str:
    start = max(earliest, end - _REACH)
    earlier = _BEFORE_LAST_CLAUSE.match(text, start, end)
    return text[earlier.end() if earlier else start : end]


def without_relatives(text: str) -> str:
    """Drops the rest of each sentence that turns to the maintainer line, a parent or a hybrid of the line."""
    kept, start = [], 0
    for relative in _RELATIVE.finditer(text):
        clause = text[relative.end() : _end(_CLAUSE_END, text, relative.end())]
        is_compared = _COMPARED.search(text, max(0, relative.start() - 2), relative.start())
        states_values = _LABEL.search(clause) or _ABOUT_QUALITY.search(clause)
        if relative.start() >= start and not is_compared and states_values:
            kept.append(text[start : relative.start()])
            start = _end(_SENTENCE_END, text, relative.end())
    return "".join(kept) + text[start:]


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.search(text, start, start + 5 * _REACH)
    return match.start() if match else min(len(text), start + 5 * _REACH)


def _value_after(trait: Trait, text: str, label: re.Match[str], stop: int) -> tuple[Measurement | None, int]:
    """The value in the label's clause, or in a clause that only completes it."""
    is_days = trait.unit == "days"
    start = label.end()
    for _ in range(2):
        end = min(_end(_CLAUSE_END, text, start), stop)
        for value in _VALUE.finditer(text, start, end):
            gap = text[start : value.start()]
            is_adjacent = not gap or bool(_FILLER.fullmatch(gap))
            if (is_days or not is_adjacent) and (_NOT_ITS_DAYS if is_days else _NOT_ITS_VALUE).search(gap):
                break
            if label[0] == "每穗" and _FILLED.match(text, value.end()):
                break
            is_per_other_area = trait.key == YIELD and text.startswith("/", value.end())
            if is_per_other_area or _OTHER_UNIT.match(text, value.end()):
                break
            has_unit = value["last_unit"] if value["high"] else value["unit"]
            if not has_unit and _COUNTS_SOMETHING_ELSE.match(text, value.end()):
                continue
            phrase = text[label.start() : value.end()]
            if measurement := _measured(trait, value, label[0] + gap, phrase, is_adjacent):
                return measurement, value.end()
        if completes := _CONTINUES.match(text, end):
            start = completes.end()
        elif is_days and _FILLER.fullmatch(text, start, end) and _SEASON.match(text, end):
            start = end + 1
        else:
            break
    return None, start


def _measured(
    trait: Trait, value: re.Match[str], label: str, phrase: str, is_adjacent: bool
) -> Measurement | None:
    unit, _, area = (value["last_unit"] or value["unit"] or "").lower().replace("每", "/").partition("/")
    factor = _FACTORS[trait.unit].get(unit)
    first, last = value["low"], value["high"] or value["low"]
    if factor is None and not is_adjacent:
        return None
    if HIDDEN in first + last:
        return Measurement(None, None, phrase)
    if first.count(".") > 1 or last.count(".") > 1:
        return None
    low, high = sorted((float(first), float(last)))
    # A misprinted unit (胶稠度70厘米) is passed over when only the bare number is plausible.
    is_misprint_possible = is_adjacent and not (unit == "%" and trait.unit in ("grains", "days", "cm"))
    factors = [*([factor] if factor else []), *([1.0] if is_misprint_possible else [])]
    if trait.key == YIELD:
        per_hectare = re.search("公顷|hm2|ha", area or label)
        if not (per_hectare or re.search("亩|667|mu|单产", area or label)) or (unit and not factor):
            return None
        factors = [(factor or 1) / (_MU_PER_HECTARE if per_hectare else 1)]
    for scale in factors:
        if trait.limits[0] <= low * scale and high * scale <= trait.limits[1]:
            return Measurement(round(low * scale, 3), round(high * scale, 3), phrase)
    return None
