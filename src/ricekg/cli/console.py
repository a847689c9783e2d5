"""Chinese arguments, paths and output, whatever the locale."""

import io
import os
import sys

_UTF8 = {"PYTHONUTF8": "1"}  # for the processes that a command starts


def prepare_console() -> None:
    """A terminal gets the encoding that it shows. Files and pipes get UTF-8."""
    if sys.getfilesystemencoding() == "ascii" and not sys.flags.utf8_mode:
        # In the C locale, only UTF-8 mode can name a Chinese file, and it cannot be turned on later.
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | _UTF8)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
