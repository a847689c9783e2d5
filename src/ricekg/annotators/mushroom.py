"""UCI's Mushroom table, which is published with no header (Schlimmer 1987, CC BY 4.0)."""

import polars as pl

_SURFACES, _COLOURS = "fyks", "nbcgopewy"
# Each column, in the published order, with the letters that it may hold.
_CODES = {
    "class": "ep",
    "cap-shape": "bcxfks",
    "cap-surface": "fgys",
    "cap-color": "nbcgrpuewy",
    "bruises": "tf",
    "odor": "alcyfmnps",
    "gill-attachment": "adfn",
    "gill-spacing": "cwd",
    "gill-size": "bn",
    "gill-color": "knbhgropuewy",
    "stalk-shape": "et",
    "stalk-root": "bcuezr",
    "stalk-surface-above-ring": _SURFACES,
    "stalk-surface-below-ring": _SURFACES,
    "stalk-color-above-ring": _COLOURS,
    "stalk-color-below-ring": _COLOURS,
    "veil-type": "pu",
    "veil-color": "nowy",
    "ring-number": "not",
    "ring-type": "ceflnpsz",
    "spore-print-color": "knbhrouwy",
    "population": "acnsvy",
    "habitat": "glmpuwd",
}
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
