"""Questions about varieties: their traits, approvals and descent."""

import re
from collections.abc import Callable
from typing import Any

import polars as pl

from ricekg.analysis.asking import cypher
from ricekg.analysis.asking.amounts import LEADING, TRAILING, bounds, unit_of, years
from ricekg.analysis.asking.question import Call, NotUnderstoodError, Plan, Question, counting, is_a
from ricekg.analysis.asking.vocabulary import Tag, tidy, whole_numbers
from ricekg.analysis.asking.words import Word
from ricekg.varieties.ratings import reaction_named
from ricekg.varieties.regions import region_named
from ricekg.varieties.traits import DISEASES, GRADE, TRAITS, key_named

UP = (Tag.PARENTS, Tag.MOTHER, Tag.FATHER, Tag.ANCESTORS)
DOWN = (Tag.CHILDREN, Tag.DESCENDANTS, Tag.AS_PARENT)
_ROLES = {"female": "母本|mother|female|maternal|seed", "male": r"父本|father|\bmale|paternal|pollen"}
_BREEDING = {"hybrid": "杂交|hybrid", "sterile": "不育|sterile", "inbred": ""}
_IMPLIED = {"days": "growth_days", "kg/mu": "yield_kg_per_mu", "g": "thousand_grain_weight_g"}
_BY_HEIGHT = "tall|short|矮"
_VARIETIES = counting("variety", "id", "varieties")


def plan(question: Question) -> Plan:
    found = _kinship(question) or _descent(question) or _table(question)
    question.take(Tag.VARIETIES, Tag.BRED, Tag.BY, Tag.HOW, Tag.ABOUT)
    return found


def _names(question: Question, words: list[Word]) -> list[str]:
    for word in words:
        question.use(word)
        question.note_others(word, word.meant)
    return list(dict.fromkeys(word.meant[0].matched for word in words))


def _kinship(question: Question) -> Plan | None:
    words = question.find(Tag.VARIETY)
    is_implied = len(words) > 1 and not question.find(*UP, *DOWN)
    if not question.take(Tag.KINSHIP, *([Tag.PATH, Tag.RELATED] if is_implied else [])):
        return None
    question.take(Tag.RELATED)
    if len(names := _names(question, words)) < 2:
        raise NotUnderstoodError("Kinship needs two varieties or more.")

    def summary(rows: pl.DataFrame) -> str:
        return f"Coancestry is {rows['coancestry'][0]:.3f}." if len(rows) == 1 else counting("pair")(rows)

    return Plan(f"the coancestry of {', '.join(names)}", Call("kinship", names, {}), summary)


def _descent(question: Question) -> Plan | None:
    words = question.find(Tag.VARIETY)
    cues = question.find(*UP, *DOWN) or question.find(Tag.FROM, Tag.BY) or question.find(Tag.BRED)
    if not words or not cues or question.find(Tag.BREEDER, Tag.PARTNERS, Tag.FOUNDERS, Tag.APPROVED):
        return None
    cue = cues[0]
    is_up = cue.tag in UP
    question.use(
        *(
            one
            for one in cues
            if one.tag == cue.tag or {one.tag, cue.tag} <= set(UP) or {one.tag, cue.tag} <= set(DOWN)
        )
    )
    question.take(Tag.FROM)
    owner = _owner(question, cue)
    is_owned = is_a(owner, Tag.VARIETY)
    down = is_up != is_owned
    tags = {one.tag for one in cues}
    is_deep = bool(tags & {Tag.ANCESTORS, Tag.DESCENDANTS}) or any(
        word.text.lower().startswith(("deriv", "descend")) for word in question.find(Tag.BRED)
    )
    depth = (
        whole_numbers(found[0].text)[0]
        if (found := question.take(Tag.GENERATIONS))
        else None
        if is_deep
        else 1
    )
    roles = [
        role
        for role, said in _ROLES.items()
        if any(re.search(said, one.text.lower()) for one in cues if one.tag != Tag.PARENTS)
    ]
    roles = [*roles, "both"] if len(roles) == 1 else []
    names = _names(question, words)
    group = [word for word in words if owner and _are_listed(question, word, owner)] if is_owned else words
    others = [word for word in words if word not in group]
    what = ("children" if down else "parents") if depth == 1 else ("descendants" if down else "ancestors")
    if roles or len(group) > 1:
        if depth != 1 or others:
            raise NotUnderstoodError("Descent is traced for one variety at a time, through both its parents.")
        is_either = bool(question.take(Tag.OR))
        is_joint = bool(question.take(Tag.SHARED)) or (down and not is_either)
        ids = [entity.id for word in words for entity in word.meant]
        reading = f"the {what} of {(' and ' if is_joint else ' or ').join(names)}"
        call = cypher.parents(ids, down, roles, len(names) if is_joint else 1)
        return Plan(
            reading + (f", where the parent is the {roles[0]}" if roles else ""), call, _listing("name", what)
        )
    name = _names(question, group)[0]
    reading = f"the {what} of {name}" + (f", for {depth} generations" if depth and depth > 1 else "")
    call = Call("pedigree", [name], {"down": down, "generations": depth})
    side = "child" if down else "parent"
    if others:
        return Plan(
            f"whether {', '.join(word.text for word in others)} is among {reading}",
            call,
            _among(others, side),
        )
    return Plan(reading, call, _listing(side, what))


