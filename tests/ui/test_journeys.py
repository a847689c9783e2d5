"""What a visitor does with the sample, in real Chromium."""

import csv
import shutil
from io import BytesIO
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from ricekg import Workspace

D1, SD1, HEIGHT = "Os05g0333200", "Os01g0883800", "TO:0000207"
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture(scope="module")
def workspace(sample_workspace, tmp_path_factory):
    return Workspace(shutil.copytree(sample_workspace.path, tmp_path_factory.mktemp("browser") / "sample"))


@pytest.fixture(scope="module")
def tab(workspace, serving, open_tab):
    with serving(workspace) as server:
        yield open_tab(server)


@pytest.fixture
def visitor(tab):
    yield tab
    assert tab.problems == []


def test_a_search_leads_to_a_gene_and_its_evidence_and_back(visitor):
    visitor.go("/")
    visitor.sees("In this graph")
    visitor.page.get_by_role("searchbox").fill("rga1")
    visitor.page.locator("a.card", has_text=D1).click()
    visitor.sees("increases plant height", ".facts")
    visitor.sees("LOC_Os05g26890", ".card + .facts")
    assert visitor.page.url.endswith(f"/entity?id={D1}")
    expect(visitor.page.get_by_role("link", name="RAP-DB")).to_have_attribute(
        "href", f"https://rapdb.dna.naro.go.jp/locus/?name={D1}"
    )
    visitor.click("tab", "Evidence")
    expect(visitor.page.locator(".statement mark[title=Trait]").first).to_be_visible()
    visitor.page.go_back()
    expect(visitor.page.get_by_role("searchbox")).to_have_value("rga1")


def test_a_question_is_answered_in_the_same_box(visitor):
    visitor.go("/?q=哪些基因影响株高？")
    visitor.sees("Read as")
    visitor.sees(SD1, "#table-answer")


def test_a_question_mark_changes_nothing_in_the_box(visitor):
    for mark in ("", "?"):
        visitor.go(f"/?q=what is the sequence of SD1{mark}")
        visitor.sees("the graph holds no sequences")
        visitor.go(f"/?q=SD1{mark}")
        visitor.sees(SD1, "a.card")


def test_a_traits_genes_are_found_in_either_word_order(visitor, workspace):
    best = workspace.trait("稻瘟病抗性")["id"][0]
    for wording in ("稻瘟病抗性基因", "抗稻瘟病基因"):
        visitor.go(f"/?q={wording}")
        visitor.sees(best, "#table-answer tbody tr")


def test_a_trait_is_drawn_on_the_chromosomes_and_its_table_downloads_whole(visitor, workspace):
    morphology = "TO:0000017"  # over a page of genes
    genes = workspace.trait(morphology)["id"].to_list()
    visitor.go(f"/entity?id={morphology}")
    visitor.sees(f"{len(genes)} genes")
    visitor.sees("chr12", "[data-testid=stVegaLiteChart]")
    with visitor.download("CSV").open(encoding="utf-8-sig") as file:
        assert [row["id"] for row in csv.DictReader(file)] == genes
    with visitor.download("Excel").open("rb") as file:
        rows = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in rows] == ["id", *genes]
    visitor.page.get_by_label("Find in table").fill("loc_os05g26890")
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.locator("#table-genes tbody td:nth-child(2)")).to_have_text([D1])


def test_the_explorer_shows_evidence_expands_collapses_and_saves(visitor):
    visitor.go(f"/graph?id={D1}")
    visitor.click_drawn(f"{D1}\tAFFECTS\t{HEIGHT}")
    visitor.sees("Statements:")
    assert visitor.drawing(f"[cy.$id('{SD1}').length]") == [0]
    visitor.click_drawn(HEIGHT, times=2)
    visitor.drawing(f"cy.$id('{SD1}').length")
    visitor.click("button", "Collapse")
    visitor.drawing(f"!cy.$id('{SD1}').length")
    assert visitor.download("Save image").read_bytes().startswith(b"\x89PNG")


def test_paths_join_two_genes(visitor):
    visitor.go("/graph?id=sd1&to=RGA1")
    visitor.sees("plant height", ".rk:has(.statement)")
    assert visitor.drawing("cy.nodes('[?centre]').map(node => node.id()).sort()") == [SD1, D1]


