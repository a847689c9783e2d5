"""Users' own documents."""

from collections.abc import Iterator

from ricekg.core.messages import Message
from ricekg.core.names import minted_id
from ricekg.files.documents import read_documents
from ricekg.kg.inputs.records import Name, Paper, Passage, Record, Skipped
from ricekg.kg.inputs.source import RawFile


def read(file: RawFile) -> Iterator[Record]:
    documents = read_documents(file.path)
    for document in documents:
        address = f"{file.name}#{document.id}" if file.name.lower().endswith(".jsonl") else file.name
        if not document.text.strip():
            yield Skipped(address, Message("empty_document", "document has no text"))
            continue
        key = minted_id("document", document.text)
        yield Paper(key, document.title or address, is_document=True)
        yield Name(key, address, "synonym")
        yield Passage(document.text, address, paper=key)
