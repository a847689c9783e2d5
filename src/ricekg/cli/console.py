"""Chinese arguments, paths and output, whatever the locale."""

import io
import locale
import os
import sys
from collections.abc import Sequence

from ricekg.core.language import LANGUAGE_VARIABLE, language_of

_UTF8 = {"PYTHONUTF8": "1"}  # for the processes that a command starts


def prepare_console() -> None:
    """A terminal gets the encoding that it shows. Files and pipes get UTF-8."""
    if sys.getfilesystemencoding() == "ascii" and not sys.flags.utf8_mode:
        # In the C locale, only UTF-8 mode can name a Chinese file, and it cannot be turned on later.
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | _UTF8)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")


def language_asked(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """The language to speak, and the other arguments. Help needs it before they are parsed."""
    words = list(arguments)
    for place, word in enumerate(words[: words.index("--") if "--" in words else None]):
        option, is_joined, value = word.partition("=")
        value = value if is_joined else "".join(words[place + 1 : place + 2])
        if option == "--lang" and (language := language_of(value)):
            del words[place : place + (1 if is_joined else 2)]
            return language, words
    names = (LANGUAGE_VARIABLE, "LC_ALL", "LC_MESSAGES", "LANG")
    # Windows sets none of those, and names the locale in words: Chinese (Simplified)_China.
    wish = next(filter(None, map(os.environ.get, names)), None) or locale.normalize(
        locale.getlocale()[0] or ""
    )
    return "zh" if wish.lower().startswith("chinese") else language_of(wish), words