def test_an_uploaded_gbk_list_is_annotated_and_enriched(visitor):
    visitor.go("/genes")
    visitor.sees("Try an example")
    visitor.upload("基因.csv", "基因\nsd1\nLOC_Os05g26890\nGID1\nSLR1\n没有这个\n".encode("gbk"))
    visitor.click("button", "Annotate")
    visitor.sees(D1, "#table-genes")
    visitor.sees("Not found", "#table-genes tr:has-text('没有这个')")
    visitor.click("tab", "Enrichment")
    visitor.sees("hypergeometric")


def test_a_results_table_gives_up_and_down_genes(visitor):
    rows = [("sd1", 2, 0), ("GID1", 3, 0), ("SLR1", 2, 0), ("Hd1", -2, 0), ("Ghd7", -3, 0), ("D1", 0, 1)]
    text = "gene\tlogFC\tFDR\n" + "".join(f"{gene}\t{fold}\t{p}\n" for gene, fold, p in rows)
    visitor.go("/region")  # Leaving the page clears an earlier upload.
    visitor.sees("GWAS results")
    visitor.go("/genes?tab=enrichment")
    visitor.sees("Paste genes")
    visitor.upload("edgeR.tsv", text.encode(), "list")
    visitor.click("button", "Annotate")
    visitor.sees("3 up and 2 down")
    visitor.sees("Background: the genes tested")


def test_a_region_ranks_the_known_gene_first_and_a_slip_is_explained(visitor):
    visitor.go("/region")
    visitor.click("link", "Try an example")
    visitor.sees(SD1, "#table-candidates tbody tr")
    visitor.go("/?q=chr13:1-2Mb")
    visitor.sees("1 to 12", ".notice.error")


def test_gwas_results_become_a_shortlist_with_evidence(visitor):
    visitor.go("/")
    visitor.click("link", "Shortlist a GWAS")
    visitor.sees("GAPIT")
    visitor.upload("gwas.csv", (EXAMPLES / "gwas.csv").read_bytes())
    visitor.sees("pass Bonferroni")
    asked = {
        "Trait": "grain length",
        "P at most": "low",
        "Flank on each side": "200kb",
        "Best per region": "5",
    }
    for label, value in asked.items():
        visitor.page.get_by_label(label, exact=True).fill(value)
    visitor.click("button", "Find candidates")
    visitor.sees("“P at most” takes a number", ".notice.error")
    visitor.page.get_by_label("P at most").fill("1e-7")
    visitor.click("button", "Find candidates")
    visitor.sees("4 of 7 SNPs pass P <= 1e-07, in 2 peak(s)")
    first = visitor.page.locator("#table-candidates tbody tr").first
    first.get_by_text("Evidence").click()
    for text in ("P = 1.2e-22, 3 SNPs", "GS3", "at the peak", "粒长(TO:0000734)"):
        expect(first.get_by_text(text).first).to_be_visible()
    saved = pl.read_csv(visitor.download("CSV"))
    assert saved["region_name", "symbol"].rows() == [("S3_16733441", "GS3"), ("S6_25060770", "TGW6")]


def test_an_excel_list_and_its_background_become_a_figure(visitor, workspace):
    pl.read_csv(EXAMPLES / "genes.csv").write_excel(book := BytesIO())
    background = pl.read_csv(EXAMPLES / "background.txt", has_header=False).to_series().head(25)
    best = workspace.enrich(file=EXAMPLES / "genes.csv", background=background).row(0, named=True)
    visitor.go("/genes?tab=enrichment")
    visitor.sees("Try an example")
    visitor.upload("genes.xlsx", book.getvalue(), "list")
    visitor.upload("expressed.txt", "\n".join(background).encode(), "background")
    visitor.click("button", "Annotate")
    visitor.sees(f"{best['p_value']:.3g}", "#table-enrichment tbody tr")
    visitor.page.get_by_text("Figure for a paper").click()
    visitor.sees("170 mm")
    assert f"{best['name']} ({best['id']})" in visitor.download("SVG").read_text(encoding="utf-8")
    assert visitor.download("PDF").read_bytes().startswith(b"%PDF")


def test_cypher_is_drawn_and_cannot_write(visitor):
    visitor.go("/cypher")
    visitor.click("link", "What D1 affects")
    visitor.drawing(f"cy.$id('{D1}').edgesTo(cy.$id('{HEIGHT}')).length")
    visitor.page.locator("textarea").fill("MATCH (n) DETACH DELETE n")
    visitor.click("button", "Run")
    visitor.sees("read-only", ".notice.error")


