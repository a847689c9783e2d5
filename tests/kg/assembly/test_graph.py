"""What a build makes of the small inputs."""

import polars as pl
import pytest

from ricekg import RicekgError
from ricekg.kg.assembly.checks import check_graph
from ricekg.kg.inputs.records import Link, Name, Records, Term
from ricekg.layers.ontologies.term_identity import separate_site_terms


def node(workspace, node_id):
    return workspace.show(node_id).row(0, named=True)


def links(workspace, node_id, link_type):
    return {link["other_id"]: link for link in node(workspace, node_id)["links"] if link["type"] == link_type}


def ids(workspace, name):
    return workspace.find(name)["id"].to_list()


def test_sources_merge_on_the_locus(small_workspace):
    gene = node(small_workspace, "Os01g0883800")
    assert (gene["name"], gene["msu"], gene["chromosome"]) == ("SD1", ["LOC_Os01g66100"], 1)
    assert (gene["start"], gene["end"], gene["strand"]) == (38382385, 38385469, "+")
    assert gene["sources"] == ["funricegenes", "oryzabase", "rapdb"]
    assert gene["detail"] == 'An oxidase.\n\nA "green revolution" gene, semidwarf.'
    assert "sd1 (d47, sd1-d)" in gene["aliases"]


def test_genes_that_share_a_symbol_stay_apart(small_workspace):
    assert ids(small_workspace, "D1") == ["Os05g0333200", "oryzabase:488"]
    assert ids(small_workspace, "GS3") == ["Os03g0407400", "Os12g0528400"]


def test_every_kind_of_mapping_is_kept(small_workspace):
    assert ids(small_workspace, "LOC_Os02g01020") == ["Os02g0100100", "Os02g0100200"]
    assert node(small_workspace, "Os02g0100100")["msu"] == ["LOC_Os02g01010", "LOC_Os02g01020"]
    assert ids(small_workspace, "XA23") == ["LOC_Os11g37620"]
    assert ids(small_workspace, "TGW5") == ["Os05g0333200"]
    assert ids(small_workspace, "Pi50")[0].removeprefix("funricegenes:").isdecimal()
    assert node(small_workspace, "oryzabase:488")["chromosome"] == 2


def test_disagreements_are_reported_and_the_map_wins(small_workspace):
    conflicts = set(small_workspace.conflicts().select("id", "about").rows())
    assert {
        ("Os01g0883800", "MSU locus"),
        ("Os05g0333200", "chromosome"),
        ("Os12g0528400", "symbol"),
    } <= conflicts
    assert ids(small_workspace, "LOC_Os05g26890") == ["Os05g0333200"]


def test_old_term_ids_are_followed_and_no_link_is_dropped(small_workspace):
    assert list(links(small_workspace, "SD1", "AFFECTS")) == ["TO:0000207"]
    assert ids(small_workspace, "TO:0000999") == ["TO:0000207"]
    assert links(small_workspace, "RGA1", "AFFECTS")["TO:0000734"]["tier"] == "curated"
    assert small_workspace.find("TO:0000777").select("name", "name_zh").row(0) == ("grain length", "粒长")
    assert node(small_workspace, "TO:0000888")["obsolete"] is True
    assert list(links(small_workspace, "XA23", "AFFECTS")) == ["TO:0009999"]


def test_a_term_has_the_sites_chinese_name_and_no_japanese_one(small_workspace):
    height = node(small_workspace, "TO:0000207")
    assert (height["name"], height["name_zh"]) == ("plant height", "株高")
    assert "stature of shoot" in height["aliases"] and ids(small_workspace, "草丈") == [None]
    assert "地面到穗顶 的高度。\n单位：厘米；别名：株长" in height["detail"]


def test_one_relationship_holds_all_its_evidence(small_workspace):
    rows = small_workspace.query(
        "MATCH (:Phenotype {id: 'TO:0000207'})<-[r:AFFECTS]-(g) "
        "RETURN g.name, r.tier, r.sources ORDER BY g.name"
    ).rows()
    assert rows == [
        ("D1", "curated", ["ricedata"]),
        ("GS3", "extracted", ["funricegenes"]),
        ("SD1", "curated", ["oryzabase"]),
    ]


def test_an_extracted_link_keeps_its_sentence_and_page(small_workspace):
    traits = links(small_workspace, "RGA1", "AFFECTS")
    assert set(traits) == {"TO:0000207", "TO:0000734"}
    statement = traits["TO:0000734"]["evidence"][-1]
    assert (statement["tier"], statement["sentence"]) == ("extracted", "该基因调控粒长，但不影响抽穗期。")
    assert statement["address"] == "https://www.ricedata.cn/gene/list/12.htm"


