"""OBO ontologies: TO, PO, PECO, PSO and GO."""

import io
import re
from collections.abc import Iterator

import fastobo

from ricekg.core.messages import Message, RicekgError, phrase
from ricekg.files.text import read_text
from ricekg.kg.inputs.records import Description, Link, Name, Record, Redirect, Skipped, Term
from ricekg.kg.inputs.source import RawFile
from ricekg.kg.inputs.source_tables import truncated
from ricekg.layers.ontologies.term_records import kind_of, standard_id

_PART_OF = ("part_of", "BFO:0000050")
_SCOPE_NOTE = re.compile(r"\s*\((?:[\w ]+, *)*(?:exact|related|narrow|broad|plural)(?:, *[\w ]+)*\)$", re.I)
# The synonyms in Han characters are Japanese, whether or not they say so.
_OTHER_LANGUAGE = re.compile(r"Spanish|Japanese|German|French|[\u3040-\u9fff]|&#\d+;")


def read(file: RawFile) -> Iterator[Record]:
    lines = io.StringIO(read_text(file.path), newline=None)
    try:
        document = fastobo.loads("".join(f"{line.rstrip()}\n" for line in lines), threads=1)
    except SyntaxError as error:
        raise RicekgError(
            "not_obo",
            "{file} is truncated or is not OBO: line {line}: {cause}. Download it again.",
            file=file.name,
            line=error.lineno,
            cause=error.msg,
        ) from error
    name = next((clause.raw_value() for clause in document.header if clause.raw_tag() == "ontology"), "")
    frames = [frame for frame in document if isinstance(frame, fastobo.term.TermFrame)]
    prefix = re.split(r"\W", name or str(frames[0].id if frames else ""))[0].upper() + ":"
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
