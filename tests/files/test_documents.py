import gzip
import io
import sys
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from ricekg.core.messages import RicekgError
from ricekg.files.bibliography.reading import read_documents
from ricekg.files.documents import Document

TEXT = "# 水稻株高\r\n\r\n  半矮秆基因 *sd1* 控制株高。\n"


@pytest.fixture
def read(tmp_path):
    def save_and_read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_documents(tmp_path / name)

    return save_and_read


def pdf(*pages, title=None, running_head=None, password=None):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    content = io.BytesIO()
    canvas = Canvas(content, encrypt=password)
    for number, lines in enumerate(pages, 1):
        if title and number == 1:
            canvas.setFont("STSong-Light", 18)
            canvas.drawString(60, 740, title)
        canvas.setFont("STSong-Light", 10)
        if running_head:
            canvas.drawString(60, 810, f"{running_head} {number}")
        for index, line in enumerate(lines):
            canvas.drawString(60, 700 - 14 * index, line)
        if running_head:
            canvas.drawString(290, 30, f"- {number} -")
        canvas.rect(50, 50, 100, 100, fill=True)
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def word(document):
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_text_and_markdown_stay_as_in_the_file(read, encoding):
    assert read("a.TXT", TEXT.encode(encoding)) == [Document("a.TXT", "a", TEXT)]
    assert read("a.md.gz", gzip.compress(TEXT.encode(encoding))) == [Document("a.md.gz", "水稻株高", TEXT)]


def test_json_lines(read):
    lines = '{"id": 7, "text": " 株高\u2028\\r\\n"}\r\n\n{"id": "b", "title": "T", "text": "\\ud800x"}'
    assert read("a.jsonl", lines) == [Document("7", "7", " 株高\u2028\r\n"), Document("b", "T", "\ufffdx")]


def test_html_gives_the_visible_text_by_paragraph(read):
    page = """<html><head><title>株高 &amp; sd1</title><style>p {}</style></head><body><nav>Home</nav>
        <h1>结果</h1><p>基因<i>sd</i><sub>1</sub>控制株
        高<!-- x --><script>a()</script>。</p>plant
        height<br>next<table><tr><td>粒</td><td>长</td></tr></table>"""
    text = "结果\n基因sd1控制株高。\nplant height\nnext\n粒\n长"
    assert read("a.html", page) == [Document("a.html", "株高 & sd1", text)]


def test_word_includes_tables_and_accepts_tracked_changes(read):
    document = docx.Document()
    paragraph = document.add_paragraph("sd1 控制株")
    for change in (
        "<w:del {}><w:r><w:t>型</w:t></w:r></w:del>",
        "<w:ins {}><w:r><w:t>高</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_table(1, 2).cell(0, 1).text = "Ghd7"
    document.add_paragraph("完")
    assert read("a.docx", word(document)) == [Document("a.docx", "a", "sd1 控制株高\nGhd7\n完")]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(2, 25))
def test_pdf_line_breaks_never_split_chinese(read, width):
    sentence = "水稻半矮秆基因控制株高和千粒重，突变体对稻瘟病和白叶枯病的抗性明显增强。"
    lines = [sentence[start : start + width] for start in range(0, len(sentence), width)]
    assert read("a.pdf", pdf(lines))[0].text == sentence


def test_pdf_sentences_cross_pages_and_headings_stand_alone(read):
    pages = (["1 结果", "水稻的半矮秆基因ｓｄ１控制株"], ["高和千粒重。", "突变体变矮。"])
    text = read("a.pdf", pdf(*pages, title="水稻研究", running_head="水稻学报"))[0].text
    assert text == "水稻研究\n1 结果\n水稻的半矮秆基因sd1控制株高和千粒重。\n突变体变矮。"


def test_pdf_hyphens_stay_only_in_names_and_compounds(read):
    lines = [
        "A semi-dwarf gene regu-",
        "lates height in semi-",
        "dwarf plants with Pi-",
        "ta and plant",
        "vigour.",
    ]
    text = "A semi-dwarf gene regulates height in semi-dwarf plants with Pi-ta and plant vigour."
    assert read("a.pdf", pdf(lines))[0].text == text


