"""Word lists and tables that ship as TOML files beside the code that uses them."""

import tomllib
from pathlib import Path
from typing import Any


def packaged(module_file: str, name: str) -> dict[str, Any]:
    return tomllib.loads(Path(module_file).with_name(name).read_text(encoding="utf-8"))
