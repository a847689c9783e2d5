"""Lists the messages that the browser can show and has no Chinese for, and translations of none.

    python scripts/untranslated.py

Paste the missing lines into src/ricekg/ui/messages.toml and fill them in. Exits with 1 if it lists any.
"""

import ast
import json
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "src" / "ricekg"
CATALOGUE = PACKAGE / "ui" / "messages.toml"
# No page shows what these say, or they hold their own Chinese.
UNREACHED = re.compile(r"^(cli|ui|sample|classifiers)/|neo4j|export|cluster|plots|registry")
# A message is whatever is given to one of these, and any other sentence.
SPEAKERS = re.compile(r"(?<!Value)(?<!Type)(?<!Runtime)Error$|^(say|progress|stage|Skipped|Conflict|note)$")
SENTENCE = re.compile(r"[A-Z{`-].*[a-z]{2} .*[a-z{].*[.?]", re.DOTALL)
PHRASE = re.compile(r"[A-Za-z{(][^\\|\n]*[a-z]{2},? [a-z]+ [^\\|\n]+")
CODE = re.compile(r"\b(MATCH|RETURN|SELECT|WHERE|CREATE|INSERT|AS)\b|[一-鿿]{2} [一-鿿]+ [一-鿿]+ ")


def template(node: ast.AST) -> str | None:
    if isinstance(node, ast.JoinedStr):
        return "".join(str(part.value) if isinstance(part, ast.Constant) else "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def texts(node: ast.AST, is_spoken: bool = False) -> Iterator[tuple[str, bool]]:
    """Each string but docstrings, and whether it is given to one of the `SPEAKERS`."""
    if isinstance(node, ast.Expr) and template(node.value):
        return
    if isinstance(node, ast.Call):
        is_spoken |= bool(SPEAKERS.search(ast.unparse(node.func).rpartition(".")[2]))
    if (text := template(node)) is not None:
        yield text.strip(), is_spoken
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.JoinedStr) and isinstance(child, ast.Constant)):
            yield from texts(child, is_spoken)


def is_message(text: str, is_spoken: bool) -> bool:
    if is_spoken:
        return bool(re.search(r"[a-z]{2},? \S| [a-z]{2}", text))
    is_word_list = len(text.split()) > 12 and not re.search(r"[,.;{]", text)
    return (
        bool(SENTENCE.fullmatch(text) or PHRASE.fullmatch(text))
        and not is_word_list
        and not CODE.search(text)
    )


def compare() -> tuple[dict[str, str], list[str]]:
    """The messages with no entry, each with its file, and the entries whose words the source has lost."""
    catalogue = tomllib.loads(CATALOGUE.read_text(encoding="utf-8"))
    missing, everything = {}, []
    for path in sorted(PACKAGE.rglob("*.py")):
        name = path.relative_to(PACKAGE).as_posix()
        for text, is_spoken in texts(ast.parse(path.read_bytes())):
            everything.append(text)
            if not UNREACHED.search(name) and is_message(text, is_spoken) and catalogue.get(text, "") == "":
                missing[text] = name
    source = "\n".join(everything)
    return missing, [one for one in catalogue if not all(occurs(part, source) for part in one.split("{}"))]


def occurs(words: str, source: str) -> bool:
    """Whole, or in two parts, as where a message is put together from two strings."""
    cuts = (0, *(gap.start() for gap in re.finditer(r"[ .;]", words)))
    return any(words[:cut].strip(" .;") in source and words[cut:].strip(" .;") in source for cut in cuts)


if __name__ == "__main__":
    missing, stale = compare()
    for text, name in missing.items():
        print(f'{json.dumps(text, ensure_ascii=False)} = ""  # {name}')
    for text in stale:
        print(f"# No longer in the source: {json.dumps(text, ensure_ascii=False)}")
    sys.exit(bool(missing or stale))
