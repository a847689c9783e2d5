"""OBO ontologies: TO, PO, PECO, PSO and GO."""

import io
import re
from collections.abc import Iterator

import fastobo

from ricekg.core.messages import Message, RicekgError, phrase
from ricekg.core.notes import note
from ricekg.files.text import read_text
from ricekg.kg.inputs.records import Description, Link, Name, Record, Redirect, Skipped, Term
from ricekg.kg.inputs.source import RawFile
from ricekg.kg.inputs.source_tables import truncated
from ricekg.layers.ontologies import ONTOLOGY_NAME
from ricekg.layers.ontologies.term_records import kind_of, standard_id

_PART_OF = ("part_of", "BFO:0000050")
_SCOPE_NOTE = re.compile(r"\s*\((?:[\w ]+, *)*(?:exact|related|narrow|broad|plural)(?:, *[\w ]+)*\)$", re.I)
# The synonyms in Han characters are Japanese, whether or not they say so.
_OTHER_LANGUAGE = re.compile(r"Spanish|Japanese|German|French|[\u3040-\u9fff]|&#\d+;")
_BEFORE_REFERENCES = re.compile(r'(?:def|synonym): *"(?:[^"\\]|\\.)*"[^\[]*')
_MOST_BAD_LINES = 10_000


def read(file: RawFile) -> Iterator[Record]:
    text = read_text(file.path)
    lines = [f"{line.rstrip()}\n" for line in io.StringIO(text, newline=None)]
    try:
        document = fastobo.loads("".join(lines), threads=1)
    except SyntaxError:
        sound, faults = _mended(lines)
        if len(lines) in faults and not text.endswith(("\n", "\r")):
            raise truncated(file.name, phrase("it ends in {text!r}", text=text[-30:])) from None
        if len(faults) > min(_MOST_BAD_LINES, max(10, len(lines) / 4)):
            raise RicekgError(
                "not_obo",
                "{file} is not OBO: many lines break the format, from line {line} on. "
                "Add it as it was published.",
                file=file.name,
                line=faults[0],
            ) from None
        note(
            "bad_obo_lines",
            "Lines of {file} that break the OBO format: {n:,}, such as line {line}. The rest was read, "
            "and {op:skipped} lists them after a build.",
            file=file.name,
            n=len(faults),
            line=faults[0],
        )
        reason = Message("bad_obo_line", "line breaks the OBO format, and is left out in whole or in part")
        yield from (Skipped(f"{file.name}, line {n}: {lines[n - 1].strip()[:80]}", reason) for n in faults)
        document = fastobo.loads(sound, threads=1)
    name = next((clause.raw_value() for clause in document.header if clause.raw_tag() == "ontology"), "")
    frames = [frame for frame in document if isinstance(frame, fastobo.term.TermFrame)]
    named = re.search(ONTOLOGY_NAME, name.lower())
    prefix = (named[0] if named else str(frames[0].id if frames else "").partition(":")[0]).upper() + ":"
    own = {str(frame.id): frame for frame in frames if str(frame.id).startswith(prefix)}
    lost_parents = []
    for term_id, frame in own.items():
        for record in _term(term_id, frame):
            if not isinstance(record, Link) or record.object in own:
                yield record
            else:
                lost_parents.append(record.object)
                yield Skipped(
                    f"{term_id} {record.type} {record.object}",
                    Message("parent_term_elsewhere", "parent term is not in this ontology"),
                )
    unknown = len([parent for parent in lost_parents if parent.startswith(prefix)])
    # A file cut between two terms still parses, but its terms point to parents that are gone.
    if unknown > max(3, len(own) / 1000):
        sign = phrase("{n:,} of its links lead to terms that it does not hold", n=unknown)
        raise truncated(file.name, sign)
    for frame in frames:
        if str(frame.id) not in own:
            yield Skipped(
                f"{file.name}: {frame.id}", Message("imported_term", "term is imported from another ontology")
            )


def _mended(lines: list[str]) -> tuple[str, list[int]]:
    """The text without what breaks the format, and the numbers of the lines that do."""
    starts = [place for place, line in enumerate(lines) if line.startswith("[")]
    kept: list[str] = []
    faults: list[int] = []
    for start, end in zip([0, *starts], [*starts, len(lines)], strict=True):
        if _parses(stanza := "".join(lines[start:end])):
            kept.append(stanza)
            continue
        opening = "".join(lines[start : min(start + 2, end)]) if stanza.startswith("[") else ""
        if not _parses(opening):  # with no id, the other lines are about nothing
            faults += (place + 1 for place in range(start, end) if lines[place].strip())
            continue
        kept.append(opening)
        for place in range(start + opening.count("\n"), end):
            line = lines[place]
            if not _parses(opening + line):
                faults.append(place + 1)
                # A definition or a synonym is sound without its references.
                bare = _BEFORE_REFERENCES.match(line)
                line = f"{bare[0].rstrip()} []\n" if bare else ""
            kept.append(line if _parses(opening + line) else "")
            if len(faults) > _MOST_BAD_LINES:
                return "", faults
    return "".join(kept), faults


def _parses(text: str) -> bool:
    try:
        fastobo.loads(text, threads=1)
    except SyntaxError:
        return False
    return True


def _term(term_id: str, frame: fastobo.term.TermFrame) -> Iterator[Record]:
    address = f"http://purl.obolibrary.org/obo/{term_id.replace(':', '_')}"
    namespace, obsolete = None, False
    for clause in frame:
        match clause:
            case fastobo.term.NameClause():
                yield Name(term_id, re.sub(r"(?i)^obsolete[ .]+", "", clause.name), "name", primary=True)
            case fastobo.term.NamespaceClause():
                namespace = str(clause.namespace)
            case fastobo.term.DefClause():
                yield Description(term_id, clause.definition, address)
            case fastobo.term.SynonymClause() if not _OTHER_LANGUAGE.search(clause.raw_value()):
                # Only an exact synonym names the same thing; the others are worth finding by search.
                synonym = _SCOPE_NOTE.sub("", clause.synonym.desc).strip()
                is_exact = clause.synonym.scope == "EXACT"
                yield Name(term_id, synonym, "synonym" if is_exact else "related")
            case fastobo.term.AltIdClause():
                yield Redirect(str(clause.alt_id), term_id)
            case fastobo.term.ReplacedByClause():
                yield Redirect(term_id, standard_id(str(clause.term)))
            case fastobo.term.IsObsoleteClause():
                obsolete = clause.obsolete
            case fastobo.term.IsAClause():
                yield Link(term_id, "IS_A", str(clause.term), address)
            case fastobo.term.RelationshipClause() if str(clause.typedef) in _PART_OF:
                yield Link(term_id, "PART_OF", str(clause.term), address)
    kind = "Stage" if namespace == "plant_structure_development_stage" else kind_of(term_id) or "Keyword"
    yield Term(term_id, kind, defined=True, obsolete=obsolete, namespace=namespace)
