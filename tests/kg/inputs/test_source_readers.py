"""What the readers of the open databases make of awkward releases."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inputs import GFF, OBO, table

from ricekg import RicekgError, Workspace
from ricekg.core.citations import without_emails
from ricekg.kg.inputs.records import Description, Link, Name, Paper, Passage, Position, Records, Skipped, Term
from ricekg.kg.inputs.source import RawFile
from ricekg.kg.inputs.source_tables import split_names
from ricekg.layers.genome import funricegenes, rapdb
from ricekg.layers.ontologies import obo

KEYWORD_HEADER = "Symbol¦RAPdb¦MSU¦Keyword¦Title¦Evidence"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("source") / "file.txt"

    def records(reader, content):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Records.collect("test", reader(RawFile(file.name, file)))

    return records


def test_a_release_that_shrinks_needs_force(tmp_path):
    workspace, file = Workspace(tmp_path / "workspace"), tmp_path / "genes.txt"

    def add(count, **options):
        file.write_text(table("Symbol¦RAPdb¦MSU", *(f"G{n}¦None¦None" for n in range(count))))
        return workspace.add("funricegenes", file, **options)["records"].item()

    assert (add(100), add(98)) == (100, 98)
    with pytest.raises(RicekgError, match=r"holds 90 records and the copy in use 98.*force"):
        add(90)
    assert workspace.sources()["records"].item() == 98
    assert add(90, force=True) == 90


def test_predicted_genes_join_the_representative_ones(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    for folder in ("IRGSP-1.0_representative", "IRGSP-1.0_predicted"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "locus.gff").write_text(GFF)
        workspace.add("rapdb", tmp_path / folder)
    assert workspace.sources()["part"].to_list() == ["coordinates", "predicted-coordinates"]


@pytest.mark.parametrize(
    "line",
    ["xref: Some DB:12 34", 'synonym: "tallness" WRONG [', "creation_date: last week", "no tag at all"],
)
def test_a_bad_obo_line_costs_only_itself(read, line):
    records = read(obo.read, OBO.replace("alt_id:", f"{line}\nalt_id:"))
    assert records[Term].equals(read(obo.read, OBO)[Term])
    assert f"file.txt, line 12: {line}" in records[Skipped]["record"]


def test_a_definition_outlives_its_bad_reference_but_a_cut_file_is_refused(read):
    records = read(obo.read, OBO.replace('stands." []', 'stands." [Glossary https://example.org/a]'))
    assert records[Description]["text"].item() == "How tall a plant stands."
    with pytest.raises(RicekgError, match="truncated"):
        read(obo.read, OBO[: OBO.index("plant stands")])


@pytest.mark.parametrize(
    "name", ["subsets/to-basic", "http://purl.obolibrary.org/obo/to.owl", "plant_traits"]
)
def test_an_ontology_is_known_under_its_other_names(tmp_path, name):
    (tmp_path / "a.obo").write_text(f"ontology: {name}\n\n[Term]\nid: TO:0000387\nname: plant trait\n")
    assert Workspace(tmp_path / "workspace").add("ontology", tmp_path / "a.obo")["part"].item() == "to"


def test_phytozome_places_msu_loci(read):
    gff = table(
        "Chr1¦phytozomev11¦gene¦2903¦10817¦.¦+¦.¦ID=LOC_Os01g01010.MSUv7.0;Name=LOC_Os01g01010",
        "ChrUn¦phytozomev11¦gene¦1¦9¦.¦+¦.¦ID=unplaced.1",
    )
    assert read(rapdb.read_coordinates, gff)[Position].rows() == [
        ("LOC_Os01g01010", 1, 2903, 10817, "+", "test")
    ]


def test_rapdb_gives_dois_locations_and_whole_names(read):
    records = read(
        rapdb.read_annotation,
        table(
            "Locus_ID¦Description¦RAP-DB Gene Name Synonym(s)¦Literature PMID¦Subcellular location",
            'Os07g0261200¦CCT¦"Grain Length, Width and Weight 7", heading date 7¦'
            "18454147, DOI:10.1016/j.envexpbot.2021.104680, A Working Group 2012. Rice 5:3, 2012¦"
            "nucleus (GO:0005634) [mainly, in roots], cytosol (GO:0005829)",
        ),
    )
    assert records[Link]["object"].to_list() == [
        *("GO:0005634", "GO:0005829", "PMID:18454147", "DOI:10.1016/j.envexpbot.2021.104680")
    ]
    names = records[Name].filter(field="name")["name"].to_list()
    assert names == ["Grain Length, Width and Weight 7", "heading date 7", "nucleus", "cytosol"]
    assert len(records[Skipped]) == 2


def test_a_table_saved_with_quoting_may_break_a_cell_over_lines(read):
    records = read(rapdb.read_annotation, table("Locus_ID¦Description", 'Os07g0261200¦"A ""CCT""\nprotein"'))
    assert records[Description]["text"].item() == 'A "CCT" protein'


@pytest.mark.parametrize(
    "name",
    ["Grain number, plant height, and heading date 7", "inositol 1, 3, 4-kinase", "enolase, chloroplastic"],
)
def test_a_comma_inside_a_name_does_not_split_it(name):
    assert split_names(f"first, {name}, last") == ["first", name, "last"]


@given(st.lists(st.text(' "ab,', max_size=6), min_size=1, max_size=4))
def test_quotation_marks_lose_no_row(read, sentences):
    rows = (f"G{n}¦None¦None¦root¦Title {n}¦{sentence}" for n, sentence in enumerate(sentences))
    assert len(read(funricegenes.read_keywords, table(KEYWORD_HEADER, *rows))[Paper]) == len(sentences)


@pytest.mark.parametrize(
    ("keyword", "sentence", "is_linked"),
    [
        ("branching", " Pi-ta restrains shoot branching", True),
        ("branching", "Its starch has a higher degree of branching", False),
        ("branching", "The branching enzyme is active in shoots", False),
        ("plant height", "The mutant has a reduced plant height", True),
        ("plant height", "The mutant does not differ in plant height", False),
        ("plant height", "", False),
        ("heading date", "It acts upstream of Heading date 1", False),
        ("biotic stress", "It responds to abiotic stresses", False),
        ("abiotic stress", "It responds to abiotic stresses", True),
        (" pi ", "Pi-ta is an old gene", False),
        ("tolerance", "It confers tolerance", False),
    ],
)
def test_a_keyword_links_only_where_its_sentence_bears_it_out(read, keyword, sentence, is_linked):
    records = read(
        funricegenes.read_keywords, table(KEYWORD_HEADER, f"Pi-ta¦None¦None¦{keyword}¦T¦{sentence}")
    )
    links = records[Link].drop_nulls("type").select("type", "sentence").rows()
    assert links == ([("ASSOCIATED_WITH", sentence.strip())] if is_linked else [])
    assert records[Term].is_empty() and len(records.side_tables["keywords"]) == 1


def test_abstracts_come_with_their_genes_and_without_addresses(read):
    genes = table("Symbol¦RAPdb¦MSU", "A1|OsA1¦Os01g0100100¦None", "A1¦Os02g0100100¦None", "B¦None¦None")
    papers = table(
        "Title¦Year¦Journal¦Affiliation¦Abstract¦Gene",
        "One¦2020¦Rice¦a@example.org¦It is ALPHA, caf#. Electronic address: b@example.org¦A1|OsA1,B,Unlisted",
        "Two¦NA¦None¦¦None¦None",
    )
    mixed = papers.encode().replace(b"ALPHA", "α".encode("gbk")).replace(b"#", "é".encode("cp1252"))
    records = Records.merge([read(funricegenes.read_genes, genes), read(funricegenes.read_papers, mixed)])
    filed = Records.collect("test", funricegenes.file_abstracts(records))
    keys = records[Name].filter("primary")["key"]
    assert filed[Passage].select("text", "genes").rows() == [
        ("One\nIt is α, café.", [keys[0], keys[2]]),
        ("Two", []),
    ]
    assert filed[Link]["subject"].to_list() == [keys[0], keys[2]]
    assert records[Paper]["year"].to_list() == [2020, None] and len(filed[Skipped]) == 1


def test_an_address_goes_without_the_chinese_around_it():
    assert without_emails("联系li.na@mail.example.cn获取") == "联系获取"
