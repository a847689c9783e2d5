"""A breeder's table on several sheets, with merged cells and titles."""

import xlsxwriter

from ricekg import Workspace
from ricekg.kg.inputs.records import Observation, Skipped
from ricekg.kg.inputs.source import RawFile
from ricekg.layers.varieties.variety_table import read


def test_every_sheet_and_merged_row_is_read_and_cited(tmp_path, capsys):
    with xlsxwriter.Workbook(file := tmp_path / "品种.xlsx") as book:
        early, late = book.add_worksheet("早稻"), book.add_worksheet("晚稻")
        early.merge_range("A1:C1", "2024年品种")
        early.write_row("A3", ["品种", "审定编号", "结实率"])
        early.merge_range("A4:A5", "早1")
        early.write_row("B4", ["湘审稻2010001", 0.8])
        early.write_row("B5", ["鄂审稻2011002", 0.85])
        late.write_row("A1", ["品种", "审定编号", "结实率"])
        late.write_row("A2", ["晚1", "湘审稻2012003", 90])
        late.write_row("A4", ["", "湘审稻2012004", 70])
        book.add_worksheet("说明").write("A1", "内部资料")
    Workspace(tmp_path / "w").add("varieties", file)
    warnings = capsys.readouterr().err
    assert "品种.xlsx: the sheet '说明' is not read" in warnings
    assert ".arriving" not in warnings
    records = list(read(RawFile(file.name, file)))
    assert [one.low for one in records if isinstance(one, Observation)] == [80, 85, 90]
    assert [one.record for one in records if isinstance(one, Skipped)] == ["品种.xlsx, sheet 晚稻, row 4"]


def test_rows_are_numbered_as_lines_of_the_file(tmp_path):
    (file := tmp_path / "a.csv").write_text(
        '表1\n\n品种,特征特性\n甲1,"株高\n90厘米"\n\n,穗长20厘米\n', "utf-8"
    )
    skipped = [one.record for one in read(RawFile(file.name, file)) if isinstance(one, Skipped)]
    assert skipped == ["a.csv, row 7"]
