import gzip

import polars as pl
import pytest

from ricekg import RicekgError
from ricekg.analysis.candidates import gwas_files
from ricekg.analysis.candidates.gwas import read_peaks

SNPS = [(1, 33_000, "1e-9"), (1, 21_000, "1e-12"), (1, 9_000_000, "0.02"), (2, 15_000, "1e-7"), (2, 99, "NA")]
LAYOUTS = {
    "GAPIT": ('"SNP","Chr","Pos","P.value","H&B.P.Value"', '"S{c}_{b}",{c},{b},{p},1'),
    "PLINK": (" CHR   SNP   BP  TEST  P ", "  {c}  S{c}_{b}  {b}  ADD  {p} \n  {c}  S{c}_{b}  {b}  COV1  0 "),
    "PLINK 2": ("#CHROM\tPOS\tID\tP", "{c}\t{b}\tS{c}_{b}\t{p}"),
    "GEMMA": ("chr\trs\tps\tp_wald", "Chr0{c}\tS{c}_{b}\t{b}\t{p}"),
    "EMMAX": ("", "S{c}_{b}\t-0.4\t0.03\t{p}"),
    "Excel": ("关联分析\n标记;染色体;位置;P值", "S{c}_{b};{c};{b}\u3000;{p}"),
}


def results(folder, layout="GAPIT"):
    header, row = LAYOUTS[layout]
    lines = [header, *(row.format(c=c, b=b, p=p) for c, b, p in SNPS)]
    (path := folder / "results.txt").write_bytes("\r\n".join(lines).encode("gbk"))
    return path


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_programs_results_give_the_same_peaks(tmp_path, layout, capsys):
    peaks = read_peaks(results(tmp_path, layout), None, 100_000)["region", "name", "p_value", "snps"]
    assert peaks.rows() == [("1:21000", "S1_21000", 1e-12, 2), ("2:15000", "S2_15000", 1e-7, 1)]
    assert "1 row(s) have no P value" in capsys.readouterr().err


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "pack"), [("gbk", bytes), ("utf-16", bytes), ("utf-8-sig", gzip.compress)]
)
def test_a_long_file_is_read_in_blocks_with_one_threshold(
    tmp_path, monkeypatch, capsys, layout, encoding, pack
):
    monkeypatch.setattr(gwas_files, "_FIRST_BLOCK", 200)
    monkeypatch.setattr(gwas_files, "_BLOCK", 5_000)
    header, row = LAYOUTS[layout]
    # The first would pass among a hundred SNPs, but not among a thousand.
    snps = [(5, 7_000_000, "1e-4"), *((3, 1 + place, "0.5") for place in range(995)), *SNPS]
    text = "\r\n".join([header, *(row.format(c=c, b=b, p=p) for c, b, p in snps), "", ""])
    (path := tmp_path / "results.txt").write_bytes(pack(text.encode(encoding)))
    peaks = read_peaks(path, None, 100_000)["region", "name", "p_value", "snps"]
    assert peaks.rows() == [("1:21000", "S1_21000", 1e-12, 2), ("2:15000", "S2_15000", 1e-7, 1)]
    said = capsys.readouterr().err
    assert "1 row(s) have no P value" in said
    assert "3 of 1,000 SNPs" in said


@pytest.mark.parametrize(
    ("last", "message"),
    [("S1_5,0,001", "do not fit its header"), ("S1_5,0.5\n" * 9_000, "more than the limit")],
    ids=["ragged", "long"],
)
def test_faults_far_down_a_file(tmp_path, monkeypatch, last, message):
    monkeypatch.setattr(gwas_files, "MOST_BYTES", 100_000)
    (path := tmp_path / "results.csv").write_text("SNP,P\n" + "S1_500,0.5\n" * 8_000 + last)
    with pytest.raises(RicekgError, match=message):
        read_peaks(path, None, 100_000)


def test_results_can_be_piped_in(tiny, cli):
    done = cli(tiny, "candidates", "--gwas", "-", stdin="SNP,P\nS1_500,0.5")
    assert (done.returncode, "No SNP of standard input passes" in done.stderr) == (2, True)


def test_the_threshold_and_the_window_decide_the_peaks(tmp_path):
    assert read_peaks(results(tmp_path), 1e-8, 11_999)["region"].to_list() == ["1:21000", "1:33000"]
    assert read_peaks(results(tmp_path), 0.05, 12_000)["snps"].to_list() == [2, 1, 1]


def test_a_shortlist_keeps_the_best_and_the_traits_unplaced_genes(tiny, tmp_path):
    rows = tiny.candidates(gwas=results(tmp_path), trait="drought", top=1)
    assert rows.select("region_name", "p_value", "rank", "symbol", "distance").rows() == [
        ("S1_21000", 1e-12, 1, "SD1", 0),
        ("S1_21000", 1e-12, None, "DRO9", None),
        ("S2_15000", 1e-7, 1, rows["symbol"][2], {"RAB16A": 3_001, "WSI18": 5_000}[rows["symbol"][2]]),
    ]


def test_each_trait_of_a_study_has_its_own_peaks(tiny, tmp_path):
    (path := tmp_path / "mlm.txt").write_text("Trait,Marker,p\nPH1,S1_21000,1e-9\nPH2,S1_21000,1e-8\n")
    rows = tiny.candidates(gwas=path, trait="plant height", top=1).filter(pl.col("rank") == 1)
    assert rows["region_name", "p_value"].rows() == [("PH1: S1_21000", 1e-9), ("PH2: S1_21000", 1e-8)]


def test_a_known_gene_comes_with_its_papers(tiny):
    best = tiny.candidates("chr3:15kb±10kb", trait="plant height").row(0, named=True)
    assert (best["distance"], best["papers"]) == (3_001, ["Shorter plants with longer grains"])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("SNP,P\nS1_500,0.5", {}, "lowest P is 0.5"),
        ("SNP,P\nS1_500,7.5", {}, "logarithm"),
        ("SNP,P\nrs1,1e-9", {}, "chromosome and position"),
        ("SNP,beta\nS1_500,1", {}, "P.value"),
        ("SNP,P\nS1_500,1e-9", {"max_p": 6}, "at most 1"),
        ("SNP,P\nS1_500,1e-9", {"top": 3}, "needs a trait"),
    ],
)
def test_mistakes(tiny, tmp_path, text, options, message):
    (path := tmp_path / "results.csv").write_text(text)
    with pytest.raises(RicekgError, match=message):
        tiny.candidates(gwas=path, **options)
