import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from ricekg import RicekgError, Workspace
from ricekg.files.output import write_rows

SD1, D61, PI9 = "Os01g0100200", "Os01g0100500", "Os06g0286700"


@pytest.mark.parametrize(
    "separator", [",", ", ", "，", "、", ";", "；", " ", "\t", "\r\n", "|", "/", "\u3000"]
)
def test_any_separator_and_any_kind_of_id(tiny, separator):
    names = ["sd1", "LOC_Os01g01020.1", "OsHKT1;5", "Os06t0286700-01"]
    rows = tiny.genes(separator.join(names))
    assert rows.select("input", "id").rows() == list(zip(names, [SD1, SD1, "Os01g0900000", PI9], strict=True))


def test_unmatched_ambiguous_and_repeated_names_keep_their_places(tiny):
    rows = tiny.genes("no such thing", "GS3", "", "sd 1", "sd 1")
    assert rows["input"].to_list() == ["no such thing", "GS3", "GS3", "", "sd 1", "sd 1"]
    assert rows["status"].to_list() == [
        "unmatched",
        "ambiguous",
        "ambiguous",
        "unmatched",
        "matched",
        "matched",
    ]
    last = rows.row(-1, named=True)
    assert (last["msu"], last["start"]) == (["LOC_Os01g01020"], 20_000)
    assert (last["description"], last["traits"]) == (
        "Gibberellin oxidase.",
        ["drought tolerance", "plant height"],
    )


@settings(max_examples=30)
@given(st.lists(st.text("sd1GS3,; 、/\n*", max_size=8), max_size=5))
def test_every_input_gets_a_row(tiny, texts):
    table = pl.DataFrame({"gene": texts, "place": range(len(texts))}, schema={"gene": str, "place": int})
    places = tiny.genes(table, column="gene")["place"]
    assert places.unique(maintain_order=True).to_list() == list(range(len(texts)))


@pytest.mark.parametrize(
    "text",
    [
        "gene,fold\nsd1,1.5\nD61,2\nPi9,2\n",
        "My experiment,2026\n基因;fold\nsd1;1.5\nD61;2\nPi9;2\n",
        "fold\tMSU7 or other name\n1.5\tsd1\n2\tD61\n2\tPi9\n",
        f",fold\n{SD1},1.5\n{D61},2\n{PI9},2\n",
        f"fold\tp\n{SD1}\t1.5\t0\n{D61}\t2\t0\n{PI9}\t2\t0\n",
        f'"fold"\n"{SD1}" 1.5\n"{D61}" 2\n"{PI9}" 2\n',
        '"gene" "fold"\n"1" "sd1" 1.5\n"2" "D61" 2\n"3" "Pi9" 2\n',
        "hit\tfold\n1\tsd1\t1.5\n2\tD61\t2\n3\tPi9\t2\n",
        "gene fold\nsd1 1.5\nD61 2\nPi9 2\n",
        f"RAP,symbol,fold\n{SD1},,1.5\n,D61,2\n{PI9},Pi9,2\n",
        f"{SD1},1.5\n{D61},2\n{PI9},2\n",
    ],
)
def test_a_table_keeps_its_other_columns(tiny, tmp_path, text):
    (file := tmp_path / "genes.csv").write_bytes(text.encode("gbk"))
    rows = tiny.genes(file=file)
    fold = "fold" if "fold" in text else "column_2"
    assert rows.select("id", fold).rows() == [(SD1, "1.5"), (D61, "2"), (PI9, "2")]


@pytest.mark.parametrize(
    "text",
    [
        "sd1,D61,Pi9",
        "sd1\nD61、Pi9\n",
        "sd1, D61\nPi9\n",
        "sd1\nD61,Pi9",
        "# mine\ngene\nsd1\n\nD61\nPi9",
        "sd1 D61 Pi9",
        '"x"\n"1" "sd1"\n"2" "D61"\n"3" "Pi9"\n',
    ],
)
def test_a_loose_list_loses_no_gene(tiny, tmp_path, text):
    (file := tmp_path / "genes.csv").write_text(text, encoding="utf-8-sig")
    assert tiny.genes(file=file)["id"].to_list() == [SD1, D61, PI9]


def test_a_workbook_with_a_clashing_column(tiny, tmp_path):
    pl.DataFrame({"id": ["a", "b"], "Target": ["Pi9", "sd1"]}).write_excel(file := tmp_path / "genes.xlsx")
    assert tiny.genes(file=file).select("id", "your_id").rows() == [(PI9, "a"), (SD1, "b")]
    assert tiny.genes(file=file, column="id")["status"].to_list() == ["unmatched"] * 2


def test_a_ragged_table_and_a_list_over_the_limit_are_refused(tiny, tmp_path):
    (file := tmp_path / "genes.csv").write_text("fold,p\nsd1,1.5,0.1\n")
    with pytest.raises(RicekgError):
        tiny.genes(file=file, column="gene")
    with pytest.raises(RicekgError, match="limit of 200,000 names"):
        tiny.genes(["sd1"] * 200_001)


def test_a_real_spreadsheet(real_workspace, real_data):
    rows = real_workspace.genes(file=real_data / "ricedata/gene_list_2018.xlsx")
    assert rows["GeneID"].n_unique() >= 2_350
    assert (rows["status"] == "unmatched").mean() < 0.02
    assert rows.row(0, named=True)["msu"] == ["LOC_Os12g44380"]


