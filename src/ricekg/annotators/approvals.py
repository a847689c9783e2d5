"""The graph's approved varieties as a table to learn from."""

from dataclasses import replace

import polars as pl

from ricekg.annotators.cells import bare
from ricekg.annotators.settings import Settings, listed
from ricekg.annotators.sheet import Sheet
from ricekg.core.messages import RicekgError
from ricekg.core.progress import say
from ricekg.layers.varieties.traits import DISEASES, GRADE, TRAITS, key_named

_GRAIN_QUALITY = (
    "brown_rice_pct",
    "milled_rice_pct",
    "head_rice_pct",
    "length_width_ratio",
    "chalky_grain_pct",
    "chalkiness_pct",
    "gel_consistency_mm",
    "amylose_pct",
    "protein_pct",
)
_FEATURES = {"selection": (*TRAITS, *DISEASES), "quality": _GRAIN_QUALITY}


def approval_sheet(method: str, approvals: pl.DataFrame, settings: Settings) -> tuple[Sheet, Settings]:
    """A trait is the middle of its range. The approvals of one variety are held out together."""
    if method not in _FEATURES:
        raise RicekgError(f"Only {' and '.join(_FEATURES)} run on the graph's varieties. Give a table.")
    if approvals.is_empty():
        raise RicekgError(
            "The graph has no varieties. Run `ricekg crawl varieties` or `ricekg add varieties`."
        )
    middles = (pl.mean_horizontal(f"{trait}_min", f"{trait}_max").alias(trait) for trait in TRAITS)
    described = ("name", "id", "region", "year", "type", "subspecies", "breeding", GRADE, *DISEASES)
    cells = Sheet.read(approvals.select(*described, *middles)).cells
    sheet = Sheet("varieties", cells, approvals["id"].to_list())
    label = settings.label
    if not label and settings.labels is None and settings.references is None:
        if method == "selection":
            raise RicekgError(
                "Say which varieties are good: with --labels FILE (columns name and class), "
                f"or such as --label {GRADE} --positive 1,2."
            )
        label = GRADE
        say("Notices grade only rice that reaches a grade, so a variety with none may deserve none.")
    if settings.references is not None:
        references = Sheet.read(settings.references).cells
        keys = {key: header for header in references.columns if (key := key_named(bare(header)))}
        settings = replace(settings, references=references.rename({old: key for key, old in keys.items()}))
    used = {sheet.find(name or "") for name in (label, settings.group)}
    features = listed(settings.features) or [name for name in _FEATURES[method] if name not in used]
    return sheet, replace(
        settings, id=settings.id or "name", label=label, group=settings.group or "id", features=features
    )