def _owner(question: Question, cue: Word) -> Word | None:
    """Whose parents or descendants are meant: `X的亲本`, `parents of X`, `bred from X`, `X as a parent`."""
    skipped = set(Tag) - {Tag.VARIETY, Tag.WHICH, Tag.COUNT}
    following = question.words[question.words.index(cue) + 1 :]
    if cue.tag in (Tag.FROM, Tag.BY) or (following and following[0].text.lower() in ("of", "for", "to")):
        return question.after(cue, skipped)
    preceding = question.before(cue, skipped)
    if cue.tag == Tag.BRED:
        # X是怎么选育的 asks for parents, and A和B杂交出什么 for children.
        return (
            None
            if question.find(Tag.HOW) or not cue.is_chinese and len(question.find(Tag.VARIETY)) == 1
            else question.find(Tag.VARIETY)[0]
        )
    # In X有哪些后代 the question word belongs to the cue; in X是哪些品种的亲本 it does not.
    if is_a(preceding, Tag.VARIETY) or is_a(question.before(cue), Tag.VARIETIES):
        return preceding
    return question.before(cue, set(Tag) - {Tag.VARIETY}) or question.after(cue, skipped)


def _are_listed(question: Question, one: Word, other: Word) -> bool:
    first, last = sorted((one.start, other.start))
    between = [word for word in question.words if first < word.start < last]
    return all(word.tag in (Tag.JOIN, Tag.OR, Tag.VARIETY) or word.text in "×x" for word in between)


def _listing(column: str, what: str) -> Callable[[pl.DataFrame], str]:
    def summary(rows: pl.DataFrame) -> str:
        if rows.is_empty():
            return f"The graph records no {what}."
        names = rows.unique(f"{column}_id" if column != "name" else "id", maintain_order=True)[column]
        return f"{what.capitalize()}: {', '.join(names)}." if len(names) <= 6 else f"{len(names):,} {what}."

    return summary


def _among(words: list[Word], column: str) -> Callable[[pl.DataFrame], str]:
    def summary(rows: pl.DataFrame) -> str:
        ids = set(rows[f"{column}_id"])
        return " ".join(
            f"{'Yes' if any(one.id in ids for one in word.meant) else 'No, not as far as the graph records'}: {word.text}."
            for word in words
        )

    return summary


