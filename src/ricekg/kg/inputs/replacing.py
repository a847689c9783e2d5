"""Which of a workspace's inputs a new file takes the place of."""

from collections import defaultdict
from collections.abc import Sequence

from ricekg.core.folder import Folder
from ricekg.core.messages import RicekgError
from ricekg.core.notes import note
from ricekg.kg.inputs.catalog import Input, removal
from ricekg.kg.inputs.registry import SOURCES

PIPED = "standard-input"
_MOST_SHRINKAGE = 0.03


def predecessors(arriving: Sequence[Input], held: Sequence[Input]) -> dict[Input, Input | None]:
    """Each arriving file once, with the input that it replaces."""
    new: dict[tuple[str, ...], dict[str, Input]] = defaultdict(dict)
    for item in arriving:
        rival = new[_place(item)].setdefault(item.origin if _takes_many(item) else "", item)
        if rival.digest != item.digest:
            raise RicekgError(
                "rival_files",
                "{one} and {other} are both the {part}. Add only one.",
                one=rival.origin,
                other=item.origin,
                part=item.part,
            )
    old = defaultdict(list)
    for item in held:
        old[_place(item)].append(item)
    return {
        item: earlier
        for place, namesakes in new.items()
        for item, earlier in _paired(list(namesakes.values()), old[place]).items()
    }


def outcome(item: Input, old: Input | None, folder: Folder, force: bool) -> str:
    """Say what becomes of a file: added, unchanged or replaced."""
    if old is None:
        return "added"
    # A table that is cut at a line end reads without a fault, and only its size gives it away.
    if not (force or _takes_many(item)) and item.records < old.records * (1 - _MOST_SHRINKAGE):
        raise RicekgError(
            "fewer_records",
            "{file} holds {new:,} records and the copy in use {old:,}, "
            "so it looks truncated. If it is whole, use {param:force}.",
            file=item.origin,
            new=item.records,
            old=old.records,
        )
    if (old.digest, old.columns, old.encoding) == (item.digest, item.columns, item.encoding):
        return "unchanged"
    if _takes_many(item) and old.digest != item.digest:
        note(
            "namesake_replaced",
            "{name} replaces the file of that name added on {date}, which is now in {folder}. "
            "To use both, give them different names.",
            name=item.name,
            date=old.added[:10],
            folder=folder.removed,
        )
    if dropped := [f"{role}={header}" for role, header in old.columns.items() if role not in item.columns]:
        note(
            "choices_dropped",
            "{name} was read with {choices} before. To keep that, add it again with {param:columns}.",
            name=item.name,
            choices=dropped,
        )
    return f"replaced {old.name}"


def _takes_many(item: Input) -> bool:
    return SOURCES[item.source].part(item.part).many


def _place(item: Input) -> tuple[str, ...]:
    """What a file has in common with the one that it replaces."""
    own = item.digest if item.name == PIPED else item.name.casefold()
    return (item.source, item.part, own if _takes_many(item) else "")


def _paired(new: list[Input], old: list[Input]) -> dict[Input, Input | None]:
    """Of several files of one name, each replaces the one from the same path, or with the same content."""
    pairs: dict[Input, Input | None] = dict.fromkeys(new)
    left = list(old)
    for shared in ("origin", "digest"):
        for item in (item for item in new if not pairs[item]):
            if same := next((one for one in left if getattr(one, shared) == getattr(item, shared)), None):
                pairs[item] = same
                left.remove(same)
    unpaired = [item for item in new if not pairs[item]]
    if len(unpaired) == len(left) == 1:
        pairs[unpaired[0]] = left[0]
    elif unpaired and left:
        note(
            "namesakes_kept",
            "Several files are called {name}, so none was replaced. To drop an old one, run {remove}.",
            name=new[0].name,
            remove=removal(left[0].source, left[0].origin),
        )
    return pairs
