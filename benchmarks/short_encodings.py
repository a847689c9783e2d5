"""How a file whose only word outside ASCII is one of the lexicon's is read, in UTF-8 and in GBK."""

from collections import Counter

from ricekg.core.messages import RicekgError
from ricekg.core.notes import collecting
from ricekg.files.text import decode
from ricekg.nlp.lexicon import entries


def outcome(text: str, encoding: str) -> str:
    try:
        with collecting():
            return "right" if decode(text.encode(encoding), "a.csv") == text else "wrong"
    except RicekgError:
        return "refused"


def main() -> None:
    names = {name for entry in entries() for name in (entry.name, entry.name_zh, *entry.synonyms)}
    words = sorted(name for name in names if not name.isascii())
    for encoding in ("utf-8", "gb18030"):
        counts = Counter(outcome(f"name,value\n{word},100\n", encoding) for word in words)
        print(encoding, f"{len(words)} words:", dict(counts))


if __name__ == "__main__":
    main()
