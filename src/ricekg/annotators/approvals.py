"""The graph's approved varieties as a table to learn from."""

import polars as pl

from ricekg.annotators.cells import bare
from ricekg.annotators.settings import Settings, listed
from ricekg.annotators.sheet import Sheet
from ricekg.core.messages import RicekgError
from ricekg.core.notes import note
from ricekg.core.packaged import packaged
from ricekg.layers.varieties.traits import DISEASES, GRADE, TRAITS, key_named

_GRAIN_QUALITY = packaged(__file__, "approvals.toml")["grain_quality"]
_FEATURES = {"selection": (*TRAITS, *DISEASES), "quality": _GRAIN_QUALITY}


def approval_sheet(method: str, approvals: pl.DataFrame, settings: Settings) -> tuple[Sheet, Settings]:
    """One row per approval, with the middle of each trait's range. A variety's rows form one group."""
    if method not in _FEATURES:
        raise RicekgError(
            "method_needs_table", "Only selection and quality run on the graph's varieties. Give a table."
        )
    if approvals.is_empty():
        raise RicekgError(
            "no_varieties_to_learn",
            "The graph has no varieties. Use {op:crawl_varieties} or {op:add kind=varieties}.",
        )
    middles = (pl.mean_horizontal(f"{trait}_min", f"{trait}_max").alias(trait) for trait in TRAITS)
    described = ("name", "id", "region", "year", "type", "subspecies", "breeding", GRADE, *DISEASES)
    cells = Sheet.read(approvals.select(*described, *middles)).cells
    sheet = Sheet("varieties", cells, approvals["id"].to_list())
    label, references = settings.get("label"), settings.get("references")
    if not label and settings.get("labels") is None and references is None:
        if method == "selection":
            raise RicekgError(
                "good_varieties_unnamed",
                "Say which varieties are good: with a table of name and class in {param:labels}, or such as "
                "{param:label=quality_grade} {param:positive=1,2}.",
            )
        label = GRADE
        note(
            "ungraded_varieties",
            "Notices grade only rice that reaches a grade, so a variety with none may deserve none.",
        )
    if references is not None:
        graded = Sheet.read(references).cells
        keys = {key: header for header in graded.columns if (key := key_named(bare(header)))}
        references = graded.rename({old: key for key, old in keys.items()})
    used = {sheet.find(name or "") for name in (label, settings.get("group"))}
    features = listed(settings.get("features")) or [name for name in _FEATURES[method] if name not in used]
    id, group = settings.get("id") or "name", settings.get("group") or "id"
    return sheet, settings | Settings(
        id=id, label=label, group=group, features=features, references=references
    )
