"""A report as Word or Markdown, and its references as RIS. Names and titles stay text in each."""

import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ricekg.analysis.lookup.wording import author_list
from ricekg.analysis.reading.report import Report
from ricekg.core.messages import RicekgError, _
from ricekg.core.notes import note
from ricekg.files.output import write_file

_MARKUP = re.compile(r"[\\`*_\[\]<>|#&~!$]")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")
_MOST_AUTHORS = 3


def check_name(path: Path) -> Path:
    if path.suffix.lower() not in (".docx", ".md"):
        raise RicekgError(
            "report_suffix",
            "A report is Word or Markdown. Name the file {stem}.docx or {stem}.md.",
            stem=path.stem,
        )
    return path


def write_report(report: Report, path: Path) -> None:
    references = path.with_suffix(".ris")
    write_file(path, _word(report) if path.suffix.lower() == ".docx" else markdown(report).encode())
    write_file(references, "".join(map(_ris, report.references.to_dicts())).encode())
    note("report_written", "Wrote {path}, and its references to {ris}.", path=path, ris=references)


def markdown(report: Report) -> str:
    def text(words: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", _one_line(words))

    header, *rows = ([text(cell) for cell in row] for row in _table(report))
    table = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    listed = (f"{number}. {text(line)}" for number, line in _references(report))
    blocks = (f"# {text(report.title)}", *map(text, report.paragraphs), "\n".join(table))
    return "\n\n".join([*blocks, f"## {_('References')}", "\n".join(listed)]) + "\n"


def _word(report: Report) -> bytes:
    import docx

    document = docx.Document()
    document.core_properties.author, document.core_properties.comments = "ricekg", ""
    document.add_heading(_one_line(report.title), 1)
    for paragraph in report.paragraphs:
        document.add_paragraph(_one_line(paragraph))
    header, *rows = _table(report)
    table = document.add_table(0, len(header), "Table Grid")
    for row in (header, *rows):
        for place, (cell, words) in enumerate(zip(table.add_row().cells, row, strict=True)):
            run = cell.paragraphs[0].add_run(_one_line(words))
            run.bold, run.italic = row is header, row is not header and place == 0
    document.add_heading(_("References"), 2)
    for number, line in _references(report):
        document.add_paragraph(f"[{number}] {_one_line(line)}")
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _table(report: Report) -> list[tuple[str, ...]]:
    header = (_("Gene"), _("Locus"), _("Product"), _("Direction"), _("Experiment"), _("References"))
    cells = report.genes.select("symbol", "id", "product", "direction", "experiment", "references")
    return [header, *cells.fill_null("").rows()]


def _references(report: Report) -> Iterator[tuple[int, str]]:
    for number, paper in enumerate(report.references.to_dicts(), 1):
        authors = author_list(paper["authors"])
        named = ", ".join([*authors[:_MOST_AUTHORS], "et al"] if len(authors) > _MOST_AUTHORS else authors)
        ids = (paper["doi"] and f"doi:{paper['doi']}", paper["pmid"] and f"PMID:{paper['pmid']}")
        parts = (named, paper["title"], paper["journal"], paper["year"], *ids)
        yield number, " ".join(f"{str(part).rstrip(' .')}." for part in parts if part)


def _ris(paper: Mapping[str, Any]) -> str:
    # Reference managers take a name with no comma for a given name followed by a surname.
    authors = (
        re.sub(r"^([^,]+?) ((?:[A-Z][. -]*){1,4})$", r"\1, \2", name)
        for name in author_list(paper["authors"])
    )
    tags = {"TI": "title", "JO": "journal", "PY": "year", "DO": "doi", "AN": "pmid"}
    fields = [
        ("TY", "JOUR"),
        *(("AU", name) for name in authors),
        *((tag, paper[key]) for tag, key in tags.items()),
    ]
    return (
        "".join(f"{tag}  - {_one_line(str(value))}\r\n" for tag, value in fields if value) + "ER  - \r\n\r\n"
    )


def _one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).strip()
