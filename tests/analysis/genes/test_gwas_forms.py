"""One signal, as different programs and papers write it."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ricekg import RicekgError
from ricekg.analysis.candidates import gwas_files
from ricekg.analysis.candidates.gwas import read_peaks
from ricekg.analysis.candidates.peaks import find_peaks
from ricekg.core.notes import collecting


@pytest.fixture
def peaks(tmp_path):
    def read(text, max_p=None, **columns):
        (path := tmp_path / "results.txt").write_text(text, encoding="utf-8")
        return read_peaks(path, max_p, 100_000, columns)

    return read


@pytest.mark.parametrize(
    "text",
    [
        '"SNP","CHROM","POS","Effect","SE","GL.FarmCPU"\n"s",3,16000000,0.4,0.05,1e-12',
        "Chromosome\tPosition\t-log10(Pvalue)\n3\t16000000\t12",
        "Chr,Pos,−log₁₀(P)\n3,16000000,12\n4,5000000,-9",
        "Chr,Pos,log10P\n3,16000000,-12",
        "#CHROM\tPOS\tID\tTEST\tNEG_LOG10_P\n3\t16000000\t.\tADD\t12\n4\t5000000\t.\tPC1\t90",
        "CHROM GENPOS ID TEST LOG10P\n3 16000000 s ADD 12",
        "Chr\tSNP\tbp\tA1\tA2\tFreq\tb\tse\tp\n3\ts\t16000000\tA\tG\t0.2\t1\t1\t1e-12",
        "Trait\tMarker\tLocus\tSite\tp\nGL\tNone\t\t\tNaN\nGL\ts\t3\t16000000\t1.0E-12",
        "Trait\tMarker\tLocus\tLocus_pos\tmarker_F\tmarker_p\nGL\ts\t3\t16000000\t9\t1e-12",
        "chr\trs\tps\tp_wald\n-9\tS3_16000000\t-9\t1e-12\n-9\tother\t-9\t1e-20",
        "SNP,Chr,Pos,P\nS4_100000,4,500000,0.5\nS5_5000000,0,0,1e-20\ns,3,16000000,1e-12",
        "SNP,Chr,Pos,P\ns,NC_029258.1,1.6e+07,1e-12",
        "SNP,P\nAP014959.1_16000000,1e-12",
        "Chr,Position (Mb),P\nChr.3,16.0,1e-12",
        "Chr;Pos_Mb;P\n3;16,000;1e-12",
        'Chr,Pos (kb),P\n3,"16,000",1e-12',
        "Chr;Pos;P\n3;16.000.000;1e-12",
        "Chr,Pos,P\n3,16 Mb,1e-12\nNote: on IRGSP-1.0",
        "Chr,Position,Position,P\n,cM,Mb,\n3,81.5,16,1e-12",
        "Chr,Position,Position (bp),P\n3,81.5,16000000,1e-12",
        "SNP,Chr,Position (cM),P\nS3_16000000,3,81.5,1e-12",
    ],
)
def test_layouts(peaks, text):
    assert peaks(text)["region", "p_value"].rows() == [("3:16000000", pytest.approx(1e-12, abs=0))]


@pytest.mark.parametrize(
    "written",
    ["<1.2e-9", "< 1.2E-09", "≤1.2e-9", "1.2×10-9", "1.2 x 10^-9", "1.2*10^(-9)", "1.2 × 10⁻⁹", "1,2E−09**"],
)
def test_p_values_as_papers_print_them(peaks, written):
    found = peaks(f"Chr\tPos\tP\n3\t16000000\t{written}\n4\t5000000\t>0.05\n5\t5000000\tns\n6\t5000000\t-9")
    assert found["region", "p_value"].rows() == [("3:16000000", pytest.approx(1.2e-9, abs=0))]


def test_p_values_too_small_for_a_float_still_choose_the_lead(peaks):
    text = "Chr,Pos,P\n3,16000000,2e-350\n3,16001000,5e-400\n3,16002000,1e-300"
    assert peaks(text)["region", "snps"].rows() == [("3:16001000", 3)]


@pytest.mark.parametrize("is_sorted", [False, True])
@pytest.mark.parametrize(
    ("test", "others"),
    [("DOM", ["PC1"]), ("REC", ["SEX"]), ("GENO_2DF", ["HOM", "HET"]), ("ADD", ["ADDxPC1", "DOM"])],
)
def test_plinks_covariates_are_no_snps(peaks, monkeypatch, test, others, is_sorted):
    monkeypatch.setattr(gwas_files, "_FIRST_BLOCK", 200)
    rows = [
        (n * 10**6, one, 1e-70 if one != test else 1e-9 if n == 7 else 0.5)
        for n in range(1, 21)
        for one in (test, *others)
    ]
    rows.sort(key=lambda row: row[2] if is_sorted else 0)
    with collecting() as notes:
        found = peaks(" CHR BP TEST P\n" + "".join(f"   1 {at}  {one} {p}\n" for at, one, p in rows))
    assert found["region"].to_list() == ["1:7000000"]
    assert any("1 of 20 SNPs" in str(one) for one in notes)


@pytest.mark.parametrize(
    ("text", "why", "columns"),
    [
        ("Chr,Pos,P\n3,16.0,1e-12", "position_unit_unknown", {"position_mb": "Pos"}),
        ("Chr,Pos,P\n3,16000,1e-12\n4,9000,1\n5,800,1", "position_unit_unknown", {"position_kb": "Pos"}),
        ("Chr,Pos,P\n3,16000000,12", "p_over_one", {"log_p": "P"}),
        ("Chr,Pos,P\n3,16000000,-12", "p_over_one", {"log_p": "P"}),
        ("Chr,Pos,GL\n3,16000000,1e-12", "no_gwas_p", {"p": "GL"}),
        ("Chr,Pos,GL.GLM,GL.MLM\n3,16000000,1,1e-12", "several_for_role", {"p": "GL.MLM"}),
        ("Chr,Pos,Test,P\n3,16000000,x,1e-12", "no_snp_test", {"test": ""}),
        ("s 3 16000000 12", "no_usable_snp", {"chromosome": "2", "position": "3", "log_p": "4"}),
        ("Chr,Position (cM),P\n3,105,1e-12", "genetic_positions", None),
        ("Chr,Pos,P\n3,16000000,1e-12\n4,5000000,very low", "unreadable_p", None),
        ("Chr,Pos,P\nNC_089037.1,16000000,1e-12", "accession_of_other_assembly", None),
        ("Chr,Pos,P\n3,16000000,1e-12\n1,44000000,0.9", "other_assembly", None),
        ("Chr,Pos,P,Build\n3,16000000,1e-12,MSU6", "other_build_stated", None),
        ("SNP,P\n1_20,1e-9\n2_1500,1\n3_7,1", "no_usable_snp", None),
    ],
)
def test_what_is_unsure_is_refused_until_the_user_says(peaks, text, why, columns):
    with pytest.raises(RicekgError) as refusal:
        peaks(text)
    assert refusal.value.message.id == why
    if columns:
        assert peaks(text, **columns)["region"].to_list() == ["3:16000000"]


def scan(strengths, step=40_000):
    rows = (f"3,{10**7 + n * step},{strength}" for n, strength in enumerate(strengths))
    return "\n".join(["Chr,Pos,-log10(P)", *rows])


def test_a_broad_signal_is_one_peak_that_spans_it(peaks):
    slope = [7, 1, 1, 1, 8, 10, 9, 12, 14, 13, 17, 19, 18]
    found = peaks(scan([*slope, 22, *reversed(slope)]), 1e-6)
    assert found["region", "snps", "peak_start", "peak_end"].rows() == [
        ("3:10520000", 21, 9_900_000, 11_140_000)
    ]


@pytest.mark.parametrize("between", [1, 7])
def test_two_signals_with_a_valley_between_stay_two(peaks, between):
    found = peaks(scan([20, 40, 20, *[between] * 9, 18, 30, 18]), 1e-6)
    assert found["region"].to_list() == ["3:10040000", "3:10520000"]


@given(st.dictionaries(st.integers(1, 300), st.integers(5, 40), min_size=1, max_size=40))
def test_each_snp_is_in_one_peak(strengths):
    snps = pl.DataFrame({"position": list(strengths), "strength": list(strengths.values())})
    snps = snps.with_columns(trait=None, chromosome=1).sort("strength", descending=True)
    found = find_peaks(snps, 10)
    assert found["snps"].sum() == len(strengths)
    spans = found["first_lead", "last_lead"].rows()
    assert all(any(first - 10 <= at <= last + 10 for first, last in spans) for at in strengths)


@pytest.mark.parametrize("given_as", ["gwas", "file"])
def test_a_peak_with_no_genes_keeps_its_nearest(tiny, tmp_path, given_as):
    (path := tmp_path / "a.csv").write_text("SNP,Chr,Pos,P\na,1,16000,1e-20\nb,1,21000,1e-9")
    rows = tiny.candidates(**{given_as: path}, window=1_000, trait="plant height", top=1)
    nearest = rows.filter(placement="nearest, outside region")
    assert sorted(nearest["region", "start", "rank"].rows()) == [
        ("1:16000", 10_000, None),
        ("1:16000", 20_000, None),
    ]


@pytest.mark.parametrize("given_as", ["gwas", "file"])
def test_trait_codes_are_kept_as_labels_and_a_typed_trait_applies(tiny, tmp_path, given_as):
    (path := tmp_path / "a.csv").write_text("Trait,SNP,P\nMLM.X1,S1_21000,1e-9\nsalt,S1_21000,1e-8")

    def cases(**options):
        rows = tiny.candidates(**{given_as: path}, **options)
        return rows["region_name", "trait"].unique(maintain_order=True).rows()

    assert cases() == cases(top=1) == [("MLM.X1: S1_21000", None), ("S1_21000", "salt")]
    assert cases(trait="drought") == [("MLM.X1: S1_21000", "drought"), ("salt: S1_21000", "drought")]


def test_columns_from_the_terminal(tiny, cli):
    asked = ("candidates", "--gwas", "-", "--column", "log_p=GL", "--column", "position_kb=At")
    done = cli(tiny, *asked, "--format", "csv", stdin="Chr,At,GL\n1,21,9")
    assert "1:21000" in done.stdout
