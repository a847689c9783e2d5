from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.analysis.candidates.region_files import read_regions
from ricekg.layers.genome.regions import parse_regions


def spans(text, window=None):
    return [region[1:] for region in parse_regions(text, window)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Chr01:1523625-1770814", (1, 1_523_625, 1_770_814)),
        ("chr7:6.0-6.9Mb", (7, 6_000_000, 6_900_000)),
        ("chr7: 6.0 Mb – 6.9 Mb", (7, 6_000_000, 6_900_000)),
        ("chr7:600000-1.2Mb", (7, 600_000, 1_200_000)),
        ("chr7:600kb-1.2M", (7, 600_000, 1_200_000)),
        ("3:8,878,386..8,907,753", (3, 8_878_386, 8_907_753)),
        ("ｃｈｒ３：１００～２００", (3, 100, 200)),
        ("第3号染色体 1.5至2Mb", (3, 1_500_000, 2_000_000)),
        ("chr12 100 200", (12, 100, 200)),
        ("chr3:16.7Mb±200kb", (3, 16_500_000, 16_900_000)),
        ("chr3:50000 +/- 100kb", (3, 1, 150_000)),
        ("S3_16700000", (3, 16_600_000, 16_800_000)),
        ("chr3:16-17bp", (3, 16, 17)),
        ("chr9:20Mb-52", (9, 20_000_000, 23_012_720)),
        ("chr9:1Mb-2000000", (9, 1_000_000, 2_000_000)),
        ("chr9", (9, 1, 23_012_720)),
    ],
)
def test_regions_as_people_type_them(text, expected):
    assert spans(text) == [expected]


@pytest.mark.parametrize("separator", [",", ", ", " ", ";", "，", "、", "\n"])
@pytest.mark.parametrize("prefix", ["chr", ""])
def test_several_at_once(separator, prefix):
    text = f"{prefix}1:1,000-2,000{separator}{prefix}10:5-6kb"
    assert spans(text, window=10) == [(1, 990, 2_010), (10, 4_990, 6_010)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chr13:1-100", "no chromosome 13"),
        ("chr1:6.9-6.0Mb", "after the end"),
        ("chr1:200-100", "after the end"),
        ("chr1:6.1-6.9", "Add a unit"),
        ("chr9:30-31Mb", "ends at 23,012,720"),
        ("chr9:50-52Mb", "ends at 23,012,720"),
        ("chr9:50Mb-52", "ends at 23,012,720"),
        ("chr9:50000-52000kb", "ends at 23,012,720"),
        ("chr9:52-20Mb", "after the end"),
        ("chr3:16-17", "Add a unit, as in 17Mb"),
        ("chr3:16", "Add a unit"),
        ("chr3:16±200kb", "Add a unit"),
        ("chr1:10-20cM", "Cannot read"),
        ("chr1:100-", "Cannot read"),
        ("chr1:1,00-2,00", "Cannot read"),
        ("", "Cannot read"),
    ],
)
def test_mistakes_are_refused(text, message):
    with pytest.raises(RicekgError, match=message):
        parse_regions(text)


@given(st.integers(1, 12), st.integers(100, 10**7), st.integers(0, 10**7), st.sampled_from(["", ","]))
def test_what_is_written_is_read_back(chromosome, start, length, commas):
    assert spans(f"{chromosome}:{start:{commas}}-{start + length:{commas}}") == [
        (chromosome, start, start + length)
    ]


@given(st.lists(st.sampled_from([*"0129:-,. _±e", "chr", "Mb", "kb", "000"]), max_size=12).map("".join))
def test_any_text_gives_sound_regions_or_a_clear_error(text):
    with suppress(RicekgError):
        assert all(1 <= chromosome <= 12 and start <= max(end, 1) for chromosome, start, end in spans(text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.bed", "track name=qtl\nchr01\t999\t2000\tq1\t0\t+\n"),
        ("a.txt", "# mine\n1:1,000-2,000\n"),
        ("a.csv", "定位结果\n区间,性状\nchr1:1000-2000,株高\n"),
        ("a.csv", "QTL,Chr,Interval,Start (kb),End (kb)\nq1,1.0,RM1-RM2,1,2\n"),
        ("a.txt", "chr start end\n1 1000 2000\n"),
    ],
)
def test_files(tmp_path, name, text):
    (file := tmp_path / name).write_bytes(text.encode("gbk"))
    assert [spans(region) for region in read_regions(file)["region"]] == [[(1, 1_000, 2_000)]]


def test_a_workbook_of_peaks(tmp_path):
    pl.DataFrame({"SNP": ["s1"], "CHR": [2], "BP": [500_000], "Trait": ["株高"]}).write_excel(
        tmp_path / "a.xlsx"
    )
    assert read_regions(tmp_path / "a.xlsx").rows() == [("2:500000", "株高", "s1")]


def test_a_table_in_megabases_must_say_so(tmp_path):
    (file := tmp_path / "a.csv").write_text("QTL,Chr,Start,End\nqGL3,3,16,17\n")
    with pytest.raises(RicekgError, match=r"Start \(Mb\)"):
        spans(read_regions(file)["region"][0])


@pytest.mark.parametrize(
    ("text", "may_be_kb"),
    [("chr1:38000-39000", True), ("chr1:38000-39000bp", False), ("chr9:38000-39000", False)],
)
def test_bare_numbers_are_bases_and_a_possible_kb_is_pointed_out(capsys, text, may_be_kb):
    assert spans(text)[0][1:] == (38_000, 39_000)
    assert ("If you meant kb" in capsys.readouterr().err) == may_be_kb


def test_position_zero_is_the_first_base():
    assert spans("chr1:0-0bp") == [(1, 1, 1)]