def test_papers_merge_by_pmid_and_title(small_workspace):
    paper = links(small_workspace, "SD1", "DESCRIBED_IN")["PMID:11961544"]
    assert paper["sources"] == ["funricegenes", "oryzabase", "rapdb"]
    assert paper["other_name"] == "A mutant α-gene for shorter stems in rice."
    (by_title,) = links(small_workspace, "RGA1", "DESCRIBED_IN").values()
    assert by_title["sources"] == ["oryzabase", "ricedata"]
    assert len(ids(small_workspace, "Personal communication")) == 2


def test_a_papers_ambiguous_symbol_links_to_neither_gene(small_workspace):
    assert links(small_workspace, "oryzabase:488", "DESCRIBED_IN") == {}
    skipped = small_workspace.skipped()
    assert ("oryzabase:reference-3: D1", "a paper's gene symbol fits several genes") in skipped.drop(
        "source"
    ).rows()
    counts = dict(small_workspace.status().filter(group="skipped").select("item", "count").rows())
    assert counts["funricegenes: repeats an earlier row"] == 1 and sum(counts.values()) == len(skipped)


def test_a_number_that_the_site_uses_for_another_trait_is_kept_apart():
    lexicon = [
        Name("TO:1", "种子休眠", "name_zh"),
        Name("TO:2", "株高", "name_zh"),
        Name("TO:3", "直立穗", "synonym"),
    ]
    site = [Term("TO:1", "Phenotype"), Name("TO:1", "直立穗", "name_zh"), Name("TO:2", "植株高度", "name_zh")]
    site += [Link("gene", None, "TO:1", ""), Link("gene", None, "TO:2", "")]
    both = Records.merge([Records.collect("lexicon", lexicon), Records.collect("ricedata", site)])
    records, conflicts = separate_site_terms(both)
    assert records[Link].select("subject", "object").rows() == [
        ("gene", "ricedata:TO:1"),
        ("gene", "TO:2"),
        ("ricedata:TO:1", "TO:3"),
    ]
    assert [conflict.id for conflict in conflicts] == ["ricedata:TO:1"]


@pytest.mark.parametrize(
    ("nodes", "edges", "fault"),
    [
        (["g", "t", "t"], [], "repeated ids"),
        (["g"], [("g", "AFFECTS", "t")], "dangling"),
        (["g", "t"], [("g", "AFFECTS", "t")] * 2, "repeated relationships"),
        (["g", "t"], [("t", "AFFECTS", "g")], "outside the schema"),
    ],
)
def test_the_checks_catch_a_broken_graph(nodes, edges, fault):
    node_table = pl.DataFrame(
        {"id": nodes, "kind": ["Gene" if name == "g" else "Phenotype" for name in nodes]}
    )
    edge_table = pl.DataFrame(edges, dict.fromkeys(["subject", "type", "object"], pl.String), orient="row")
    with pytest.raises(RicekgError, match=fault):
        check_graph(node_table, edge_table)


def test_the_sites_own_traits_hang_under_the_term_that_their_number_comes_from():
    lexicon = [Name("TO:0000207", "矮秆", "synonym"), Name("TO:0000135", "叶长", "name_zh")]
    own = {"TO:0100207": "矮秆或半矮秆", "TO:0001351": "短叶", "TO:0200135": "早抽穗"}
    site = [Name(key, name, "name_zh") for key, name in own.items()]
    both = Records.merge([Records.collect("lexicon", lexicon), Records.collect("ricedata", site)])
    parents = separate_site_terms(both)[0][Link].select("subject", "object").rows()
    assert parents == [("TO:0001351", "TO:0000135"), ("TO:0100207", "TO:0000207")]


def test_a_name_that_the_site_gives_to_two_wrong_terms_is_shown_for_neither():
    lexicon = [
        Name("TO:1", "千粒重", "name_zh"),
        Name("TO:2", "籽粒产量", "name_zh"),
        Name("TO:3", "糙米重", "name_zh"),
    ]
    site = [Name(key, "千粒重", "name_zh", primary=True) for key in ("TO:1", "TO:2", "TO:3")]
    both = Records.merge([Records.collect("lexicon", lexicon), Records.collect("ricedata", site)])
    records, conflicts = separate_site_terms(both)
    assert records[Name].filter(source="ricedata")["field"].to_list() == ["name_zh", "synonym", "synonym"]
    assert [conflict.id for conflict in conflicts] == ["TO:2", "TO:3"]
