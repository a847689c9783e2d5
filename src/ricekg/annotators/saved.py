"""A saved model: its settings and training rows, from which it is fitted again.

Fitted trees can be read only by the scikit-learn that wrote them, and are not safe to take from a stranger.
JSON and Parquet stay readable, and one fit takes a small part of the time that the folds took.
"""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from importlib.metadata import version
from typing import Self, cast

import numpy as np
import polars as pl

from ricekg.annotators.cells import Column
from ricekg.annotators.dataset import Dataset
from ricekg.annotators.runs import parquet_bytes, too_new
from ricekg.annotators.settings import Settings
from ricekg.core.messages import RicekgError
from ricekg.core.notes import note
from ricekg.files.documents import check_unpacked_size

_FORMAT = 1
_DEFAULT_SETTINGS = Settings(id=None, clusters=None, trees=None, seed=0)
# A changed flag in a zip's header reads as a password or an unknown method: a RuntimeError.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(pl.exceptions.PolarsError, LookupError, TypeError, ValueError),
)


@dataclass(frozen=True)
class SavedModel:
    method: str
    model: str
    settings: Settings
    training: Dataset
    score: float | None
    features: pl.DataFrame

    def to_bytes(self) -> bytes:
        data = self.training
        recipe = {
            "format": _FORMAT,
            "ricekg": version("ricekg"),
            "method": self.method,
            "model": self.model,
            "settings": {name: self.settings.get(name, usual) for name, usual in _DEFAULT_SETTINGS.items()},
            "score": self.score,
            "label": data.label,
            "positive": data.positive,
            "columns": [column._asdict() for column in data.columns],
        }
        rows = pl.DataFrame(
            {"label": data.labels.tolist(), "is_reference": data.is_reference, "values": data.X}
        )
        parts = {
            "model.json": json.dumps(recipe, ensure_ascii=False).encode(),
            "rows.parquet": parquet_bytes(rows),
            "features.parquet": parquet_bytes(self.features),
        }
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, content in parts.items():
                archive.writestr(zipfile.ZipInfo(name), content)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> Self:
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                check_unpacked_size(content, name)
                recipe = json.loads(archive.read("model.json"))
                if recipe["format"] > _FORMAT:
                    raise too_new(name)
                rows, features = (
                    pl.read_parquet(archive.read(f"{part}.parquet")) for part in ("rows", "features")
                )
            columns = [Column(**column) for column in recipe["columns"]]
            X = rows["values"].to_numpy().astype(float).reshape(len(rows), len(columns))
            blank = np.full(len(rows), "", object)
            training = Dataset(
                name,
                **dict.fromkeys(("numbers", "entities", "ids", "groups", "notes"), blank),
                labels=rows["label"].to_numpy(),
                is_reference=rows["is_reference"].to_numpy(),
                X=X,
                columns=columns,
                label=recipe["label"],
                positive=recipe["positive"],
            )
            settings = cast(Settings, {key: recipe["settings"][key] for key in _DEFAULT_SETTINGS})
            if recipe["ricekg"] != version("ricekg"):
                note(
                    "model_of_other_version",
                    "{name} was scored with ricekg {version}; this version may fit it differently.",
                    name=name,
                    version=recipe["ricekg"],
                )
            return cls(recipe["method"], recipe["model"], settings, training, recipe["score"], features)
        except _DAMAGE as error:
            raise RicekgError(
                "model_damaged",
                "{name} is damaged, or is not a model that {op:annotate} saved. Save it again.",
                name=name,
            ) from error
