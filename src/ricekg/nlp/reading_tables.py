"""Readings of documents as tables."""

from collections.abc import Sequence

import polars as pl

from ricekg.files.documents import Document
from ricekg.nlp.passages import Reading

_MENTION = {
    "document": str,
    "start": int,
    "end": int,
    "text": str,
    "type": str,
    "id": str,
    "probability": float,
}
_RELATION = {
    **dict.fromkeys(
        ("document", "subject", "subject_id", "type", "object", "object_id", "effect", "perturbation"), str
    ),
    "hedged": bool,
    "start": int,
    "end": int,
    "sentence": str,
    "sign": str,
    "experiment": str,
    "score": float,
}


def mention_table(documents: Sequence[Document], readings: Sequence[Reading]) -> pl.DataFrame:
    rows = [
        (document.id, *mention[:-1], round(mention.probability, 3))
        for document, reading in zip(documents, readings, strict=True)
        for mention in reading.mentions
    ]
    return pl.DataFrame(rows, schema=_MENTION, orient="row")


def relation_table(documents: Sequence[Document], readings: Sequence[Reading]) -> pl.DataFrame:
    rows = [
        (
            *(document.id, link.subject.text, link.subject.id, link.type, link.object.text, link.object.id),
            *(link.effect, link.perturbation, link.hedged),
            *(link.start, link.end, document.text[link.start : link.end]),
            *(link.sign, link.experiment, link.score),
        )
        for document, reading in zip(documents, readings, strict=True)
        for link in reading.relations
    ]
    return pl.DataFrame(rows, schema=_RELATION, orient="row")