def test_pasted_text_is_marked_up_and_stays_text(visitor):
    pasted = "<b>SD1</b> **控制** ![x](/x.png) :red[水稻]。SD1 突变后株高降低。"
    visitor.go("/text")
    visitor.page.get_by_label("Paste text").fill(pasted)
    visitor.click("button", "Read")
    expect(visitor.page.locator(".card .prose")).to_have_text(pasted)
    expect(visitor.page.locator(".card mark[title=Trait]")).to_have_text("株高")
    visitor.sees("affects", "#table-text-links")


def test_a_verdict_is_saved_and_taken_back(visitor, workspace):
    first = workspace.review_links().row(0, named=True)
    visitor.go("/review")
    visitor.click("tab", "Links")
    visitor.sees(first["sentence"], "#table-review-links")
    visitor.click("button", "Reject")
    expect(visitor.page.locator("#table-review-links tbody tr").first).not_to_contain_text(first["sentence"])
    assert workspace.corrections().select("action", "subject").rows() == [("reject", first["subject"])]
    visitor.click("tab", "Decided")
    visitor.click("button", "Undo")
    visitor.sees("No verdict yet")


def test_varieties_are_filtered_and_compared(visitor):
    visitor.go("/varieties")
    visitor.page.get_by_label("Name holds").fill("汕")
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.locator("#table-varieties tbody tr")).to_have_count(4)
    visitor.click("tab", "Kinship")
    visitor.sees("0.50", "[data-testid=stVegaLiteChart]")


def test_a_variety_has_its_approvals_side_by_side_and_a_pedigree(visitor):
    visitor.go("/entity?id=天优华占")
    visitor.click("tab", "Approvals")
    expect(visitor.page.locator("#table-approvals tr", has_text="Year").locator("td")).to_have_text(
        ["2008", "2011"]
    )
    visitor.click("tab", "Pedigree")
    visitor.drawing("cy.edges('[label=\"♂\"]').targets().some(node => node.data('label') === '华占')")


def test_predictions_reach_the_graph_and_look_unlike_findings(visitor, workspace):
    lines = "".join(f"line{n},{80 + n}\n" for n in range(20))
    labels = "".join(f"line{n},{'tall' if n > 9 else 'short'}\n" for n in range(20))
    visitor.go("/annotators")
    visitor.page.get_by_text("Grain quality").click()
    visitor.sees("Grades, or groups")
    visitor.upload("lines.csv", f"name,height\n{lines}明恢63,98\n".encode())
    visitor.sees("line0", "#table-your-table")
    visitor.page.get_by_text("More settings").click()
    visitor.upload("labels.csv", f"name,grade\n{labels}".encode(), "labels-table")
    visitor.page.get_by_role("textbox", name="To predict").wait_for()
    visitor.click("button", "Predict and add")
    visitor.sees("line0", "#table-predictions")
    predicted = workspace.predictions(workspace.runs()["name"][0]).row(-1, named=True)
    assert predicted["prediction"] == "tall"
    visitor.go(f"/graph?id={predicted['id']}")
    visitor.drawing("cy.edges().some(edge => edge.data('tier') === 'predicted')")
    styles = visitor.drawing("cy.edges().map(edge => [edge.data('tier'), edge.style('line-style')])")
    assert dict(styles) == {"curated": "solid", "predicted": "dashed"}

    visitor.go("/annotators?tab=stored")
    model = visitor.download("Save its model").read_bytes()
    visitor.click("tab", "New table")
    visitor.page.get_by_text("Grain quality").click()
    visitor.sees("Grades, or groups")
    visitor.upload("next.csv", b"name,height\nq1,81.5\nq2,97.5\n")
    visitor.page.get_by_role("combobox", name="Predict by").click()
    visitor.click("option", "A saved model's file")
    visitor.upload("lines.model", model, "saved-model")
    visitor.click("button", "Predict and add")
    visitor.sees("q2", "#table-predictions")
    assert workspace.predictions("quality-next")["prediction"].to_list() == ["short", "tall"]


def test_an_unknown_address_says_what_to_do(visitor):
    visitor.go("/entity?id=nothing-at-all")
    visitor.sees("Search for it")


def test_the_language_changes_and_is_remembered(visitor):
    visitor.go(f"/entity?id={HEIGHT}")
    visitor.sees("plant height", "h1")
    visitor.page.get_by_text("中文", exact=True).click()
    visitor.sees("仅看人工审编")
    visitor.page.reload()
    visitor.sees("仅看人工审编")
    visitor.go("/?q=SD1是否影响株高")
    visitor.sees(f"[株高、{HEIGHT}")
    visitor.page.get_by_text("English", exact=True).click()
    visitor.sees(f"[plant height, {HEIGHT}")
