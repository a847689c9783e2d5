"""Users' own documents."""

from collections.abc import Iterator

from ricekg.core.citations import parse_pmid
from ricekg.core.messages import Message
from ricekg.core.names import minted_id
from ricekg.files.bibliography.reading import read_references
from ricekg.files.bibliography.reference import Reference
from ricekg.kg.inputs.records import Name, Paper, Passage, Record, Skipped
from ricekg.kg.inputs.source import RawFile


def read(file: RawFile) -> Iterator[Record]:
    for reference in read_references(file.path):
        id, title, text = reference.document
        address = id if id == file.name or id.startswith(f"{file.name}#") else f"{file.name}#{id}"
        if not text.strip():
            yield Skipped(address, Message("empty_document", "document has no text"))
            continue
        # Two records that are only a title, such as "Editorial", may still be two papers.
        key = minted_id("document", text + (reference.pmid or reference.doi or ""))
        yield paper_of(key, reference)._replace(title=title or address, is_document=True)
        yield from withdrawn_by(reference)
        yield Name(key, address, "synonym")
        yield Passage(text, address, paper=key)


def paper_of(key: str, reference: Reference) -> Paper:
    facts = {name: value for name, value in reference._asdict().items() if name in Paper._fields}
    return Paper(key, reference.document.title or None, **facts)


def withdrawn_by(notice: Reference) -> Iterator[Paper]:
    for number in notice.retracts:
        if parse_pmid(number):
            yield Paper(f"PMID:{number}", pmid=number, is_retracted=True)
        else:
            yield Paper(f"DOI:{number}", doi=number, is_retracted=True)
