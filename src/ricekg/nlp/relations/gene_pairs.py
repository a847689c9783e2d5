"""What a clause's genes do to other genes: bind, regulate, degrade."""

import re
from collections.abc import Iterator

from ricekg.nlp.mentions.spans import Span
from ricekg.nlp.passages import Effect
from ricekg.nlp.relations import cues
from ricekg.nlp.relations.clauses import Clause
from ricekg.nlp.relations.places import NEAR, Place, direction

_ACTIVE_REGULATION = re.compile(
    rf"(?:{cues.REGULATION.pattern})(?!机制|网络|因子|子)"
    rf"(?:[^，ⓅⒶ是a-z]{{0,10}}|(?: (?!with|by|in )\S+){{0,4}} )$"
)
_INTERACT_TOGETHER = re.compile(
    r"[^，与和]{0,12}(?:互作|相互作用)(?!结构域|蛋白)| (?:\w+ly )?interact(?!\w* with)"
)
_NOT_A_TARGET = re.compile(
    r" ?(?:的?突变|介导|依赖|途径|的?同源|之间|互作结构域)|[ -](?:mutant|mediated|dep|plants|seedlings)"
)
_DEGRADATION = " ?(?:蛋白)?[的被]?(?:泛素化[和与及并、]?|蛋白酶体|发生|快速)*降解"
_DEGRADED = re.compile(_DEGRADATION)
_OWN_DEGRADATION = re.compile(f"Ⓖ{_DEGRADATION}(?!了? ?(?:Ⓖ|$))")
_DEGRADES = re.compile("降解了? ?$")
_BRINGS_ABOUT = re.compile("(?:使得?|介导|导致|引[起发]|触发)了? ?$")
_HINDERS = re.compile("(?:阻[止断]|防止|延缓)了? ?$")
_CHANGES = re.compile(f"(?:{cues.UP.pattern}|{cues.DOWN.pattern})(?<!于)了? ?$")
_EXPRESSION_AFTER = re.compile(" ?(?:基因)?的?(?:表达|转录(?!因子))")
_DEPENDS_ON = re.compile(
    rf"Ⓖ(?:(?P<degraded>{_DEGRADATION})| ?(?:基因|蛋白)?的?(?:(?P<raised>表达|转录|激活|积累)|磷酸化|泛素化))"
    "(?:过程|是|则|也|主要|部分|完全)*(?:依赖于?|需要|由) ?$"
)
_OPPOSITE: dict[Effect | None, Effect] = {"increases": "decreases", "decreases": "increases"}


def between_genes(clause: Clause, place: Place) -> Iterator[tuple[Span, str, Span, Effect | None]]:
    """The links between a clause's subjects and the genes of one place."""
    others = [item for item in place.items if item not in clause.subjects]
    if place.items[0] in clause.subjects:
        # A和B互作 lists both partners as subjects.
        if _INTERACT_TOGETHER.match(place.after) and (others or len(place.items) == 2):
            yield from ((place.items[0], "INTERACTS_WITH", item, None) for item in others or place.items[1:])
        return
    if not others:
        return
    if clause.has_another_agent or _NOT_A_TARGET.match(place.after):
        return
    before, after = place.before[-NEAR * 2 :], place.after[:NEAR]
    binds = re.search(r"(?:interact\w* (?:\w+ )?with|binds? to) (?:\S+ ){0,2}$", before) or (
        re.search("(?<![ⒸⒶ])[与和同][^，与]{0,14}$", before) and cues.INTERACTION.search(after)
    )
    # What follows `binds` may be a gene's promoter and not its protein.
    is_dna = re.search("启动子|promoter", after)
    for subject in (subject for subject in clause.subjects if subject.start <= others[0].start):
        for other in others:
            if binds:
                yield subject, "REGULATES" if is_dna else "INTERACTS_WITH", other, None
            elif need := _DEPENDS_ON.search(before):
                # A mutant in such a clause is the setting, so it gives no sign.
                is_plain = not clause.perturbation and need[0].rstrip()[-1] != "由"
                yield other, "REGULATES", subject, _effect_of_need(need) if is_plain else None
            elif cues.PASSIVE.search(before[-NEAR:]):
                if cues.REGULATION.search(verb := after if clause.is_chinese else before):
                    effect = "decreases" if _DEGRADED.match(verb) else direction(verb)
                    is_inverse = _OWN_DEGRADATION.search(before)
                    yield other, "REGULATES", subject, _OPPOSITE.get(effect) if is_inverse else effect
            else:
                yield from ((subject, "REGULATES", other, way) for way in _acts_on(clause, before, after))


def _effect_of_need(need: re.Match[str]) -> Effect | None:
    """What B does to A, where A's degradation or expression depends on B."""
    return "decreases" if need["degraded"] else "increases" if need["raised"] else None


def _acts_on(clause: Clause, before: str, after: str) -> Iterator[Effect | None]:
    """Yields, if the subject regulates the gene between these words, the effect on that gene."""
    regulation = _ACTIVE_REGULATION.search(before)
    said = direction(before[max(0, regulation.start() - 12) :]) if regulation else None
    if _OWN_DEGRADATION.search(before):
        return  # what follows from a protein's degradation is not its doing
    if _DEGRADED.match(after):
        if _BRINGS_ABOUT.search(before):
            yield "decreases"
        elif _HINDERS.search(before):
            yield "increases"
        elif regulation:
            yield _OPPOSITE.get(said)
    elif _DEGRADES.search(before):
        yield "decreases"
    elif (change := _CHANGES.search(before)) and not regulation and _EXPRESSION_AFTER.match(after):
        yield direction(change[0])
    elif regulation:
        yield said
    elif clause.perturbation and cues.EXPRESSION.search(before[-NEAR:] + after) and direction(after):
        yield direction(after)
