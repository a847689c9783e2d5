"""Wordings beside a gene's name that say it is lost, lowered or raised: loss of SD1, 提高SD1的表达."""

import re
from typing import NamedTuple

from ricekg.nlp.folding import has_han
from ricekg.nlp.passages import Perturbation


class Change(NamedTuple):
    """A gene's perturbation, worded in the `before` characters ahead of it and the `after` behind."""

    perturbation: Perturbation
    before: int
    after: int


# Words that may stand between a wording and the gene.
_WHICH = (
    r"(?:(?:the|an?|both|either|all|two|functional|endogenous|native|rice|entire|its|gene|function of"
    r"|(?:[\w-]+ ){0,3}(?:gene|protein|factor|kinase|transporter),?) ){0,3}$"
)
_WHICH_ZH = "(?:了|水稻|体内|内源|有?功能性?的?|基因|中| )*$"
_AMOUNT = (
    r"(?:gene |protein |transcript )?(?:expression|activity|function|levels?|abundance|dosage)(?: levels?)?"
)
_AMOUNT_ZH = "(?:表达|转录|活性|功能)(?:量|水平)?"
_OWN_ZH = " ?(?:基因|蛋白)?的?"
# A change in amount is a cause only at the head of its clause. Later it is what was measured.
_HEAD = (
    r"(?:^\W*(?:(?:that|and|but|whereas|while|although|when|by) )?|^[^ⒼⒺⒸⒹ]*, "
    r"|(?:plants|lines|rice) with )(?:the |an? )?(?:\w+ly |specific |simultaneous |partial |targeted )?"
)
_HEAD_ZH = r"(?:^\W*(?:[而当但若]|表明|说明)?|通过|在?水稻中|RNA[i干涉扰 ]*(?:技术)?)"
_THEN_ZH = "(?=后|时|的?(?:植株|株系|转基因)|[则也就均]?(?:[会可能使]|导致|引起|造成|显[著着]|影响))"
_IS_A_RESPONSE = re.compile(
    rf"(?: {_AMOUNT})? (?:(?:by|under|upon|after|during|in response to) (?:\S+ ){{0,2}}[ⒺⒸⒹⒼ]"
    r"|(?:in (?:\S+ ){1,4})?(?:was|were) (?:\w+ )?(?:observed|detected|found|seen)|depend|require)",
    re.IGNORECASE,
)


def _less_or_more(
    nouns: str, adjectives: str, gerunds: str, participles: str, chinese: str
) -> list[tuple[str, str]]:
    return [
        (rf"{_HEAD}(?P<words>(?:{nouns}) (?:of|in)(?: (?:the )?{_AMOUNT} of)?) {_WHICH}", ""),
        (rf"{_HEAD}(?P<words>(?:{adjectives}|{gerunds}) (?:the )?{_AMOUNT} of) {_WHICH}", ""),
        (rf"{_HEAD}(?P<words>{adjectives}) {_WHICH}", f" {_AMOUNT}"),
        (rf"{_HEAD}(?P<words>{gerunds}) {_WHICH}", ""),
        (rf"{_HEAD}{_WHICH}", rf" (?:{nouns})\b(?! of)"),
        (rf"\b(?:when|if|in which) {_WHICH}", rf"(?: {_AMOUNT})? (?:is|was|are|were) (?:{participles})"),
        ("", rf"[ -](?:{participles}|{nouns})(?= (?:transgenic |rice )*(?:plants|lines|seedlings))"),
        (f"{_HEAD_ZH}(?P<words>{chinese}){_WHICH_ZH}", ""),
        ("^[^ⒺⒸⒹ]*$", f"{_OWN_ZH}(?:{_AMOUNT_ZH}的?[被受]?(?:{chinese})|(?:{chinese})表达){_THEN_ZH}"),
    ]


