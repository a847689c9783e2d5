"""UCI's Mushroom table, which is published with no header (Schlimmer 1987, CC BY 4.0)."""

import polars as pl

from ricekg.core.packaged import packaged

_CODES = packaged(__file__, "mushroom.toml")
# Rows with a slip of the finger should not hide the layout.
_LEAST_FIT = 0.95


def mushroom_header(rows: pl.DataFrame) -> list[str] | None:
    """The columns' names if their letters fit the published order, with the class first, last or absent."""
    label, *features = _CODES
    for names in ([label, *features], [*features, label], features):
        if len(names) == rows.width and all(map(_fits, rows, names)):
            return names
    return None


def _fits(cells: pl.Series, name: str) -> bool:
    return cells.str.to_lowercase().is_in([*_CODES[name], "?", ""]).sum() >= _LEAST_FIT * len(cells)
