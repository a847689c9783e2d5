"""Encyclopaedia dumps in the Hudong Baike layout."""

from collections.abc import Iterator

from ricekg.core.messages import Message
from ricekg.kg.inputs.records import Article, Record, Skipped
from ricekg.kg.inputs.source import RawFile
from ricekg.kg.inputs.source_tables import rows_of

_OPTIONAL = ("url", "openTypeList", "baseInfoKeyList", "baseInfoValueList")


def read(file: RawFile) -> Iterator[Record]:
    for row in rows_of(file, ("title", "detail"), _OPTIONAL):
        if isinstance(row, Skipped):
            yield row
            continue
        facts = zip(row["baseInfoKeyList"].split("##"), row["baseInfoValueList"].split("##"), strict=False)
        lines = (
            row["detail"],
            "；".join(f"{key.rstrip('：: ')}：{value.strip()}" for key, value in facts if key and value),
            row["openTypeList"].replace("##", "、"),
        )
        if row["title"] and any(lines):
            yield Article(row["title"], "\n".join(filter(None, lines)), row["url"] or file.name)
        else:
            yield Skipped(
                f"{file.name}: {row['title'] or row['url']}",
                Message("entry_without_text", "entry has no title or no text"),
            )
