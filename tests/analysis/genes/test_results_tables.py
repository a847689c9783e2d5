import polars as pl
import pytest
import xlsxwriter

from ricekg import RicekgError

# Gene, log2 fold change, raw P and adjusted P. WSI18 changes too little, and Pi9 is not significant.
RESULTS = [
    ("RAB16A", 3.5, 1e-9, 6e-9),
    ("D61", 1.2, 1e-4, 2e-4),
    ("SD1", -2.5, 1e-5, 3e-5),
    ("WSI18", 0.4, 0.001, 0.0015),
    ("Pi9", 2.0, 0.045, 0.054),
    ("OsHKT1;5", 0.1, 0.9, 0.9),
]
CUFFDIFF = "test_id\tgene\tsample_1\tsample_2\tstatus\tlog2(fold_change)\tp_value\tq_value"


def lines(header, row, results=RESULTS):
    rows = (row.format(g=g, f=f, p=p, q=q, n=n, ratio=2**f) for n, (g, f, p, q) in enumerate(results))
    return "\n".join((header, *rows)) + "\n"


def summary(terms):
    lists = terms.explode("symbols").group_by("direction").agg(pl.col("symbols").unique().sort())
    return dict(lists.rows()), *terms.select("background", "background_size").unique().rows()


RIGHT = ({"up": ["D61", "RAB16A"], "down": ["SD1"]}, ("tested", 6))


@pytest.fixture
def enriched(tiny, tmp_path):
    def run(text, **options):
        (file := tmp_path / "results.csv").write_text(text, encoding="utf-8")
        return summary(tiny.enrich(file=file, **options))

    return run


@pytest.mark.parametrize(
    "text",
    [
        lines('"","baseMean","log2FoldChange","lfcSE","pvalue","padj"', '"{g}",9,{f},1,{p},{q}')
        + '"DRO9",0,NA,NA,NA,NA\n',
        lines("logFC\tlogCPM\tPValue\tFDR", "{g}\t{f}\t5\t{p}\t{q}"),
        lines('"logFC" "AveExpr" "P.Value" "adj.P.Val"', '"{g}" {f} 5 {p} {q}'),
        lines(CUFFDIFF, "XLOC_{n}\t{g}\tWT\tMT\tOK\t{f}\t{p}\t{q}").replace("3.5", "inf")
        + "XLOC_9\tDRO9\tWT\tMT\tNOTEST\t0\t1\t1\n",
        lines("基因\tlog2(KO/WT) x\tlog2FC(KO/WT)\t校正P值", "{g}\t0\t{f}\t{q}").replace(".", ","),
        lines("gene\tavg_log2FC\tp_val\tp_val_adj\t-log10(padj)", "{g}\t{f}\t{p}\t{q}\t7").replace(
            "6e-09", "<1e-8"
        ),
        lines("gene\tFold Change\tq-value", "{g}\t{ratio}\t{q}"),
        lines("gene\tlogFC\tPValue", "{g}\t{f}\t{p}"),
    ],
)
def test_up_and_down_are_tested_apart_against_the_tested_genes(enriched, text):
    assert enriched(text) == RIGHT


def test_limits_can_be_changed_and_the_table_taken_as_a_list(enriched):
    text = lines("gene,logFC,FDR", "{g},{f},{q}")
    assert list(enriched(lines("gene,logFC,PValue", "{g},{f},{p}", RESULTS[:3]))[0]) == [None]
    assert enriched(text, max_padj=0.1, min_log2fc=1.5)[0] == {"up": ["Pi9", "RAB16A"], "down": ["SD1"]}
    assert len(enriched(text, as_list=True, whole_genome=True)[0][None]) == 6
    assert enriched(lines("gene,F,adj.P.Val", "{g},3,{q}"))[0] == {
        "changed": ["D61", "RAB16A", "SD1", "WSI18"]
    }


@pytest.mark.parametrize("kept", [RESULTS[:4], [*RESULTS[:3], ("Pi9", 2, 0.8, 0.9)]])
def test_a_table_cut_by_p_or_fold_is_no_background(enriched, kept):
    lists, (background, _), *_ = enriched(lines("gene,logFC,FDR", "{g},{f},{q}", kept))
    assert (lists, background) == (RIGHT[0], "unknown")


@pytest.mark.parametrize(
    ("text", "contrast"),
    [
        (lines("gene,LN_log2FC,LN_padj,B_vs_C_log2FC,B_vs_C_padj", "{g},0,1,{f},{q}"), "B_vs_C"),
        (lines("gene,logFC,FDR,time", "{g},{f},{q},6h\n{g},0,1,12h"), "6h"),
        (lines(CUFFDIFF, "X{n}\t{g}\tWT\tMT\tOK\t{f}\t{p}\t{q}\nX{n}\t{g}\tWT\tD1\tOK\t5\t0\t0"), "MT vs WT"),
    ],
)
def test_one_of_several_comparisons_must_be_chosen(enriched, text, contrast):
    with pytest.raises(RicekgError, match="several comparisons"):
        enriched(text)
    assert enriched(text, contrast=contrast) == RIGHT


@pytest.mark.parametrize(("titles", "contrast"), [(("up", "all"), None), (("leaf", "root"), "root")])
def test_sheets_are_comparisons_unless_they_are_parts_of_one(tiny, tmp_path, titles, contrast):
    with xlsxwriter.Workbook(file := tmp_path / "results.xlsx") as book:
        for title, rows in zip(titles, (RESULTS[:2], RESULTS), strict=True):
            sheet = book.add_worksheet(title)
            for number, row in enumerate([("gene", "logFC", "PValue", "FDR"), *rows]):
                sheet.write_row(number, 0, row)
    assert summary(tiny.enrich(file=file, contrast=contrast)) == RIGHT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines("gene,logFC,FDR", "{g},{f},{q}\n{g},0,1"), "several comparisons"),
        (lines("gene,logFC.a,logFC.b,FDR", "{g},{f},1,{q}"), "Several columns"),
        (lines("gene,logFC,PValue", "{g},{f},{p}", [*RESULTS[:3], ("Pi9", 2, 0.8, 0)]), "raw P"),
        ("gene,logFC,FDR,change\nD61,2,0.01,up\nSD1,3,0.01,down\n", "signs"),
        (lines("gene,FoldChange,FDR", "{g},{f},{q}"), "not clear"),
        (lines("gene,logFC,FDR", "{g},{q},{f}"), "no P value"),
        (lines("gene,logFC,FDR", "{g},{f},1"), "No row has"),
    ],
)
def test_what_is_unclear_is_refused(enriched, text, message):
    with pytest.raises(RicekgError, match=message):
        enriched(text)


def test_a_frame_with_genes_as_its_index_and_the_figure(tiny):
    table = pl.DataFrame(RESULTS, ["gene", "log2FoldChange", "pvalue", "padj"], orient="row")
    terms = tiny.enrich(table.to_pandas().set_index("gene"))
    assert summary(terms) == RIGHT
    figure = tiny.dot_plot(terms, "svg").decode()
    assert all(
        words in figure for words in ("up-regulated", "down-regulated", "Background: the genes tested")
    )
