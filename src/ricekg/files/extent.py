"""How far a workbook's cells reach, known before it is read.

Calamine makes room for every cell up to the farthest, and ends the process if there is none.
"""

import io
import re
import zipfile

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^>]*(?<!/)>(?!</)""")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell)?(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,12})""")
_XLSB_SHEET = re.compile(r"sheets/[^/]+\.bin$", re.IGNORECASE)
# A record's type and size, at seven bits to a byte. See [MS-XLSB] 2.1.4.
_XLSB_RECORD = re.compile(rb"([\x00-\x7f]|[\x80-\xff].)([\x80-\xff]{0,3}.)", re.DOTALL)
_XLSB_ROW, _XLSB_FILLED_CELLS = 0, range(2, 12)


def cells_spanned(data: bytes) -> int:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return sum(_span(member.filename, archive.read(member)) for member in archive.infolist())


def _span(name: str, content: bytes) -> int:
    if _XLSB_SHEET.search(name):
        return _xlsb_span(content)
    return _ods_span(content) if name == "content.xml" else _xlsx_span(content)


def _xlsx_span(xml: bytes) -> int:
    bottom, columns = 0, {b""}
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        bottom = max(bottom, int(cell[2]))
    return bottom * max(map(_column_number, columns))


def _ods_span(xml: bytes) -> int:
    """OpenDocument gives no addresses, but says how often a row or cell is repeated."""
    count = row = column = bottom = right = 0
    for tag in _ODS_TAG.finditer(xml):
        times = int(repeat[1]) if (repeat := _ODS_REPEAT.search(tag[2])) else 1
        if not tag[1]:
            count, row, bottom, right = count + bottom * right, 0, 0, 0
        elif tag[1] == b"-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in tag[2]:
                bottom, right = row, max(right, column)
    return count + bottom * right


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _xlsb_span(records: bytes) -> int:
    """A row's record starts with its number, and a cell's with its column's."""
    position = row = bottom = right = 0
    while record := _XLSB_RECORD.match(records, position):
        kind, start = _seven_bit_number(record[1]), record.end()
        number = int.from_bytes(records[start : start + 4], "little") + 1
        if kind == _XLSB_ROW:
            row = number
        elif kind in _XLSB_FILLED_CELLS:
            bottom, right = max(bottom, row), max(right, number)
        position = start + _seven_bit_number(record[2])
    return bottom * right


def _seven_bit_number(digits: bytes) -> int:
    return sum((digit & 0x7F) << 7 * place for place, digit in enumerate(digits))
