import polars as pl
import pytest
from python_calamine import CalamineWorkbook

from ricekg.files.output import write_rows
from ricekg.files.tables import read_table

NAMES = ["9311", "007", "=1+1", "+A1", "-a", "@SUM(A1)", "-", "-5", "1E5", "汕优63", "'tis"]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_our_exports_read_back_as_they_were(tmp_path, suffix):
    write_rows(pl.DataFrame({"name": NAMES, "effect": -1.5}), None, file := tmp_path / f"结果.{suffix}")
    assert read_table(file, {"name": []}).rows() == [(name, "-1.5") for name in NAMES]


def test_a_users_measurements_are_numbers_in_a_workbook_and_names_are_text(tmp_path):
    rows = pl.DataFrame(
        {"name": ["9311", "7"], "code": ["007", "1.5"], "fc": ["-1.5", "2"], "p": ["1e-9", "NA"]}
    )
    write_rows(rows, None, tmp_path / "a.xlsx")
    cells = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert cells[1:] == [["9311", "007", -1.5, 1e-9], ["7", "1.5", 2.0, "NA"]]
