"""When records with no locus are one gene, and what the sources say only in prose."""

import pytest

from ricekg.kg.assembly.corrected import with_current_ids
from ricekg.kg.assembly.naming import name_uses
from ricekg.kg.corrections import Correction
from ricekg.kg.inputs.records import Description, Gene, Link, Name, Paper, Records, Term
from ricekg.layers.genome.gene_identity import resolve_genes
from ricekg.layers.ontologies.term_identity import separate_site_terms
from ricekg.layers.ontologies.trait_phrases import phrase_links

TITLE = "A factor that lets plants outlast a flood"


def gene(key, symbol, *, rap=(), chromosome=None, title=None, name=None):
    records = [Gene(key, list(rap), [], chromosome), Name(key, symbol, "symbol", True)]
    records += [Name(key, name, "name")] if name else []
    records += [Paper(f"{key}-paper:1", title), Link(key, None, f"{key}-paper:1", "page")] if title else []
    return Records.collect(key.partition(":")[0], records)


def ids_of(*parts):
    return dict(resolve_genes(Records.merge(parts)).keys.rows())


def test_a_symbol_with_other_evidence_makes_one_gene():
    ids = ids_of(
        gene("funricegenes:1", "Sub1A", title=TITLE.upper()),
        gene("ricedata:2", "Sub-1A", chromosome=9),
        gene("oryzabase:3", "SUB1A", chromosome=9, title=TITLE),
        gene("oryzabase:4", "OsXA23", rap=["Os11g0586701"], name="Blight resistance 23"),
        gene("ricedata:5", "Xa23", name="BLIGHT RESISTANCE 23"),
    )
    assert [ids[key] for key in ("funricegenes:1", "ricedata:2", "oryzabase:3")] == ["oryzabase:3"] * 3
    assert ids["ricedata:5"] == "Os11g0586701"


@pytest.mark.parametrize(
    "others",
    [
        [gene("oryzabase:2", "D1")],
        [gene("oryzabase:2", "D2", chromosome=5, title=TITLE)],
        [gene("oryzabase:2", "D1", rap=["Os02g0100100"], title=TITLE)],
        [gene("ricedata:0", "D1", chromosome=5, title=TITLE)],
        [gene("oryzabase:2", "D1", chromosome=5), gene("oryzabase:3", "D1", chromosome=5)],
    ],
    ids=["symbol alone", "other symbol", "other chromosome", "same source", "two fit equally"],
)
def test_genes_stay_apart(others):
    ids = ids_of(gene("ricedata:1", "d1", chromosome=5, title=TITLE), *others)
    assert len(set(ids.values())) == 1 + len(others)


def test_a_former_id_is_still_found_and_corrections_follow_it():
    records = Records.merge(gene(key, "Sub1A", title=TITLE) for key in ("funricegenes:1", "oryzabase:3"))
    keys, nodes, conflicts = resolve_genes(records)
    assert [(one.id, one.about) for one in conflicts] == [("oryzabase:3", "no locus")]
    uses = name_uses(
        records, keys, nodes.with_columns(defined=False, doi=nodes["strand"], title=nodes["strand"])
    )
    assert uses.filter(name="funricegenes:1").select("id", "field").rows() == [("oryzabase:3", "id")]
    rejected = Correction("reject", subject="funricegenes:1", relationship="AFFECTS", object="TO:0000207")
    assert with_current_ids([rejected], keys) == [rejected._replace(subject="oryzabase:3")]


def test_a_go_number_that_the_site_uses_for_something_else_leads_there():
    ontology = [
        Term("GO:0000266", "Function", True, namespace="biological_process"),
        Term("GO:0000267", "Function", True, namespace="cellular_component"),
        Term("GO:0004672", "Function", True, namespace="molecular_function"),
    ]
    names = {"GO:0000266": "蛋白激酶", "GO:0000267": "受体蛋白激酶", "GO:0004672": "蛋白激酶活性"}
    site = [Name(key, name, "name_zh") for key, name in names.items()]
    site += [Link("g", None, key, "page", sentence=f"分子功能：{name}") for key, name in names.items()]
    records, _ = separate_site_terms(
        Records.merge([Records.collect("ontology", ontology), Records.collect("ricedata", site)])
    )
    now = ["GO:0004672", "ricedata:GO:0000267", "GO:0004672"]
    assert records[Name]["key"].to_list() == records[Link]["object"].to_list() == now


@pytest.mark.parametrize(
    ("symbol", "title", "traits"),
    [
        ("NRT9", "NRT9 raises Nitrogen-Use Efficiency", {"ricekg:nitrogen-use-efficiency"}),
        ("HMA9", "HMA9 limits the accumulation of Cd without changing plant height", {"TO:0006059"}),
        ("HMA9", "HMA91 limits cadmium accumulation", set()),
        ("HMA9", "A review of cadmium accumulation", set()),
        ("SalT", "A kinase for salt tolerance", set()),
    ],
)
def test_a_title_links_the_gene_and_the_trait_that_it_names(symbol, title, traits):
    links = phrase_links(gene("oryzabase:1", symbol, title=title))[Link]
    assert set(links["object"]) == traits
    assert set(links.select("tier", "sentence").rows()) <= {("extracted", f"Title: {title}")}


def test_a_description_links_its_gene_but_not_one_of_a_look_alike():
    texts = {
        "Os01g0100100": "Transporter, Cd accumulation",
        "Os01g0100200": "Similar to a Cd accumulation pump",
    }
    links = phrase_links(Records.collect("rapdb", (Description(*item, "page") for item in texts.items())))
    assert links[Link].select("subject", "object").rows() == [("Os01g0100100", "TO:0006059")]
