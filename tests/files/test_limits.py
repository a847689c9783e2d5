import gzip
import io
import struct
import zipfile

import docx
import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas
from xlsxwriter import Workbook

from ricekg.core.messages import RicekgError
from ricekg.files.bibliography.reading import read_documents
from ricekg.files.tables import read_list, read_table


@pytest.mark.parametrize("cells", [["XFD1048576"], ["A1", "XFD1048576"], ["XFD1", "A1048576"]])
def test_a_far_cell_is_refused_before_room_is_made_for_it(tmp_path, cells):
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write(cell, "sd1")
    with pytest.raises(RicekgError, match="25,000,000 cells"):
        read_list(tmp_path / "a.xlsx", ["gene"])


def test_a_far_cell_that_is_only_formatted_does_no_harm(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "sd1")
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert read_list(tmp_path / "a.xlsx", ["gene"]) == ["sd1"]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([("a\n", 2_000_001)], "2,000,000 lines"),
        ([("a\r", 2_000_001)], "2,000,000 lines"),
        ([(",", 25_000_001)], "25,000,000 cells"),
        ([("a,", 10_000), ("\n1", 3_000)], "25,000,000 cells"),
    ],
)
def test_text_past_a_limit(tmp_path, parts, message):
    (tmp_path / "a.csv").write_text("".join(text * times for text, times in parts))
    with pytest.raises(RicekgError, match=message):
        read_table(tmp_path / "a.csv", {"a": []})


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_the_limit_packed_or_not(tmp_path, monkeypatch, pack):
    monkeypatch.setattr("ricekg.files.text.MAX_BYTES", 10_000)
    (tmp_path / "a").write_bytes(pack(b"sd1\n" * 2_501))
    with pytest.raises(RicekgError, match="holds more than the limit"):
        read_list(tmp_path / "a", ["gene"])


def test_documents_past_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("ricekg.files.documents.MOST_MARKUP_BYTES", 1_000)
    monkeypatch.setattr("ricekg.files.pdf.MOST_PDF_CHARACTERS", 10)
    docx.Document().save(tmp_path / "a.docx")
    (tmp_path / "a.html").write_text("<p>a" * 300)
    with pypdfium2.PdfDocument.new() as pdf:
        for _ in range(5_001):
            pdf.new_page(10, 10).close()
        pdf.save(tmp_path / "long.pdf")
    canvas = Canvas(str(tmp_path / "dense.pdf"))
    canvas.drawString(100, 400, "More than ten characters")
    canvas.save()
    limits = {"a.docx": "markup", "a.html": "markup", "long.pdf": "5,000 pages", "dense.pdf": "10 characters"}
    for name, limit in limits.items():
        with pytest.raises(RicekgError, match=f"{limit}.* limit of|limit of {limit}"):
            read_documents(tmp_path / name)


def test_a_workbook_that_understates_its_size_is_damaged(tmp_path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 100_000)
        archive.infolist()[0].file_size = 10
    (tmp_path / "a.xlsx").write_bytes(content.getvalue())
    with pytest.raises(RicekgError, match=r"damaged.*CRC"):
        read_table(tmp_path / "a.xlsx", {})


@pytest.mark.parametrize("has_far_value", [True, False])
def test_repeats_in_open_document_count_only_up_to_the_last_value(tmp_path, has_far_value):
    cell = '<table:table-cell office:value-type="string"><text:p>sd1</text:p></table:table-cell>'
    gap = '<table:table-cell table:number-columns-repeated="16383"/>'
    with zipfile.ZipFile(file := tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<table:table table:name="a"><table:table-row>{cell}{gap}</table:table-row>'
            f'<table:table-row table:number-rows-repeated="1048574">{gap}</table:table-row>'
            f"<table:table-row>{gap}{cell * has_far_value}</table:table-row></table:table>",
        )
    if has_far_value:
        with pytest.raises(RicekgError, match="25,000,000 cells"):
            read_list(file, ["gene"])
    else:
        assert read_list(file, ["gene"]) == ["sd1"]


def binary_workbook(file, cells):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    rows = b"".join(
        record(0, struct.pack("<I13x", row)) + record(6, struct.pack("<I4x", column) + text(value))
        for row, column, value in cells
    )
    sheet = record(129) + record(148, bytes(16)) + record(145) + rows + record(146) + record(130)
    book = record(156, bytes(8) + text("rId1") + text("Sheet1")) + record(144) + record(157) + record(132)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.bin", book)
        archive.writestr("xl/worksheets/sheet1.bin", sheet)
        link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'.format
        types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
        archive.writestr("_rels/.rels", link(types + "officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/_rels/workbook.bin.rels", link(types + "worksheet", "worksheets/sheet1.bin"))
    return file


def test_a_far_cell_in_a_binary_workbook(tmp_path):
    cells = [(0, 0, "gene"), (1, 0, "SD1")]
    assert read_list(binary_workbook(tmp_path / "a.xlsb", cells), ["gene"]) == ["SD1"]
    with pytest.raises(RicekgError, match="25,000,000 cells"):
        read_list(binary_workbook(tmp_path / "b.xlsb", [*cells, (1_048_575, 16_383, "x")]), ["gene"])
