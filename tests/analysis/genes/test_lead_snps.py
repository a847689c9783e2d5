import pytest
from xlsxwriter import Workbook

from ricekg.analysis.candidates.region_files import read_regions
from ricekg.layers.genome.regions import parse_regions

TABLES = {
    "GAPIT": '"","SNP","Chr","Pos","P.value","traits"\n"7","id1",1,38382385,1e-9,"MLM.PH"\n',
    "GAPIT 2": "SNP,Chromosome,Position ,P.value\nid1,1,38382385,1e-9\n",
    "PLINK": " CHR    SNP         BP   A1        P \n   1    id1   38382385    A    1e-09 \n",
    "PLINK clumps": " CHR  F  SNP        BP      P  SP2\n   1  1  id1  38382385  1e-09  a(1),b(1)\n\n\n",
    "PLINK 2": "#CHROM\tPOS\tID\tREF\tP\n1\t38382385\tid1\tA\t1e-9\n",
    "GEMMA": "chr\trs\tps\tp_wald\n1\tid1\t38382385\t1e-9\n",
    "TASSEL": "Marker\tChr\tPos\tp\nNone\t\t\tNaN\nid1\t1\t38382385\t1e-9\n",
    "EMMAX": "chr01_38382385\t-0.52\t0.08\t1.2e-09\n",
    "EMMAX with places": "SNP CHR BP P\nid1 1 38382385 1e-9\n",
    "names alone": "SNP,P\n1:38382385:A:G,1e-9\n",
    "units below": "SNP,Chr,Position\n,,Mb\nid1,1,38.382385\n",
    "a comment": "# region of my QTL\nS1_38382385\n",
}


def spans(file):
    return [found[1:] for region in read_regions(file)["region"] for found in parse_regions(region)]


@pytest.mark.parametrize("program", TABLES)
def test_lead_snps_as_programs_write_them(tmp_path, program):
    (tmp_path / "peaks.txt").write_text(TABLES[program])
    assert spans(tmp_path / "peaks.txt") == [(1, 38_282_385, 38_482_385)]


def test_a_workbook_with_no_header_keeps_its_first_region(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column("B2", ["chr1:1,000-2,000", "chr2:1000-3000"])
    assert spans(tmp_path / "a.xlsx") == [(1, 1_000, 2_000), (2, 1_000, 3_000)]
