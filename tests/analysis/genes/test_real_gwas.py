"""Real outputs of GWAS and QTL programs, and public catalogues."""

import pytest

from ricekg import RicekgError
from ricekg.analysis.candidates.gwas import read_peaks
from ricekg.analysis.candidates.region_files import read_regions
from ricekg.layers.genome.regions import parse_regions

WX, AN1 = "6:1765761", "4:16734541"
AWN = "riceg2g/HZ_Awn_length"


@pytest.fixture
def qtl(real_data):
    return real_data / "breeding" / "qtl"


@pytest.mark.parametrize(
    ("file", "columns", "strongest"),
    [
        ("gwas_outputs/gemma_amylose.assoc.txt.gz", {}, [WX]),
        ("gwas_outputs/gemma_plant_height.assoc.txt.gz", {}, ["1:38112582"]),
        ("gwas_outputs/gemma_seed_length.assoc.txt.gz", {}, ["3:16075626", "3:16708132"]),
        ("gwas_outputs/plink19_amylose.qassoc.gz", {}, [WX]),
        ("gwas_outputs/plink19_amylose_chr6.assoc.linear.gz", {}, [WX]),
        ("gwas_outputs/plink2_amylose.glm.linear.gz", {}, [WX]),
        ("gwas_atlas/associations_subset.tsv.gz", {}, ["5:5371772"]),
        (f"{AWN}.FarmCPU_signals.csv", {}, ["4:16453059", AN1]),
        (f"{AWN}.FarmCPU.peak", {}, ["4:16453059"]),
        (f"{AWN}.MLM.peak", {"chromosome": "2", "position": "3", "log_p": "4"}, [AN1]),
    ],
)
def test_the_strongest_peaks(qtl, file, columns, strongest):
    peaks = read_peaks(qtl / file, None, 100_000, columns)
    assert peaks["region"].head(len(strongest)).to_list() == strongest


@pytest.mark.parametrize(
    ("file", "why"),
    [
        ("gwas_outputs/emmax_amylose.ps.gz", "no_usable_snp"),
        ("gwas_outputs/rdp1_irgsp1.bim.gz", "no_gwas_p"),
        ("gwas_outputs/tassel3_nsftv_mlm.txt.gz", "no_gwas_p"),
        ("gwas_outputs/tassel3_nsftv_mlm_stats.txt.gz", "other_assembly"),
        ("gwas_outputs/wheat_GAPIT.Association.Filter_GWAS_results.csv", "other_assembly"),
        ("gwas_outputs/wheat_GAPIT.Association.GWAS_Results.MLM.PlantHeight.csv.gz", "other_assembly"),
        (f"{AWN}.MLM.peak", "no_usable_snp"),
    ],
)
def test_results_that_are_refused(qtl, file, why):
    with pytest.raises(RicekgError) as refusal:
        read_peaks(qtl / file, None, 100_000)
    assert refusal.value.message.id == why


@pytest.mark.parametrize(
    ("file", "columns", "count", "first"),
    [
        ("Gramene_Rice_QTL.csv", {}, 8_216, (1, 10_121_499, 10_122_731)),
        ("Rice_QTL.sample.dat", {}, 20, (1, 10_121_499, 10_122_731)),
        ("ricegplex/all_lead_markers_final.annotated.noredu.tsv", {}, 6_271, (1, 31_071, 31_071)),
        ("ricegplex/public_GWAS_all.tsv", {}, 2_324, (1, 464_286, 464_286)),
        (
            f"{AWN}.winqtlcart.peak",
            {"chromosome": "2", "start_mb": "3", "end_mb": "4"},
            54,
            (1, 40.7e6, 40.8e6),
        ),
        (
            "riceg2g/RAP_Step2_HZ_Awn_length.FarmCPUpeak_info",
            {"region": "Geno_pos"},
            1_494,
            (2, 15_799_472, 15_800_068),
        ),
    ],
)
def test_tables_of_regions(qtl, file, columns, count, first):
    regions = read_regions(qtl / file, columns)["region"]
    assert (len(regions), parse_regions(regions[0], 0)[0][1:]) == (count, first)


@pytest.mark.parametrize(
    ("file", "why"),
    [
        ("QTLInformationTable_Qtaro.csv", "other_assembly"),
        ("gwas_atlas/trait_info_combined.csv", "bad_region_line"),
        ("gwas_outputs/plink19_amylose_chr6.assoc.linear.gz", "scan_as_regions"),
        (f"{AWN}.winqtlcart.peak", "bad_region_line"),
        ("riceg2g/RAP_Step2_HZ_Awn_length.FarmCPUpeak_info", "no_region_header"),
    ],
)
def test_tables_that_are_refused(qtl, file, why):
    with pytest.raises(RicekgError) as refusal:
        read_regions(qtl / file)
    assert refusal.value.message.id == why


def test_the_amylose_peak_leads_to_waxy(qtl, real_workspace):
    results = qtl / "gwas_outputs/gemma_amylose.assoc.txt.gz"
    best = real_workspace.candidates(gwas=results, trait="amylose content", top=1).row(0, named=True)
    assert (best["region"], best["id"], best["distance"]) == (WX, "Os06g0133000", 0)


def test_a_code_is_not_taken_for_the_term_that_shares_it(real_workspace, tmp_path):
    (path := tmp_path / "mlm.csv").write_text("Trait,SNP,P\nAC,S6_1765761,1e-20")
    assert real_workspace.candidates(gwas=path)["trait"].count() == 0
