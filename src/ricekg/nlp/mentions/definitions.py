"""Symbols that a text defines as something else: sowing date 1 (SD1), 土壤有机碳(SOC)."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ricekg.nlp.folding import HAN
from ricekg.nlp.mentions.spans import ORDINARY, Span, Text
from ricekg.nlp.mentions.vocabulary import Vocabulary

_REACH = 80
_PHRASE = rf"[A-Za-z{HAN}][A-Za-z0-9{HAN} '-]{{1,{_REACH}}}"
_OPENING = re.compile(r"(?: ?\((?:简称|记为|hereafter )?|[,，;] ?(?:简称为?|记[为作])?)$")
_PHRASE_BEFORE = re.compile(rf"[A-Za-z0-9{HAN} '-]*")  # matched backwards
_PHRASE_AFTER = re.compile(
    rf" ?\(({_PHRASE})\)|(?: ?[=:：] ?|, | (?:stands for|denotes|means) | ?(?:表示|代表))"
    rf"({_PHRASE})(?=[;；,，.。)]|$)"
)
_WORD = re.compile(r"[A-Za-z]+|\d+")
_SMALL_WORDS = frozenset(["of", "and", "the", "to", "per", "in", "for", "at", "on", "with"])
_GENE_PRODUCT = re.compile(
    r"(?<!dise)(?<!ph)(?<!rele)(?<!cre)(?<!\bb)ases?\b|\b(?:gene|protein|factor|transporter|receptor|regulator|channel"
    r"|subunit|mutant|mutation|allele|locus|QTL|enzyme|carrier|inhibitor|repressor|activator|homolog|like|box|finger)s?\b"
    r"|(?:[^a\W]in|chrome)s?(?: [A-Z\d])?$"
    r"|基因(?!型|组)|蛋白(?!质|含量)|酶|因子|突变|受体|载体|转运[体子]|亚基|通道|位点|座位|色素|家族|同源|编码"
)
_CALLED_A_GENE = re.compile(
    r"\)? ?(?:基因(?!型|组)|突变|蛋白(?!质)|编码|的?(?:过量?)?表达)"
    r"|\)? (?:genes?|mutants?|mutations?|alleles?|locus|proteins?|encod|transcript|expression|overexpress)"
)
_PEST = re.compile(r"virus|hopper|blight|streak|borer|disease|bacteri|insect", re.IGNORECASE)
# A numbered name is nearly always a gene's, unless it counts the parts of an experiment.
_PART_OF_A_TRIAL = re.compile(
    r"\b(?:(?<!heading )date|stage|treatment|site|day|week|year|season|level|group|plot|block"
    r"|density|dose|depth|rate"
    r"|regime|sample|station|scenario|experiment|trial|environment|location|field|component|layer|period"
    r"|zone|system)s?(?: ?\d+)?$"
    r"|(?:(?<![穗花育])期|处理|阶段|水平|密度|样[地点品]|试点|地点|[小试]区"
    r"|模式|方式|组|土层|主成分|梯度) ?\d*$"
)


def defined_otherwise(text: Text, spans: list[Span], vocabulary: Vocabulary) -> Iterator[Span]:
    """Ordinary words in place of the genes and pests whose abbreviation the text gives another meaning."""
    uses = defaultdict(list)
    for span in spans:
        if span.type in ("Gene", "Pathology") and (short := text.of(span)).isascii() and short.isupper():
            uses[short].append(span)
    for short, places in uses.items():
        meanings = [meaning for span in places for meaning in _meanings(text, span)]
        if not meanings or short in text.passage.subject_names:
            continue
        if places[0].type == "Gene":
            is_other = not any(_CALLED_A_GENE.match(text.folded, span.end) for span in places) and all(
                _is_no_gene(short, *meaning, vocabulary) for meaning in meanings
            )
        else:
            is_other = all(long.isascii() and not _PEST.search(long) for long, _ in meanings)
        if is_other:
            yield from (Span(span.start, span.end, ORDINARY) for span in places)


def _meanings(text: Text, span: Span) -> Iterator[tuple[str, str]]:
    """What a symbol is said to stand for at this place, and the words around that."""
    short = text.of(span)
    if after := _PHRASE_AFTER.match(text.folded, span.end):
        phrase = after[1] or after[2]
        is_code = not phrase.isascii() and _PART_OF_A_TRIAL.search(phrase)
        if is_code or _spelling_out(short, phrase) == phrase:
            yield phrase, text.before(span.start, 20) + phrase
    if text.folded.startswith((")", ",", ";", "，"), span.end):
        before = text.before(span.start, _REACH)
        if (opening := _OPENING.search(before)) and ("(" in opening[0] or text.folded[span.end] == ")"):
            lead = before[: opening.start()]
            phrase = (_PHRASE_BEFORE.match(lead[::-1]) or [""])[0][::-1].strip()
            if long := _spelling_out(short, phrase):
                yield long, lead[-len(long) - 20 :]
            elif "(" in opening[0] and re.search(rf"[{HAN}]{{2}} ?\d?$", phrase):
                yield phrase[-10:], phrase[-10:]


def _spelling_out(short: str, phrase: str) -> str | None:
    """The last words of the phrase, if their initials make the symbol."""
    words = list(_WORD.finditer(phrase)) if phrase[-1:].isascii() else []
    letters = re.sub(r"[\W\d]", "", short).lower()
    for first in reversed(range(len(words))[-2 * len(short) :]):
        named = [word[0].lower() for word in words[first:] if word[0].isalpha()]
        initials = (
            "".join(word[0] for word in named if word not in skipped) for skipped in ((), _SMALL_WORDS)
        )
        if letters in initials:
            return phrase[words[first].start() :]
    return None


def _is_no_gene(short: str, long: str, surroundings: str, vocabulary: Vocabulary) -> bool:
    is_spelt_as_a_gene = long.isascii() and long.isupper()
    if is_spelt_as_a_gene or _GENE_PRODUCT.search(surroundings):
        return False
    if {sense.id for sense in vocabulary.genes(long)} & {sense.id for sense in vocabulary.genes(short)}:
        return False
    return short.isalpha() or bool(_PART_OF_A_TRIAL.search(long.lower()))
