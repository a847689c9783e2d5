"""Sentence boundaries in folded Chinese and English text."""

import re
from collections.abc import Iterator

# Longer runs are tables or lists, not sentences. Cutting them keeps all later work linear.
LONGEST_SENTENCE = 600

_END = re.compile(
    r"(?=[。!?.\n])(?:"  # spares most characters the look-behinds
    r"[。!?]+[\"')]*"
    r"|(?<!\bal)(?<!\b[A-Z])(?<!\bcv)(?<!\bpv)(?<!\bsp)(?<!\b[Ff]ig)(?<!\b[ei]\.[ge])(?<!\bvar)(?<!\bssp)"
    r"\.(?=\s+(?:[A-Z\u3400-\u9fff]|[a-z]+[A-Z\d])|[\u3400-\u9fff])"
    r"|(?<=[\w)]{2})\.(?=[A-Z][a-z]+,? [a-z]|A [a-z])"  # abstracts lose the space between their sections
    r"|(?<=[\u3400-\u9fff])\.(?!\d)"
    r"|(?<![a-z,])\n|\n(?![a-z])"  # English that is wrapped in mid-sentence runs on
    r")"
)
_PAUSE = re.compile(r".*[，；,; ]", re.DOTALL)


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without the space around it."""
    start = 0
    for stop in [*(match.end() for match in _END.finditer(text)), len(text)]:
        while start < stop:
            end = stop
            if end - start > LONGEST_SENTENCE:
                pause = _PAUSE.match(text, start, start + LONGEST_SENTENCE)
                end = pause.end() if pause else start + LONGEST_SENTENCE
            piece = text[start:end]
            if piece.strip():
                yield end - len(piece.lstrip()), start + len(piece.rstrip())
            start = end