def _table(question: Question) -> Plan:
    names = _names(question, question.find(Tag.VARIETY))
    where = [*years(question), *_thresholds(question), *_kinds(question), *_reactions(question, bool(names))]
    regions = [region_named(_place(word)).name for word in question.take(Tag.PROVINCE)]
    for word in question.find(Tag.OR):
        if is_a(question.before(word), Tag.PROVINCE, Tag.VARIETY) and is_a(
            question.after(word), Tag.PROVINCE, Tag.VARIETY
        ):
            question.use(word)
    if regions:
        question.take(Tag.FROM)
    question.take(Tag.APPROVED)
    options: dict[str, Any] = {"where": where, "region": regions}
    said = [*where, *([f"approved in {' or '.join(regions)}"] if regions else [])]
    subject = ", ".join(names) or "varieties"
    if question.take(Tag.FOUNDERS):
        return Plan(
            _reading(f"the founders of {subject}", said),
            Call("founders", names, options),
            counting("founder"),
        )
    if genes := question.find(Tag.GENE):
        gene = question.entity(genes[0])
        question.take(Tag.CARRIES, Tag.GENES, Tag.DONORS, Tag.DESCENDANTS, Tag.FROM)
        options["gene"] = gene.id
        said.append(f"descended from a donor of {gene}")
        if len(said) == 1 and not names and not question.find(Tag.PARTNERS):
            return Plan(_reading(subject, said), Call("donor-descendants", [gene.id], {}), _VARIETIES)
    if len(names) < 2 and question.take(Tag.PARTNERS):
        question.take(Tag.PARENTS, Tag.AS_PARENT)
        reading = f"the least related partners for {names[0]}" if names else "the least related pairs"
        return Plan(
            _reading(reading, said), Call("crosses", names, options), counting("cross", plural="crosses")
        )
    if sort := _order(question):
        options["sort"] = sort
        said.append(f"by {sort.lstrip('-')}, {'highest' if sort[0] == '-' else 'lowest'} first")
    if not names:
        return Plan(_reading(subject, said), Call("varieties", [], options), _VARIETIES)
    question.take(Tag.TRAITS, Tag.BREEDER, Tag.WHERE, Tag.RESISTS, Tag.DISEASES, Tag.IDS)
    asked = [(word, key) for word in question.find(Tag.TERM, Tag.FIELD) if (key := _key(word))]
    question.use(*(word for word, _ in asked))
    summary = _values([key for _, key in asked], is_test=bool(where or regions or genes))
    return Plan(_reading(f"the approvals of {subject}", said), Call("varieties", names, options), summary)


def _reading(subject: str, conditions: list[str]) -> str:
    return f"{subject}: {'; '.join(conditions)}" if conditions else subject


def _place(word: Word) -> str:
    text = tidy(word.text)
    return text[0] if "审" in text else text


def _key(word: Word | None) -> str | None:
    """The column of the approvals' table that a term stands for."""
    if not word or word.tag not in (Tag.TERM, Tag.FIELD):
        return None
    bare = re.sub(r"^抗|抗性$|[ -](?:resistan(?:ce|t)|disease)$", "", word.text.lower())
    terms = {one.term: key for table in (TRAITS, DISEASES) for key, one in table.items()}
    return key_named(bare) or next(
        (terms[one.id] for one in word.meant if one.id in terms and one.kind == "Pathology"), None
    )


def _thresholds(question: Question) -> list[str]:
    found = []
    for word in question.find(Tag.AMOUNT):
        unit, scale = unit_of(word) or (None, 1)
        skipped = (*LEADING, *TRAILING, Tag.FROM)
        near = [
            question.before(word, skipped),
            question.after(word, skipped),
            question.before(word, (*skipped, Tag.AMOUNT, Tag.JOIN, Tag.AND)),
        ]
        labels = [
            one for one in near if (key := _key(one)) and key in TRAITS and unit in (None, TRAITS[key].unit)
        ]
        sign = question.before(word)
        by_height = unit == "cm" and sign and re.search(_BY_HEIGHT, sign.text.lower())
        key = _key(labels[0]) if labels else "plant_height_cm" if by_height else _IMPLIED.get(unit or "")
        if not key:
            raise NotUnderstoodError(
                f"It is not clear which trait {word.text!r} measures, or its unit does not fit."
            )
        question.use(*labels[:1])
        found += [key + bound for bound in bounds(question, word, scale)]
    for word in question.take(Tag.GRADE):
        question.use(*(one for one in question.find(Tag.FIELD, Tag.TERM) if _key(one) == GRADE))
        # Grade 1 is the best, so 二级以上 is 2 or less.
        signs = [
            one
            for one in (question.before(word), question.after(word))
            if is_a(one, Tag.AT_LEAST, Tag.OR_MORE)
        ]
        question.use(*signs)
        found.append(f"{GRADE}{'<=' if signs else '='}{whole_numbers(word.text)[0]}")
    return found


def _is_denied(question: Question, word: Word) -> bool:
    if is_a(denial := question.before(word), Tag.NOT):
        question.use(denial)
        return True
    return False


