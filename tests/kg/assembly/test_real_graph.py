"""The graph of all the real sources, checked against counts made straight from the files."""

import gzip
import re

import polars as pl

from ricekg import Workspace
from ricekg.core.loci import find_loci


def table(workspace, name):
    return pl.read_parquet(workspace.path / "snapshots" / f"{workspace.build_number:06}" / f"{name}.parquet")


def test_every_locus_in_the_map_resolves_as_mapped(real_workspace, real_data):
    (file,) = (real_data / "sources" / "rapdb").glob("RAP-MSU*")
    rows = [line.split("\t") for line in gzip.decompress(file.read_bytes()).decode().splitlines()]
    pairs = {(locus, rap) for rap, msu in rows for locus in [rap, *msu.split(",")] if locus != "None"}
    found = real_workspace.find(sorted({locus for locus, _ in pairs}))
    assert found["id"].null_count() == 0
    assert {pair for pair in pairs if pair[1] != "None"} <= set(found.select("input", "id").rows())
    assert (table(real_workspace, "nodes")["kind"] == "Gene").sum() > 50_000


def test_every_trait_link_of_oryzabase_is_loaded(real_workspace, real_data):
    text = (real_data / "sources" / "oryzabase" / "genes.txt").read_bytes().decode()
    rows = [record.split("\t") for record in text.split("\r\n")[1:-1]]
    stated = {(cells[0], term) for cells in rows for term in re.findall(r"TO:\d{7}", cells[-2])}
    explanation = text.partition("\r\n")[0].split("\t").index("Explanation")
    in_prose = ((cells[0], re.findall(r"\bTO: ?(\d{7})\b", cells[explanation])) for cells in rows)
    stated |= {(gene, f"TO:{number}") for gene, numbers in in_prose for number in numbers}
    assert len(stated) > 30_000
    successors = real_workspace.find(sorted({term for _, term in stated})).group_by("input").agg("id")
    current = dict(successors.rows())
    evidence = table(real_workspace, "evidence").filter(source="oryzabase", type="AFFECTS", tier="curated")
    loaded = {
        (address.rpartition("/")[2], term) for address, term in evidence.select("address", "object").rows()
    }
    assert loaded == {(gene, now) for gene, term in stated for now in current[term]}


def test_every_gene_page_is_in_the_graph(real_workspace, real_data):
    pages = [f"ricedata:{file.stem}" for file in (real_data / "ricedata" / "gene_pages").rglob("*.htm")]
    assert len(pages) == 1044 and real_workspace.find(pages)["id"].null_count() == 0


def test_cypher_lists_the_genes_of_plant_height_with_evidence(real_workspace):
    genes = real_workspace.query(
        "MATCH (:Phenotype {id: 'TO:0000207'})<-[r:AFFECTS]-(g:Gene) RETURN g.id AS id, r.sources, r.evidence"
    )
    assert len(genes) > 500 and genes["id"].is_unique().all() and genes["r.evidence"].list.len().min() >= 1
    assert set(genes["r.sources"].explode()) == {"ricedata", "oryzabase", "funricegenes", "rapdb"}
    assert {"Os05g0333200", "Os01g0883800"} <= set(genes["id"])


def test_well_known_genes_have_no_twins_and_prose_gives_traits_their_genes(real_workspace):
    genes = real_workspace.genes("Xa23 Xa4 PSTOL1 SNORKEL1 Bph6 Pib")
    assert genes["status"].to_list() == ["matched"] * 6
    assert {"OsHMA3", "OsNRAMP5"} <= set(real_workspace.trait("镉积累")["symbol"])
    assert "OsNLP4" in real_workspace.trait("氮利用效率")["symbol"]
    assert real_workspace.find("蛋白激酶")["id"].to_list() == ["GO:0004672"]


def test_gene_ids_are_loci_or_source_numbers(real_workspace):
    genes = table(real_workspace, "nodes").filter(kind="Gene")["id"]
    assert [
        gene for gene in genes if find_loci(gene) != [gene] and not re.fullmatch(r"[a-z]+:\d+", gene)
    ] == []


def test_no_chinese_name_is_japanese(real_workspace):
    names = table(real_workspace, "names").filter(pl.col("name").str.contains(r"[\u3040-\u9fff]"))
    assert "ontology" not in names["sources"].explode()


def test_famous_genes_go_by_the_symbols_of_the_literature(real_workspace):
    symbols = ["Hd1", "Ehd1", "IPA1", "GS3", "Ghd7", "GW2", "DEP1", "Wx", "Hd3a"]
    famous = real_workspace.find(symbols, kind="Gene").filter(rank=1)
    assert famous["name"].to_list() == symbols
    assert table(real_workspace, "nodes").join(famous, on="id")["cloned"].all(ignore_nulls=False)


def test_seed_and_grain_name_the_same_traits(real_workspace):
    genes = set(real_workspace.trait("seed shattering")["id"])
    assert "Os01g0848400" in genes and genes == set(real_workspace.trait("落粒性")["id"])


def test_a_trait_that_a_page_states_is_found_under_its_own_term(real_workspace):
    stated = table(real_workspace, "evidence").filter(
        source="ricedata", tier="extracted", object="TO:0000382"
    )
    assert stated["sentence"].str.contains("千粒重").sum() >= 5
    assert set(stated["subject"]) <= set(real_workspace.trait("千粒重")["id"])


def test_on_the_gene_pages_alone_rga1_is_first_the_g_protein(real_data, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.add("ricedata", real_data / "ricedata" / "gene_pages")
    workspace.build()
    assert workspace.find("RGA1", "LOC_Os05g26890").filter(rank=1)["id"].to_list() == ["Os05g0333200"] * 2