def test_a_pandas_frame(tiny):
    table = pl.DataFrame({"hit": ["Pi9", "sd1"], "p": [0.1, 0.2]}).to_pandas()
    assert tiny.genes(table).select("id", "p").rows() == [(PI9, 0.1), (SD1, 0.2)]


@pytest.mark.parametrize("width", [1, 2])
def test_genes_on_several_sheets_say_which(tiny, tmp_path, width):
    with xlsxwriter.Workbook(file := tmp_path / "genes.xlsx") as book:
        for title, genes in (("up", ["sd1", "D61"]), ("down", ["Pi9"])):
            sheet = book.add_worksheet(title)
            for number, row in enumerate([["gene", "fold"], *([gene, 2] for gene in genes)]):
                sheet.write_row(number, 0, row[:width])
    assert tiny.genes(file=file).select("id", "sheet").rows() == [(SD1, "up"), (D61, "up"), (PI9, "down")]


def test_a_bare_number_is_no_symbol(tmp_path):
    (file := tmp_path / "genes.txt").write_text(
        f"Trait Gene Id\tCGSNL Gene Symbol\tChromosome No.\tRAP ID\tTrait Ontology\n7\t1\t1\t{SD1}\t\n"
    )
    workspace = Workspace(tmp_path / "w")
    workspace.add("oryzabase", file)
    workspace.build()
    assert workspace.find("1")["id"].to_list() == [SD1]
    rows = workspace.genes("1", SD1, "-1")
    assert rows.select("input", "id").rows() == [("1", None), (SD1, SD1), ("-1", None)]


def test_ids_as_pipelines_and_papers_write_them(tiny):
    names = [
        *("gene:Os01g0100200", "transcript:Os01t0100200-02", "dosa:Os01t0100200-02", "ID=gene:Os01g0100200"),
        *("LOC_Os01g01020.MSUv7.0", "LOC_Os01g01020.1.MSUv7.0", ">LOC_Os01g01020.1.p", "Os01t0100200-01-E1"),
        *("OSNPB_010100200", "gene-OSNPB_010100200", "gene-SD1", "SD1†", "LOC_Os01g01020†", "Os01g0100200ᵃ"),
        *("LOC_Os01g01020*", "LOC_Os01g01020(SD1)", "LOC_Os01g01020 （SD1, GA20ox2）", "SD1 (Os01g0100200)"),
    ]
    assert tiny.genes(names).select("input", "id").rows() == [(name, SD1) for name in names]
    assert set(tiny.find(*names)["id"]) == {SD1}
    assert tiny.genes("Os01g0100200-AS1", "Os01g01002000", "OSNPB_130100200")["id"].count() == 0
    assert tiny.genes("Os01g01002*")["id"].to_list() == [SD1]


@pytest.mark.parametrize(
    ("header", "other"),
    [("sample_2", ("D61",) * 3), ("code", ("D61", "D61", "Pi9")), ("target", (D61, PI9, SD1))],
)
def test_samples_and_other_genes_fill_no_gap(tiny, header, other):
    assert tiny.genes(pl.DataFrame({"gene": [SD1, "-", PI9], header: other}))["id"].to_list() == [
        SD1,
        None,
        PI9,
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,yield\nD61,1\nPi9,2\n", "No column"),
        ("id,yield\nD61,1\nD62,2\nD61,3\n", "No column"),
        ("Marker\tLocus\tSite\tp\nid1\t1\t100\t0.5\n", "markers"),
        ("品系\nD61\nPi9\n", "No column"),
        ("S1_100\t0.1\t0.5\nS1_200\t0.2\t0.01\n", "No column"),
        ("#CHROM\tPOS\tID\tP\n1\t100\tS1_100\t0.5\n", "markers"),
        (" CHR  SNP  BP  P\n 1  S1_100  100  0.5\n 1  S1_200  200  0.1\n", "markers"),
    ],
)
def test_a_table_of_something_else_is_refused(tiny, tmp_path, text, message):
    (file := tmp_path / "other.txt").write_text(text, encoding="utf-8")
    with pytest.raises(RicekgError, match=message):
        tiny.genes(file=file)


@pytest.mark.parametrize(
    "text",
    [
        "Gene ID\tlog2FC\r\nsd1\t-1.8\r\nD61\t2,2\r\nPi9\tNA\r\n",
        "Target\tnote\nsd1\tshort plants\nD61\t\nPi9\tblast",
        "sd1\t1.5\nD61\nPi9\t2",
        f"1\t{SD1}\tsd1\t0.1\n2\t{D61}\tD61\t0.2\n3\t{PI9}\tPi9\t1e-5",
        "sd1 1.5\nD61 -2\nPi9 3",
        "基因\nsd1\nD61\nPi9",
        "sd1\tD61\nPi9",
        "sd 1\nD 61\nPi 9",
    ],
)
def test_pasted_columns_give_only_their_genes(tiny, text):
    assert tiny.genes(text)["id"].to_list() == [SD1, D61, PI9]


def test_decimal_commas_come_back_as_written(tiny, tmp_path):
    (file := tmp_path / "genes.csv").write_text("gene;log2FC\nsd1;-1,8\nD61;2,2\n")
    write_rows(tiny.genes(file=file), None, output := tmp_path / "annotated.csv")
    assert pl.read_csv(output)["log2FC"].to_list() == ["-1,8", "2,2"]