def _kinds(question: Question) -> list[str]:
    found = {}
    for word in question.find(Tag.SUBSPECIES, Tag.BREEDING):
        text = word.text.lower()
        if word.tag == Tag.SUBSPECIES:
            column, value = "subspecies", "indica" if re.search("籼|indica", text) else "japonica"
        else:
            column, value = (
                "breeding",
                next(kind for kind, said in _BREEDING.items() if re.search(said, text)),
            )
        if column not in found:
            question.use(word)
            found[column] = f"{column}{'!=' if _is_denied(question, word) else '='}{value}"
    return list(found.values())


def _reactions(question: Question, is_named: bool) -> list[str]:
    """A named variety's reaction is shown, not tested, as 感 answers "is it resistant" better than no rows."""
    found = []
    levels = (Tag.REACTION, Tag.RESISTS)
    diseases = [word for word in question.find(Tag.TERM, Tag.FIELD) if _key(word) in DISEASES]
    if is_named:
        question.take(*([Tag.REACTION] if diseases else []))
        return found
    for word in diseases:
        listed = (Tag.JOIN, Tag.TERM, Tag.FIELD, Tag.OR_MORE, Tag.AT_LEAST, Tag.DISEASES)
        is_own = bool(re.search("^抗|抗性$|resist", word.text.lower()))
        near = [question.before(word, (Tag.OR_MORE,)), question.after(word, (Tag.AT_LEAST, Tag.DISEASES))]
        if not word.is_chinese and is_a(near[1], *levels) and not is_a(near[0], *levels):
            near.reverse()
        near += [] if is_own else [question.before(word, listed), question.after(word, listed)]
        level = next((one for one in near if is_a(one, *([Tag.REACTION] if is_own else levels))), None)
        if not level and not is_own:
            # 抗稻瘟病和白叶枯病: the first disease holds the verb.
            if not found:
                continue
            question.use(word)
            found.append(re.sub("^[a-z_]+", _key(word) or "", found[-1]))
            continue
        question.use(word, level)
        reaction = (
            level
            and level.tag == Tag.REACTION
            and (
                reaction_named(level.text.replace("易", ""))
                or ("高抗" if "high" in level.text.lower() else "中抗")
            )
        )
        better = (
            [
                one
                for one in (question.before(level), question.after(level))
                if is_a(one, Tag.AT_LEAST, Tag.OR_MORE)
            ]
            if level
            else []
        )
        question.use(*better)
        if not reaction:
            test = (
                "<中抗"
                if _is_denied(question, level if level and level.start < word.start else word)
                else ">=中抗"
            )
        else:
            test = f">={reaction}" if better else "<=中感" if reaction == "感" else f"={reaction}"
        found.append(f"{_key(word)}{test}")
    return found


def _order(question: Question) -> str | None:
    for word in question.find(Tag.HIGHEST, Tag.LOWEST):
        labels = [one for one in (question.before(word), question.after(word)) if _key(one) in TRAITS]
        if labels or re.search(_BY_HEIGHT, word.text.lower()):
            question.use(word, *labels[:1])
            return f"{'-' * (word.tag == Tag.HIGHEST)}{_key(labels[0]) if labels else 'plant_height_cm'}"
    return None


def _values(keys: list[str], is_test: bool) -> Callable[[pl.DataFrame], str]:
    def stated(row: dict[str, Any], key: str) -> str:
        if key not in TRAITS:
            return str(row[key] or "")
        ends = [f"{end:g}" for end in (row[f"{key}_min"], row[f"{key}_max"]) if end is not None]
        return f"{'-'.join(dict.fromkeys(ends))} {TRAITS[key].unit}".strip() if ends else ""

    def summary(rows: pl.DataFrame) -> str:
        parts = ["Yes." if len(rows) else "No, not as far as the graph records."] * is_test
        for (name,), own in rows.group_by("name", maintain_order=True):
            for key in keys:
                values = dict.fromkeys(stated(row, key) for row in own.iter_rows(named=True))
                parts.append(f"{name}, {key}: {'; '.join(filter(None, values)) or 'not stated'}.")
        return " ".join(parts) or counting("approval")(rows)

    return summary