_LOSS = (
    r"loss|lack|absence|deletions?|disruption|inactivation|depletion|deficiency|defects?|dysfunction|ablation"
    r"|elimination|removal|truncation|impairment|editing|lesions?|insertions?"
)
_LOST = (
    "deleted|disrupted|inactivated|depleted|deficient|defective|edited|truncated"
    "|non-?functional|inactive|null"
)
# Each is what precedes the gene, and what follows it.
_WORDINGS: dict[Perturbation, list[tuple[str, str]]] = {
    "mutant": [
        (rf"\b(?P<words>(?:{_LOSS})(?: \w+)? (?:of|in|within)(?: (?:the )?{_AMOUNT} of)?) {_WHICH}", ""),
        (
            rf"\b(?P<words>lack(?:s|ed|ing)?|(?:delet|disrupt|inactivat|deplet|remov|eliminat|edit|los)ing"
            rf"|(?:{_LOST})(?: (?:alleles?|forms?) of| in| for)?) {_WHICH}",
            "",
        ),
        ("", rf"(?: gene| protein)?[ -](?:{_LOSS}|{_LOST}|KO|KD|Ri|RNA interference|CRISPR)\b(?! of)"),
        (
            "",
            rf"(?: gene| function)? (?:is|was|are|were) (?:lost|absent|missing|knocked \w+|mutated|{_LOST})",
        ),
        (f"(?P<words>缺[少乏]|丢失|丧失|失去|删除|敲掉|破坏|失活|编辑|[无没]有?功能){_WHICH_ZH}", ""),
        (
            "",
            f"{_OWN_ZH}(?:功能|活性)?的?(?:完全|部分)?被?(?:丧失|丢失|失活|缺[陷乏损]|删除|破坏|编辑)(?![了对ⓅⒶⒼ])",
        ),
        ("", f"{_OWN_ZH}(?:失去|丧失|没有|无)了?(?:功能|活性)"),
        *_less_or_more(
            "suppression|repression|inhibition|down[- ]?regulation|reduction|decrease|interference",
            "reduced|decreased|lower(?:ed)?|low|suppressed|repressed|impaired|down-?regulated",
            "reducing|decreasing|lowering|suppressing|repressing|inhibiting|blocking|down-?regulating",
            "reduced|decreased|suppressed|repressed|inhibited|down-?regulated",
            "抑制|下调|降低|下降|减少|减弱|干扰|干涉|阻断|低",
        ),
    ],
    "overexpression": [
        (
            rf"\b(?P<words>gain[ -]of[ -]function(?: \w+)? (?:of|in)|extra copies of) {_WHICH}",
            "",
        ),
        (r"(?P<words>(?:35S|Ubi\w*) ?(?:pro)?::?) ?$", ""),
        ("", r"[ -](?:OE|OX|gain[ -]of[ -]function|over-?produc\w+)\b"),
        *_less_or_more(
            "activation|up[- ]?regulation|elevation|increase|over-?production|over-?accumulation",
            "increased|elevated|enhanced|higher|high|excess(?:ive)?|up-?regulated",
            "increasing|elevating|enhancing|raising|boosting|activating|up-?regulating",
            "increased|elevated|enhanced|activated|up-?regulated",
            "上调|提高|升高|增强|增加|激活|高",
        ),
    ],
}
_PATTERNS = [
    (perturbation, re.compile(before, re.IGNORECASE), re.compile(after, re.IGNORECASE))
    for perturbation, wordings in _WORDINGS.items()
    for before, after in wordings
]
# Few genes have any wording ahead of them, and one search for all, less their heads, tells which.
_ENGLISH_AHEAD = "|".join(
    f"(?:{words}"
    for _, ahead, _ in _PATTERNS
    if (words := ahead.pattern.partition("(?P<words>")[2]) and not has_han(words)
)
_ANY_AHEAD = re.compile(rf"\b(?=\w)(?:{_ENGLISH_AHEAD})")
_WORDED_BEHIND = [one for one in _PATTERNS if "words" not in one[1].groupindex]


def change_around(before: str, after: str) -> Change | None:
    """Find a perturbation in a clause's outline on either side of a gene, or of a list of genes."""
    may_be_ahead = has_han(before) or ":" in before or _ANY_AHEAD.search(before.lower())
    for perturbation, ahead, behind in _PATTERNS if may_be_ahead else _WORDED_BEHIND:
        if (end := behind.match(after)) and (start := ahead.search(before)):
            if _IS_A_RESPONSE.match(after, end.end()):
                return None
            return Change(
                perturbation, len(before) - start.start("words") if start.lastgroup else 0, end.end()
            )
    return None