def test_scanned_pages_among_others_are_reported(read, capsys):
    assert read("a.pdf", pdf(["株高。"], []))[0].text == "株高。"
    assert "1 of 2 pages have no text" in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    [*map(str.encode, ["水稻株高", '{"id": 1, "text": "水稻株高"}', "<html><p>水稻株高"]), pdf(["水稻株高"])],
    ids=["text", "jsonl", "html", "pdf"],
)
def test_standard_input_is_recognised_by_content(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert [document.text for document in read_documents(Path("-"))] == ["水稻株高"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf([]), "scan"),
        ("a.pdf", pdf([], [], running_head="Scanned by"), "scan"),
        ("a.pdf", pdf(["株高"], password="secret"), "encrypted"),
        ("a.pdf", pdf(["株高"])[:300], "damaged"),
        ("a.pdf", b"", "damaged"),
        ("a.docx", word(docx.Document())[:3000], "damaged"),
        ("a.docx", word(docx.Document()), "no text"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "password"),
        ("a.doc", b"", r"Save it as one of \.txt"),
        ("a.txt", bytes(range(256)), "text"),
        ("a.html", b"", "no HTML"),
        ("a.jsonl", '\n{"id": 1,', "line 2 is not valid JSON"),
        ("a.jsonl", '{"id": 1}', "line 1 lacks"),
        ("a.jsonl", '{"id": 1, "text": "a"}\n{"id": 1, "text": "b"}', "line 2 repeats the id '1'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_documents_name_the_cause(read, name, content, message):
    with pytest.raises(RicekgError, match=message):
        read(name, content)


def test_superscripts_stay_apart_from_symbols(read):
    document = docx.Document()
    paragraph = document.add_paragraph("OsWRKY4")
    paragraph.add_run("5").font.superscript = True
    paragraph.add_run(" acts.")
    content = io.BytesIO()
    canvas = Canvas(content)
    line = canvas.beginText(60, 700)
    for text, size, rise in (("OsWRKY4", 10, 0), ("5", 7, 4), (" acts.", 10, 0)):
        line.setFont("Helvetica", size)
        line.setRise(rise)
        line.textOut(text)
    canvas.drawText(line)
    canvas.save()
    files = {
        "a.docx": word(document),
        "a.pdf": content.getvalue(),
        "a.html": "<p><i>OsWRKY4</i><sup><a>5</a></sup> acts.",
        "b.html": "<p>OsWRKY4<a href='#r5'>5</a> acts.",
    }
    assert {name: read(name, data)[0].text for name, data in files.items()} == dict.fromkeys(
        files, "OsWRKY4⁵ acts."
    )


@pytest.mark.parametrize("layout", ["{number} {line}", "{line} {number}"])
def test_pdf_line_numbers_are_dropped(read, layout):
    lines = [
        "We saw that Ghd7 increases plant",
        "height and that it also regu-",
        "lates the time of heading.",
    ]
    numbered = [layout.format(number=number, line=line) for number, line in enumerate(lines, 21)]
    text = "We saw that Ghd7 increases plant height and that it also regulates the time of heading."
    assert read("a.pdf", pdf(numbered))[0].text == text


def test_a_pdf_is_stopped_at_the_memory_limit(read, monkeypatch):
    monkeypatch.setattr("ricekg.files.pdf.MOST_PDF_MEMORY", 60 * 2**20)
    content = io.BytesIO()
    canvas = Canvas(content)
    canvas.addLiteral("1 1 m 2 2 l S\n" * 500_000)
    canvas.save()
    with pytest.raises(RicekgError, match="60 MB of memory"):
        read("a.pdf", content.getvalue())


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_cut_character_is_refused(read, encoding):
    page = "<p>sd1 突变体的株高降低，籽粒也变短了。\n<p>水稻研究".encode(encoding)[:-1] + b"...</p>"
    with pytest.raises(RicekgError, match="broken character on line 2"):
        read("a.html", page)
