"""Every source: its files, their addresses, its licence and its citation."""

from ricekg.core.messages import RicekgError
from ricekg.kg.inputs.source import Part, Source

RAP_RELEASE = "2026-02-05"
_RAP = "https://rapdb.dna.naro.go.jp/download/archive"
_ORYZABASE = "https://shigen.nig.ac.jp/rice/oryzabase"
_FUNRICEGENES = "https://funricegenes.github.io"
_OBO = "http://purl.obolibrary.org/obo"


def _header(*words: str) -> str:
    """Matches a line that holds all of `words`, in any order."""
    return "^" + "".join(f"(?=.*{word.replace(' ', '[ _]*')})" for word in words)


def _ontology(name: str, file: str) -> Part:
    """Known by its header or, if that names no ontology, by its first term."""
    signature = rf"\A(?:(?!ontology:|id:).*\n)*+(?:ontology: *{name}\b|id: *{name}:)"
    return Part(name, "ontologies.obo:read", signature, f"{_OBO}/{file}")


_ALL = (
    Source(
        "ricedata",
        "All rights reserved by the China National Rice Research Institute",
        "China Rice Data Center (国家水稻数据中心), https://www.ricedata.cn",
    ),
    Source(
        "rapdb",
        "See the terms of use at https://rapdb.dna.naro.go.jp",
        "Sakai et al. (2013) Plant Cell Physiol. 54:e6; Kawahara et al. (2013) Rice 6:4",
        (
            Part(
                "annotation",
                "genome.rapdb:read_annotation",
                _header("Locus ID", "Description"),
                f"{_RAP}/irgsp1/IRGSP-1.0_representative_annotation_{{release}}.tsv.gz",
            ),
            Part(
                "coordinates",
                "genome.rapdb:read_coordinates",
                r"^.*\t\d+\t\d+\t.*\bID=(gene:)?Os\d\dg\d{7}",
                f"{_RAP}/irgsp1/IRGSP-1.0_representative_{{release}}.tar.gz",
            ),
            Part("msu-coordinates", "genome.rapdb:read_coordinates", r"^.*\t\d+\t\d+\t.*\bID=(gene:)?LOC_Os"),
            Part(
                "map",
                "genome.rapdb:read_map",
                r'^[" ]*(Os\d\dg\d{7}|None)[" ]*[\t,;| ][" ]*(LOC_Os|None)',
                f"{_RAP}/RAP-MSU_{{release}}.txt.gz",
            ),
        ),
    ),
    Source(
        "oryzabase",
        f"See the terms of use at {_ORYZABASE}",
        "Kurata and Yamazaki (2006) Plant Physiol. 140:12-17",
        (
            Part(
                "genes",
                "genome.oryzabase:read_genes",
                _header("Trait Gene Id", "Trait Ontology"),
                f"{_ORYZABASE}/gene/download?classtag=GENE_EN_LIST",
            ),
            Part(
                "references",
                "genome.oryzabase:read_references",
                _header("Reference id", "Title"),
                f"{_ORYZABASE}/reference/download",
            ),
        ),
        joiner="genome.oryzabase:link_papers",
    ),
    Source(
        "funricegenes",
        "MIT",
        "Yao et al. (2018) GigaScience 7:gix119",
        (
            Part(
                "keywords",
                "genome.funricegenes:read_keywords",
                _header("Symbol", "RAPdb", "Keyword"),
                f"{_FUNRICEGENES}/geneKeyword.table.txt",
            ),
            Part(
                "families",
                "genome.funricegenes:read_families",
                _header("Symbol", "RAPdb", "Name"),
                f"{_FUNRICEGENES}/famInfo.table.txt",
            ),
            Part(
                "genes",
                "genome.funricegenes:read_genes",
                _header("Symbol", "RAPdb", "MSU"),
                f"{_FUNRICEGENES}/geneInfo.table.txt",
            ),
        ),
    ),
    Source(
        "ontology",
        "CC BY 4.0",
        "Planteome: Cooper et al. (2018) Nucleic Acids Res. 46:D1168; "
        "GO: Ashburner et al. (2000) Nat. Genet. 25:25",
        (
            _ontology("to", "to.obo"),
            _ontology("po", "po.obo"),
            _ontology("peco", "peco.obo"),
            _ontology("pso", "pso.obo"),
            _ontology("go", "go/go-basic.obo"),
        ),
    ),
    Source(
        "encyclopedia",
        "That of the dump's publisher",
        "An encyclopaedia dump in the Hudong Baike layout",
        (Part("entries", "ontologies.encyclopedia:read", _header("title", "detail"), many=True),),
    ),
    Source(
        "varieties",
        "Yours",
        "Your own tables of varieties",
        (
            Part(
                "table",
                "varieties.variety_table:read",
                many=True,
                suffixes=(".csv", ".tsv", ".txt", ".xlsx", ".xls", ".xlsm", ".ods"),
            ),
        ),
    ),
    Source(
        "documents",
        "That of each document",
        "Your own documents",
        (
            Part(
                "document",
                "literature.documents:read",
                many=True,
                suffixes=(".txt", ".md", ".markdown", ".html", ".htm", ".jsonl", ".pdf", ".docx"),
            ),
        ),
    ),
)
SOURCES = {source.name: source for source in _ALL}
DOWNLOADABLE = tuple(source.name for source in _ALL if any(part.address for part in source.parts))


def source_named(name: str) -> Source:
    if name.lower() not in SOURCES:
        raise RicekgError(f"There is no source called {name!r}. Choose from: {', '.join(SOURCES)}.")
    return SOURCES[name.lower()]
